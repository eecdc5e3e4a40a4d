"""The dtypes by name, and the numbers that each can hold."""

import math
import operator
from typing import Any

_WHOLE = {
    "bool": (0, 1),
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)},
}
# The bits of precision, and the exponent from which numbers are infinite.
_REAL = {"float16": (11, 16), "bfloat16": (8, 128), "float32": (24, 128), "float64": (53, 1024)}
NAMES = (*_WHOLE, *_REAL, "complex64", "complex128")


def dtype_name(dtype: Any) -> str:
    """The name of a dtype given by name, or as NumPy's or PyTorch's object. It may be no dtype."""
    if isinstance(dtype, str):
        return str(dtype)
    if isinstance(dtype, type):
        name = dtype.__name__.rstrip("_")
        return {"int": "int64", "float": "float64", "complex": "complex128"}.get(name, name)
    return str(getattr(dtype, "name", dtype)).removeprefix("torch.")


def as_stored(items: list[Any], dtype: str) -> tuple[Any, ...]:
    """The numbers that a tensor of this dtype would hold."""
    if dtype in _REAL:
        return tuple(_rounded(float(item), *_REAL[dtype]) for item in items)
    if dtype not in _WHOLE:
        return tuple(map(complex, items))
    whole = tuple(item if type(item) is int else _whole(item, dtype) for item in items)
    least, greatest = _WHOLE[dtype]
    for extreme in (min(whole, default=0), max(whole, default=0)):
        if not least <= extreme <= greatest:
            raise ValueError(f"{dtype} cannot hold the value {extreme}")
    return whole


def _whole(item: Any, dtype: str) -> int:
    if not isinstance(item, float):
        return int(operator.index(item))
    if not item.is_integer():
        raise ValueError(f"{dtype} cannot hold the value {item}")
    return int(item)


def _rounded(number: float, precision: int, limit: int) -> float:
    if precision == 53 or not math.isfinite(number):
        return number
    last_place = max(math.frexp(number)[1], 3 - limit) - precision
    units = round(math.ldexp(abs(number), -last_place))
    overflows = units.bit_length() + last_place > limit
    return math.copysign(math.inf if overflows else math.ldexp(units, last_place), number)
