"""Writes folds over tuples out as loops, and names the tables that C passes by address."""

import dataclasses
from typing import Any

from opsmith.ir import build
from opsmith.ir.nodes import (
    Assign,
    Block,
    Call,
    Effect,
    Fold,
    For,
    Let,
    Load,
    Map,
    Node,
    Stmt,
    Tiles,
    Var,
)
from opsmith.ir.types import DIMS, NOTHING, VIEW
from opsmith.ir.walk import expand, map_children, rewrite, substitute
from opsmith.schedule.tidy import remove_dead_code


def expand_folds(block: Block) -> Block:
    """The last pass. Subscripts are not printed, so they no longer keep a variable alive."""

    def without_slots(node: Node) -> Node:
        return Load(node.buffer, node.offset) if isinstance(node, Load) else node

    return expand(
        remove_dead_code(tuple(rewrite(each, without_slots) for each in block)), _statement
    )


def _statement(statement: Stmt) -> Block:
    before: list[Stmt] = []

    def visit(node: Any) -> Any:
        if isinstance(node, Fold):
            return _fold(dataclasses.replace(node, length=visit(node.length)), node.op, before)
        node = map_children(node, visit)
        if isinstance(node, Call) and node.type in (DIMS, VIEW):
            before.append(Let(var := Var(node.name, node.type), node))
            return var
        return node

    if isinstance(statement, Let) and isinstance(statement.value, Fold):
        fold = dataclasses.replace(statement.value, length=visit(statement.value.length))
        _fold(fold, statement.var, before)
        return tuple(before)
    if isinstance(statement, Let):
        statement = Let(statement.var, map_children(statement.value, visit))
    elif isinstance(statement, Map | Tiles):
        operands = tuple(dataclasses.replace(o, view=visit(o.view)) for o in statement.operands)
        statement = dataclasses.replace(statement, operands=operands)
    else:
        statement = map_children(statement, visit, in_blocks=False)
    return (*before, statement)


def _fold(fold: Fold, result: Var | str, out: list[Stmt]) -> Var:
    var = Var(result, fold.type) if isinstance(result, str) else result
    position = Var("d", fold.position.type)
    term = substitute(fold.body, {fold.position: position})
    step: Stmt
    if fold.op == "table":
        out.append(Let(var, Call("dims", (fold.length,), DIMS)))
        step, length = Effect(Call("set_item", (var, position, term), NOTHING)), build.count(var)
    else:
        out.append(Let(var, build.identity(fold.op, fold.type)))
        step, length = Assign(var, build.combine(fold.op, var, term)), fold.length
    out.append(For(position, build.ZERO, length, _statement(step), "fold"))
    return var
