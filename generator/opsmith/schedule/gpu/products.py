"""Has cuBLAS compute a nest's sums of products, ahead of the loops that use them."""

import dataclasses
from dataclasses import dataclass

from opsmith import dtypes
from opsmith.analysis.affine import at
from opsmith.analysis.dependence import links
from opsmith.analysis.effects import Changes
from opsmith.analysis.products import Factor, Product, as_stored, find_product, in_groups, in_memory
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Assign,
    Block,
    Buffer,
    Call,
    Check,
    Comment,
    Const,
    Effect,
    Expr,
    For,
    If,
    Let,
    Load,
    Memory,
    Node,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import BOOL, INT, NOTHING
from opsmith.ir.walk import contains, expand, find, map_blocks, replace, rewrite, uses
from opsmith.schedule.gpu.terms import method, not_negative
from opsmith.schedule.products import as_written
from opsmith.schedule.split import sizes_of_buffers
from opsmith.schedule.tidy import remove_dead_code


def multiply_by_blas(block: Block) -> Block:
    sizes = sizes_of_buffers(block)

    def visit(body: Block) -> Block:
        return tuple(new for step in body for new in statement(step))

    def statement(step: Stmt) -> Block:
        # Only the host can call cuBLAS, and it does not run a loop that threads may share.
        if not isinstance(step, For) or links(step).obstacle:
            return (map_blocks(step, visit),)
        nest = _find_nest(step, ())
        if not nest or not nest.suits_blas(sizes):
            return (step,)
        return _Batch(nest, sizes).scheduled(step)

    return visit(block)


@dataclass(frozen=True)
class _Nest:
    """A product, within independent loops that hold nothing else but names and checks."""

    outer: tuple[For, ...]
    product: Product
    condition: Expr = build.TRUE

    def suits_blas(self, sizes: dict[Buffer, Expr]) -> bool:
        product = self.product
        loops = (*self.outer, product.rows, product.columns, *product.depth)
        stops = [loop.stop for loop in loops]
        is_box = Changes.of(loops[0]).spares(*stops, self.condition) and not contains(Load, *stops)
        unguarded = (f for f in (product.left, product.right) if f.needs_guard)
        loads = [load for factor in unguarded for load in find(Load, *factor.steps, factor.value)]
        is_safe = all(load.buffer in sizes for load in loads)
        return is_box and is_safe and types.may_be(product.total.type, dtypes.FLOAT)


def _find_nest(loop: For, outer: tuple[For, ...]) -> _Nest | None:
    found = links(loop)
    if not found.is_independent or found.reductions or loop.start != build.ZERO:
        return None
    *head, last = loop.body
    is_plain = all(isinstance(step, Let | Check | Comment) for step in head)
    if isinstance(last, For) and is_plain and not contains(Load, *head):
        if nest := _find_nest(last, (*outer, loop)):
            return nest
    if product := find_product(loop):
        return _Nest(outer, product)
    groups = in_groups(dataclasses.replace(loop, kind="independent"))
    if groups and (product := find_product(groups.members)):
        return _Nest((*outer, groups.loop), product, groups.is_even)
    return None


def _size(*lengths: Expr) -> Expr:
    size: Expr = build.ONE
    for length in lengths:
        size = build.combine("size", size, not_negative(length))
    return size


