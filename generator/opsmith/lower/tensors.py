"""Subscripts of tensors, scratch memory, and views."""

import dataclasses

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Buffer,
    Call,
    Expr,
    Load,
    Memory,
    Store,
    Var,
)
from opsmith.ir.types import BOOL, DIMS, INT, VIEW, Type
from opsmith.lower import arithmetic, tuples
from opsmith.lower.builder import Builder
from opsmith.lower.hints import learn
from opsmith.lower.values import POSITION, Run, Scalar, Tensor, Tuple
from opsmith.model import MAX_RANK


def rank(b: Builder, tensor: Tensor) -> int | None:
    return b.linear(tuples.length(tensor.shape)).value


def storage(b: Builder, origin: object, dtype: Type) -> Type:
    return types.computing(dtype) if origin in b.hints.widened else dtype


def allocate(b: Builder, name: str, shape: Tuple, dtype: Type, origin: object = None) -> Tensor:
    memory = Memory(name, writable=True)
    b.origins[memory] = origin
    buffer = Buffer(name, storage(b, origin, dtype), memory=memory)
    b.emit(Allocate(buffer, tuples.size(b, shape)))
    return Tensor(name, buffer, dtype, shape, writable=True)


def require_shape(b: Builder, shape: Tuple) -> None:
    tuples.limit_length(b, shape, MAX_RANK, "a shape")

    def is_dimension(item: Expr) -> Expr:
        return build.TRUE if b.at_most(build.ZERO, item) else build.call("le", build.ZERO, item)

    b.check(tuples.every(b, shape, is_dimension), "ValueError", "a dimension is negative")


def note_read(b: Builder, tensor: Tensor) -> None:
    if tensor.buffer.memory in b.summed:
        _widen(b, tensor)


def note_write(b: Builder, tensor: Tensor) -> None:
    if not tensor.writable:
        advice = "inputs are read-only unless they say `mutable: true`"
        if tensor.buffer.memory.writable or tensor.buffer.memory not in b.origins:
            advice = "a `broadcast_to` is read-only, and so is a `reshape` of a strided view"
        raise b.error(f"`{tensor.name}` cannot be written", advice)
    b.written.append(tensor.buffer.memory)


def note_sum(b: Builder, tensor: Tensor, *, at_once: bool) -> None:
    """A half may stay one only if a single whole-tensor `+=` is the last thing done with it."""
    if not at_once or b.loop_depth or tensor.buffer.memory in b.summed:
        _widen(b, tensor)
    b.summed.add(tensor.buffer.memory)


def _widen(b: Builder, tensor: Tensor) -> None:
    if types.may_be(tensor.buffer.type, dtypes.HALF):
        learn(b.hints.widened, b.origins[tensor.buffer.memory])


def stored_form(tensor: Tensor, value: Scalar) -> Expr:
    return build.cast(build.cast(value.expr, tensor.dtype), tensor.buffer.type)


def load(b: Builder, tensor: Tensor, index: Tuple) -> Scalar:
    note_read(b, tensor)
    value = build.cast(element(b, tensor, index), types.computing(tensor.dtype))
    if tensor.limit:
        b.ranges[b.resolve(build.cast(value, INT))] = (build.ZERO, tensor.limit)
    return Scalar(value)


def store(b: Builder, tensor: Tensor, index: Tuple, value: Scalar) -> None:
    note_write(b, tensor)
    b.emit(Store(element(b, tensor, index), stored_form(tensor, value)))


def add_to(b: Builder, tensor: Tensor, index: Tuple, value: Scalar) -> None:
    note_write(b, tensor)
    note_sum(b, tensor, at_once=False)
    term = build.cast(value.expr, tensor.buffer.type)
    b.emit(Accumulate("sum", element(b, tensor, index), term))


def element(b: Builder, tensor: Tensor, index: Tuple) -> Load:
    """The element at an index, after whatever checks cannot be proved away."""
    given, wanted = tuples.length(index), tuples.length(tensor.shape)
    fits = b.equal(given, wanted)
    if fits == build.FALSE:
        count = rank(b, tensor)
        needs = (
            f"{count} subscript{'s' * (count != 1)}" if count is not None else "other subscripts"
        )
        advice = "give one for each dimension; a pack takes `*i`, from `for i in ndindex(pack)`"
        raise b.error(f"`{tensor.name}` needs {needs}", advice)
    require_subscripts(b, tensor, fits, given)
    if tensor.row_of:
        whole, leading = tensor.row_of
        return element(b, whole, Tuple((*leading.parts, *index.parts)))

    extents = tuples.aligned(b, tensor.shape, index)
    strides = tuples.aligned(b, tensor.strides, index) if tensor.strides else None
    offset: Expr = build.ZERO
    slots, sizes, sweeps = [], [], []
    for at, (part, extent) in enumerate(zip(tuples.numbers(b, index), extents, strict=True)):
        if isinstance(part, Scalar):
            size = tuples.number_at(b, extent, build.ZERO).expr
            slot = _checked_subscript(b, tensor, part.expr, size)
            sweeps.append(_sweeps(b, slot, size))
        else:
            size = tuples.size(b, extent)
            slot = _run_slot(b, tensor, part, extent)
            sweeps.append(_sweeps(b, slot, size))
        if strides is None:
            offset = build.add(build.mul(offset, size), slot)
        else:
            offset = build.add(offset, _strided(b, part, slot, extent, strides[at]))
        slots.append(slot)
        sizes.append(b.resolve(size))
    layout = (tensor.buffer, tuple(sizes), tensor.strides)
    if layout not in b.layouts:
        b.layouts.append(layout)
    covers = not tensor.is_window and all(sweeps) and len(set(slots)) == len(slots)
    return Load(tensor.buffer, offset, tuple(slots), b.layouts.index(layout), covers)


