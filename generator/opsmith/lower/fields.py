"""Whole-tensor values: formulas over the elements of tensors, and the maps that store them."""

import dataclasses
from collections.abc import Callable, Iterable

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Buffer,
    Call,
    Check,
    Comment,
    Expr,
    If,
    Let,
    Load,
    Map,
    Memory,
    Node,
    Operand,
    Stmt,
    Var,
)
from opsmith.ir.walk import contains, declared, substitute
from opsmith.lower import nests, tensors, tuples
from opsmith.lower.builder import Builder
from opsmith.lower.hints import learn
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


def _renamed(variables: Iterable[Var]) -> dict[Var, Node]:
    """New variables, for one more use of the steps that declare these."""
    return {
        var: dataclasses.replace(var, form="scalar" if var.form == "element" else var.form)
        for var in variables
    }


def at(b: Builder, value: Scalar, element: Callable[[Tensor], Scalar]) -> Scalar:
    """The formula for one choice of an element from each tensor."""
    reads, steps = b.elements_of(value.expr)
    names: dict[Var, Node] = {var: b.let(element(b.elements[var]).expr, var.name) for var in reads}
    names |= _renamed(declared(*steps))
    b.emit(*(substitute(step, names) for step in steps))
    return Scalar(substitute(value.expr, names), value.weak)


def as_number(b: Builder, value: Scalar) -> Scalar:
    """A value that must be one number: any tensors in it have no dimensions."""

    def only_element(tensor: Tensor) -> Scalar:
        is_single = b.equal(tuples.length(tensor.shape), build.ZERO)
        if is_single != build.TRUE and b.tensor_calls:
            learn(b.hints.per_element, b.tensor_calls[-1])
        text = f"one number is needed here, but `{tensor.name}` is a whole tensor"
        if is_single == build.FALSE:
            raise b.error(text, "subscript it, or use `where`, `any` or `all`")
        b.check(is_single, "IndexError" if tensor.row_of else "ValueError", text)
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
    type = tensor.buffer.type
    is_dense: Expr = build.FALSE
    if not tensor.buffer.memory.writable:
        is_dense = b.let(tensors.is_dense(b, tensor), "is_dense")
    count = build.select(is_dense, build.ZERO, tuples.size(b, tensor.shape))
    copy = tensors.allocate(b, tensor.name, tuples.of_ints(count), type)
    copy = tensors.with_shape(copy, tensor.shape)
    with b.block() as steps:
        store(b, copy, tensor)
    if is_dense == build.FALSE:
        b.emit(*steps)
        return dataclasses.replace(copy, dtype=tensor.dtype, writable=False)
    # What never changes need not be copied if its strides turn out to be the usual ones.
    either = Buffer(tensor.name, type, memory=Memory(tensor.name, writable=False))
    b.emit(If(build.negate(is_dense), tuple(steps)))
    b.emit(Let(either, build.select(is_dense, tensor.buffer, copy.buffer)))
    return Tensor(tensor.name, either, tensor.dtype, tensor.shape)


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
    if target.row_of and b.loop_depth and _store_row(b, target, value, adding):
        return None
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
    elif target.buffer.type == target.dtype:
        exact = _before_rounding(field.expr, target.dtype)
        result = build.cast(exact, types.derive(_tile_type, exact.type, target.dtype))
    else:
        result = tensors.stored_form(target, field)
    reads, steps = b.elements_of(result)
    role = "add" if adding else "write"
    return _emit_map(b, target, role, result, {var: b.elements[var] for var in reads}, steps)


def _store_row(b: Builder, target: Tensor, value: Scalar | Tensor, adding: bool) -> bool:
    """Stores with loops, if nothing is broadcast, so that they join the nest around them."""
    field = of_tensor(b, value) if isinstance(value, Tensor) else value

    def is_in_step(source: Tensor) -> bool:
        assert target.row_of
        is_other = source.buffer.memory is not target.buffer.memory
        # Two rows of one tensor are either the same or apart.
        is_sibling = source.row_of is not None and source.row_of[0] == target.row_of[0]
        return tuples.same(b, source.shape, target.shape) and (is_other or is_sibling)

    if not all(map(is_in_step, sources(b, field))):
        return False
    field = field if field.is_field else Scalar(b.settle(field.expr, "value"), field.weak)

    def put(index: Tuple) -> None:
        number = at(b, field, lambda source: tensors.load(b, source, index))
        (tensors.add_to if adding else tensors.store)(b, target, index, number)

    nests.each_index(b, "j", target.shape, put)
    return True


def _before_rounding(value: Expr, dtype: types.Type) -> Expr:
    """`v`, if this is `cast(v, dtype)`, which storing it will do anyway."""
    rounded = build.cast(value, dtype)
    is_cast = isinstance(rounded, Call) and rounded.name == "cast"
    return rounded.args[0] if isinstance(rounded, Call) and is_cast else value


def _tile_type(source: str, dtype: str) -> str:
    """The iterator narrows float32 to a half faster; any other type would round twice."""
    return source if source == "float32" and dtype in dtypes.HALF else dtype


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
        covers = tensor.writable and not tensor.is_window
        return Operand(role, view, value, buffer.memory, buffer.type, covers)

    # Variables of its own let the map be fused with others that share a temporary.
    fresh = _renamed([*reads, *declared(*steps)])
    operands = [operand("read", tensor, var) for var, tensor in reads.items()]
    operands.append(operand(role, target, result))
    shapes = [tensor.space or frozenset([tensor.shape]) for tensor in (*reads.values(), target)]
    if not all(map(_is_formula, steps)):
        # Fusing merges equal steps, which is right only for plain formulas.
        shapes.append(frozenset([object()]))
    node = Map(tuple(operands), tuple(steps), frozenset().union(*shapes))
    b.emit(substitute(node, fresh))


def _is_formula(step: Stmt) -> bool:
    is_constant = isinstance(step, Let) and not step.var.mutable
    return (is_constant or isinstance(step, Check | Comment)) and not contains(Load, step)
