"""Tests an op against a slow reading of its spec that shares no code with the generator.

The reading:  spec -> inference (patterns, shape_expressions) -> compute -> reference.
The cases:    drafts -> search -> cases (data) -> groups, with examples and rejections beside them.
The verdict:  suite, which calls the library and hands its answers to comparison.
"""

from .suite import Suite

__all__ = ["Suite"]
