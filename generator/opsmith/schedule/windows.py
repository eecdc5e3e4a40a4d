"""Has the runtime lay out what each tap of a sliding window sees, as a row with no padding test."""

import dataclasses

from opsmith.analysis.windows import Window, find_window
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Block,
    Buffer,
    Call,
    Comment,
    Effect,
    Expr,
    For,
    If,
    Let,
    Load,
    Stmt,
    Var,
)
from opsmith.ir.types import INT, NOTHING
from opsmith.ir.walk import declared, expand, replace
from opsmith.schedule.pieces import Piece, scratch
from opsmith.schedule.split import sizes_of_buffers


def unfold_windows(block: Block) -> Block:
    sizes = sizes_of_buffers(block)

    def rule(loop: Stmt) -> Block:
        if isinstance(loop, For) and loop.kind == "independent":
            for nest in loop.body:
                if isinstance(nest, For) and (tiled := _reduced(loop, nest, sizes)):
                    return (tiled,)
        return (loop,)

    return expand(block, rule)


def unfolded(
    window: Window, tile: Piece, depth: tuple[For, ...], size: Expr, merge: str | None = None
) -> tuple[Block, Buffer, Buffer, Var]:
    """The steps; the panel; where the row of each channel's each tap starts in it; and how many
    taps need reading, which may be fewer if the rows are only to be merged by that operation."""
    *channels, taps = depth
    count = build.call("maximum", channels[0].stop, build.ZERO) if channels else build.ONE
    rows = build.call("size_times", count, taps.stop)
    data = window.load.buffer
    panel, starts = scratch("panel", data.type), scratch("starts", INT)
    found, live = scratch("found", INT), Var("live_taps", INT, is_size=True)
    padding = build.cast(build.identity(merge or "sum", types.computing(data.type)), data.type)
    arguments = (panel, starts, found, tile.first, tile.count, padding)
    source = (data, size, window.offset, count, window.channel_step)
    unfold = Call(
        f"unfold_{merge}" if merge else "unfold", (*arguments, *source, *window.tables), NOTHING
    )
    checks = window.checks
    for loop in channels:
        checks = (For(loop.var, loop.start, loop.stop, checks),)
    steps = (
        Allocate(panel, build.call("size_times", rows, tile.count)),
        Allocate(starts, rows),
        Allocate(found, build.ONE, on_stack=True),
        Effect(unfold, (panel, starts, found)),
        Let(live, Load(found, build.ZERO)),
        If(build.less(build.ZERO, live), checks),
    )
    return steps, panel, starts, live


def _reduced(places: For, taps: For, sizes: dict[Buffer, Expr]) -> For | None:
    """For a sum or an extreme of the window's own values, in which padding can be neutral."""
    match taps.body:
        case [*steps, If(condition, [*guarded, Accumulate(op, Var() as total, value)], ())]:
            load = value.args[0] if isinstance(value, Call) and value.name == "cast" else value
        case _:
            return None
    if not isinstance(load, Load) or load.buffer not in sizes or total not in declared(places):
        return None
    computing = types.computing(load.type)
    if not (op == "sum" or (op in ("max", "min") and value.type == computing)):
        return None
    before = places.body[: places.body.index(taps)]
    names = tuple(each for each in before if isinstance(each, Let) and not each.var.mutable)
    window = find_window(places, (taps,), (*names, *steps), condition, tuple(guarded), load)
    if not window:
        return None
    tile = Piece.of(places, "place", Call("window_tile", (places.stop, taps.stop), INT))
    unfolding, panel, starts, live = unfolded(window, tile, (taps,), sizes[load.buffer], op)
    start = Var("start", INT)
    seen = Load(panel, build.add(start, tile.position))
    row: Block = (
        *(each for each in steps if isinstance(each, Comment)),
        Let(start, Load(starts, taps.var)),
        Accumulate(op, total, replace(value, load, seen)),
    )
    over_rows: Stmt = dataclasses.replace(taps, stop=live, body=row)
    body = (over_rows if step is taps else step for step in places.body)
    return tile.all((*unfolding, tile.each(tuple(body))))
