"""Gives launches what they cannot capture: each other's variables, and variadic tensors."""

import dataclasses
import functools

from opsmith.analysis.effects import assigned
from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Comment,
    Effect,
    Expr,
    Launch,
    Let,
    Load,
    Memory,
    Node,
    Stmt,
    Var,
)
from opsmith.ir.types import NOTHING
from opsmith.ir.walk import expand, find, free, map_blocks, rewrite
from opsmith.schedule.gpu.terms import ONCE, TEAM, Cell, method


def pass_through_cells(block: Block, on_device: set[Var]) -> Block:
    """A launch reads such a variable from its cell at the start, and puts it back at the end."""
    fetched = [v for call in find(Call, *block) if call.name == "fetch" for v in find(Var, call)]
    block = _reread_inputs(block, on_device, fetched)
    wanted = [var for launch in find(Launch, *block) for var in free(launch) if var in on_device]
    wanted += fetched
    cells = {
        var: Cell(f"{var.name}_cell", var.type, memory=Memory(var.name, True), holds=var)
        for var in wanted
    }

    def rule(step: Stmt) -> Block:
        if isinstance(step, Let) and isinstance(step.value, Call) and step.value.name == "fetch":
            (var,) = find(Var, step.value)
            return (Let(step.var, dataclasses.replace(step.value, args=(cells[var],))),)
        if not isinstance(step, Launch):
            return (step,)
        read = [var for var in free(step) if var in cells]
        new = [each.var for each in step.body if isinstance(each, Let) and each.var in cells]
        new = new if step.var is ONCE else []
        changed = [*new, *(var for var in assigned(step) if var in read)]
        body = (
            *(Let(var, Load(cells[var], build.ZERO)) for var in read),
            *step.body,
            *(Effect(method(TEAM, "put", cells[var], var, type=NOTHING)) for var in changed),
        )
        setup = (Allocate(cells[var], build.ONE) for var in new)
        return (*setup, dataclasses.replace(step, body=body))

    return expand(block, rule)


def _reread_inputs(block: Block, on_device: set[Var], fetched: list[Var]) -> Block:
    """A launch that only reads a few numbers from the inputs leaves that to those that use them."""

    def only_reads(launch: Launch) -> bool:
        lets = [each for each in launch.body if not isinstance(each, Comment)]
        is_plain = all(isinstance(each, Let) and each.var not in fetched for each in lets)
        outer = free(*lets)
        is_fixed = not any(var.mutable for var in find(Var, *lets)) and on_device.isdisjoint(outer)
        is_input = not any(b.memory.writable for b in find(Buffer, *lets))
        return launch.var is ONCE and is_plain and is_fixed and is_input

    def visit(body: Block, lets: Block) -> Block:
        out: list[Stmt] = []
        for step in body:
            if not isinstance(step, Launch):
                out.append(map_blocks(step, functools.partial(visit, lets=lets)))
            elif only_reads(step):
                lets += tuple(each for each in step.body if isinstance(each, Let))
            else:
                out.append(dataclasses.replace(step, body=(*lets, *step.body)))
        return tuple(out)

    return visit(block, ())


def share_parts(block: Block) -> Block:
    """A launch that chooses among a variadic's tensors gets a table of them."""

    def rule(step: Stmt) -> Block:
        if not isinstance(step, Launch):
            return (step,)
        if not step.body:
            return ()
        tables: dict[Expr, Var] = {}

        def from_table(node: Node) -> Node:
            if not (isinstance(node, Call) and node.name == "tensor"):
                return node
            table = tables.setdefault(node.args[0], Var("tensors", ("ops_parts",)))
            return method(table, "find", node.args[1], type=node.type)

        step = rewrite(step, from_table)
        return (*(Let(t, Call("share_parts", (n,), t.type)) for n, t in tables.items()), step)

    return expand(block, rule)
