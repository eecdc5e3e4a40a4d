"""Combines the items of a tuple, or what `each` gives for several tuples side by side."""

import functools
from collections.abc import Callable, Iterable
from typing import Protocol

from .compare import greater, lesser
from .core import NUMBER, RuleError, Value, require_room
from .numbers import add, mul
from .shapes import broadcast


class Fold(Protocol):
    def __call__(self, *sources: Value, each: Callable[..., Value] | None = None) -> Value: ...


def _fold(combine: Callable[[Iterable[Value]], Value], builds: bool = False) -> Fold:
    def fold(*sources: Value, each: Callable[..., Value] | None = None) -> Value:
        if None in sources:
            return None
        if builds:
            require_room(min(map(len, sources)))
        return combine(map(each, *sources) if each else sources[0])

    return fold


def _chain(tuples: Iterable[Value]) -> Value:
    result: list[Value] = []
    for items in tuples:
        if items is None:
            return None
        require_room(len(result) + len(items))
        result += items
    return tuple(result)


def _extreme(pick: Callable[[Value, Value], Value], items: Iterable[Value]) -> Value:
    """The empty tuple stands for no item."""
    result: Value = ()
    for item in items:
        if item != ():
            result = item if result == () else pick(result, item)
    return result


def _decide(decisive: bool, items: Iterable[Value]) -> Value:
    result: Value = not decisive
    try:
        for item in items:
            if not isinstance(item, NUMBER):
                result = None
            elif bool(item) is decisive:
                return decisive
    except RuleError:
        # After an unknown item, it means that the loop must have ended before it came to this one.
        if result is None:
            return decisive
        raise
    return result


fold_tuple = _fold(tuple, builds=True)
fold_chain = _fold(_chain, builds=True)
fold_broadcast = _fold(lambda shapes: functools.reduce(lambda *two: broadcast(two), shapes, ()))
fold_sum = _fold(lambda items: functools.reduce(add, items, 0))
fold_prod = _fold(lambda items: functools.reduce(mul, items, 1))
fold_min = _fold(functools.partial(_extreme, lesser))
fold_max = _fold(functools.partial(_extreme, greater))
fold_all = _fold(functools.partial(_decide, False))
fold_any = _fold(functools.partial(_decide, True))


def found(extreme: Value) -> Value:
    """The result of a `min` or a `max`, which must have had an item."""
    if extreme == ():
        raise RuleError("min and max need at least one item")
    return extreme


def found_or(extreme: Value, default: Value) -> Value:
    return default if extreme == () else extreme
