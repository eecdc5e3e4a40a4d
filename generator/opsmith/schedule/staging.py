"""Passes the rows that a vector loop reads and writes through the runtime, a tile at a time.

It converts halves with instructions that compilers do not use, and streams large outputs.
"""

import dataclasses

from opsmith import dtypes
from opsmith.analysis.affine import at
from opsmith.analysis.dependence import stride
from opsmith.analysis.effects import Changes, accesses, definitions
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Effect,
    Expr,
    For,
    Let,
    Load,
    Memory,
    Node,
    Stmt,
    Store,
)
from opsmith.ir.types import NOTHING
from opsmith.ir.walk import always_run, contains, find, rewrite, substitute

TILE = build.number(1024)


class Stager:
    def __init__(self, kernel: Block) -> None:
        lets = find(Let, *kernel)
        self.tensors = {
            let.var
            for let in lets
            if _is_call(let.value, "data") and types.may_be(let.var.type, dtypes.FLOAT)
        }
        stores = [store.target.buffer for store in find(Store, *kernel)]
        loads = [load.buffer for load in find(Load, *kernel)]
        stores += [load.buffer for load in find(Load, *_calls("open_tile", kernel))]
        self.write_only = {each for each in stores if stores.count(each) == loads.count(each)}
        # The lanes of a strip may be very few, and each row of them would cost a call.
        self.narrow = {let.var for let in lets if _is_call(let.value, "minimum")}

    def applies(self, loop: For) -> bool:
        is_strip = loop.start == build.ZERO and loop.stop in self.narrow
        return not is_strip and bool(self._reads(loop) or self.writes(loop))

    def staged(self, loop: For) -> tuple[Block, For, Block]:
        """For a loop from 0 over at most a tile: the steps before it, itself, and those after."""
        before: list[Stmt] = []
        after: list[Stmt] = []
        places: dict[Node, Node] = {}

        def opened(how: str, row: Load) -> Load:
            name, type = row.buffer.name, types.computing(row.type)
            room = Buffer(f"{name}_room", type, memory=Memory(name, writable=True))
            tile = Buffer(f"{name}_tile", type, memory=Memory(name, how == "open_tile"))
            before.append(Allocate(room, TILE, on_stack=True))
            before.append(Let(tile, Call(how, (_start(row, loop), loop.stop, room), type)))
            return Load(tile, loop.var, (loop.var,))

        for row in self._reads(loop):
            places[row] = opened("read_tile", row)
        for store in self.writes(loop):
            place = opened("open_tile", store.target)
            places[store.target] = place
            write = Call(
                "write_tile", (_start(store.target, loop), loop.stop, place.buffer), NOTHING
            )
            after.append(Effect(write))
        written = [places[store.target] for store in self.writes(loop)]

        def rule(node: Node) -> Node:
            if isinstance(node, Call) and node.name == "cast" and node.args[0].type == node.type:
                return node.args[0]
            if isinstance(node, Store) and node.target in written:
                return Store(node.target, _unrounded(node.value, node.target.type))
            return places.get(node, node) if isinstance(node, Load) else node

        body = tuple(rewrite(each, rule) for each in loop.body)
        return tuple(before), dataclasses.replace(loop, body=body), tuple(after)

    def _reads(self, loop: For) -> list[Load]:
        certain = (node for step in loop.body for node in always_run(step))
        loads = find(Load, loop)
        converted = [call.args[0] for call in find(Call, loop) if call.name == "cast"]
        return [
            load
            for load in dict.fromkeys(node for node in certain if isinstance(node, Load))
            if self._is_row(load, loop) and Changes.of(loop).spares(Load(load.buffer, build.ZERO))
            if types.computing(load.type) == load.type or converted.count(load) == loads.count(load)
        ]

    def writes(self, loop: For) -> list[Store]:
        return [
            step
            for step in loop.body
            if isinstance(step, Store) and (row := step.target).buffer in self.write_only
            if self._is_row(row, loop) and len(accesses(row.buffer.memory, loop)) == 1
            if _unrounded(step.value, types.computing(row.type)).type == types.computing(row.type)
        ]

    def _is_row(self, load: Load, loop: For) -> bool:
        if load.buffer not in self.tensors:
            return False
        offset = substitute(load.offset, definitions(loop.body))
        if contains(Load, offset) or stride(offset, loop.var) != 1:
            return False
        return Changes.of(loop).spares(at(offset, loop.var, build.ZERO))


def _is_call(node: Node, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


def _calls(name: str, block: Block) -> list[Call]:
    return [call for call in find(Call, *block) if call.name == name]


def _start(row: Load, loop: For) -> Call:
    offset = at(substitute(row.offset, definitions(loop.body)), loop.var, build.ZERO)
    return Call("address", (Load(row.buffer, offset),), row.type)


def _unrounded(value: Expr, computing: types.Type) -> Expr:
    """Without its last cast, if that only rounds it for storing."""
    if isinstance(value, Call) and value.name == "cast" and value.args[0].type == computing:
        return value.args[0]
    return value
