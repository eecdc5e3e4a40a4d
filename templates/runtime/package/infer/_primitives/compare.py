"""Comparisons, whose answer is true, false or unknown. A symbol is a dimension: never negative."""

from collections.abc import Callable, Iterable

from .core import NUMBER, TUPLE, Value


def lt(a: Value, b: Value) -> Value:
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return a < b
    if isinstance(a, str) and (a == b or (isinstance(b, NUMBER) and b <= 0)):
        return False
    return True if isinstance(b, str) and isinstance(a, NUMBER) and a < 0 else None


def le(a: Value, b: Value) -> Value:
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return a <= b
    return negate(lt(b, a))


def gt(a: Value, b: Value) -> Value:
    return lt(b, a)


def ge(a: Value, b: Value) -> Value:
    return le(b, a)


def negate(a: Value) -> Value:
    return not a if isinstance(a, NUMBER) else None


def _settle(answers: Iterable[Value], decisive: bool) -> Value:
    result: Value = not decisive
    for answer in answers:
        if answer is decisive:
            return answer
        if answer is None:
            result = None
    return result


def _same_items(same: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
    return len(a) == len(b) and _settle(map(same, a, b), False)


def equal(a: Value, b: Value) -> Value:
    """Of numbers, or of tuples of them."""
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return a == b
    if a is None or b is None:
        return None
    if isinstance(a, TUPLE):
        return _same_items(equal, a, b)
    return True if a == b else False if lt(a, b) or lt(b, a) else None


def same_word(a: Value, b: Value) -> Value:
    """Of words, or of tuples of them. Unlike two symbols, two words are known to differ."""
    if a is None or b is None:
        return None
    return _same_items(same_word, a, b) if isinstance(a, tuple) else a == b


def contains(items: Value, item: Value) -> Value:
    return None if items is None else _settle((equal(each, item) for each in items), True)


def lesser(a: Value, b: Value) -> Value:
    """A NaN wins."""
    return a if a != a or le(a, b) else b if b != b or le(b, a) else None


def greater(a: Value, b: Value) -> Value:
    return a if a != a or le(b, a) else b if b != b or le(a, b) else None
