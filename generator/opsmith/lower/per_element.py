"""Runs code that needs numbers once for each element of whole tensors."""

from collections.abc import Callable, Sequence

from opsmith.ir import build
from opsmith.ir.nodes import Allocate, Assign, Call, If, Let, Load, Map, Stmt, Var
from opsmith.ir.walk import contains, find, free, substitute
from opsmith.lower import fields
from opsmith.lower.builder import Builder
from opsmith.lower.values import Run, Scalar, Tuple, Value

Compute = Callable[[list[Scalar]], Value]


def run(b: Builder, operands: Sequence[Scalar], compute: Compute) -> Value:
    """The field, or the tuple of fields, that `compute` gives for the operands' elements."""
    outer = b.element_guard, b.tensor_calls
    writes, b.element_guard, b.tensor_calls = len(b.written), build.TRUE, []
    b.loop_depth += 1
    with b.block() as steps:
        result = compute([_element(b, operand) for operand in operands])
    b.loop_depth -= 1
    b.element_guard, b.tensor_calls = outer

    parts = result.parts if isinstance(result, Tuple) else (result,)
    numbers = [part for part in parts if isinstance(part, Scalar) and not part.is_field]
    own = {step.buffer.memory for step in find(Allocate, *steps)}
    if len(numbers) < len(parts) or contains(Map, *steps) or set(b.written[writes:]) - own:
        message = "this call is made for each element, so it may only compute and return numbers"
        raise b.error(message, "call it in a loop, with single elements")
    values = _deferred(b, steps, numbers)
    reads = {load.buffer.memory for load in find(Load, *steps, *(n.expr for n in numbers))}
    if any(memory.writable for memory in reads - own):
        # Only the changes of whole operands are watched for, so this cannot wait.
        values = [fields.of_tensor(b, fields.stored(b, value, "values")) for value in values]
    results: list[Value | Run] = list(values)
    return Tuple(tuple(results)) if isinstance(result, Tuple) else values[0]


def _element(b: Builder, operand: Scalar) -> Scalar:
    if not operand.is_field:
        return operand
    b.emit(Let(var := Var("element", operand.type), operand.expr))
    return Scalar(var, operand.weak)


def _deferred(b: Builder, steps: list[Stmt], numbers: list[Scalar]) -> list[Scalar]:
    """Keeps the steps for whichever maps come to use the numbers."""
    results = [number.expr for number in numbers]
    if b.element_guard != build.TRUE:
        holders = [Var("result", each.type, mutable=True) for each in results]
        inner = (*steps, *map(Assign, holders, results, strict=False))
        steps = [Let(var, Call("empty", (), var.type)) for var in holders]
        steps.append(If(b.element_guard, inner))
        results = list(holders)
    elements = [Var("result", each.type, "element") for each in results]
    steps = [*steps, *map(Let, elements, results, strict=False)]
    copies = {var: b.let(var, var.name) for var in free(*steps) if var.mutable}
    b.element_steps[elements[0]] = tuple(substitute(step, copies) for step in steps)
    return [Scalar(var, number.weak) for var, number in zip(elements, numbers, strict=True)]
