"""Spells shape programs and the loop IR in Python, C and CUDA."""
