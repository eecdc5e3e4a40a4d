"""The values that shape rules work on, and their errors."""

from typing import Any

from .._tensor_info import TensorInfo

type Value = Any
"""A number; a str, which is a symbol or a word; a tuple or a range; a tensor; or None, which is
unknown or absent. The generator has checked which of these can reach each primitive."""

INT64_MIN, INT64_MAX = -(2**63), 2**63 - 1
MAX_RANK = 8
NUMBER = (int, float)
TUPLE = (tuple, range)
_MAX_BUILT = 2**26
_ITEMS_SHOWN = 10


class RuleError(Exception):
    """Evaluating a rule failed. Unless a conditional rules its branch out, it is a ValueError."""


def require_room(count: int) -> None:
    """A range costs nothing until a tuple is built from it."""
    if count > _MAX_BUILT:
        raise MemoryError(f"a tuple of {count} items is too long to build")


def show(value: Value) -> str:
    if isinstance(value, TUPLE):
        ending = ",)" if len(value) == 1 else ", ...)" if len(value) > _ITEMS_SHOWN else ")"
        return f"({', '.join(map(show, value[:_ITEMS_SHOWN]))}{ending}"
    if isinstance(value, TensorInfo):
        return show(value.shape)
    if isinstance(value, NUMBER):
        return f"{value:g}" if isinstance(value, float) else f"{value:d}"
    return "?" if value is None else str(value)
