"""The types that the functions' stubs use."""

from collections.abc import Sequence as Sequence
from typing import Any as Any
from typing import Literal, SupportsFloat, SupportsIndex, TypeVarTuple

import numpy as np
import numpy.typing as npt

_Items = TypeVarTuple("_Items")

type Tuple[*_Items] = tuple[*_Items]
type Array = npt.NDArray[Any]
type Arrays = tuple[Array, ...]
type ArrayLike = npt.ArrayLike
type Out = Array | Sequence[Array | Sequence[Array] | None] | None

type Bool = bool | np.bool_ | Literal[0, 1]
type Int = SupportsIndex
type Float = SupportsFloat
type Ints = Sequence[Int] | npt.NDArray[np.integer[Any]]
type Floats = Sequence[Float] | Array
type Text = str
type Dtype = npt.DTypeLike
