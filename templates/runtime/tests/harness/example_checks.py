"""An example holds, both by the reading of the spec and in the library."""

import builtins
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .calls import Call, Operand, Undecided, flatten, parts
from .cases import Case, infer_case, run_case
from .comparison import assert_close, assert_equal
from .examples import written_shape, written_tensors, written_values
from .reference import Expected, Outcome
from .spec import Spec


def example_cases(spec: Spec, call: Call, example: Mapping[str, Any]) -> list[Case]:
    """The example as the reference reads it and as it is written. Fails if the two differ."""
    try:
        read = run_case(spec, call)
    except Undecided:
        read = infer_case(spec, call)
    has_data = all(operand.array is not None for operand in flatten(call.inputs))
    runs = spec.compute is not None and has_data
    if "error" in example:
        error = getattr(builtins, example["error"])
        if read.rejection or read.outcome or not runs:
            refusal = read.rejection or read.outcome or Outcome()
            if error not in refusal.errors:
                raise AssertionError(f"by the spec, this example does not raise {error.__name__}")
        return [replace(read, outcome=Outcome((error,)) if runs else None)]
    if read.rejection:
        raise AssertionError(f"the spec refuses this example: {read.rejection.rule}")
    written = _written_results(spec, read, example["outputs"])
    is_infer_only = read.outcome is not None and read.outcome.errors == (TypeError,)
    if is_infer_only or not runs:
        return [read]
    if read.outcome and read.outcome.errors:
        raise AssertionError(f"by the spec, this example raises {read.outcome.errors[0].__name__}")
    if read.outcome:
        computed = read.outcome.outputs | read.outcome.mutated
        for name, results in written.items():
            pairs = zip(parts(results), parts(computed[name]), strict=True)
            widened = tuple(_reconcile(name, *pair) for pair in pairs)
            written[name] = widened if isinstance(results, tuple) else next(iter(widened), None)
    outputs = {name: written[name] for name in read.outputs}
    mutated = {name: result for name, result in written.items() if name not in outputs}
    return [read, replace(read, outcome=Outcome((), outputs, mutated))]


def _reconcile(name: str, written: Expected, computed: Expected) -> Expected:
    """Checks the written values by the reference, and allows a kernel its rounding around them."""
    tolerance = written.tolerance + computed.tolerance
    assert_close(computed.values, Expected(written.values, tolerance), f"by the spec, {name}")
    # Where the reference knows no bound, the author's word stands.
    rounding = np.where(np.isinf(computed.tolerance), 0.0, computed.tolerance)
    return Expected(written.values, written.tolerance + 2 * rounding)


def _written_results(spec: Spec, read: Case, given: Mapping[str, Any]) -> dict[str, Any]:
    """What the example says of each result. What it leaves out may be anything."""
    inputs = zip(spec.inputs, read.call.inputs, strict=True)
    inferred = [(tensor, argument) for tensor, argument in inputs if tensor.mutable]
    outputs = dict(read.outputs)
    if spec.sizes and read.outcome:
        outputs |= {n: Operand.of(parts(e)[0].values) for n, e in read.outcome.outputs.items()}
    inferred += [(t, outputs[t.name]) for t in spec.outputs if t.name in outputs]
    results: dict[str, Any] = {}
    for tensor, argument in inferred:
        operands = parts(argument)
        entries: tuple[dict[str, Any], ...] = parts(written_tensors(tensor, given.get(tensor.name)))
        entries = entries or ({},) * len(operands)
        assert_equal(len(operands), len(entries), f"the length of {tensor.name}")
        expected = []
        for operand, entry in zip(operands, entries, strict=True):
            shape = written_shape(entry)
            said = (entry.get("dtype", operand.dtype), operand.shape if shape is None else shape)
            assert_equal((operand.dtype, operand.shape), said, f"by the spec, {tensor.name}")
            expected.append(written_values(entry, operand))
        results[tensor.name] = tuple(expected) if tensor.variadic else next(iter(expected), None)
    return results
