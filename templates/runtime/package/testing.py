"""The compiled library's other entry points, for tests."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ._binding import extension
from ._operands import numpy_dtype
from .infer import TensorInfo

# As in ops_api.h.
_UNKNOWN_DIM = -1
_FIRST_SYMBOL = -3


def function(name: str, cuda_library: str | os.PathLike[str] | None = None) -> Callable[..., Any]:
    """The op of that name, such as "nn.MyOp". Its kernel comes from `cuda_library`, if given."""
    return extension.Function(name, os.path.abspath(cuda_library) if cuda_library else None)


def c_infer(
    name: str,
    inputs: Sequence[Any],
    attrs: Mapping[str, Any],
    outputs: Sequence[str] | None = None,
) -> tuple[Any, ...]:
    """As `registry[name](**attrs).infer(*inputs, outputs=outputs)`, through the C inference."""
    codes: dict[str | None, int] = {None: _UNKNOWN_DIM}

    def encode_dim(dim: int | str | None) -> int:
        if isinstance(dim, int):
            return dim
        return codes.setdefault(dim, _FIRST_SYMBOL - (len(codes) - 1))

    def encode(info: Any) -> tuple[Any, ...]:
        if not isinstance(info, TensorInfo):
            raise TypeError(f"{name}: expected a TensorInfo, found {info!r}")
        shape = None if info.shape is None else tuple(map(encode_dim, info.shape))
        return info.dtype, shape, _values(info)

    def decode(result: Any) -> Any:
        if not result or not isinstance(result[0], str):
            return result and tuple(map(decode, result))
        dtype, shape = result
        names = {code: dim for dim, code in codes.items()}
        return TensorInfo(dtype, shape and tuple(names.get(dim, dim) for dim in shape))

    encoded = tuple(tuple(map(encode, _parts(entry))) for entry in inputs)
    return tuple(map(decode, extension.Function(name)._infer(encoded, dict(attrs), outputs)))


def _parts(entry: Any) -> Sequence[Any]:
    return () if entry is None else entry if isinstance(entry, list | tuple) else (entry,)


def _values(info: TensorInfo) -> Any:
    """C reads values only through a known shape, and the values of a vector tell its length."""
    if info.value is None or info.shape is None:
        return None
    values = np.array(info.value, numpy_dtype(info.dtype))
    sizes = [dim for dim in info.shape if isinstance(dim, int)]
    if len(sizes) == len(info.shape):
        return values.reshape(sizes)
    return values if len(info.shape) == 1 else None
