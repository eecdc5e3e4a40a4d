"""Typed scalars that know how far a right kernel may be from them.

The language lets a kernel fuse a multiply and an add, regroup a sum and be 4 ULP off in a
function. Each Number carries a bound on what those freedoms add up to, and that bound is the
test's tolerance: zero for exact work, wide after cancellation, UNKNOWN across a discontinuity.
"""

import cmath
import math
import struct
from functools import cache
from typing import Any

import numpy as np

from .dtypes import BITS, COMPLEXES, FLOATS, HALVES, RANGES, SIGNED, UNSIGNED, float_limits

UNKNOWN = math.inf

# Weak types, which take the other operand's. A constant is a float worked out from literals.
INT_LITERAL, FLOAT_LITERAL, FLOAT_CONSTANT = "int literal", "float literal", "float constant"
STRONG = {INT_LITERAL: "int64", FLOAT_LITERAL: "float64", FLOAT_CONSTANT: "float64"}
INTEGRAL = frozenset((*RANGES, INT_LITERAL))
SINGLE = ("float32", "complex64")
_LARGEST_SINGLE, _LARGEST_DOUBLE = float_limits("float32")[2], float_limits("float64")[2]


class Number:
    __slots__ = ("dtype", "error", "unfused", "value")

    def __init__(self, value: Any, dtype: str, error: float = 0.0, unfused: float = 0.0) -> None:
        self.value = value
        self.dtype = dtype
        self.error = error
        # What rounding took from a product. It counts as error only if an addition follows.
        self.unfused = unfused

    def __repr__(self) -> str:
        return f"Number({self.value!r}, {self.dtype!r}, error={self.error})"

    def ends(self) -> tuple[Any, ...]:
        """The least and the greatest real value that a right kernel may hold."""
        if not self.error:
            return (self.value,)
        return (
            math.nextafter(self.value - self.error, -math.inf),
            math.nextafter(self.value + self.error, math.inf),
        )


def computing_type(dtype: str) -> str:
    return "float32" if dtype in HALVES else dtype


@cache
def promote(a: str, b: str) -> str:
    if a == b:
        return a
    if a in STRONG and b in STRONG:
        return FLOAT_CONSTANT if FLOAT_CONSTANT in (a, b) else FLOAT_LITERAL
    if a in STRONG or b in STRONG:
        weak, strong = (a, b) if a in STRONG else (b, a)
        stays_weak = strong in RANGES and (weak != INT_LITERAL or strong == "bool")
        return STRONG[weak] if stays_weak else strong
    if a in COMPLEXES or b in COMPLEXES:
        return "complex128" if {a, b} & {"complex128", "float64"} else "complex64"
    if a in FLOATS or b in FLOATS:
        return "float64" if "float64" in (a, b) else "float32"
    if "bool" in (a, b):
        return b if a == "bool" else a
    if BITS[a] != BITS[b]:
        return a if BITS[a] > BITS[b] else b
    return "uint64" if BITS[a] == 64 else f"int{2 * BITS[a]}"


def wrap_integer(value: int, dtype: str) -> int:
    if dtype == INT_LITERAL:
        return value if abs(value) <= 2**64 else wrap_integer(value, "int64")
    low, high = RANGES[dtype]
    return value if low <= value <= high else (value - low) % (high - low + 1) + low


def magnitude(value: complex) -> float:
    return math.hypot(value.real, value.imag)


def largest(dtype: str) -> float:
    return _LARGEST_SINGLE if dtype in SINGLE else _LARGEST_DOUBLE


def ulp(value: complex, dtype: str) -> float:
    spacing = math.ulp(magnitude(value))
    return max(spacing * 2**29, 2**-149) if dtype in SINGLE else spacing


def round_float(value: Any, dtype: str) -> Any:
    """The nearest value of a float or complex dtype, ties to even."""
    if dtype == "complex64":
        return complex(round_float(value.real, "float32"), round_float(value.imag, "float32"))
    if dtype == "bfloat16":
        if not math.isfinite(value):
            return value
        quantum = max(math.ulp(value) * 2**45, 2**-133)
        return round_float(math.copysign(round(value / quantum, 0) * quantum, value), "float32")
    if dtype not in ("float16", "float32"):
        return value
    code = "<e" if dtype == "float16" else "<f"
    try:
        return struct.unpack(code, struct.pack(code, value))[0]
    except OverflowError:
        return math.copysign(math.inf, value)


def distance(a: Any, b: Any) -> float:
    """How far apart two values are. An infinity or a NaN is near only to itself."""
    if cmath.isfinite(a) and cmath.isfinite(b):
        return magnitude(a - b)
    return 0.0 if a == b or (cmath.isnan(a) and cmath.isnan(b)) else UNKNOWN


def bounded(value: Any, dtype: str, error: float, unfused: float = 0.0) -> Number:
    """A float result, about which nothing is known if a right kernel might overflow."""
    if error and not magnitude(value) + error <= largest(dtype):
        error = UNKNOWN
    return Number(value, dtype, error, unfused)


def convert(number: Number, dtype: str) -> Number:
    """`cast`. A half is rounded and then held in float32."""
    if number.dtype == dtype:
        return number
    value, error = number.value, number.error
    if dtype == "bool":
        doubtful = error == UNKNOWN or (error > 0 and magnitude(value) <= error)
        return Number(value != 0, dtype, UNKNOWN if doubtful else 0.0)
    if number.dtype in COMPLEXES and dtype not in COMPLEXES:
        return convert(Number(value.real, "float64", error), dtype)
    if dtype in SIGNED or dtype in UNSIGNED:
        if number.dtype in INTEGRAL:
            return Number(wrap_integer(int(value), dtype), dtype, error)
        result = _saturate(value, dtype)
        firm = error != UNKNOWN and all(_saturate(end, dtype) == result for end in number.ends())
        return Number(result, dtype, 0.0 if firm else UNKNOWN)
    if dtype in COMPLEXES:
        result = round_float(complex(value), dtype)
        inexact = error > 0 or (number.dtype in INTEGRAL and result != value)
        return bounded(result, dtype, error + ulp(result, dtype) if inexact else 0.0)
    return _to_float(number, dtype)


def _saturate(value: float, dtype: str) -> int:
    low, high = RANGES[dtype]
    return 0 if math.isnan(value) else int(min(max(value, low), high))


def _to_float(number: Number, dtype: str) -> Number:
    held_as = computing_type(dtype)
    value = float(number.value)
    if number.dtype in INTEGRAL and held_as == "float32" and 2**53 < abs(number.value) < 2**64:
        # Going through a double would round twice.
        value = math.copysign(float(np.uint64(abs(number.value)).astype(np.float32)), value)
    result = round_float(value, dtype)
    if number.error == UNKNOWN:
        return Number(result, held_as, UNKNOWN)
    others = list(number.ends()) if number.error else []
    if dtype in HALVES:
        # A kernel may reach a half by way of float32.
        others += [round_float(other, "float32") for other in (value, *others)]
    error = max((distance(round_float(other, dtype), result) for other in others), default=0.0)
    if number.dtype == FLOAT_CONSTANT and dtype == "float32" and distance(result, value):
        # A kernel may keep such a constant, and what it touches, in float64.
        error += ulp(result, dtype)
    return Number(result, held_as, error)
