"""Builds tuples, takes them apart, and goes through them element by element."""

from collections.abc import Callable
from itertools import repeat

from .core import INT64_MAX, TUPLE, RuleError, Value, require_room, show

_MAX_LENGTH = 2**56 - 1


def join(*tuples: Value) -> Value:
    if None in tuples:
        return None
    result: tuple[Value, ...] = ()
    for items in tuples:
        if type(items) is range:
            require_room(len(items))
        result += tuple(items)
    return result


def codes(text: Value) -> Value:
    """The bytes of a text attr."""
    return None if text is None else tuple(text.encode())


def length(items: Value) -> Value:
    return None if items is None else len(items)


def wrap(index: Value, count: Value) -> Value:
    if not isinstance(index, int):
        return index
    if not isinstance(count, int):
        return index if index >= 0 else None
    if not -count <= index < count:
        raise RuleError(f"index {index:d} is out of range for length {count:d}")
    return index + count if index < 0 else index


def at(items: Value, index: Value) -> Value:
    if items is None or not isinstance(index, int):
        return None
    try:
        return items[index]
    except IndexError:
        return wrap(index, len(items))


def _has_bounds(start: Value, stop: Value, step: Value) -> bool:
    if step == 0:
        raise RuleError("a step cannot be zero")
    return isinstance(start, int) and isinstance(stop, int) and isinstance(step, int)


def part(items: Value, start: Value, stop: Value, step: Value) -> Value:
    """`items[start:stop:step]`."""
    if not _has_bounds(start, stop, step):
        return None
    if items is None:
        return () if start == stop else None
    return items[start:stop:step]


def span(start: Value, stop: Value, step: Value) -> Value:
    """`range(start, stop, step)`."""
    if not _has_bounds(start, stop, step):
        return None
    numbers = range(start, stop, step)
    if numbers[_MAX_LENGTH:]:
        raise RuleError(f"the range from {start:d} to {stop:d} is too long")
    return numbers


def counting(start: Value) -> Value:
    """The numbers from `start` on, more than any tuple beside them has items."""
    return range(start, min(start + _MAX_LENGTH, INT64_MAX)) if isinstance(start, int) else None


def apply(operation: Callable[[Value], Value], items: Value) -> Value:
    if items is None:
        return None
    require_room(len(items))
    return tuple(map(operation, items))


def each(operation: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
    """Item by item. One side may be a scalar, which spreads."""
    if not isinstance(a, TUPLE):
        if not isinstance(b, TUPLE):
            return None
        require_room(len(b))
        return tuple(map(operation, repeat(a), b))
    if isinstance(b, TUPLE) and len(a) != len(b):
        raise RuleError(f"the tuples {show(a)} and {show(b)} differ in length")
    require_room(len(a))
    return tuple(map(operation, a, b if isinstance(b, TUPLE) else repeat(b)))
