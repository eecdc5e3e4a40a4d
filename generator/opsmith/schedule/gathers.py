"""Reads a tile's gathered elements in a loop of their own, so that the rest can be vectorised."""

import dataclasses

from opsmith.analysis.effects import Changes, definitions
from opsmith.ir.nodes import Allocate, Block, Buffer, Check, For, Load, Memory, Stmt, Store
from opsmith.ir.walk import always_run, contains, find, replace, substitute
from opsmith.schedule.staging import TILE


def gathered_first(loop: For) -> tuple[Block, For]:
    """For a loop from 0 over at most a tile: the steps before it, and itself."""
    if contains(Check, loop):
        return (), loop
    changes, known = Changes.of(loop), definitions(loop.body)
    changes.variables.remove(loop.var)
    certain = (node for step in loop.body for node in always_run(step) if isinstance(node, Load))
    before: list[Stmt] = []
    for load in dict.fromkeys(certain):
        whole = substitute(load, known)
        if contains(Load, whole.offset) and changes.spares(whole) and load in find(Load, loop):
            name = f"{load.buffer.name}_picks"
            picks = Buffer(name, load.type, memory=Memory(name, writable=True))
            pick = Load(picks, loop.var, (loop.var,))
            fill = dataclasses.replace(loop, body=(Store(pick, whole),), kind="plain")
            before += Allocate(picks, TILE, on_stack=True), fill
            loop = replace(loop, load, pick)
    return tuple(before), loop
