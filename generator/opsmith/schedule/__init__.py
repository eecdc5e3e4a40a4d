"""Rewrites of the loop IR that make it fast on a device."""
