"""Asks early for rows: those of a gather, and the next of a kernel that makes several passes."""

import dataclasses

from opsmith.analysis.affine import slope
from opsmith.analysis.dependence import stride
from opsmith.analysis.effects import Changes, definitions, is_leaf
from opsmith.ir import build
from opsmith.ir.nodes import Block, Call, Effect, For, If, Let, Load, Stmt
from opsmith.ir.types import NOTHING
from opsmith.ir.walk import contains, expand, find, substitute, uses

_AHEAD = build.number(16)


def prefetch_rows(block: Block) -> Block:
    return expand(block, lambda each: (_with_prefetch(each) if isinstance(each, For) else each,))


def _with_prefetch(loop: For) -> For:
    rows = find(For, *loop.body)
    if len(rows) != 1 or not is_leaf(row := rows[0]):
        return loop
    changes, known = Changes.of(loop), definitions(loop.body)
    changes.variables.remove(loop.var)
    later = build.add(loop.var, _AHEAD)
    requests: list[Stmt] = []
    for load in dict.fromkeys(find(Load, *row.body)):
        offset = substitute(load.offset, known)
        start = substitute(offset, {row.var: row.start})
        indices = find(Load, start)
        # Only an index that needed no check is safe to read ahead.
        is_gather = uses(loop.var, *indices) and all(i.covers for i in indices)
        if is_gather and not load.buffer.memory.writable and stride(offset, row.var) == 1:
            if changes.spares(load.buffer, start, row.stop) and not find(Load, row.stop):
                ahead = build.refold(substitute(start, {loop.var: later}))
                args = (load.buffer, ahead, build.sub(row.stop, row.start))
                requests.append(Effect(Call("prefetch", args, NOTHING)))
    if not requests:
        return loop
    ask = If(build.less(later, loop.stop), tuple(requests))
    return dataclasses.replace(loop, body=(ask, *loop.body))


def prefetch_tiles(block: Block) -> Block:
    """Memory would otherwise stand idle during every pass over a row but the first."""
    return expand(block, lambda each: (_with_next_row(each) if isinstance(each, For) else each,))


def _with_next_row(rows: For) -> For:
    passes = [each for each in rows.body if isinstance(each, For) and _tiles_read(each)]
    # The hardware foresees a single pass by itself.
    if not passes or sum(map(_is_pass, rows.body)) == 1:
        return rows
    longest = max(passes, key=lambda each: len(_tiles_read(each)))
    body: list[Stmt] = []
    for step in longest.body:
        body.append(step)
        match step:
            case Let(value=Call("read_tile", (Call(args=(Load() as start,)), count, _))):
                distance = slope(substitute(start.offset, definitions(rows.body)), rows.var)
                if distance and distance != build.ZERO and Changes.of(rows).spares(distance):
                    args = (start.buffer, build.add(start.offset, distance), count)
                    body.append(Effect(Call("prefetch_tile", args, NOTHING)))
    ahead = dataclasses.replace(longest, body=tuple(body))
    return dataclasses.replace(rows, body=tuple(ahead if s is longest else s for s in rows.body))


def _tiles_read(loop: For) -> list[Call]:
    values = (step.value for step in loop.body if isinstance(step, Let))
    return [value for value in values if isinstance(value, Call) and value.name == "read_tile"]


def _is_pass(step: Stmt) -> bool:
    return contains(For, step) or any(call.name.endswith("_over") for call in find(Call, step))
