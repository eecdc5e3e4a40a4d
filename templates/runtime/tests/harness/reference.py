"""What a call must give, by the spec alone."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from . import dtypes
from .calls import Call, Operand, Rejection, Unreadable, flatten, map_parts
from .compute import Interpreter
from .dtype_tests import decide
from .expressions import Scope
from .inference import Inferred, infer, kernel_errors
from .scalars import FLOAT_CONSTANT, FLOAT_LITERAL, UNKNOWN, Number, computing_type, convert
from .sizes import corners
from .spec import Spec
from .static_types import Kind, StaticTypes, join
from .tensors import Tensor

STEP_LIMIT = 2_000_000


@dataclass(frozen=True, eq=False)
class Expected:
    """A tensor's values, and how far from each a right kernel may be."""

    values: dtypes.Array
    tolerance: dtypes.Array


@dataclass(frozen=True, eq=False)
class Outcome:
    """Either `errors`, any one of which is right, or the results."""

    errors: tuple[type[Exception], ...] = ()
    outputs: dict[str, Expected | tuple[Expected, ...]] = field(default_factory=dict)
    mutated: dict[str, Expected | tuple[Expected, ...] | None] = field(default_factory=dict)
    path_in_doubt: bool = False
    steps: int = 0

    @property
    def results(self) -> list[Expected]:
        return flatten([*self.outputs.values(), *self.mutated.values()])


def run_reference(spec: Spec, call: Call, step_limit: int = STEP_LIMIT) -> Outcome:
    """Runs the op. Raises Undecided past `step_limit`."""
    try:
        inferred = infer(spec, call)
    except Rejection as rejection:
        return Outcome(errors=kernel_errors(spec, call, rejection))
    if inferred.infer_only or spec.compute is None:
        return Outcome(errors=(TypeError,))
    interpreter = Interpreter(spec.compute, _static_types(spec, inferred), step_limit)
    scope = _compute_scope(spec, inferred, interpreter)
    try:
        with np.errstate(all="ignore"):
            interpreter.run(scope)
    except (TypeError, AttributeError, KeyError) as error:
        raise Unreadable(f"compute: {error!r}") from error
    doubt, steps = interpreter.path_in_doubt, interpreter.steps
    if interpreter.errors:
        return Outcome(errors=tuple(interpreter.errors), path_in_doubt=doubt, steps=steps)
    outputs = {name: map_parts(_expected, scope[name]) for name in inferred.outputs}
    if spec.sizes:
        if (kept := corners(spec, inferred.scope, scope, list(outputs))) is None:
            return Outcome(errors=(ValueError,), path_in_doubt=doubt, steps=steps)
        outputs = {n: Expected(e.values[kept[n]], e.tolerance[kept[n]]) for n, e in outputs.items()}
    mutated = {t.name: map_parts(_expected, scope[t.name]) for t in spec.inputs if t.mutable}
    return Outcome((), outputs, mutated, doubt, steps)


def _lift(value: Any, float_type: str) -> Any:
    """A value of a shape expression as one of `compute`."""
    if isinstance(value, tuple):
        return tuple(_lift(item, float_type) for item in value)
    dtype = {bool: "bool", int: "int64", float: float_type}.get(type(value))
    return Number(value, dtype) if dtype else value


def _lift_name(spec: Spec, inferred: Inferred, name: str) -> Any:
    return _lift(inferred.scope[name], FLOAT_CONSTANT if name in spec.lets else FLOAT_LITERAL)


def _compute_scope(spec: Spec, inferred: Inferred, interpreter: Interpreter) -> Scope:
    def load(mutable: bool, operand: Operand) -> Tensor:
        if operand.array is None:
            raise Unreadable("an input has no values")
        interpreter.spend(operand.size // 4)
        return Tensor.from_array(operand.array, mutable)

    scope = Scope()
    scope.deferred.update({name: partial(tuple, group) for name, group in dtypes.GROUPS.items()})
    for name in (*dtypes.ALL, "inf", "nan", "pi", *inferred.scope, *spec.lets):
        scope.deferred[name] = partial(_lift_name, spec, inferred, name)
    for tensor in spec.inputs:
        scope[tensor.name] = map_parts(partial(load, tensor.mutable), inferred.scope[tensor.name])
    for tensor in spec.outputs:
        asked = inferred.outputs.get(tensor.name)
        scope[tensor.name] = map_parts(lambda o: interpreter.zeros(o.shape, o.dtype), asked)
    return scope


def _static_types(spec: Spec, inferred: Inferred) -> StaticTypes:
    tensors = {tensor.name: tensor.dtype for tensor in (*spec.inputs, *spec.outputs)}

    def kind_of_value(value: Any) -> Kind:
        if isinstance(value, tuple):
            return join(map(kind_of_value, value)) or "int64"
        if isinstance(value, Number):
            return value.dtype
        return computing_type(value) if value in dtypes.ALL else None

    def kind_of_name(name: str) -> Kind:
        if name in spec.attrs and not spec.attrs[name].values:
            # An attr has its type even when it is absent or empty.
            return {"b": "bool", "i": "int64", "t": "int64", "f": FLOAT_LITERAL}[
                spec.attrs[name].type[0]
            ]
        try:
            return kind_of_value(_lift_name(spec, inferred, tensors.get(name, name)))
        except (ValueError, Unreadable):
            return "int64" if name in spec.lets else None

    words = {name: word for name, word in inferred.scope.items() if isinstance(word, str)}
    enums = [name for name, attr in spec.attrs.items() if attr.type == "enum"]
    known = (
        words
        | dict.fromkeys(enums, "")
        | {f"{n}.dtype": words.get(d, d) for n, d in tensors.items()}
    )
    return StaticTypes(
        spec.compute or [], kind_of_name, {}, frozenset(tensors), partial(decide, known)
    )


def _expected(tensor: Tensor) -> Expected:
    numbers = [convert(number, tensor.dtype) for number in tensor.numbers()]
    values = dtypes.make_array([number.value for number in numbers], tensor.dtype, tensor.shape)
    tolerance = np.array([number.error for number in numbers], np.float64).reshape(tensor.shape)
    return Expected(values, np.where(np.isnan(tolerance), UNKNOWN, tolerance))
