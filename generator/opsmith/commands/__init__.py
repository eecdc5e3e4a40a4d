"""The commands that answer questions about specs: infer, test, explain and diff."""
