"""Tensors of Numbers, and views that share their cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .calls import Shape
from .dtypes import Array, make_array, widen
from .scalars import Number, computing_type, convert
from .shape_expressions import broadcast


@dataclass(frozen=True, eq=False)
class Tensor:
    dtype: str
    cells: list[Number]
    # Which cell each element is. Any view is then a rearrangement of this array.
    offsets: Array
    # Assigning to a name that holds an output, a mutable input or scratch stores into it.
    is_storage: bool = False
    is_transposed: bool = False

    @classmethod
    def of(cls, cells: list[Number], shape: Shape, dtype: str, storage: bool = False) -> "Tensor":
        return cls(dtype, cells, np.arange(len(cells)).reshape(shape), storage)

    @classmethod
    def from_array(cls, array: Array, storage: bool) -> "Tensor":
        dtype = computing_type(array.dtype.name)
        cells = [Number(value, dtype) for value in widen(array).ravel().tolist()]
        return cls.of(cells, array.shape, array.dtype.name, storage)

    @classmethod
    def zeros(cls, shape: Shape, dtype: str) -> "Tensor":
        offsets = np.arange(int(np.prod(shape))).reshape(shape)
        return cls(dtype, [convert(Number(False, "bool"), dtype)] * offsets.size, offsets, True)

    @property
    def shape(self) -> Shape:
        return self.offsets.shape

    def numbers(self) -> list[Number]:
        return [self.cells[offset] for offset in self.offsets.ravel().tolist()]

    def snapshot(self) -> "Tensor":
        return Tensor.of(self.numbers(), self.shape, self.dtype)

    def offset(self, index: Sequence[int]) -> int:
        shape = self.offsets.shape
        if len(index) != len(shape):
            raise IndexError(f"{len(index)} subscripts for shape {shape}")
        for position, size in zip(index, shape, strict=True):
            if not 0 <= position < size:
                raise IndexError(f"{tuple(index)} is outside shape {shape}")
        return int(self.offsets[tuple(index)])

    def reshape(self, shape: Shape) -> "Tensor":
        if min(shape, default=0) < 0:
            raise ValueError(f"{shape} is not a shape")
        source = self.snapshot() if self.is_transposed else self
        return replace(source, offsets=source.offsets.reshape(shape))

    def bitcast(self, dtype: str) -> "Tensor":
        array = make_array([number.value for number in self.numbers()], self.dtype, self.shape)
        return Tensor.from_array(array.view(make_array([], dtype, (0,)).dtype), False)

    def transpose(self, order: Shape | None = None) -> "Tensor":
        try:
            return replace(self, offsets=self.offsets.transpose(order), is_transposed=True)
        except np.exceptions.AxisError as error:
            raise ValueError(str(error)) from None

    def broadcast_to(self, shape: Shape) -> "Tensor":
        if shape == self.shape and not self.is_storage:
            return self
        if broadcast(self.shape, shape) != shape:
            raise ValueError(f"{self.shape} does not broadcast to {shape}")
        return replace(self, offsets=np.broadcast_to(self.offsets, shape), is_storage=False)
