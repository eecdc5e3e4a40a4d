"""Whole-tensor values: formulas over the elements of tensors, and the maps that store them."""

import dataclasses
from collections.abc import Callable

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import Call, Expr, Let, Map, Memory, Node, Operand, Stmt, Var
from opsmith.ir.walk import declared, substitute
from opsmith.lower import tensors, tuples
from opsmith.lower.builder import Builder
from opsmith.lower.values import Scalar, Tensor, Tuple


def of_tensor(b: Builder, tensor: Tensor) -> Scalar:
    if tensors.rank(b, tensor) == 0:
        return tensors.load(b, tensor, Tuple(()))
    tensors.note_read(b, tensor)
    for var, known in b.elements.items():
        if known == tensor:
            return Scalar(var)
    var = Var(tensor.name, types.computing(tensor.dtype), "element")
    b.elements[var] = tensor
    return Scalar(var)


def sources(b: Builder, value: Scalar) -> list[Tensor]:
    return [b.elements[var] for var in b.elements_of(value.expr)[0]]


def memories(b: Builder, value: Scalar) -> set[Memory]:
    return {tensor.buffer.memory for tensor in sources(b, value)}


def shape(b: Builder, value: Scalar) -> Tuple:
    return tensors.broadcast_shapes(b, [tensor.shape for tensor in sources(b, value)])


def at(b: Builder, value: Scalar, element: Callable[[Tensor], Scalar]) -> Scalar:
    """The formula for one choice of an element from each tensor."""
    reads, steps = b.elements_of(value.expr)
    names: dict[Var, Node] = {var: b.let(element(b.elements[var]).expr, var.name) for var in reads}
    names |= {var: Var(var.name, var.type) for var in declared(*steps) if var.form == "element"}
    b.emit(*(substitute(step, names) for step in steps))
    return Scalar(substitute(value.expr, names), value.weak)


def as_number(b: Builder, value: Scalar) -> Scalar:
    """A value that must be one number: any tensors in it have no dimensions."""

    def only_element(tensor: Tensor) -> Scalar:
        is_single = b.equal(tuples.length(tensor.shape), build.ZERO)
        text = f"one number is needed here, but `{tensor.name}` is a whole tensor"
        if is_single == build.FALSE:
            raise b.error(text, "subscript it, or use `where`, `any` or `all`")
        b.check(is_single, "ValueError", text)
        return tensors.load(b, tensors.with_shape(tensor, Tuple(())), Tuple(()))

    return at(b, value, only_element) if value.is_field else value


def stored(b: Builder, value: Scalar | Tensor, name: str) -> Tensor:
    """A dense copy in scratch memory."""
    if isinstance(value, Tensor):
        copy = tensors.allocate(b, name, value.shape, types.computing(value.dtype))
    else:
        copy = tensors.allocate(b, name, shape(b, value), value.type)
    store(b, copy, value)
    return copy


def dense(b: Builder, tensor: Tensor) -> Tensor:
    if not tensor.strides:
        return tensor
    copy = tensors.allocate(b, tensor.name, tensor.shape, tensor.buffer.type)
    store(b, copy, tensor)
    return dataclasses.replace(copy, dtype=tensor.dtype, writable=False)


def each_element(b: Builder, value: Scalar | Tensor, visit: Callable[[Scalar], None]) -> None:
    """A loop over the elements in row-major order."""
    field = of_tensor(b, value) if isinstance(value, Tensor) else value
    if not field.is_field:
        return visit(field)
    first, *others = parts = sources(b, field)
    if any(part.strides for part in parts) or not all(
        tuples.same(b, first.shape, other.shape) for other in others
    ):
        return each_element(b, stored(b, field, "terms"), visit)

    def row(tensor: Tensor) -> Tensor:
        return tensor if tensors.rank(b, tensor) == 1 else tensors.flattened(b, tensor)

    with b.loop("k", build.ZERO, tuples.number_at(b, row(first).shape, build.ZERO).expr) as k:
        if isinstance(field.expr, Var) and field.expr in b.elements:
            visit(tensors.load(b, row(first), tuples.of_ints(k)))
        else:
            visit(at(b, field, lambda tensor: tensors.load(b, row(tensor), tuples.of_ints(k))))
    return None