def require_subscripts(b: Builder, tensor: Tensor, fits: Expr, given: Expr) -> None:
    text = f"`{tensor.name}` has {{}} dimensions, but was given {{}} subscripts"
    b.check(fits, "IndexError", text, tuples.length(tensor.shape), given)


def _checked_subscript(b: Builder, tensor: Tensor, index: Expr, size: Expr) -> Expr:
    ok = b.in_range(index, size)
    if ok != build.TRUE or not isinstance(index, Var):
        index = b.settle(index, "index", pure=True)
        ok = b.in_range(index, size)
    text = f"index {{}} is out of range for a dimension of `{tensor.name}` of size {{}}"
    b.check(ok, "IndexError", text, index, size)
    return index


def _sweeps(b: Builder, slot: Expr, size: Expr) -> bool:
    if slot == build.ZERO:
        return b.same(size, build.ONE)
    start, stop = b.ranges.get(slot, (None, None))
    return isinstance(slot, Var) and start == build.ZERO and stop is not None and b.same(stop, size)


def _run_slot(b: Builder, tensor: Tensor, run: Run, extent: Tuple) -> Expr:
    """Where a run of subscripts falls among the elements of its dimensions."""
    if run.counts and tuples.same(b, Tuple((run.counts[1],)), extent):
        return run.counts[0]

    def fits(position: Expr) -> Expr:
        size = tuples.number_at(b, extent, position).expr
        return build.call("in_range", run.at(position).expr, size)

    text = f"an index is out of range for `{tensor.name}`"
    b.check(tuples.fold_run(b, "all", run.length, fits), "IndexError", text)
    return _dot(b, run, dense_strides(b, extent))


def _dot(b: Builder, run: Run, strides: Tuple) -> Expr:
    def term(position: Expr) -> Expr:
        return build.mul(run.at(position).expr, tuples.number_at(b, strides, position).expr)

    return tuples.fold_run(b, "sum", run.length, term)


def _strided(b: Builder, part: Scalar | Run, slot: Expr, extent: Tuple, strides: Tuple) -> Expr:
    if isinstance(part, Scalar):
        return build.mul(slot, tuples.number_at(b, strides, build.ZERO).expr)
    if part.counts and part.counts[0] is slot:
        return Call("spread", (slot, tuples.table(b, extent), tuples.table(b, strides)), INT)
    return _dot(b, part, strides)


def dense_strides(b: Builder, shape: Tuple) -> Tuple:
    parts: list[Scalar | Run] = []
    for at, part in enumerate(shape.parts):
        later = tuples.size(b, Tuple(shape.parts[at + 1 :]))
        if isinstance(part, Run):
            own = Call("strides", (tuples.table(b, Tuple((part,))),), DIMS)
            parts.append(Run(part.length, Scalar(build.mul(build.item(own, POSITION), later))))
        else:
            parts.append(Scalar(later))
    return Tuple(tuple(parts))


def strides_of(b: Builder, tensor: Tensor) -> Tuple:
    return tensor.strides or dense_strides(b, tensor.shape)


def is_dense(b: Builder, tensor: Tensor) -> Expr:
    columns = tensor.shape, strides_of(b, tensor), dense_strides(b, tensor.shape)

    def fits(position: Expr) -> Expr:
        size, stride, usual = (tuples.number_at(b, each, position).expr for each in columns)
        return build.either(b.equal(size, build.ONE), b.equal(stride, usual))

    return tuples.fold_run(b, "all", tuples.length(tensor.shape), fits)


def view(b: Builder, tensor: Tensor) -> Expr:
    """The tensor as the runtime's iterator takes it."""
    if tensor.declared:
        return tensor.declared
    shape = tuples.table(b, tensor.shape)
    strides = tuples.table(b, tensor.strides) if tensor.strides else Call("strides", (shape,), DIMS)
    return Call("view", (tensor.buffer, shape, strides), VIEW)


def with_shape(tensor: Tensor, shape: Tuple, strides: Tuple | None = None) -> Tensor:
    return dataclasses.replace(
        tensor, shape=shape, strides=strides, declared=None, space=frozenset(), row_of=None
    )


def flattened(b: Builder, tensor: Tensor) -> Tensor:
    assert not tensor.strides
    return with_shape(tensor, tuples.of_ints(tuples.size(b, tensor.shape)))


