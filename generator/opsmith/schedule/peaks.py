"""Uses the cheaper `exp` where its argument is a value less the greatest of such values."""

import dataclasses

from opsmith import dtypes
from opsmith.analysis.effects import Changes, assigned, is_leaf
from opsmith.ir.nodes import Accumulate, Block, Call, Comment, Expr, For, Let, Node, Stmt, Var
from opsmith.ir.walk import expand, map_blocks, rewrite, substitute


def bound_exponents(block: Block) -> Block:
    result = [map_blocks(statement, bound_exponents) for statement in block]
    for at, search in enumerate(result):
        if isinstance(search, For) and (step := _maximum(search)):
            rest = tuple(result[at + 1 :])
            result[at + 1 :] = _below_peak(rest, search, step)
    return tuple(result)


def _maximum(loop: For) -> Accumulate | None:
    match [step for step in loop.body if not isinstance(step, Comment)]:
        case [Accumulate("max", Var(type=type)) as step] if set(type) <= set(dtypes.FLOAT):
            return step
    return None


def _below_peak(rest: Block, search: For, step: Accumulate) -> Block:
    changes = Changes.of(dataclasses.replace(search, body=rest))
    changes.variables.remove(search.var)
    if step.target in assigned(*rest) or not changes.spares(step.value, search.start, search.stop):
        return rest
    names = [each for each in rest if isinstance(each, Let) and not each.var.mutable]
    peaks: list[Expr] = [step.target, *(let.var for let in names if let.value is step.target)]

    def statement(loop: Stmt) -> Block:
        if not (isinstance(loop, For) and is_leaf(loop)):
            return (loop,)
        if (loop.start, loop.stop) != (search.start, search.stop):
            return (loop,)
        value = substitute(step.value, {search.var: loop.var})

        def rule(node: Node) -> Node:
            match node:
                case Call("exp", (Call("sub", (left, peak)),)) if peak in peaks and left == value:
                    return dataclasses.replace(node, name="exp_nonpositive")
            return node

        return (rewrite(loop, rule),)

    return expand(rest, statement)
