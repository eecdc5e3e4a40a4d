"""Shape inference, ours and ONNX's. A result is checked as an array of the inferred type."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..inputs import Array
from ..model import Case

Dimensions = Sequence[int | str | None]
# Stands for a symbol in a checked result. It is no input's dimension.
_SYMBOL = 5


def described(case: Case, arrays: Sequence[Array | None]) -> list[tuple[np.dtype[Any], Dimensions]]:
    """Each input's dtype and shape. The attr `symbol` replaces the very first dimension."""
    types: list[tuple[np.dtype[Any], Dimensions]]
    types = [(array.dtype, array.shape) for array in arrays if array is not None]
    if "symbol" in case.attrs:
        types[0] = types[0][0], (case.attrs["symbol"], *types[0][1][1:])
    return types


def stand_in(dtype: Any, shape: Dimensions) -> Array:
    return np.zeros([_SYMBOL if isinstance(size, str) else size or 0 for size in shape], dtype)
