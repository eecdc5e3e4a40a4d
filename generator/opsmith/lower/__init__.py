"""Lowers `compute` to the loop IR, in plain serial order."""
