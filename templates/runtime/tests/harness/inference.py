"""The rules of a spec applied to one concrete call, in the order in which errors are raised."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import dtypes
from .calls import Argument, Call, Operand, Rejection, Unreadable, map_parts, parts
from .expressions import Scope
from .patterns import MAX_RANK, match_patterns
from .shape_expressions import ShapeEvaluator
from .spec import Attr, Spec, TensorSpec

# Rejection.progress at the start of each stage after the patterns.
VALUES_REACHED, CHECKS_REACHED, OUTPUTS_REACHED = 1_000, 2_000, 3_000

_FLOAT_WORDS = ("inf", "-inf", "nan")
_CONSTANTS = Scope()
_CONSTANTS.update({name: name for name in dtypes.ALL}, inf=np.inf, nan=np.nan, pi=np.pi)


@dataclass(frozen=True)
class Inferred:
    outputs: dict[str, Argument]
    scope: Scope
    infer_only: bool


def infer(spec: Spec, call: Call, evaluator: ShapeEvaluator | None = None) -> Inferred:
    """The outputs' dtypes and shapes. Raises Rejection for a call that the spec refuses."""
    evaluator = evaluator or ShapeEvaluator()
    inputs = _name_inputs(spec, call)
    variables, infer_only = match_dtypes(spec, inputs, call.attrs)
    scope = new_scope(spec, evaluator)
    scope.update({**variables, **_read_attrs(spec, call.attrs), **inputs})
    asked = spec.asked_outputs(call.outputs)
    for output in spec.outputs:
        work_out = partial(_output, output, scope, evaluator)
        scope.deferred[output.name] = work_out if output in asked else lambda: None
    match_patterns(spec, scope, evaluator)
    _check_values(spec, scope, evaluator)
    _run_checks(spec, scope, evaluator)
    try:
        return Inferred({output.name: scope[output.name] for output in asked}, scope, infer_only)
    except ValueError as error:
        raise Rejection("output shapes", ValueError, progress=OUTPUTS_REACHED) from error


def kernel_errors(spec: Spec, call: Call, rejection: Rejection) -> tuple[type[Exception], ...]:
    """Having no kernel for the dtypes is a TypeError, and so comes before any shape error."""
    try:
        _, infer_only = match_dtypes(spec, _name_inputs(spec, call), call.attrs)
    except Rejection:
        return rejection.errors
    is_about_attr = rejection.rule.startswith("value of")
    return (TypeError, *rejection.errors * is_about_attr) if infer_only else rejection.errors


def new_scope(spec: Spec, evaluator: ShapeEvaluator) -> Scope:
    scope = Scope(_CONSTANTS)
    for name, node in (spec.lets | spec.sizes).items():
        scope.deferred[name] = partial(evaluator.value, node, scope)
    return scope


def _name_inputs(spec: Spec, call: Call) -> dict[str, Argument]:
    missing = len(spec.inputs) - len(call.inputs)
    if missing < 0:
        raise Rejection("input count", TypeError)
    given = list(zip(spec.inputs, call.inputs + (None,) * missing, strict=True))
    for tensor, argument in given:
        if argument == () or (argument is None and not tensor.optional):
            raise Rejection("input count", TypeError)
    return {tensor.name: argument for tensor, argument in given}


def match_dtypes(
    spec: Spec, inputs: Mapping[str, Argument], attrs: Mapping[str, Any]
) -> tuple[dict[str, str], bool]:
    """The type variables by the first row that fits, and whether that row is `infer_only`."""
    given = {name: name for name in dtypes.ALL}
    given |= spec.words(attrs)
    for tensor in spec.inputs:
        for operand in parts(inputs.get(tensor.name)):
            if given.setdefault(tensor.dtype, operand.dtype) != operand.dtype:
                raise Rejection("dtype", TypeError)
    for row in spec.rows:
        for variables in row.assignments(given):
            return variables, row.infer_only
    raise Rejection("dtype", TypeError)


