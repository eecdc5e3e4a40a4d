"""Calls that must be refused, made by damaging valid ones until each rule has been broken."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from . import dtypes
from .calls import Call, Operand, Shape, Undecided, Unreadable, flatten, map_parts, parts
from .cases import Case, infer_case, run_case
from .data import fill
from .patterns import MAX_RANK
from .spec import Attr, Spec

_PER_RULE = 3
_STEPS = 20_000


def rejected_cases(
    spec: Spec, valid: Sequence[Case], near_misses: Iterable[Call], rng: Random
) -> list[Case]:
    starts = [case.call for case in rng.sample(valid, min(len(valid), 6))]
    damaged = [call for start in starts for call in _damaged(spec, start, rng)]
    damaged += near_misses
    rng.shuffle(damaged)
    # Each kind of wrong call is kept, since one rule, such as the dtypes', has several sides.
    calls = list(_wrong_signatures(spec, starts[0]))
    broken: Counter[str] = Counter()
    for call in damaged:
        with suppress(Undecided, Unreadable):
            if rejection := infer_case(spec, call).rejection:
                broken[rejection.rule] += 1
                calls += [call] * (broken[rejection.rule] <= _PER_RULE)
    cases = []
    for call in calls:
        with suppress(Undecided, Unreadable):
            cases += [run_case(spec, call, _STEPS)] if infer_case(spec, call).rejection else []
    return cases + _refused_by_compute(spec, starts, rng)


def _refused_by_compute(spec: Spec, starts: Sequence[Call], rng: Random) -> list[Case]:
    """Cases that pass inference and then meet a bad subscript, a zero divisor or an `assert`."""
    found: dict[tuple[type[Exception], ...], list[Case]] = {}
    for start in starts if spec.compute else ():
        reads = [tensor.inference_reads_values for tensor in spec.inputs]
        bare = tuple(
            argument if read else map_parts(partial(replace, array=None), argument)
            for read, argument in zip(reads, start.inputs, strict=True)
        )
        for style in ("usual", "ties", "zero"):
            with suppress(Undecided, Unreadable):
                case = run_case(spec, fill(replace(start, inputs=bare), rng, [style]), _STEPS)
                if case.outcome and case.outcome.errors:
                    found.setdefault(case.outcome.errors, []).append(case)
    return [case for cases in found.values() for case in cases[: 2 * _PER_RULE]]


def _wrong_signatures(spec: Spec, call: Call) -> Iterator[Call]:
    yield replace(call, inputs=(*call.inputs, Operand.of(np.zeros(1, np.float32))))
    yield replace(call, attrs=call.attrs | {"no_such_attr": 1})
    for attr in spec.attrs.values():
        yield replace(call, attrs={k: v for k, v in call.attrs.items() if k != attr.name})
        if attr.values:
            unlisted = [dtype for dtype in dtypes.ALL if dtype not in attr.values]
            if all(tensor.dtype != attr.name for tensor in spec.inputs):
                yield replace(call, attrs=call.attrs | {attr.name: [*unlisted, "no_such_word"][0]})
    for position, tensor in enumerate(spec.inputs):
        yield replace(call, inputs=call.inputs[:position])
        if tensor.variadic and not tensor.optional:
            yield call.with_input(position, ())
        for dtype in ("float32", "int32"):
            yield _change_last(call, position, partial(_retype, dtype))
    for key in dict.fromkeys(tensor.dtype for tensor in spec.inputs):
        for dtype in dtypes.ALL:
            inputs = [
                map_parts(partial(_retype, dtype), argument) if tensor.dtype == key else argument
                for tensor, argument in zip(spec.inputs, call.inputs, strict=True)
            ]
            yield replace(call, inputs=tuple(inputs))


def _damaged(spec: Spec, call: Call, rng: Random) -> Iterator[Call]:
    def everywhere(change: Callable[[Shape], Shape]) -> Call:
        inputs = [map_parts(lambda o: _reshape(change(o.shape), o), a) for a in call.inputs]
        return replace(call, inputs=tuple(inputs))

    # Changing all inputs alike gets past the patterns, to the checks.
    for old in sorted({size for operand in flatten(call.inputs) for size in operand.shape}):
        for new in (0, old + 1):
            yield everywhere(partial(_substitute, old, new))
    yield everywhere(lambda shape: shape[1:])
    yield everywhere(lambda shape: (2, *shape))
    for position, tensor in enumerate(spec.inputs):
        for operand in parts(call.inputs[position])[-1:]:
            for shape in _nearby_shapes(operand.shape):
                yield _change_last(call, position, partial(_reshape, shape))
            if tensor.inference_reads_values and operand.array is not None and operand.size:
                sizes = [size for other in flatten(call.inputs) for size in other.shape]
                for values in _nearby_lists(list(operand.values), sizes, rng):
                    array = dtypes.make_array(values, operand.dtype, operand.shape)
                    yield _change_last(call, position, partial(replace, array=array))
    for attr in spec.attrs.values():
        for value in _nearby_attrs(attr, call.attrs.get(attr.name, attr.default), rng):
            yield replace(call, attrs=call.attrs | {attr.name: value})


def _substitute(old: int, new: int, shape: Shape) -> Shape:
    return tuple(new if size == old else size for size in shape)


def _nearby_shapes(shape: Shape) -> Iterator[Shape]:
    yield from ((), shape[1:], (*shape, 2), (1,) * (MAX_RANK + 1 - len(shape)) + shape)
    for at, size in enumerate(shape):
        yield from ((*shape[:at], other, *shape[at + 1 :]) for other in (0, 1, size + 1))


def _nearby_lists(values: list[Any], sizes: Sequence[int], rng: Random) -> Iterator[list[Any]]:
    yield values[::-1]
    for other in (-1, 0, 99, -99, *sorted(set(sizes))):
        yield [other] * len(values)
        for at in {0, len(values) - 1, rng.randrange(len(values))}:
            yield [*values[:at], other, *values[at + 1 :]]


def _nearby_attrs(attr: Attr, value: Any, rng: Random) -> Sequence[Any]:
    if attr.type in ("int", "float"):
        kind = int if attr.type == "int" else float
        return [kind(number) for number in (-99, -2, -1, 0, 1, 2, 3, 7, 99)]
    if attr.type in ("ints", "floats"):
        items = list(value or (1,))
        return [tuple(v) for v in (items[1:], [*items, 1], *_nearby_lists(items, (), rng))]
    return {"bool": (False, True), "enum": attr.values}.get(attr.type, ())


def _change_last(call: Call, position: int, change: Callable[[Operand], Operand]) -> Call:
    """Changes one input, or the last tensor of a variadic one."""
    argument = call.inputs[position]
    if isinstance(argument, tuple):
        return call.with_input(position, (*argument[:-1], change(argument[-1])))
    return call.with_input(position, map_parts(change, argument))


def _retype(dtype: str, operand: Operand) -> Operand:
    return Operand.of(np.ones(operand.shape, dtypes.numpy_dtype(dtype)))


def _reshape(shape: Shape, operand: Operand) -> Operand:
    """Repeats the last value to grow, which keeps sorted values sorted."""
    zero = np.zeros(1, dtypes.numpy_dtype(operand.dtype))
    flat = operand.array.ravel() if operand.array is not None and operand.size else zero
    return Operand.of(flat.take(np.arange(np.prod(shape, dtype=int)), mode="clip").reshape(shape))
