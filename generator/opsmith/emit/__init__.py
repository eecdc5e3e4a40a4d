"""Lays out the files of generated/, and writes them."""
