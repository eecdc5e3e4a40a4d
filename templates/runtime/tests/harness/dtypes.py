"""The dtypes of the spec language, by name."""

from typing import Any

import ml_dtypes
import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
COMPLEXES = ("complex64", "complex128")
ALL = ("bool", *INTEGERS, *FLOATS, *COMPLEXES)

GROUPS = {
    "signed": SIGNED,
    "unsigned": UNSIGNED,
    "integer": INTEGERS,
    "float": FLOATS,
    "complex": COMPLEXES,
    "any": ALL,
}


def numpy_dtype(dtype: str) -> np.dtype[Any]:
    return np.dtype(ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)


BITS = {dtype: numpy_dtype(dtype).itemsize * 8 for dtype in ALL}
RANGES = {dtype: (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)) for dtype in INTEGERS}
RANGES["bool"] = (0, 1)


def float_info(dtype: str) -> Any:
    finfo: Any = ml_dtypes.finfo
    return finfo(numpy_dtype(dtype))


def float_limits(dtype: str) -> tuple[float, float, float]:
    """The smallest subnormal, the smallest normal and the largest finite value."""
    limits = float_info(dtype)
    return float(limits.smallest_subnormal), float(limits.tiny), float(limits.max)


def widen(array: Array) -> Array:
    """The same values in a dtype that NumPy and Python both do arithmetic on."""
    if array.dtype.name in FLOATS:
        return array.astype(np.float64)
    return array.astype(np.complex128) if array.dtype.name in COMPLEXES else array


def make_array(values: Any, dtype: str, shape: tuple[int, ...]) -> Array:
    """An array from flat Python numbers. Integers wrap and floats round."""
    if dtype in INTEGERS:
        wide = np.array([int(value) % 2**64 for value in values], np.uint64)
    else:
        wide = np.array(values, np.complex128 if dtype in COMPLEXES else np.float64)
    with np.errstate(all="ignore"):
        return wide.astype(numpy_dtype(dtype)).reshape(shape)