def reshape(b: Builder, tensor: Tensor, shape: Tuple) -> Tensor:
    assert not tensor.strides
    old, rest = tuples.size(b, tensor.shape), Scalar(build.number(-1))
    if shape.parts.count(rest) == 1:
        others = tuples.size(b, Tuple(tuple(part for part in shape.parts if part != rest)))
        is_clear = b.decide(build.less(build.ZERO, others))
        b.check(is_clear, "ValueError", "-1 beside a dimension of 0 could be any size")
        size = old if others == build.ONE else b.let(build.call("floor_div", old, others), "rest")
        shape = Tuple(tuple(Scalar(size) if part == rest else part for part in shape.parts))
    require_shape(b, shape)
    new = tuples.size(b, shape)
    text = f"cannot reshape the {{}} elements of `{tensor.name}` into {{}}"
    b.check(b.equal(old, new), "ValueError", text, old, new)
    return with_shape(tensor, shape)


def transpose(b: Builder, tensor: Tensor, order: Tuple | None) -> Tensor:
    count = tuples.length(tensor.shape)
    if order is None:
        last, back = build.sub(count, build.ONE), build.number(-1)
        axes = Tuple((Run(count, Scalar(POSITION)),))
        order = tuples.spaced(b, axes, last, count, back)
    else:
        order = _permutation(b, order, count)

    def reordered(items: Tuple) -> Tuple:
        return tuples.convert(b, order, lambda axis: tuples.number_at(b, items, axis.expr).expr)

    return with_shape(tensor, reordered(tensor.shape), reordered(strides_of(b, tensor)))


def _permutation(b: Builder, order: Tuple, count: Expr) -> Tuple:
    text = "the axes of a transpose must name each dimension once"
    b.check(b.equal(tuples.length(order), count), "ValueError", text)

    def wrapped(axis: Scalar) -> Expr:
        if (fixed := build.known(axis.expr)) is not None:
            return axis.expr if fixed >= 0 else build.add(count, axis.expr)
        return build.call("wrap", axis.expr, count)

    order = tuples.convert(b, order, wrapped)
    b.check(Call("is_permutation", (tuples.table(b, order),), BOOL), "ValueError", text)
    return order


def broadcast_to(b: Builder, tensor: Tensor, shape: Tuple) -> Tensor:
    tensor = dataclasses.replace(tensor, writable=False, sticky=False)
    if tuples.same(b, tensor.shape, shape):
        return tensor
    require_shape(b, shape)
    old, new = tuples.table(b, tensor.shape), tuples.table(b, shape)
    text = f"`{tensor.name}` does not broadcast to that shape"
    b.check(Call("broadcasts_to", (old, new), BOOL), "ValueError", text)
    strides = Call("broadcast_strides", (old, tuples.table(b, strides_of(b, tensor)), new), DIMS)
    run = Run(tuples.length(shape), Scalar(build.item(strides, POSITION)))
    return with_shape(tensor, shape, Tuple((run,)))


def broadcast_shapes(b: Builder, shapes: list[Tuple]) -> Tuple:
    result = shapes[0] if shapes else Tuple(())
    for shape in shapes[1:]:
        if not result.parts:
            result = shape
        elif shape.parts and not tuples.same(b, result, shape):
            pair = tuples.table(b, result), tuples.table(b, shape)
            joined = b.let(Call("broadcast", pair, DIMS), "shape")
            for each in pair:
                ok = Call("broadcasts_to", (each, joined), BOOL)
                b.check(ok, "ValueError", "the shapes do not broadcast together")
            ranks = [b.linear(tuples.length(each)).value for each in (result, shape)]
            result = tuples.of_table(joined)
            if ranks[0] is not None and ranks[1] is not None:
                result = tuples.cut(b, result, build.ZERO, build.number(max(ranks[0], ranks[1])))
    return result


def as_tuple(b: Builder, tensor: Tensor) -> Tuple:
    is_row = b.equal(tuples.length(tensor.shape), build.ONE)
    text = f"`{tensor.name}` is used as a tuple, so it must have one dimension"
    if is_row == build.FALSE:
        raise b.error(text)
    b.check(is_row, "ValueError", text)
    count = tuples.number_at(b, tensor.shape, build.ZERO).expr
    strides = tensor.strides and tuples.cut(b, tensor.strides, build.ZERO, build.ONE)
    row = with_shape(tensor, tuples.of_ints(count), strides)
    run = tuples.formula(b, count, lambda position: load(b, row, tuples.of_ints(position)))
    assert run
    return tuples.cut(b, Tuple((run,)), build.ZERO, count)


def from_tuple(
    b: Builder, items: Tuple, name: str, dtype: Type | None = None, origin: object = None
) -> Tensor:
    each = [part.item if isinstance(part, Run) else part for part in tuples.numbers(b, items)]
    dtype = dtype or (arithmetic.common(*each)[0] if each else types.FLOAT)
    count = tuples.length(items)
    row = allocate(b, name, tuples.of_ints(count), dtype, origin)
    with b.loop("d", build.ZERO, count) as position:
        store(b, row, tuples.of_ints(position), tuples.number_at(b, items, position))
    return row