class _Batch:
    """The first of the outer loops is taken a slice at a time, which bounds the scratch."""

    def __init__(self, nest: _Nest, sizes: dict[Buffer, Expr]) -> None:
        self.nest, self.product, self.sizes = nest, nest.product, sizes
        self.first, self.count = Var("first", INT), Var("count", INT, is_size=True)
        stop = build.add(self.first, self.count)
        self.outer = [
            dataclasses.replace(loop, start=self.first, stop=stop) for loop in nest.outer[:1]
        ]
        self.outer += nest.outer[1:]
        self.depth = _size(*(loop.stop for loop in self.product.depth))
        self.packing: list[Stmt] = []

    def scheduled(self, plain: For) -> Block:
        product = self.product
        sides, factors = [product.rows, product.columns], (product.left, product.right)
        values = [as_stored(f.value, (*f.steps, *f.guarded)) for f in factors]
        if values[0].type != values[1].type:
            values = [factor.value for factor in factors]
        left, right = (self.matrix(*each) for each in zip(factors, values, sides, strict=True))
        blas = Var("blas", ("ops_products",))
        room, result = self.array("products", product.total, [*self.outer, *sides])
        add = method(blas, "add", _start_of(result, sides), *left, *right, type=NOTHING)
        steps: Block = (
            *self.packing,
            room,
            *self.around(Effect(add, (room.buffer,))),
            Effect(method(blas, "finish", type=NOTHING), (room.buffer,)),
            *self.around(self.using(result)),
        )
        shape = (Call("empty", (), values[0].type), *(side.stop for side in sides), self.depth)
        suits = build.both(
            self.nest.condition,
            *(build.less(build.ZERO, loop.stop) for loop in self.outer[1:]),
            method(blas, "suits", Const(bool(self.packing), BOOL), type=BOOL),
        )
        return Let(blas, Call("products", shape, blas.type)), If(
            suits, self.in_slices(steps), (plain,)
        )

    def length(self, loop: For) -> Expr:
        return self.count if loop.start is self.first else loop.stop

    def around(self, inner: Stmt) -> Block:
        for loop in reversed(self.outer):
            inner = dataclasses.replace(loop, body=(*loop.body[:-1], inner), kind="independent")
        return (inner,)

    def array(self, name: str, like: Expr, loops: list[For]) -> tuple[Allocate, Load]:
        """Dense scratch with a dimension for each loop, and an iteration's element of it."""
        buffer = Buffer(name, like.type, memory=Memory(name, writable=True))
        offset: Expr = build.ZERO
        for loop in loops:
            offset = build.add(
                build.mul(offset, self.length(loop)), build.sub(loop.var, loop.start)
            )
        element = Load(buffer, offset, tuple(loop.var for loop in loops))
        return Allocate(buffer, _size(*map(self.length, loops))), element

    def matrix(self, factor: Factor, value: Expr, own: For) -> tuple[Expr, ...]:
        """Its address, and its steps along its own loop and along the depth."""
        is_plain = factor.condition == build.TRUE and not factor.needs_guard
        if (
            isinstance(value, Load)
            and is_plain
            and not contains(Check, *factor.steps, *factor.guarded)
        ):
            if found := in_memory(self.product, factor, own, build.ZERO, value):
                return _start_of(Load(value.buffer, found[0]), []), *found[1:]

        term = Var("factor", value.type, mutable=True)
        read = If(factor.condition, (*factor.guarded, Assign(term, value)))
        steps: Block = (*factor.steps, Let(term, Call("empty", (), term.type)), read)
        if factor.needs_guard:
            steps = tuple(rewrite(step, self.within_bounds) for step in steps)
        heads = [step for loop in self.outer for step in loop.body[:-1]]
        needed = remove_dead_code((*heads, *steps, Effect(Call("use", (term,), NOTHING))))
        is_left = own is self.product.rows
        inner = [own, *self.product.depth] if is_left else [*self.product.depth, own]
        loops = [*(loop for loop in self.outer if uses(loop.var, *needed)), *inner]
        room, element = self.array("panel", value, loops)
        fill: Block = (*needed[:-1], Store(element, term))
        for loop in reversed(loops):
            fill = (For(loop.var, loop.start, loop.stop, fill, "independent"),)
        self.packing += (room, *fill)
        strides = (self.depth, build.ONE) if is_left else (build.ONE, own.stop)
        return _start_of(element, inner), *strides

    def within_bounds(self, node: Node) -> Node:
        """Where the other factor's condition fails, nothing has checked this one's subscripts."""
        if not isinstance(node, Load):
            return node
        is_inside = build.call("in_range", node.offset, self.sizes[node.buffer])
        return build.select(is_inside, node, Call("empty", (), node.type))

    def using(self, result: Load) -> Stmt:
        """The rows, with each sum taken from the products."""
        product = self.product
        taken: Stmt = Accumulate("sum", product.total, result)
        if (product.left.condition, product.right.condition) != (build.TRUE, build.TRUE):
            # A term that is left out counts as 0, which an infinite partner turns into NaN.
            again = expand(
                (as_written(product.nest),), lambda s: () if isinstance(s, Check) else (s,)
            )
            taken = If(Call("isnan", (result,), BOOL), again, (taken,))
        return replace(product.rows, product.nest, taken)

    def in_slices(self, steps: Block) -> Block:
        if not self.outer:
            return steps
        sides, stop = (self.product.rows, self.product.columns), self.nest.outer[0].stop
        longer = (build.call("maximum", side.stop, self.depth) for side in sides)
        scratch = _size(*map(self.length, self.outer[1:]), *longer)
        number, length = Var("slice", INT), Var("slice_length", INT)
        edges = (
            Let(self.first, build.mul(number, length)),
            Let(self.count, build.call("minimum", length, build.sub(stop, self.first))),
        )
        slices = For(number, build.ZERO, Call("pieces", (stop, length), INT), (*edges, *steps))
        return Let(length, Call("slice_for", (scratch,), INT)), slices


def _start_of(element: Load, loops: list[For]) -> Expr:
    offset = element.offset
    for loop in loops:
        offset = at(offset, loop.var, build.ZERO)
    return Call("address", (Load(element.buffer, offset),), element.type)
