"""Every elementwise operation of `compute`, on one Number at a time."""

import cmath
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import Any

import numpy as np

from .calls import Unreadable
from .dtypes import BITS, COMPLEXES
from .scalars import (
    FLOAT_CONSTANT,
    FLOAT_LITERAL,
    INT_LITERAL,
    INTEGRAL,
    STRONG,
    UNKNOWN,
    Number,
    bounded,
    convert,
    distance,
    magnitude,
    promote,
    round_float,
    ulp,
    wrap_integer,
)
from .shape_expressions import wrap

# The 4 ULP that a kernel is allowed, and 2 for this module's own functions and rounding.
FUNCTION_ULPS = 6
COMPLEX_ULPS = 8


def _sigmoid(x: float) -> float:
    small = math.exp(-abs(x))
    return (1 if x >= 0 else small) / (1 + small)


def _integer_power(base: int, exponent: int) -> int:
    return int(base**exponent) if exponent <= 64 else pow(base, exponent, 2**64)


_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_NUMPY_FUNCTIONS = ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "cbrt", "hypot")
APPROXIMATE: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in (*_NUMPY_FUNCTIONS, *_TRIGONOMETRIC)},
    **{"arc" + name: getattr(np, "arc" + name) for name in _TRIGONOMETRIC},
    "arctan2": np.arctan2,
    "power": np.power,
    "erf": math.erf,
    "erfc": math.erfc,
    "sigmoid": _sigmoid,
}
_EXACT = ("divide", "sqrt", "fmod", "remainder", "floor_divide", "copysign", "sign")
_ROUNDING = ("floor", "ceil", "trunc", "rint")
ON_FLOATS: dict[str, Callable[..., Any]] = {
    **APPROXIMATE,
    **{name: getattr(np, name) for name in (*_EXACT, *_ROUNDING, "minimum", "maximum")},
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negative": operator.neg,
    "positive": operator.pos,
    "abs": abs,
}
ON_INTEGERS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "fmod": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "ceil_div": lambda a, b: -(-a // b),
    "power": _integer_power,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "invert": lambda value: ~int(value),
    "negative": operator.neg,
    "positive": operator.pos,
    "abs": abs,
    "sign": lambda a: (a > 0) - (a < 0),
    "minimum": min,
    "maximum": max,
    **dict.fromkeys(_ROUNDING, int),
}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
}
PREDICATES: dict[str, Callable[[Any], bool]] = {
    "isnan": cmath.isnan,
    "isinf": cmath.isinf,
    "isfinite": cmath.isfinite,
}
CASTS = {"int": "int64", "float": "float64", "bool": "bool"}
_INDEX_ARITHMETIC = ("add", "subtract", "multiply")
_SHIFTS = ("left_shift", "right_shift")
_KEEP_BOOL = ("bitwise_and", "bitwise_or", "bitwise_xor", "invert", "minimum", "maximum")
_SELECTIONS = ("where", "clip", "minimum", "maximum", "negative", "positive", "abs")
_OTHERS = ("where", "clip", "wrap", "logical_not", *_SHIFTS)
OPERATIONS = frozenset((*ON_FLOATS, *ON_INTEGERS, *COMPARISONS, *PREDICATES, *CASTS, *_OTHERS))

# Where an integer operand that is in doubt leaves in doubt whether the call raises.
MAY_RAISE = frozenset(("floor_divide", "remainder", "fmod", "ceil_div", "power", "wrap"))


@cache
def result_type(name: str, *operands: str) -> str:
    if name in COMPARISONS or name in PREDICATES or name == "logical_not":
        return "bool"
    if name in CASTS or name == "wrap":
        return CASTS.get(name, "int64")
    dtype = reduce(promote, operands[1:] if name == "where" else operands)
    if dtype in COMPLEXES and name == "abs":
        return "float32" if dtype == "complex64" else "float64"
    if dtype in INTEGRAL and name not in ON_INTEGERS and name not in _OTHERS:
        return FLOAT_CONSTANT if dtype == INT_LITERAL else "float64"
    if dtype == "bool" and name not in (*_KEEP_BOOL, "where", "clip"):
        return "int64"
    return FLOAT_CONSTANT if dtype == FLOAT_LITERAL and name not in _SELECTIONS else dtype


