"""Asks early for the rows that a gather will read, which the hardware cannot foresee."""

import dataclasses

from opsmith.analysis.dependence import stride
from opsmith.analysis.effects import Changes, definitions, is_leaf
from opsmith.ir import build
from opsmith.ir.nodes import Block, Call, Effect, For, If, Load, Stmt
from opsmith.ir.types import NOTHING
from opsmith.ir.walk import expand, find, substitute, uses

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
