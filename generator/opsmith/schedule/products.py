"""Computes sums of products a tile at a time, as matrix products, ahead of the loops that use them."""

import dataclasses
import functools

from opsmith import dtypes
from opsmith.analysis.products import Factor, Product, as_stored, find_product, in_groups, in_memory
from opsmith.analysis.windows import find_window
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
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
    Stmt,
    Store,
    Var,
    Zero,
)
from opsmith.ir.types import BOOL, INT, NOTHING
from opsmith.ir.walk import contains, find, map_blocks, replace, rewrite
from opsmith.schedule.pieces import Piece, scratch
from opsmith.schedule.split import sizes_of_buffers
from opsmith.schedule.windows import unfolded

_UNREAD = 2**63 - 1
"""What the runtime gives for an integer product that it did not compute."""


def multiply_matrices(block: Block) -> Block:
    sizes = sizes_of_buffers(block)

    def statement(loop: Stmt) -> Stmt:
        if isinstance(loop, For) and not any(map(_has_product, find(For, *loop.body))):
            if product := find_product(loop):
                return _for_reals(product, _tiled(product, sizes), loop)
            if (groups := in_groups(loop)) and (product := find_product(groups.members)):
                tiled = replace(groups.loop, groups.members, _tiled(product, sizes))
                return _for_reals(product, tiled, as_written(loop), groups.is_even)
        return map_blocks(loop, lambda body: map(statement, body))

    return tuple(map(statement, block))


def _has_product(loop: For) -> bool:
    groups = in_groups(loop)
    return bool(find_product(loop) or (groups and find_product(groups.members)))


def _for_reals(product: Product, fast: Stmt, plain: For, condition: Expr = build.TRUE) -> Stmt:
    if types.may_be(product.total.type, dtypes.COMPLEX):
        is_complex = Call("is_complex", (Const(0, product.total.type),), BOOL)
        condition = build.both(build.negate(is_complex), condition)
    return fast if condition == build.TRUE else If(condition, (fast,), (plain,))


def _tiled(product: Product, sizes: dict[Buffer, Expr]) -> Stmt:
    rows, columns, total = product.rows, product.columns, product.total
    extents = [build.call("maximum", loop.stop, build.ZERO) for loop in product.depth]
    depth = functools.reduce(functools.partial(build.combine, "size"), extents)
    others = [each for each in rows.body if each is not columns]
    # Statements beside the column loop run once a row, so they need the whole row at once.
    is_perfect = all(isinstance(each, Check | Comment) or _is_constant(each) for each in others)
    height = Call("tile_length", (rows.stop, columns.stop, depth), INT)
    width: Expr = Call("tile_length", (columns.stop, rows.stop, depth), INT)
    down = Piece.of(rows, "row", height)
    across = Piece.of(
        columns, "column", width if is_perfect else build.call("maximum", columns.stop, build.ONE)
    )

    products = scratch("products", total.type)
    first = _matrix(product, product.left, down, depth, sizes)
    second = _matrix(product, product.right, across, depth, sizes)
    if not (first and second):
        return rows
    (left_steps, left), (right_steps, right) = first, second
    # The runtime takes the right matrix with its depth first.
    right = (*right[:3], right[4], right[3], *right[5:])
    multiply = Call("multiply", (products, down.count, across.count, depth, *left, *right), NOTHING)
    offset = build.add(build.mul(down.position, across.count), across.position)
    result = Load(products, offset, (rows.var, columns.var))
    use = tuple(
        across.each(_using(product, result)) if each is columns else each for each in rows.body
    )
    steps = (
        *right_steps,
        *left_steps,
        Allocate(products, build.call("size_times", down.count, across.count)),
        Effect(multiply, (products,)),
        *_mending(product, down, across, result),
        down.each(use),
    )
    tiled = down.all((across.all(steps),))
    if contains((Check, Store, Accumulate), *others):
        # With no columns there would be no tile, and the rest of each row would not run.
        alone = dataclasses.replace(rows, body=tuple(others), kind="plain")
        return If(build.less(build.ZERO, columns.stop), (tiled,), (alone,))
    return tiled


def _is_constant(statement: Stmt) -> bool:
    return isinstance(statement, Let) and not statement.var.mutable


def _using(product: Product, result: Load) -> Block:
    """The column loop's body, with the sum taken from the tile."""
    total, body = product.total, product.columns.body
    if find(Var, *body).count(total) == 3:
        value = build.call("total_value", total)
        return tuple(replace(each, value, result) for each in body if each is not product.nest)
    return tuple(
        Accumulate("sum", total, result) if each is product.nest else each for each in body
    )


