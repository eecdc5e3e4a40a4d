"""Arithmetic on scalars: Python's, within int64."""

import math
from collections.abc import Callable

from .core import INT64_MAX, INT64_MIN, NUMBER, TUPLE, RuleError, Value
from .tuples import apply

_OVERFLOW = "a shape expression overflows int64"


def _fitted(number: Value) -> Value:
    if INT64_MIN <= number <= INT64_MAX or isinstance(number, float):
        return number
    raise RuleError(_OVERFLOW)


def _symbol_if(unchanged: bool, a: Value) -> Value:
    """The result of an operation that leaves `a` as it is, which only a symbol needs to be told."""
    return a if unchanged and isinstance(a, str) else None


def _require_divisor(b: Value) -> None:
    if b == 0:
        raise RuleError("a shape expression divides by zero")


def add(a: Value, b: Value) -> Value:
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return _fitted(a + b)
    return _symbol_if(True, b) if a == 0 else _symbol_if(b == 0, a)


def sub(a: Value, b: Value) -> Value:
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return _fitted(a - b)
    return 0 if isinstance(a, str) and a == b else _symbol_if(b == 0, a)


def mul(a: Value, b: Value) -> Value:
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return _fitted(a * b)
    # Where one side may be infinite, the lowering has made both floats.
    if isinstance(a, float) or isinstance(b, float):
        return None
    if a == 0 or b == 0:
        return 0
    return _symbol_if(True, b) if a == 1 else _symbol_if(b == 1, a)


def div(a: Value, b: Value) -> Value:
    _require_divisor(b)
    return float(a) / float(b) if isinstance(a, NUMBER) and isinstance(b, NUMBER) else None


def floor_div(a: Value, b: Value) -> Value:
    _require_divisor(b)
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return _fitted(a // b)
    return _symbol_if(b == 1, a)


def ceil_div(a: Value, b: Value) -> Value:
    _require_divisor(b)
    if isinstance(a, int) and isinstance(b, int):
        return _fitted(-(-a // b))
    return _symbol_if(b == 1, a)


def mod(a: Value, b: Value) -> Value:
    _require_divisor(b)
    if isinstance(a, NUMBER) and isinstance(b, NUMBER):
        return a % b
    return 0 if isinstance(b, int) and b in (1, -1) else None


def power(a: Value, b: Value) -> Value:
    if not (isinstance(a, NUMBER) and isinstance(b, NUMBER)):
        return _symbol_if(b == 1, a)
    if b < 0:
        _require_divisor(a)
    if isinstance(a, int) and isinstance(b, int):
        if b < 0:
            raise RuleError(f"an int cannot be raised to the power {b}")
        # Beyond 64 factors, only the parity matters: any base but -1, 0 and 1 has overflowed.
        return _fitted(a ** (64 + b % 2 if b > 64 else b))
    try:
        return math.pow(a, b)
    except OverflowError:
        return -math.inf if a < 0 and b % 2 == 1 else math.inf
    except ValueError:
        return math.nan


def bit_and(a: Value, b: Value) -> Value:
    return a & b if isinstance(a, int) and isinstance(b, int) else None


def bit_or(a: Value, b: Value) -> Value:
    return a | b if isinstance(a, int) and isinstance(b, int) else None


def bit_xor(a: Value, b: Value) -> Value:
    return a ^ b if isinstance(a, int) and isinstance(b, int) else None


def _shift(a: Value, b: Value, left: bool) -> Value:
    if isinstance(b, int) and b < 0:
        raise RuleError(f"a shape expression shifts by {b}")
    if not (isinstance(a, int) and isinstance(b, int)):
        return _symbol_if(b == 0, a)
    return _fitted(a << min(b, 64)) if left else a >> b


def shift_left(a: Value, b: Value) -> Value:
    return _shift(a, b, left=True)


def shift_right(a: Value, b: Value) -> Value:
    return _shift(a, b, left=False)


def absolute(a: Value) -> Value:
    return _fitted(abs(a)) if isinstance(a, NUMBER) else a


def _rounded(a: Value, round_by: Callable[[float], int]) -> Value:
    if not isinstance(a, float):
        return a
    if not math.isfinite(a):
        raise RuleError(_OVERFLOW)
    return _fitted(round_by(a))


def floor(a: Value) -> Value:
    return _rounded(a, math.floor)


def ceil(a: Value) -> Value:
    return _rounded(a, math.ceil)


def to_int(a: Value) -> Value:
    return _rounded(a, math.trunc)


def to_float(a: Value) -> Value:
    """This one also goes into tuples, at any depth."""
    if isinstance(a, TUPLE):
        return apply(to_float, a)
    return float(a) if isinstance(a, NUMBER) else None
