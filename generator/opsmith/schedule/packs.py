"""Gives a loop nest a copy of its own for when an inner pack has just one element.

An `axis` is usually the last, which leaves the pack after it empty; the loop before that pack then
has unit stride, and becomes the one to vectorise.
"""

from opsmith.analysis.effects import Changes, assigned, is_leaf
from opsmith.ir import build
from opsmith.ir.nodes import Block, Call, For, If, Stmt, Var
from opsmith.ir.walk import declared, expand, find, map_blocks, substitute
from opsmith.schedule.strips import runs_across_columns


def specialise_packs(block: Block) -> Block:
    return tuple(_statement(statement) for statement in block)


def _statement(nest: Stmt) -> Stmt:
    if not isinstance(nest, For):
        return map_blocks(nest, specialise_packs)
    changes = Changes.of(nest)
    for outer in find(For, nest):
        inner = find(For, *outer.body)
        pack = inner[0] if inner else outer
        if pack is outer or pack.kind != "pack" or not isinstance(pack.stop, Var):
            continue
        if any(
            call.name in ("unravel", "spread") and pack.var in call.args
            for call in find(Call, pack)
        ):
            continue
        is_alone = len(inner) == 1 and is_leaf(pack) and not set(assigned(pack)) - declared(pack)
        if changes.spares(pack.stop) and (is_alone or runs_across_columns(pack)):
            return If(build.call("eq", pack.stop, build.ONE), _without(nest, pack.stop), (nest,))
    return nest


def _without(nest: For, size: Var) -> Block:
    def rule(statement: Stmt) -> Block:
        if isinstance(statement, For) and statement.kind == "pack" and statement.stop == build.ONE:
            return tuple(substitute(each, {statement.var: build.ZERO}) for each in statement.body)
        return (statement,)

    return tuple(map(build.refold, expand((substitute(nest, {size: build.ONE}),), rule)))
