"""An op holds up as an operator of PyTorch, and its gradient is the derivative of its kernel."""

import importlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pytest

from .calls import Call, Operand, flatten, map_parts
from .cases import Case, run_case
from .comparison import describing
from .dtypes import Array, widen
from .groups import Groups
from .library import Library

_FLOATS = ("float16", "bfloat16", "float32", "float64")
_GRADIENT_CASES = 12
# Anywhere, above 1, and between 0 and 1.
_DOMAINS: tuple[Callable[[Array], Array], ...] = (
    lambda values: values,
    lambda values: abs(values) + 1.1,
    lambda values: abs(values) / 5 + 0.1,
)


class TorchChecks:
    def __init__(self, library: Library, cases: Groups, cuda_library: str | None) -> None:
        if cuda_library:
            pytest.skip("PyTorch does not call the kernels of --cuda-library")
        self.torch = pytest.importorskip("torch", reason="PyTorch is not installed")
        self.cases, self.spec = cases, cases.spec
        self.direct = importlib.import_module(f"{library.module}.torch._direct")
        self.op = self.direct.OPERATORS[library.name]

    def _tensor(self, needs_gradient: bool, operand: Operand) -> Any:
        assert operand.array is not None
        values = widen(operand.array) if operand.dtype == "bfloat16" else operand.array
        tensor = self.torch.tensor(values.copy(), dtype=getattr(self.torch, operand.dtype))
        return tensor.requires_grad_(needs_gradient and operand.dtype in _FLOATS)

    def _inputs(self, call: Call, differentiable: set[str]) -> list[Any]:
        return [
            map_parts(partial(self._tensor, tensor.name in differentiable), argument)
            for tensor, argument in zip(self.spec.inputs, call.inputs, strict=False)
        ]

    def _run(self, call: Call, inputs: list[Any]) -> list[Any]:
        results = self.direct.dispatch(self.op.name, *inputs, **call.attrs, outputs=call.outputs)
        return flatten(results if isinstance(results, tuple) else [results])

    def _valid(self, *groups: str) -> Iterator[Case]:
        for group in groups:
            for case in self.cases[group]:
                if case.outcome and not case.outcome.errors:
                    yield case

    def _with_gradient(self, call: Call) -> set[str]:
        """The inputs whose gradients this call has."""
        found = set()
        for name in (name for names in self.op.declared.gradients for name in names):
            inputs = self._inputs(call, {name})
            results = [each.sum() for each in self._run(call, inputs) if each.requires_grad]
            try:
                self.torch.autograd.backward(results)
            except NotImplementedError:
                continue
            except TypeError as error:
                # A derived gradient is for floats alone.
                if "_backward: unsupported dtypes" in str(error):
                    continue
                raise
            found |= {name} if results else set()
        return found

    def check_operator(self) -> None:
        """The schema, the fake kernel and the registration, on the richest case that can be traced."""
        for case in sorted(self._valid("dtypes", "options"), key=_richness, reverse=True):
            call = case.call if _is_finite(case) else self._moved(case.call) or case.call
            differentiable = self._with_gradient(call) if _is_all_float(call) else set()
            overload, inputs, attrs = self.direct.arrange(
                self.op, self._inputs(call, differentiable), dict(call.attrs), call.outputs
            )
            with describing(call):
                try:
                    self.torch.library.opcheck(overload, tuple(inputs), attrs)
                except Exception as error:
                    if "cannot be traced" in str(error):
                        continue
                    raise
            return
        pytest.skip("the rank of an output depends on values, which PyTorch cannot trace")

    def check_gradient(self) -> None:
        if not self.op.declared.gradients:
            return self._check_refusal()
        checked: set[str] = set()
        for case in self._valid("options", "dtypes", "ranks"):
            call = self._in_double(case.call)
            kind = f"{call and _kind(call)}"
            if call is None or kind in checked or not (names := self._with_gradient(call)):
                continue
            with describing(call):
                if self._agrees(call, names):
                    checked.add(kind)
            if len(checked) == _GRADIENT_CASES:
                break
        if not checked:
            pytest.skip("no call in float64 was found that has a gradient in this build")
        return None

    def _in_double(self, call: Call) -> Call | None:
        binders = [attr.name for attr in self.spec.attrs.values() if attr.binds]
        attrs = {k: "float64" if k in binders else value for k, value in call.attrs.items()}
        moved = self._moved(replace(call, attrs=attrs), "float64")
        return moved if moved and _is_all_float(moved) else None

    def _moved(self, call: Call, dtype: str | None = None) -> Call | None:
        """Moves floats off the ties at which there is no derivative, to where results are finite."""
        rng = np.random.default_rng(0)

        def move(domain: Callable[[Array], Array], is_fixed: bool, operand: Operand) -> Operand:
            if operand.dtype not in _FLOATS or operand.array is None:
                return operand
            values = widen(operand.array).astype(np.float64)
            if not is_fixed:
                values = np.clip(values, -4, 4) * rng.uniform(0.7, 0.95, values.shape)
                values = domain(values + rng.uniform(0.01, 0.04, values.shape))
            return Operand.of(np.asarray(values).astype(dtype or operand.array.dtype))

        for domain in _DOMAINS:
            inputs = tuple(
                map_parts(partial(move, domain, tensor.inference_reads_values), argument)
                for tensor, argument in zip(self.spec.inputs, call.inputs, strict=False)
            )
            case = run_case(self.spec, replace(call, inputs=inputs))
            if case.outcome and not case.outcome.errors and _is_finite(case):
                return case.call
        return None

    def _agrees(self, call: Call, names: set[str]) -> bool:
        """False if nothing could be learnt from the call."""
        inputs = self._inputs(call, names)
        variables = [tensor for tensor in flatten(inputs) if tensor.requires_grad]

        def run(*values: Any) -> tuple[Any, ...]:
            given = iter(values)
            changed = [
                map_parts(lambda t: next(given) if t.requires_grad else t, e) for e in inputs
            ]
            return tuple(each for each in self._run(call, changed) if each.is_floating_point())

        results = run(*variables)
        if not all(each.dtype == self.torch.float64 and each.isfinite().all() for each in results):
            return False
        self.torch.autograd.gradcheck(run, variables, fast_mode=True)
        return True

    def _check_refusal(self) -> None:
        case = max(self._valid("dtypes"), key=_richness)
        everything = {tensor.name for tensor in self.spec.inputs}
        inputs = self._inputs(case.call, everything)
        if not any(tensor.requires_grad for tensor in flatten(inputs)):
            return
        if self.op.mutates:
            with pytest.raises(RuntimeError, match="no gradient"):
                self._run(case.call, inputs)
            return
        for result in self._run(case.call, inputs):
            assert result.requires_grad == (result.is_floating_point() or result.is_complex())
            if result.requires_grad:
                with pytest.raises(NotImplementedError, match="no gradient"):
                    result.backward(self.torch.ones_like(result), retain_graph=True)


