"""Sorts the iterations of a scatter by where they write, so that threads can share it.

Iterations that meet stay in their order, so the result is that of the plain loop on every run.
"""

import itertools

from opsmith.analysis.dependence import common_slots, links, meeting_places
from opsmith.analysis.effects import Changes, definitions, written
from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Check,
    Comment,
    Effect,
    Expr,
    For,
    If,
    Let,
    Load,
    Memory,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import BOOL, INT, NOTHING, Type
from opsmith.ir.walk import find, map_blocks, uses
from opsmith.schedule.gpu.nests import flattened
from opsmith.schedule.gpu.runs import by_runs
from opsmith.schedule.gpu.terms import is_for_host, named, trips
from opsmith.schedule.split import sizes_of_buffers

# Keys that differ only above these bits share a run, which is harmless.
_KEY: Type = ("uint32",)


def sort_scatters(block: Block) -> Block:
    sizes = sizes_of_buffers(block)

    def visit(body: Block) -> Block:
        return tuple(new for step in body for new in statement(step))

    def statement(step: Stmt) -> Block:
        if not isinstance(step, For):
            return (map_blocks(step, visit),)
        found = links(step)
        if not (found.obstacle or found.summed):
            return (step,)
        loop: For | None = step
        while loop and not (steps := _sorted(loop)):
            loop = flattened(loop)
        if not loop:
            return (step,)
        if found.obstacle or not all(buffer in sizes for buffer in found.summed):
            return steps
        # Sums into a small tensor would make long runs, and do better with copies of it.
        elements = build.add(*(sizes[buffer] for buffer in found.summed))
        return (If(Call("suits_copies", (elements,), BOOL), (step,), steps),)

    return visit(block)


def _sorted(loop: For) -> Block:
    places = meeting_places(loop)
    if not places or is_for_host(loop):
        return ()
    head = tuple(itertools.takewhile(lambda step: _only_reads(step, loop), loop.body))
    slots = [common_slots(loop, memory) for memory in places]
    shared = (key for key in slots[0] if all(key in others for others in slots))
    names = {value: var for var, value in definitions(head).items() if uses(loop.var, value)}
    key = next((names.get(key, key) for key in shared if key in names or _is_key(key, loop)), None)
    if not key:
        return ()
    out: list[Stmt] = []
    count, place = named(trips(loop), "count", out), Var("place", INT)
    keys, in_order, order = (
        Buffer(name, type, memory=Memory(name, writable=True))
        for name, type in (("keys", _KEY), ("sorted_keys", _KEY), ("order", INT))
    )
    own = Load(keys, build.sub(loop.var, loop.start), (loop.var,))
    out += (Allocate(buffer, count) for buffer in (keys, in_order, order))
    out.append(For(loop.var, loop.start, loop.stop, (*head, Store(own, build.cast(key, _KEY)))))
    out.append(Effect(Call("sort", (keys, in_order, order, count), NOTHING), (in_order, order)))
    body = (Let(loop.var, build.add(loop.start, Load(order, place))), *loop.body)
    return (*out, by_runs(For(place, build.ZERO, count, body), in_order))


def _only_reads(step: Stmt, loop: For) -> bool:
    reads = {load.buffer.memory for load in find(Load, step)}
    return isinstance(step, Let | Check | Comment) and reads.isdisjoint(written(loop))


def _is_key(slot: Expr, loop: For) -> bool:
    """Whether it is data that can be read for every iteration, unchecked, before the loop runs."""
    changes, loads = Changes.of(loop), find(Load, slot)
    changes.variables.discard(loop.var)
    return bool(loads) and all(load.covers for load in loads) and changes.spares(slot)
