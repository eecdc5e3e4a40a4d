"""What is known of a tensor."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ._dtypes import NAMES, as_stored, dtype_name

type Dim = int | str | None
type Shape = tuple[Dim, ...] | None


@dataclass(frozen=True, slots=True, init=False, repr=False)
class TensorInfo:
    """A tensor's dtype, its shape and perhaps its values. Values take no part in comparisons.

    A dimension is an int, a str (a symbol) or None, and a shape of None has an unknown rank; -1 and
    (-2,) are read as those. `value` is a number, a list or an array, and reads back as a flat tuple
    of the numbers that the dtype would hold.
    """

    dtype: str
    shape: Shape
    value: tuple[Any, ...] | None = field(compare=False)

    def __init__(self, dtype: Any, shape: Iterable[Any] | None, value: Any = None) -> None:
        name = dtype_name(dtype)
        if name not in NAMES:
            raise TypeError(f"expected one of the dtypes {', '.join(NAMES)}, found {dtype!r}")
        dims = read_shape(shape)
        if value is not None:
            value = as_stored(_flattened(value), name)
            dims = _holding(dims, len(value))
        _set_dtype(self, name)
        _set_shape(self, dims)
        _set_value(self, value)

    def __repr__(self) -> str:
        shown = ""
        if self.value is not None:
            items = [*map(repr, self.value[:10]), *["..."] * (len(self.value) > 10)]
            shown = f", value=[{', '.join(items)}]"
        return f"TensorInfo({self.dtype!r}, {self.shape!r}{shown})"


# The slots' own setters get past `frozen`, in half the time of `object.__setattr__`.
_set_dtype, _set_shape, _set_value = (
    vars(TensorInfo)[slot].__set__ for slot in ("dtype", "shape", "value")
)


def unchecked(dtype: str, shape: Shape) -> TensorInfo:
    """For a dtype and a shape that are already in their normal form."""
    info = object.__new__(TensorInfo)
    _set_dtype(info, dtype)
    _set_shape(info, shape)
    _set_value(info, None)
    return info


def read_shape(shape: Iterable[Any] | None) -> Shape:
    if shape is None:
        return None
    if isinstance(shape, str | bytes) or not isinstance(shape, Iterable):
        raise TypeError(f"a shape is a tuple of dimensions or None, found {shape!r}")
    dims = tuple(shape)
    for dim in dims:
        if type(dim) is not int or dim < 0 or dim >> 63:
            return None if dims == (-2,) else tuple(map(_read_dim, dims))
    return dims


def _read_dim(dim: Any) -> Dim:
    if dim is None or isinstance(dim, str):
        return dim if dim is None else str(dim)
    if isinstance(dim, bool) or not hasattr(dim, "__index__"):
        raise TypeError(f"a dimension is an int, a str or None, found {dim!r}")
    size = operator.index(dim)
    if not -1 <= size < 2**63:
        raise ValueError(f"a dimension lies between 0 and 2**63 - 1, found {size}")
    return None if size == -1 else size


def _flattened(value: Any) -> list[Any]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple | range):
        return [value]
    if {*map(type, value)} <= {int, float, bool}:
        return list(value)
    return [number for item in value for number in _flattened(item)]


def _holding(shape: Shape, count: int) -> Shape:
    """The shape, which must have room for exactly these values. They tell a vector's length."""
    if shape == (None,):
        return (count,)
    sizes = [dim for dim in shape or () if isinstance(dim, int)]
    if shape is not None and len(sizes) == len(shape) and math.prod(sizes) != count:
        raise ValueError(f"the shape {shape} holds {math.prod(sizes)} values, found {count}")
    return shape
