"""Reads ahead of a loop the fixed elements that it reads under a fixed condition.

No compiler may do that itself, and the branch would keep the loop from vectorising.
"""

import dataclasses

from opsmith.analysis.effects import Changes, escapes, is_leaf
from opsmith.ir import build
from opsmith.ir.nodes import Assign, Block, Call, Check, For, Let, Load, Stmt, Store, Var
from opsmith.ir.walk import always_run, contains, expand, replace


def hoist_lazy_loads(block: Block) -> Block:
    return expand(block, _statement)


def _statement(loop: Stmt) -> Block:
    if not (isinstance(loop, For) and loop.kind == "independent" and is_leaf(loop)):
        return (loop,)
    if contains(Check, loop) or escapes(loop):
        return (loop,)
    changes = Changes.of(loop)
    steps = [each for each in loop.body if isinstance(each, Let | Assign | Store)]
    for choice in (node for step in steps for node in always_run(step)):
        if not (isinstance(choice, Call) and choice.name == "select"):
            continue
        test, then, otherwise = choice.args
        for arm, holds in ((then, test), (otherwise, build.negate(test))):
            loads = [node for node in always_run(arm) if isinstance(node, Load)]
            if load := next((each for each in loads if changes.spares(each, test)), None):
                var = Var(f"{load.buffer.name}_item", load.type)
                is_read = build.both(build.less(loop.start, loop.stop), holds)
                early = Let(var, build.select(is_read, load, Call("empty", (), load.type)))
                arms = [replace(each, load, var) if each is arm else each for each in choice.args]
                new = dataclasses.replace(choice, args=tuple(arms))
                return (early, *_statement(replace(loop, choice, new)))
    return (loop,)
