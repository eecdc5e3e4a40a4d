"""The types that the functions' stubs use."""

from collections.abc import Sequence as Sequence
from typing import Any as Any
from typing import Literal, SupportsFloat, SupportsIndex, TypeAlias, TypeVarTuple

import numpy as np
import numpy.typing as npt

_Items = TypeVarTuple("_Items")

Tuple: TypeAlias = tuple[*_Items]
Array: TypeAlias = npt.NDArray[Any]
Arrays: TypeAlias = tuple[Array, ...]
ArrayLike: TypeAlias = npt.ArrayLike
Out: TypeAlias = Array | Sequence[Array | Sequence[Array] | None] | None

Bool: TypeAlias = bool | np.bool_ | Literal[0, 1]
Int: TypeAlias = SupportsIndex
Float: TypeAlias = SupportsFloat
Ints: TypeAlias = Sequence[Int] | npt.NDArray[np.integer[Any]]
Floats: TypeAlias = Sequence[Float] | Array
Text: TypeAlias = str
Dtype: TypeAlias = npt.DTypeLike
