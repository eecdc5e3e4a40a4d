"""The shape primitives for SymInts. Given plain numbers, each is the plain primitive.

A comparison is decided at once, by a guard that leaves the sizes symbolic. One that depends on data
is unknown, which the plain primitives know how to carry.
"""

import functools
import math
import operator
from collections.abc import Callable
from types import SimpleNamespace

import torch
from torch.fx.experimental.symbolic_shapes import guard_or_false, guard_or_true

from ..infer import _primitives as plain
from ..infer._primitives import Value, compare, folds
from ..infer._primitives.core import TUPLE, RuleError, show

_Primitive = Callable[..., Value]
_assume: _Primitive = torch._check
_sym_float: _Primitive = torch.sym_float


def _is_symbolic(value: Value) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_symbolic, value))
    return isinstance(value, torch.SymInt | torch.SymFloat)


def _decided(condition: Value) -> bool | None:
    return True if guard_or_false(condition) else None if guard_or_true(condition) else False


def _lifted(primitive: _Primitive, symbolic: _Primitive) -> _Primitive:
    def apply(*values: Value) -> Value:
        if not _is_symbolic(values):
            return primitive(*values)
        if any(value is None for value in values):
            return None
        return symbolic(*(int(value) if isinstance(value, bool) else value for value in values))

    return apply


def _fixing(primitive: _Primitive, *places: int) -> _Primitive:
    """For arguments that decide a rank or a position, which no symbol can stand for."""

    def fixed(value: Value) -> Value:
        if not _is_symbolic(value):
            return value
        return int(value) if isinstance(value, torch.SymInt) else float(value)

    return lambda *values: primitive(
        *(fixed(v) if n in places else v for n, v in enumerate(values))
    )


def _comparing(primitive: _Primitive, test: _Primitive) -> _Primitive:
    return _lifted(primitive, lambda a, b: _decided(test(a, b)))


_same_number = _comparing(plain.equal, operator.eq)


def _equal(a: Value, b: Value) -> Value:
    if isinstance(a, TUPLE) and isinstance(b, TUPLE):
        return compare._same_items(_equal, a, b)
    return _same_number(a, b)


def _contains(items: Value, item: Value) -> Value:
    return None if items is None else compare._settle((_equal(e, item) for e in items), True)


def _truth(value: Value) -> Value:
    return _decided(value != 0) if _is_symbolic(value) else value


def _wrap(index: Value, count: Value) -> Value:
    is_negative = _decided(index < 0)
    return None if is_negative is None else index + count if is_negative else index


def _unify(expected: Value, actual: Value, name: str, what: str) -> Value:
    if not _is_symbolic((expected, actual)) or expected is None or actual is None:
        return (
            actual
            if expected is None
            else expected if actual is None else plain.unify(expected, actual, name, what)
        )
    if isinstance(expected, TUPLE):
        if len(expected) == len(actual):
            return tuple(_unify(e, a, name, what) for e, a in zip(expected, actual, strict=True))
    elif _equal(expected, actual) is not False:
        _assume(expected == actual)
        return expected if _is_symbolic(actual) else actual
    raise RuleError(f"{name}: expected {what} to be {show(expected)}, found {show(actual)}")


def _broadcast_dims(a: Value, b: Value) -> Value:
    if _equal(a, 1) or _equal(b, 1):
        return b if _equal(a, 1) else a
    if a is None or b is None:
        known = b if a is None else a
        return known if _equal(known, 1) is False else None
    if _equal(a, b) is False:
        raise RuleError(f"the sizes {a} and {b} do not broadcast")
    # As PyTorch's own ops do, take a size that depends on data to be no 1 that spreads.
    _assume(a == b)
    return a


def _broadcast(shapes: Value) -> Value:
    if not _is_symbolic(shapes):
        return plain.broadcast(shapes)
    if any(shape is None for shape in shapes):
        return None
    rank = max(map(len, shapes))
    padded = [(1,) * (rank - len(shape)) + tuple(shape) for shape in shapes]
    return tuple(functools.reduce(_broadcast_dims, dims) for dims in zip(*padded, strict=True))


def _to_float(value: Value) -> Value:
    if isinstance(value, TUPLE):
        return tuple(map(_to_float, value))
    return _sym_float(value) if _is_symbolic(value) else plain.to_float(value)


def _reducing(combine: _Primitive, start: Value) -> folds.Fold:
    return folds._fold(lambda items: functools.reduce(combine, items, start))


def _extreme(primitive: _Primitive, symbolic: _Primitive) -> folds.Fold:
    return folds._fold(functools.partial(folds._extreme, _lifted(primitive, symbolic)))


_ARITHMETIC: dict[str, _Primitive] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "floor_div": operator.floordiv,
    "ceil_div": lambda a, b: (a + b - 1) // b if _decided(b > 0) else -(-a // b),
    "mod": operator.mod,
    "power": operator.pow,
    "absolute": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "to_int": torch.sym_int,
    "wrap": _wrap,
}
_FIXED = {"at": (1,), "axis_at": (1,), "part": (1, 2, 3), "span": (0, 1, 2), "counting": (0,)}
_FIXED |= dict.fromkeys(("bit_and", "bit_or", "bit_xor", "shift_left", "shift_right"), (0, 1))

_own: dict[str, _Primitive] = {
    **{name: _lifted(getattr(plain, name), way) for name, way in _ARITHMETIC.items()},
    **{name: _fixing(getattr(plain, name), *places) for name, places in _FIXED.items()},
    **{n: _comparing(getattr(plain, n), getattr(operator, n)) for n in ("lt", "le", "gt", "ge")},
    "equal": _equal,
    "contains": _contains,
    "negate": lambda value: plain.negate(_truth(value)),
    "select": lambda condition, *branches: plain.select(_truth(condition), *branches),
    "choose": lambda condition, *branches: plain.choose(_truth(condition), *branches),
    "require": lambda condition, message: plain.require(_truth(condition), message),
    "unify": _unify,
    # A tensor's own sizes are never unknown, so there is nothing to learn of them.
    "refine": lambda actual, expected: actual,
    "broadcast": _broadcast,
    "to_float": _to_float,
    "fold_broadcast": _reducing(lambda *two: _broadcast(two), ()),
    "fold_min": _extreme(compare.lesser, torch.sym_min),
    "fold_max": _extreme(compare.greater, torch.sym_max),
}
_own |= {"fold_sum": _reducing(_own["add"], 0), "fold_prod": _reducing(_own["mul"], 1)}

PRIMITIVES = SimpleNamespace(**{name: getattr(plain, name) for name in plain.__all__} | _own)
