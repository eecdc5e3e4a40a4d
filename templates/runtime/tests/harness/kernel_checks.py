"""A kernel gives what the reference gives, whatever the layout of its tensors."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import numpy as np

from .calls import Call, Operand, flatten, map_parts, parts
from .comparison import assert_close, assert_equal, assert_raises
from .dtypes import Array
from .library import Library
from .reference import Expected, Outcome
from .spec import Spec


def check_kernel(
    library: Library,
    spec: Spec,
    call: Call,
    outcome: Outcome,
    cuda_library: str | None,
    rng: Random,
) -> None:
    def arrays(layout: Callable[[Array], Array]) -> list[Any]:
        return [map_parts(lambda o: layout(o.array), argument) for argument in call.inputs]

    run = partial(library.run, call=call, cuda_library=cuda_library)
    dense = arrays(np.ndarray.copy)
    if outcome.errors:
        assert_raises(outcome.errors, partial(run, dense), "the kernel")
        return
    _check_results(spec, call, outcome, dense, run(dense), "")

    strided = arrays(partial(_rearranged, rng))
    has_variadic = any(isinstance(output, tuple) for output in outcome.outputs.values())
    if has_variadic or spec.sizes or not outcome.outputs:
        results = run(strided)
    else:
        out = tuple(_rearranged(rng, _rubbish(e)) for e in flatten(outcome.outputs.values()))
        results = out[0] if _is_bare(call, outcome) else out
        run(strided, out=results)
    _check_results(spec, call, outcome, strided, results, "with other layouts and `out=`, ")


def _is_bare(call: Call, outcome: Outcome) -> bool:
    return len(outcome.outputs) == 1 and call.outputs is None


def _check_results(
    spec: Spec, call: Call, outcome: Outcome, arrays: list[Any], returned: Any, how: str
) -> None:
    results = (returned,) if _is_bare(call, outcome) else returned or ()
    assert_equal(len(results), len(outcome.outputs), "the number of outputs")
    actual = dict(zip(outcome.outputs, results, strict=True))
    actual |= {tensor.name: array for tensor, array in zip(spec.inputs, arrays, strict=False)}
    unchanged = {
        tensor.name: map_parts(_exactly, argument)
        for tensor, argument in zip(spec.inputs, call.inputs, strict=False)
    }
    for name, expected in (outcome.outputs | unchanged | outcome.mutated).items():
        assert_equal(len(parts(actual[name])), len(parts(expected)), f"the length of {name}")
        for array, wanted in zip(parts(actual[name]), parts(expected), strict=True):
            assert_close(array, wanted, how + name)


def _exactly(operand: Operand) -> Expected:
    return Expected(np.asarray(operand.array), np.zeros(operand.shape))


def _rubbish(expected: Expected) -> Array:
    """Shows up an element that a kernel leaves alone, or adds to without clearing it."""
    return np.full(expected.values.shape, 77).astype(expected.values.dtype)


def _rearranged(rng: Random, array: Array) -> Array:
    """The same values in column-major order, or with gaps, or running backwards."""
    step = rng.choice((1, 2, -1))
    if step == 1 or not array.ndim:
        return array.copy(order="F")
    axis = rng.randrange(array.ndim)
    room = np.zeros_like(array.repeat(abs(step), axis))
    view = room[(slice(None),) * axis + (slice(None, None, step),)]
    view[...] = array
    return view
