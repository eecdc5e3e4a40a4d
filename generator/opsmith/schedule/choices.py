"""Turns a variable that both arms of a branch merely assign back into an expression.

Lowering makes one wherever a lazy operand has a check. As an expression it can be analysed.
"""

import dataclasses

from opsmith.analysis.effects import assigned
from opsmith.ir import build
from opsmith.ir.nodes import Assign, Block, Call, Expr, Fold, If, Let, Load, Stmt, Var
from opsmith.ir.walk import contains, declared, find, free, map_blocks, substitute


def flatten_choices(block: Block) -> Block:
    result: list[Stmt] = []
    rest = [map_blocks(statement, flatten_choices) for statement in block]
    while rest:
        branch = rest.pop(0)
        choice = _choice(branch) if isinstance(branch, If) else None
        if not (
            isinstance(branch, If) and choice and _is_only_set_here(choice[0], branch, result, rest)
        ):
            result.append(branch)
            continue
        old, value = choice
        new = dataclasses.replace(old, mutable=False)
        result = [each for each in result if not (isinstance(each, Let) and each.var is old)]
        result += [If(branch.condition, branch.then[:-1], branch.otherwise[:-1]), Let(new, value)]
        rest = [substitute(each, {old: new}) for each in rest]
    return tuple(result)


def _choice(branch: If) -> tuple[Var, Expr] | None:
    if not (branch.then and branch.otherwise):
        return None
    then, otherwise = branch.then[-1], branch.otherwise[-1]
    if not (
        isinstance(then, Assign) and isinstance(otherwise, Assign) and then.var is otherwise.var
    ):
        return None
    parts = branch.condition, then.value, otherwise.value
    reads = free(*parts)
    if contains((Load, Fold), *parts) or any(v.mutable or v in declared(branch) for v in reads):
        return None
    if otherwise.value == build.FALSE:
        return then.var, build.both(*parts[:2])
    if then.value == build.TRUE:
        return then.var, build.either(branch.condition, otherwise.value)
    return then.var, Call("select", parts, then.var.type)


def _is_only_set_here(var: Var, branch: If, before: list[Stmt], after: list[Stmt]) -> bool:
    is_declared = any(isinstance(each, Let) and each.var is var for each in before)
    is_read_once = find(Var, *before).count(var) == 1 and find(Var, branch).count(var) == 2
    return is_declared and is_read_once and var not in assigned(*after)
