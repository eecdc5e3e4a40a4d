"""Turns each Map into a loop over the unit-stride tiles that the CPU's iterator hands out."""

import dataclasses

from opsmith.analysis.cost import cost
from opsmith.analysis.effects import Changes
from opsmith.ir import build
from opsmith.ir.nodes import Block, Buffer, For, Let, Load, Map, Memory, Stmt, Store, Tiles, Var
from opsmith.ir.types import INT
from opsmith.ir.walk import expand


def tile_maps(block: Block) -> Block:
    return expand(block, lambda each: (_tiles(each) if isinstance(each, Map) else each,))


def _tiles(whole: Map) -> Tiles:
    count, at = Var("n", INT, is_size=True), Var("i", INT)
    operands, stores = [], list[Stmt]()
    loads: list[Stmt] = []
    for operand in whole.operands:
        name = operand.memory.name
        tile = Buffer(
            f"{name}_tile", operand.value.type, memory=Memory(name, operand.role != "read")
        )
        operands.append(dataclasses.replace(operand, value=tile))
        if isinstance(operand.value, Var) and operand.role == "read":
            loads.append(Let(operand.value, Load(tile, at, (at,))))
        else:
            stores.append(Store(Load(tile, at, (at,)), operand.value))
    loop = For(at, build.ZERO, count, (*loads, *whole.body, *stores), "independent")
    first, *others = whole.operands
    is_copy = first.role == "read" and [o.value for o in others] == [first.value]
    body = () if is_copy and not whole.body else (loop,)
    return Tiles(tuple(operands), count, cost(loop.body, Changes.of(loop)), body)