def calculate(name: str, *operands: Number) -> Number:
    if name in COMPARISONS:
        return _compare(name, *operands)
    dtype = result_type(name, *[operand.dtype for operand in operands])
    if dtype == "int64" and name in _INDEX_ARITHMETIC:
        # Most of a run is spent on subscripts, which are too small to wrap.
        a, b = operands
        value = ON_INTEGERS[name](a.value, b.value)
        if abs(value) < 2**62 and max(abs(a.value), abs(b.value)) < 2**62:
            return Number(int(value), dtype, max(a.error, b.error))
    if name in _OTHERS or name in CASTS or name in PREDICATES:
        return _special(name, dtype, operands)
    if name == "abs" and operands[0].dtype in COMPLEXES:
        size = round_float(magnitude(operands[0].value), dtype)
        return bounded(size, dtype, operands[0].error + FUNCTION_ULPS * ulp(size, dtype))
    if name == "power" and dtype in INTEGRAL and operands[1].value < 0:
        raise ValueError("an integer to a negative power")
    converted = [convert(operand, dtype) for operand in operands]
    if dtype in INTEGRAL:
        value = ON_INTEGERS[name](*[operand.value for operand in converted])
        value = bool(value & 1) if dtype == "bool" else wrap_integer(value, dtype)
        return Number(value, dtype, max([operand.error for operand in converted]))
    if name not in ON_FLOATS:
        raise Unreadable(f"`{name}` needs integers")
    if dtype in COMPLEXES:
        return _on_complex(name, dtype, converted)
    return _on_floats(name, dtype, converted)


def _special(name: str, dtype: str, operands: Sequence[Number]) -> Number:
    first = operands[0]
    if name in CASTS:
        return convert(first, dtype)
    if name in PREDICATES:
        error = UNKNOWN if first.error == UNKNOWN else 0.0
        return Number(PREDICATES[name](first.value), dtype, error)
    if name == "logical_not":
        return calculate("invert", convert(first, "bool"))
    if name == "where":
        return select(first, convert(operands[1], dtype), convert(operands[2], dtype))
    if name == "clip":
        return calculate("minimum", calculate("maximum", first, operands[1]), operands[2])
    error = max(first.error, operands[1].error)
    if name == "wrap":
        return Number(wrap(first.value, operands[1].value), dtype, error)
    bits = BITS[STRONG.get(dtype, dtype)]
    value, count = convert(first, dtype).value, operands[1].value
    count = count if 0 <= count < bits else bits
    if name == "left_shift":
        return Number(wrap_integer(value << count, dtype), dtype, error)
    return Number(value >> count, dtype, error)


def select(condition: Number, if_true: Number, if_false: Number) -> Number:
    condition = convert(condition, "bool")
    taken, other = (if_true, if_false) if condition.value else (if_false, if_true)
    if not condition.error:
        return taken
    error = max(taken.error, distance(taken.value, other.value) + other.error)
    return Number(taken.value, taken.dtype, UNKNOWN if error and taken.dtype in INTEGRAL else error)


def _compare(name: str, a: Number, b: Number) -> Number:
    dtype = promote(a.dtype, b.dtype)
    if dtype not in INTEGRAL:
        a, b = convert(a, dtype), convert(b, dtype)
    error = a.error + b.error
    doubtful = error == UNKNOWN or (
        error > 0 and a is not b and magnitude(a.value - b.value) <= error
    )
    return Number(COMPARISONS[name](a.value, b.value), "bool", UNKNOWN if doubtful else 0.0)