def _read_attrs(spec: Spec, given: Mapping[str, Any]) -> dict[str, Any]:
    required = {attr.name for attr in spec.attrs.values() if attr.required}
    if not required <= set(given) <= set(spec.attrs):
        raise Rejection("attr names", TypeError)
    return {name: read_attr(a, given.get(name, a.default)) for name, a in spec.attrs.items()}


def read_attr(attr: Attr, value: Any) -> Any:
    def number(item: Any) -> Any:
        is_float = attr.type.startswith("float")
        if isinstance(item, bool) or not isinstance(item, int | float if is_float else int):
            raise Rejection(f"value of {attr.name}", ValueError)
        return float(item) if is_float else item

    if attr.type.startswith("float"):
        value = map_parts(lambda item: float(item) if item in _FLOAT_WORDS else item, value)
    if value is None and not attr.required and attr.default is None:
        return None
    if attr.type in ("int", "float"):
        return number(value)
    if attr.type in ("ints", "floats") and isinstance(value, list | tuple):
        return tuple(map(number, value))
    if attr.type == "text" and isinstance(value, str):
        return tuple(value.encode())
    if attr.type == "bool" and isinstance(value, bool):
        return value
    if str(value) in attr.values:
        return str(value)
    raise Rejection(f"value of {attr.name}", ValueError)


def _check_values(spec: Spec, scope: Scope, evaluator: ShapeEvaluator) -> None:
    broken: dict[str, type[Exception]] = {}
    for tensor in spec.inputs:
        for operand in parts(scope[tensor.name]):
            if tensor.name in spec.singles and operand.size != 1:
                broken[f"size of {tensor.name}"] = ValueError
            if operand.array is None or not tensor.inference_reads_values or not operand.size:
                continue
            values = dtypes.widen(operand.array).ravel()
            if tensor.sorted and (values[1:] < values[:-1]).any():
                broken[f"order of {tensor.name}"] = ValueError
            if tensor.index_into is not None:
                try:
                    length = evaluator.value(tensor.index_into, scope)
                except ValueError:
                    broken[f"bound of {tensor.name}"] = ValueError
                    continue
                if int(values.min()) < 0 or int(values.max()) >= length:
                    broken[f"range of {tensor.name}"] = IndexError
    if broken:
        # The language does not order these among themselves, so any one is right.
        raise Rejection(" and ".join(broken), *broken.values(), progress=VALUES_REACHED)


def _run_checks(spec: Spec, scope: Scope, evaluator: ShapeEvaluator) -> None:
    progress = CHECKS_REACHED
    for number, check in enumerate(spec.checks, start=1):
        joined = isinstance(check, ast.BoolOp) and isinstance(check.op, ast.And)
        for condition in check.values if joined and isinstance(check, ast.BoolOp) else [check]:
            progress += 1
            try:
                holds = evaluator.truth(evaluator.value(condition, scope))
            except ValueError as error:
                rule = f"arithmetic in check {number}"
                raise Rejection(rule, ValueError, progress=progress) from error
            if not holds:
                raise Rejection(f"check {number}", ValueError, progress=progress)


def _output(output: TensorSpec, scope: Scope, evaluator: ShapeEvaluator) -> Argument:
    def operand(shape: Any) -> Operand:
        if not isinstance(shape, tuple) or not all(isinstance(size, int) for size in shape):
            raise Unreadable(f"the shape of `{output.name}` is {shape!r}")
        if len(shape) > MAX_RANK or min(shape, default=0) < 0:
            raise ValueError(f"{shape} is not a shape")
        dtype = output.dtype if output.dtype in dtypes.ALL else scope[output.dtype]
        return Operand(dtype, tuple(map(int, shape)))

    if output.shape is None:
        raise Unreadable(f"`{output.name}` has no shape")
    shape = evaluator.value(output.shape, scope)
    return tuple(map(operand, shape)) if output.variadic else operand(shape)
