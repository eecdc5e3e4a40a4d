"""Gives launches what they cannot capture: each other's variables, and variadic tensors."""

import dataclasses

from opsmith.analysis.effects import assigned
from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Call,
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
from opsmith.ir.walk import expand, find, free, rewrite
from opsmith.schedule.gpu_terms import ONCE, TEAM, Cell, method


def pass_through_cells(block: Block, on_device: set[Var]) -> Block:
    """A launch reads such a variable from its cell at the start, and puts it back at the end."""
    wanted = [var for launch in find(Launch, *block) for var in free(launch) if var in on_device]
    wanted += [v for call in find(Call, *block) if call.name == "fetch" for v in find(Var, call)]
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
