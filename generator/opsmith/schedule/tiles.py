"""Turns each Map into a loop over the unit-stride tiles that the CPU's iterator hands out."""

import dataclasses

from opsmith.analysis.cost import cost
from opsmith.analysis.effects import Changes
from opsmith.ir import build
from opsmith.ir.nodes import (
    Block,
    Buffer,
    For,
    Let,
    Load,
    Map,
    Memory,
    Operand,
    Stmt,
    Store,
    Tiles,
    Var,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import expand
from opsmith.schedule.vector import may_be_troubled


def tile_maps(block: Block) -> Block:
    return expand(block, lambda each: (_tiles(each) if isinstance(each, Map) else each,))


def _tiles(whole: Map) -> Tiles:
    count, at = Var("n", INT, is_size=True), Var("i", INT)
    operands, stores = [], list[Stmt]()
    loads: list[Stmt] = []
    updated: dict[Memory, Buffer] = {}
    for operand in whole.operands:
        role, name = "update" if _is_updated(operand, whole) else operand.role, operand.memory.name
        if not (tile := updated.get(operand.memory)):
            tile = Buffer(f"{name}_tile", operand.value.type, memory=Memory(name, role != "read"))
            operands.append(dataclasses.replace(operand, role=role, value=tile))
        if role == "update":
            updated[operand.memory] = tile
        if isinstance(operand.value, Var) and operand.role == "read":
            loads.append(Let(operand.value, Load(tile, at, (at,))))
        else:
            stores.append(Store(Load(tile, at, (at,)), operand.value))
    loop = For(at, build.ZERO, count, (*loads, *whole.body, *stores), "independent")
    first, *others = whole.operands
    is_copy = first.role == "read" and [o.value for o in others] == [first.value]
    body = () if is_copy and not (whole.body or updated) else (loop,)
    return Tiles(tuple(operands), count, cost(loop.body, Changes.of(loop)), body)


def _is_updated(operand: Operand, whole: Map) -> bool:
    """Whether one tile can be both read and written. A body that is repeated needs the old one."""
    same = [each for each in whole.operands if each.memory is operand.memory]
    is_pair = sorted(each.role for each in same) == ["read", "write"]
    is_alike = len({(each.view, each.value.type) for each in same}) == 1
    return is_pair and is_alike and not may_be_troubled(whole)