def _on_floats(name: str, dtype: str, operands: Sequence[Number]) -> Number:
    function = ON_FLOATS[name]
    values = [operand.value for operand in operands]
    unrounded = float(function(*values))
    value = round_float(unrounded, dtype)
    if name in ("negative", "positive", "abs"):
        return Number(value, dtype, operands[0].error, operands[0].unfused)
    if name in ("add", "subtract"):
        operands = [Number(o.value, dtype, o.error + o.unfused) for o in operands]
    error = _inherited_error(name, dtype, operands, value)
    if not math.isfinite(value):
        overflowed = name == "multiply" and all(map(math.isfinite, values))
        return Number(value, dtype, error, UNKNOWN if overflowed else 0.0)
    if name in APPROXIMATE:
        certainly_zero = value == 0 and not error and (values[0] == 0 or math.isinf(values[0]))
        error += 0.0 if certainly_zero else FUNCTION_ULPS * ulp(value, dtype)
    elif name in ("minimum", "maximum"):
        if values == [0, 0] and math.copysign(1, values[0]) != math.copysign(1, values[1]):
            error += ulp(0.0, dtype)  # Either zero is right, and dividing by it would tell.
    elif error or (name == "floor_divide" and ulp(value, dtype) > 0.25):
        error += 2 * ulp(value, dtype) if name == "floor_divide" else ulp(value, dtype)
    inexact_product = name == "multiply" and not _is_exact_product(values[0], values[1], value)
    return bounded(value, dtype, error, ulp(value, dtype) if inexact_product else 0.0)


def _is_exact_product(a: float, b: float, product: float) -> bool:
    (a_top, a_bottom), (b_top, b_bottom) = a.as_integer_ratio(), b.as_integer_ratio()
    top, bottom = product.as_integer_ratio()
    return a_top * b_top * bottom == top * a_bottom * b_bottom


def _inherited_error(name: str, dtype: str, operands: Sequence[Number], value: float) -> float:
    """How far the result moves as the operands range over their own errors."""
    first, last = operands[0], operands[-1]
    if not first.error and not last.error:
        return 0.0
    if UNKNOWN in (first.error, last.error):
        return UNKNOWN
    if name in ("add", "subtract") and math.isfinite(value):
        return first.error + last.error
    if name in ("sin", "cos"):
        return first.error
    corners = list(itertools.product(*(operand.ends() for operand in operands)))
    if _may_jump(name, first, last, corners):
        return UNKNOWN
    # Everything else is monotonic between its jumps, or bends only away from its minimum.
    function = ON_FLOATS[name]
    return max(distance(round_float(float(function(*at)), dtype), value) for at in corners)


def _may_jump(name: str, first: Number, last: Number, corners: list[tuple[Any, ...]]) -> bool:
    if name in ("divide", "floor_divide", "remainder", "fmod"):
        if last.error and abs(last.value) <= last.error:
            return True
        quotients = {float(np.floor_divide(*corner)) for corner in corners}
        return name in ("remainder", "fmod") and len(quotients) > 1
    if name == "power":
        return bool(first.error and abs(first.value) <= first.error and last.value < 0)
    if name == "tan":
        return bool(first.error > 1 or np.tan(corners[0][0]) > np.tan(corners[1][0]))
    return False


def _on_complex(name: str, dtype: str, operands: Sequence[Number]) -> Number:
    a, b = operands[0], operands[-1]
    value = round_float(
        complex(ON_FLOATS[name](*[np.complex128(o.value) for o in operands])), dtype
    )
    if name in ("negative", "positive"):
        return Number(value, dtype, a.error)
    size, size_a, size_b = magnitude(value), magnitude(a.value), magnitude(b.value)
    on_branch_cut = a.value.real <= a.error and abs(a.value.imag) <= a.error
    if name in ("add", "subtract"):
        error = a.error + b.error
        return bounded(value, dtype, error and error + 2 * ulp(value, dtype))
    if name == "multiply":
        error = size_a * b.error + size_b * a.error + a.error * b.error
    elif name == "divide" and size_b > 2 * b.error:
        error = 2 * (a.error + size * b.error) / size_b
    elif name == "exp" and a.error < 1:
        error = 2 * size * a.error
    elif name in ("sqrt", "log") and size_a > 2 * a.error and not on_branch_cut:
        # Near the unit circle a logarithm is accurate only against 1, not against itself.
        error = 2 * max(size, 1) * a.error / size_a + (name == "log") * 2 * ulp(1.0, dtype)
    else:
        error = UNKNOWN
    return bounded(value, dtype, error + COMPLEX_ULPS * ulp(value, dtype))
