"""Tensors of Numbers, and views that share their cells."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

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
    # Reshaping such a view copies it.
    is_strided: bool = False
    # Whether it came of too few subscripts, which is an IndexError where a number is needed.
    is_row: bool = False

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

    def part(self, index: Sequence[Any]) -> "Tensor":
        """NumPy's basic indexing, except that a negative position does not wrap."""
        if any(isinstance(item, int) and item < 0 for item in index):
            raise IndexError(f"{tuple(index)} is outside shape {self.shape}")
        rest = list(itertools.dropwhile(lambda item: isinstance(item, int), index))
        is_row = all(item is ... or item == slice(None) for item in rest)
        offsets = self.offsets[(*index, *[...] * (... not in index))]
        is_strided = self.is_strided or not is_row
        return replace(self, offsets=offsets, is_strided=is_strided, is_row=is_row)

    def window(self, start: Shape, shape: Shape, step: Shape) -> "Tensor":
        if {len(start), len(shape), len(step)} != {len(self.shape)}:
            raise ValueError(f"a window of shape {shape} in one of {self.shape}")
        if min(shape, default=0) < 0 or 0 in step:
            raise ValueError(f"no window has shape {shape} and step {step}")
        axes = [range(a, a + n * by, by) for a, n, by in zip(start, shape, step, strict=True)]
        if 0 in shape:
            return replace(self, offsets=np.zeros(shape, int), is_strided=True)
        for end in (0, -1):
            self.offset([axis[end] for axis in axes])
        offsets = np.asarray(self.offsets[np.ix_(*map(list, axes))])
        return replace(self, offsets=offsets, is_strided=True)

    def reshape(self, shape: Shape) -> "Tensor":
        if min(shape, default=0) < -1:
            raise ValueError(f"{shape} is not a shape")
        source = self.snapshot() if self.is_strided else self
        return replace(source, offsets=source.offsets.reshape(shape))

    def bitcast(self, dtype: str) -> "Tensor":
        array = make_array([number.value for number in self.numbers()], self.dtype, self.shape)
        return Tensor.from_array(array.view(make_array([], dtype, (0,)).dtype), False)

    def transpose(self, order: Shape | None = None) -> "Tensor":
        try:
            return replace(self, offsets=self.offsets.transpose(order), is_strided=True)
        except np.exceptions.AxisError as error:
            raise ValueError(str(error)) from None

    def broadcast_to(self, shape: Shape) -> "Tensor":
        if shape == self.shape and not self.is_storage:
            return self
        if broadcast(self.shape, shape) != shape:
            raise ValueError(f"{self.shape} does not broadcast to {shape}")
        return replace(self, offsets=np.broadcast_to(self.offsets, shape), is_storage=False)