def store(b: Builder, target: Tensor, value: Scalar | Tensor, *, adding: bool = False) -> None:
    """`target = value`, or `target += value`."""
    is_copy = (
        isinstance(value, Tensor)
        and not adding
        and value.buffer.type == target.buffer.type == target.dtype
        and value.buffer.memory is not target.buffer.memory
    )
    if isinstance(value, Tensor) and is_copy:
        tensors.note_read(b, value)
        moved = Var(value.name, value.buffer.type, "element")
        return _emit_map(b, target, "write", moved, {moved: value}, [])
    field = of_tensor(b, value) if isinstance(value, Tensor) else value
    if not field.is_field and tensors.rank(b, target) == 0:
        return (tensors.add_to if adding else tensors.store)(b, target, Tuple(()), field)
    if not field.is_field:
        field = Scalar(b.settle(field.expr, "value"), field.weak)
    if _overlaps(b, target, field, adding):
        field = of_tensor(b, stored(b, field, "before"))

    calc = types.computing(target.dtype)
    if adding:
        tensors.note_sum(b, target, at_once=True)
        result = build.cast(field.expr, calc)
    elif target.buffer.type == target.dtype and _rounds_once(field.type, target.dtype):
        result = build.cast(field.expr, calc)
    else:
        result = tensors.stored_form(target, field)
    reads, steps = b.elements_of(result)
    role = "add" if adding else "write"
    return _emit_map(b, target, role, result, {var: b.elements[var] for var in reads}, steps)


def _rounds_once(source: types.Type, dtype: types.Type) -> bool:
    """Whether the iterator may narrow it to a half, from float32."""
    pairs = types.variants(source, dtype)
    return all(own == "float32" for own, target in pairs if target in dtypes.HALF)


def _overlaps(b: Builder, target: Tensor, field: Scalar, adding: bool) -> bool:
    """Whether storing an element might change one that is still to be read."""
    parts = sources(b, field)
    own = [part for part in parts if part.buffer.memory is target.buffer.memory]
    if own and adding and not all(tuples.same(b, part.shape, target.shape) for part in parts):
        return True
    return any((p.buffer, p.shape, p.strides) != _place(target) for p in own)


def _place(tensor: Tensor) -> tuple[object, ...]:
    return tensor.buffer, tensor.shape, tensor.strides


def _emit_map(
    b: Builder, target: Tensor, role: str, result: Expr, reads: dict[Var, Tensor], steps: list[Stmt]
) -> None:
    tensors.note_write(b, target)
    if role == "add" and any(t.buffer.memory is target.buffer.memory for t in reads.values()):
        # Each element gets one term, so this is a plain update, which may read what it writes.
        old = next(var for var, tensor in reads.items() if _place(tensor) == _place(target))
        role, result = "write", Call("add", (old, result), result.type)

    def operand(role: str, tensor: Tensor, value: Expr) -> Operand:
        buffer = tensor.buffer
        view = tensors.view(b, tensor)
        return Operand(role, view, value, buffer.memory, buffer.type, covers=tensor.writable)

    # Variables of its own let the map be fused with others that share a temporary.
    own = [*reads, *(step.var for step in steps if isinstance(step, Let))]
    fresh: dict[Var, Node] = {var: Var(var.name, var.type) for var in own}
    operands = [operand("read", tensor, var) for var, tensor in reads.items()]
    operands.append(operand(role, target, result))
    shapes = [tensor.space or frozenset([tensor.shape]) for tensor in (*reads.values(), target)]
    node = Map(tuple(operands), tuple(steps), frozenset().union(*shapes))
    b.emit(substitute(node, fresh))