def _is_all_float(call: Call) -> bool:
    """Whether it has floats, and no complex numbers, which no gradient is checked on."""
    dtypes = [operand.dtype for operand in flatten(call.inputs)]
    return any(d in _FLOATS for d in dtypes) and not any("complex" in d for d in dtypes)


def _is_finite(case: Case) -> bool:
    results = case.outcome.results if case.outcome else []
    return all(np.isfinite(widen(each.values)).all() for each in results)


def _kind(call: Call) -> object:
    """Calls of one kind take the same branches, and broadcast alike."""
    operands = [map_parts(lambda operand: len(operand.shape) > 0, a) for a in call.inputs]
    words = {name: v for name, v in call.attrs.items() if isinstance(v, str | bool)}
    return operands, words, call.outputs, len({operand.shape for operand in flatten(call.inputs)})


def _richness(case: Case) -> tuple[bool, bool, bool, int]:
    """PyTorch's own checks lack some dtypes, take NaN for a mismatch, and fix sizes of 0 and 1."""
    operands = flatten(case.call.inputs)
    dtypes = {operand.dtype for operand in operands + flatten(case.outputs.values())}
    return (
        dtypes <= {"float32", "float64", "int32", "int64", "bool"},
        _is_finite(case),
        any(operand.dtype in _FLOATS for operand in operands),
        min(6, sum(size > 1 for operand in operands for size in operand.shape)),
    )
