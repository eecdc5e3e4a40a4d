"""Builds a call that fits the patterns, out of choices that can be changed one at a time."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np

from . import dtypes
from .calls import Argument, Call, Operand, Shape, Undecided, Unreadable
from .inference import new_scope, read_attr
from .integer_lists import RECIPES
from .patterns import MAX_RANK, Element, patterns_of
from .shape_expressions import ShapeEvaluator
from .spec import Attr, Spec, TensorSpec

# The spec's name that a choice belongs to, what kind of choice it is, and any positions.
Key = tuple[Any, ...]
Choices = dict[Key, Any]

# The frame is a shape that packs copy or broadcast to, so that they tend to agree.
FRAME = ""
FRAME_RANK: Key = (FRAME, "rank")
LARGEST_HINT = 5_000
LARGEST_TENSOR = 200_000
_FLOATS = (0.5, 2.0, 1.0, 0.25, 1.5, 0.1, 3.0, 0.9, 1e-3, 0.0, -0.5, -2.0)


class Draft:
    """A call with the values that inference reads. Choices that are not in `kept` are drawn."""

    def __init__(
        self,
        spec: Spec,
        types: Mapping[str, str],
        rng: Random,
        kept: Choices,
        sizes: Sequence[int],
        hints: Sequence[int] = (),
    ) -> None:
        self.spec, self.rng, self.kept, self.sizes = spec, rng, kept, sizes
        self.hints = [*hints, *(c for c in spec.constants if isinstance(c, int))]
        self.choices: Choices = {}
        self.shapes: list[Shape] = []
        self.attrs: dict[str, Any] = {name: types[name] for name in spec.attrs if name in types}
        self.evaluator = ShapeEvaluator()
        # Every name is drawn when first read, so the spec's own dependencies set the order.
        self.scope = new_scope(spec, self.evaluator)
        self.scope.update(types)
        for attr in spec.attrs.values():
            self.scope.deferred[attr.name] = partial(self._attr, attr)
        for tensor in spec.inputs:
            self.scope.deferred[tensor.name] = partial(self._input, tensor)
            for element in patterns_of(spec)[tensor.name]:
                if element.name:
                    draw = self._pack if element.is_pack else self._size
                    self.scope.deferred[element.name] = partial(draw, (element.name,))
        self.call = self._call()

    def _call(self) -> Call:
        order = sorted(self.spec.inputs, key=lambda t: (t.axis is None, t.inference_reads_values))
        drawn = {name: self.scope[name] for name in (*(t.name for t in order), *self.spec.attrs)}
        asked = [o.name for o in self.spec.outputs if not o.optional or self._is_given(o.name)]
        by_name = any(output.optional and output.name in asked for output in self.spec.outputs)
        inputs = tuple(drawn[tensor.name] for tensor in self.spec.inputs)
        return Call(inputs, self.attrs, tuple(asked) if by_name else None)

    def _choose(self, key: Key, options: Sequence[Any] | Callable[[], Any]) -> Any:
        if key not in self.choices:
            if key in self.kept:
                self.choices[key] = self.kept[key]
            else:
                self.choices[key] = options() if callable(options) else self.rng.choice(options)
        return self.choices[key]

    def _is_given(self, name: str) -> bool:
        return bool(self._choose((name, "given"), (True, True, False)))

    def _number(self, usual: Sequence[int], least: int = -LARGEST_HINT) -> int:
        """One of the usual numbers, or sometimes one that the rules or other tensors suggest."""
        if self.rng.random() < 0.3:
            ranks = [len(shape) for shape in self.shapes]
            seen = [*self.hints, *ranks, *(size for shape in self.shapes for size in shape)]
            number = self.rng.choice(seen or usual)
            number = self.rng.choice((number, number, number, number + 1, number - 1, 2 * number))
            if least <= number <= LARGEST_HINT:
                return number
        return self.rng.choice(usual)

    def _size(self, owner: Key) -> int:
        key = (owner[0], "size", *owner[1:])
        return int(self._choose(key, partial(self._number, self.sizes, 1)))

    def _pack(self, owner: Key, rank: int | None = None) -> Shape:
        name, *place = owner
        style = self._choose((name, "style", *place), ("frame", "frame", "broadcast", "own"))
        if rank is None:
            rank = self._choose(FRAME_RANK, (1, 1, 2, 2, 2, 3))
            if style == "own":
                rank = self._choose((name, "rank", *place), (0, 1, 1, 2, 2, 3, 4))
            elif style == "broadcast":
                rank = max(0, rank - self._choose((name, "dropped", *place), (0, 0, 1, 2)))

        def size(from_end: int) -> int:
            stretched = (name, "stretched", *place, from_end)
            if style == "broadcast" and self._choose(stretched, (True, False)):
                return 1
            return self._size((*owner, from_end) if style == "own" else (FRAME, from_end))

        return tuple(size(from_end) for from_end in reversed(range(rank)))

    def _attr(self, attr: Attr) -> Any:
        if attr.name not in self.attrs and (attr.required or self._is_given(attr.name)):
            self.attrs[attr.name] = self._attr_value(attr)
        return read_attr(attr, self.attrs.get(attr.name, attr.default))

    def _attr_value(self, attr: Attr) -> Any:
        key = (attr.name, "value")
        if attr.type == "bool" or attr.values:
            return self._choose(key, attr.values or (False, True))
        if attr.type == "text":
            written = (example.get("attrs", {}).get(attr.name) for example in self.spec.examples)
            return self._choose(key, ("", *filter(None, written)))
        if attr.type == "int":
            return self._choose(key, partial(self._number, (-2, -1, 0, 0, 1, 1, 2, 2, 3)))
        if attr.type == "float":
            return self._floats((attr.name,), 1)[0]
        rank = self._choose(FRAME_RANK, (1, 2, 2, 3))
        usual = (1, 2, rank, rank, 2 * rank, *map(len, self.shapes))
        length = self._choose((attr.name, "length"), partial(self._number, usual, 0))
        draw = self._integers if attr.type == "ints" else self._floats
        return tuple(draw((attr.name,), min(length, 4 * MAX_RANK)))

    def _floats(self, owner: Key, length: int) -> list[float]:
        options = (*_FLOATS, *map(float, self.spec.constants))
        keys = [(owner[0], "value", *owner[1:], at % MAX_RANK) for at in range(length)]
        return [self._choose(key, options) for key in keys]

    def _integers(self, owner: Key, length: int) -> list[int]:
        name, *place = owner
        recipe, seed = self._choose((name, "recipe", *place), self._recipe)
        rng = Random(seed)
        shape = rng.choice(self.shapes[:1] * 2 + self.shapes or [()])
        values: list[int] = RECIPES[recipe](rng, length, shape)
        for at in range(length) if length <= MAX_RANK else (0, -1):
            edit = self._choose((name, "edit", *place, at), self._edit)
            values[at] = values[at] if edit is None else edit
        return values

    def _recipe(self) -> tuple[int, int]:
        return self.rng.randrange(len(RECIPES)), self.rng.getrandbits(32)

    def _edit(self) -> int | None:
        rate = 0.3 if self.kept else 0.05
        return self._number((-1, 0, 1, 2)) if self.rng.random() < rate else None

    def _input(self, tensor: TensorSpec) -> Argument:
        if tensor.optional and not self._is_given(tensor.name):
            return None
        if not tensor.variadic:
            return self._operand(tensor, 0)
        count = self._choose((tensor.name, "count"), partial(self._number, (1, 2, 2, 3), 1))
        return tuple(self._operand(tensor, part) for part in range(min(count, 2 * MAX_RANK)))

    def _operand(self, tensor: TensorSpec, part: int) -> Operand:
        pattern = patterns_of(self.spec)[tensor.name]
        ranks = self._ranks_set_by_axis(tensor, pattern)
        shape: Shape = ()
        for at, element in enumerate(pattern):
            shape += self._piece(element, (tensor.name, part, at), ranks.get(at))
        if math.prod(max(size, 1) for size in shape) > LARGEST_TENSOR or len(shape) > 2 * MAX_RANK:
            raise Undecided("a large input")
        dtype = self.scope[tensor.dtype]
        values = self._values(tensor, part, dtype, shape) if tensor.inference_reads_values else None
        self.shapes.append(shape)
        return Operand(dtype, shape, values)

    def _ranks_set_by_axis(self, tensor: TensorSpec, pattern: list[Element]) -> dict[int, int]:
        packs = [at for at, element in enumerate(pattern) if element.is_pack]
        axis = self._try(tensor.axis)
        if not isinstance(axis, int) or len(packs) != 2:
            return {}
        first, second = packs
        at, rank = (first, axis - first) if axis >= 0 else (second, first + 2 - axis - len(pattern))
        return {at: rank} if 0 <= rank <= MAX_RANK else {}

    def _piece(self, element: Element, owner: Key, rank: int | None) -> Shape:
        if element.name and element.is_pack and element.name not in self.scope:
            self.scope[element.name] = self._pack((element.name,), rank)
        value = self.scope[element.name] if element.name else self._try(element.expression)
        piece = value if element.is_pack else (value,)
        if isinstance(piece, tuple) and all(isinstance(d, int) and d >= 0 for d in piece):
            return tuple(map(int, piece))
        return self._pack(owner, rank) if element.is_pack else (self._size(owner),)

    def _try(self, node: ast.expr | None) -> Any:
        """An expression's value, or None if it needs the tensor being drawn or has no value."""
        try:
            return None if node is None else self.evaluator.value(node, self.scope)
        except (ValueError, Unreadable):
            return None

    def _values(self, tensor: TensorSpec, part: int, dtype: str, shape: Shape) -> dtypes.Array:
        size = math.prod(shape)
        values: Sequence[float]
        if tensor.value_dependent and tensor.index_into is None:
            draw = self._floats if dtype in dtypes.FLOATS else self._integers
            values = draw((tensor.name, part), size)
        else:
            rng = Random(self._choose((tensor.name, "seed", part), self.rng.random))
            bound = self._try(tensor.index_into)
            if isinstance(bound, int):
                values = rng.choices(range(max(1, min(bound, dtypes.RANGES[dtype][1]))), k=size)
            else:
                values = rng.choices(range(-3 * (tensor.index_into is None), 4), k=size)
        if dtype in (*dtypes.UNSIGNED, "bool"):
            values = [abs(value) for value in values]
        flat = dtypes.make_array(values, dtype, (size,))
        return (flat[np.argsort(dtypes.widen(flat))] if tensor.sorted else flat).reshape(shape)
