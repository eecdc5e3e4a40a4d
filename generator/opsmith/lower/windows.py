"""Views of part of a tensor: slices, too few subscripts, and `window`."""

import dataclasses
from dataclasses import dataclass

from opsmith.ir import build
from opsmith.ir.nodes import Buffer, Call, Expr, Let, Load
from opsmith.ir.types import INT
from opsmith.lower import sequences, tensors, tuples
from opsmith.lower.builder import Builder
from opsmith.lower.values import POSITION, Run, Scalar, Tensor, Tuple, Value


@dataclass(frozen=True)
class Slice:
    start: Expr | None = None
    stop: Expr | None = None
    step: Expr = build.ONE


@dataclass(frozen=True)
class Rest:
    """`...`"""


@dataclass(frozen=True)
class NewAxis:
    """`None`"""


Entry = Tuple | Slice | Rest | NewAxis
"""One item of a subscript. A tuple picks one position in each of several dimensions."""


def subscript(b: Builder, tensor: Tensor, entries: list[Entry]) -> Tensor:
    """NumPy's basic indexing."""
    entries, widths = _completed(b, tensor, entries)
    all_strides = tensors.strides_of(b, tensor)
    index: list[Value | Run] = []
    picked, kept = _Dimensions(), _Dimensions()
    position: Expr = build.ZERO
    skipped: Expr = build.ZERO
    is_row = True
    for entry, width in zip(entries, widths, strict=True):
        sizes, strides = (tuples.cut(b, t, position, width) for t in (tensor.shape, all_strides))
        position = build.add(position, width)
        if isinstance(entry, Tuple):
            is_row &= not kept.sizes
            index += entry.parts
            picked.add(sizes, strides)
            continue
        if isinstance(entry, NewAxis):
            is_row, sizes, strides = False, tuples.of_ints(build.ONE), tuples.of_ints(build.ZERO)
        elif isinstance(entry, Slice) and entry != Slice():
            size, stride = (tuples.number_at(b, each, build.ZERO).expr for each in (sizes, strides))
            first, count, step = sequences.span(b, size, entry.start, entry.stop, entry.step)
            skipped = build.add(skipped, build.mul(first, stride))
            is_row, sizes = False, tuples.of_ints(b.settle(count, "length", pure=True))
            strides = tuples.of_ints(_stepped(stride, step, count))
        kept.add(sizes, strides)

    # The picked dimensions alone make a tensor, in which `element` checks and places the index.
    leading = Tuple(tuple(index))
    start = tensors.element(b, tensors.with_shape(tensor, *picked.tuples()), leading).offset
    shape, strides = kept.tuples()
    if NewAxis() in entries:
        tensors.require_shape(b, shape)
    if is_row:
        row = _moved(b, tensor, start, shape, strides if tensor.strides else None)
        return dataclasses.replace(row, row_of=(tensor, leading))
    return _moved(b, tensor, _unless_empty(b, shape, build.add(start, skipped)), shape, strides)


class _Dimensions:
    def __init__(self) -> None:
        self.sizes: list[Value | Run] = []
        self.strides: list[Value | Run] = []

    def add(self, sizes: Tuple, strides: Tuple) -> None:
        self.sizes += sizes.parts
        self.strides += strides.parts

    def tuples(self) -> tuple[Tuple, Tuple]:
        return Tuple(tuple(self.sizes)), Tuple(tuple(self.strides))


def _completed(b: Builder, tensor: Tensor, entries: list[Entry]) -> tuple[list[Entry], list[Expr]]:
    """The entries, with one `...`, and how many dimensions each takes."""
    if entries.count(Rest()) > 1:
        raise b.error("a subscript may have only one `...`")
    entries = entries if Rest() in entries else [*entries, Rest()]
    widths = [
        tuples.length(each) if isinstance(each, Tuple) else build.number(isinstance(each, Slice))
        for each in entries
    ]
    given, rank = build.add(*widths), tuples.length(tensor.shape)
    if b.at_most(build.add(rank, build.ONE), given):
        raise b.error(f"`{tensor.name}` has fewer dimensions than this subscript")
    if not b.at_most(given, rank):
        tensors.require_subscripts(b, tensor, build.call("le", given, rank), given)
    widths[entries.index(Rest())] = build.sub(rank, given)
    return entries, widths


def window(b: Builder, tensor: Tensor, start: Tuple, shape: Tuple, step: Tuple) -> Tensor:
    """Element `i` is `tensor[*(start + i * step)]`."""
    for each in (start, shape, step):
        tuples.require_same_length(b, tensor.shape, each)
    tensors.require_shape(b, shape)
    is_moving = tuples.every(b, step, lambda each: build.negate(b.equal(each, build.ZERO)))
    b.check(is_moving, "ValueError", "a step must not be zero")
    rank, strides = tuples.length(tensor.shape), tensors.strides_of(b, tensor)

    def at(position: Expr, *columns: Tuple) -> list[Expr]:
        return [tuples.number_at(b, column, position).expr for column in columns]

    def fits(position: Expr) -> Expr:
        size, first, count, by = at(position, tensor.shape, start, shape, step)
        # Counting the room, unlike finding the last element, cannot overflow.
        end = build.select(build.less(build.ZERO, by), size, build.number(-1))
        room = Call("range_length", (first, end, by), INT)
        return build.both(build.call("in_range", first, size), build.call("le", count, room))

    is_empty = b.equal(tuples.size(b, shape), build.ZERO)
    is_inside = build.either(is_empty, tuples.fold_run(b, "all", rank, fits))
    b.check(is_inside, "IndexError", f"the window reaches outside `{tensor.name}`")
    offset = tuples.fold_run(b, "sum", rank, lambda d: build.mul(*at(d, start, strides)))
    steps = Run(rank, Scalar(_stepped(*at(POSITION, strides, step, shape))))
    return _moved(b, tensor, _unless_empty(b, shape, offset), shape, Tuple((steps,)))


def _stepped(stride: Expr, step: Expr, count: Expr) -> Expr:
    """A step that is never taken may be large enough to overflow."""
    if build.known(step) is None:
        step = build.select(build.less(build.ONE, count), step, build.ONE)
    return build.mul(stride, step)


def _unless_empty(b: Builder, shape: Tuple, offset: Expr) -> Expr:
    if offset == build.ZERO:
        return offset
    return build.select(b.equal(tuples.size(b, shape), build.ZERO), build.ZERO, offset)


def _moved(b: Builder, tensor: Tensor, offset: Expr, shape: Tuple, strides: Tuple | None) -> Tensor:
    # A buffer of its own keeps its subscripts from being compared with those of the whole.
    whole = tensor.buffer
    buffer = Buffer(f"{tensor.name}_part", whole.type, memory=whole.memory)
    b.emit(Let(buffer, Call("address", (Load(whole, offset, layout=-1),), whole.type)))
    part = tensors.with_shape(tensor, shape, strides)
    return dataclasses.replace(part, buffer=buffer, is_window=True)