def _mending(product: Product, down: Piece, across: Piece, result: Load) -> Block:
    """A term that is left out counts as 0, which an infinite partner turns into NaN. A matrix that
    reaches outside its tensor, where terms are left out, gives NaN too; or for integers a mark."""
    total, factors = product.total, (product.left, product.right)
    may_be_unread = any(factor.needs_guard for factor in factors)
    if all(f.condition == build.TRUE for f in factors) or (
        types.is_whole(total.type) and not may_be_unread
    ):
        return ()

    def is_suspect(real: Expr, whole: Expr) -> Expr:
        is_nan = Call("isnan", (real,), BOOL)
        if not (may_be_unread and types.may_be(total.type, ("int64", "uint64"))):
            return is_nan
        is_unread = build.call("eq", whole, Const(_UNREAD, total.type))
        is_whole = Call("is_whole", (Const(0, total.type),), BOOL)
        return (
            is_unread if types.is_whole(total.type) else build.select(is_whole, is_unread, is_nan)
        )

    again = (
        *product.preparation,
        Let(total, Call("empty", (), total.type)),
        product.nest,
        Store(result, build.call("total_value", total)),
    )
    redo = across.each((If(is_suspect(result, result), again),))
    count = build.mul(down.count, across.count)
    overall = Call("sum_over", (result.buffer, count), total.type)
    is_any = is_suspect(overall, Load(result.buffer, build.ZERO))
    return (If(is_any, (as_written(down.each((redo,))),)),)


def as_written(loop: For) -> For:
    return rewrite(
        loop, lambda node: dataclasses.replace(node, kind="rare") if isinstance(node, For) else node
    )


def _matrix(
    product: Product, factor: Factor, tile: Piece, depth: Expr, sizes: dict[Buffer, Expr]
) -> tuple[Block, tuple[Expr, ...]] | None:
    """The steps that prepare a factor; then its buffer, size, offset, steps along and down, and starts."""
    value, load = factor.value, as_stored(factor.value, factor.steps)
    if isinstance(load, Load) and factor.condition == build.TRUE and load.buffer in sizes:
        steps = in_memory(product, factor, tile.loop, tile.first, load)
        if steps and types.computing(load.type) == value.type:
            body = (*factor.steps, *factor.guarded)
            checks = (_over_depth(product.depth, tile, body),) * contains(Check, *body)
            return checks, (load.buffer, sizes[load.buffer], *steps)

    if isinstance(load, Load) and tile.loop is product.columns and load.buffer in sizes:
        parts = factor.steps, factor.condition, factor.guarded, load
        window = find_window(tile.loop, product.depth, *parts)
        if window and types.computing(load.type) == value.type:
            unfolding, panel, starts, _ = unfolded(window, tile, product.depth, sizes[load.buffer])
            return unfolding, (panel, build.ZERO, build.ZERO, build.ONE, build.ZERO, starts)

    if factor.needs_guard:
        return None
    panel, size = scratch("panel", value.type), build.call("size_times", tile.count, depth)
    level: Expr = build.ZERO
    for loop in product.depth:
        level = build.add(build.mul(level, loop.stop), loop.var)
    slots = (*(loop.var for loop in product.depth), tile.loop.var)
    place = Load(panel, build.add(build.mul(level, tile.count), tile.position), slots)
    store: Block = (*factor.guarded, Store(place, factor.value))
    steps_before: Block = (Allocate(panel, size),)
    if factor.condition != build.TRUE:
        store, steps_before = (If(factor.condition, store),), (*steps_before, Zero(panel, size))
    fill = _over_depth(product.depth, tile, (*factor.steps, *store))
    return (*steps_before, fill), (panel, size, build.ZERO, build.ONE, tile.count)


def _over_depth(depth: tuple[For, ...], tile: Piece, body: Block) -> For:
    """Loops whose index is unravelled go outside, so that their tuple arithmetic is shared."""
    unravelled = {call.args[0] for call in find(Call, *body) if call.name == "unravel"}
    is_pack = tile.loop.var in unravelled
    outer = [loop for loop in depth if loop.var in unravelled or not is_pack]
    for loop in reversed([loop for loop in depth if loop not in outer]):
        body = (For(loop.var, loop.start, loop.stop, body),)
    nest = tile.each(body)
    for loop in reversed(outer):
        nest = For(loop.var, loop.start, loop.stop, (nest,))
    return nest
