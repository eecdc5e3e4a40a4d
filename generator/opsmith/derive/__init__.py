"""Derives the gradient of a whole-tensor op, as the spec of another op."""
