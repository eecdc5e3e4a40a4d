"""The loop IR: typed expressions and statements, with no knowledge of a device."""
