"""Keeps a row's list in the output row that it is about to become.

The writes then miss the cache during the slow pass that fills the list, where they cost nothing.
"""

from opsmith.analysis.affine import at
from opsmith.analysis.effects import accesses, escapes, is_leaf
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Check,
    Comment,
    For,
    Let,
    Load,
    Store,
)
from opsmith.ir.walk import contains, declared, find, free, map_blocks, uses
from opsmith.schedule.staging import Stager
from opsmith.schedule.vector import HAS_FAST_FORM


def borrow_outputs(block: Block) -> Block:
    stager = Stager(block)

    def visit(body: Block) -> Block:
        result = [map_blocks(statement, visit) for statement in body]
        for place, step in reversed(list(enumerate(result))):
            rest = tuple(result[place + 1 :])
            if isinstance(step, Allocate) and (row := _destination(step, rest, stager)):
                name = f"{step.buffer.name}_room"
                room = Buffer(name, step.buffer.type, memory=step.buffer.memory)
                start = Call("address", (row,), row.type)
                home = Call("open_tile", (start, step.count, room), room.type)
                result[place : place + 1] = Allocate(room, step.count), Let(step.buffer, home)
        return tuple(result)

    return visit(block)


def _destination(step: Allocate, rest: Block, stager: Stager) -> Load | None:
    """The start of the row that the list's last reader fills from it, item for item."""
    readers = [each for each in rest if uses(step.buffer, each)]
    loop = readers[-1] if readers else None
    if step.buffer.mutable or not (isinstance(loop, For) and is_leaf(loop)):
        return None
    steps = [each for each in loop.body if not isinstance(each, Comment)]
    if (loop.start, loop.stop) != (build.ZERO, step.count) or len(steps) != 1:
        return None
    if not isinstance(store := steps[0], Store) or store not in stager.writes(loop):
        return None
    row, items = store.target, accesses(step.buffer.memory, loop)
    if types.computing(row.type) != step.buffer.type or len(accesses(row.buffer.memory, *rest)) > 1:
        return None
    # A loop with hard cases may run twice, and two lists cannot share one row.
    if any(call.name in HAS_FAST_FORM for call in find(Call, loop)) or contains(Allocate, *rest):
        return None
    if any(item is None or item.offset is not loop.var for item in items):
        return None
    start = Load(row.buffer, at(row.offset, loop.var, build.ZERO))
    is_known = declared(*rest).isdisjoint(free(start)) and not any(v.mutable for v in free(start))
    is_reached = not contains(Check, *rest) and not escapes(*rest)
    return start if is_known and is_reached else None
