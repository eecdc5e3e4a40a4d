"""In a vector loop, turns a choice on a fixed condition into a blend of both sides' bits.

A compiler would keep it as a branch, and then often give up on vectorising the loop.
"""

import dataclasses

from opsmith.analysis.effects import Changes
from opsmith.ir.nodes import Block, Call, For, Load, Node, Stmt
from opsmith.ir.walk import always_run, expand, find, rewrite

_MAY_NEED_A_GUARD = ("floor_div", "mod", "fmod", "ceil_div", "quotient", "remainder", "item")


def blend_fixed_choices(block: Block) -> Block:
    return expand(block, _statement)


def _statement(loop: Stmt) -> Block:
    if not (isinstance(loop, For) and loop.kind == "vector"):
        return (loop,)
    changes = Changes.of(loop)
    certain = {node for step in loop.body for node in always_run(step) if isinstance(node, Load)}

    def rule(node: Node) -> Node:
        if not (isinstance(node, Call) and node.name == "select"):
            return node
        is_float = set(node.type) <= {"float32", "float64"}
        if not is_float or not changes.spares(node.args[0]) or changes.spares(node):
            return node
        is_safe = certain.issuperset(find(Load, node)) and not any(
            call.name in _MAY_NEED_A_GUARD for call in find(Call, node)
        )
        condition, *sides = node.args
        return (
            dataclasses.replace(node, name="blend", args=(*sides, condition)) if is_safe else node
        )

    return (rewrite(loop, rule),)
