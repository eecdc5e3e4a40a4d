"""Drops the checks and tests that hoisting has left behind one that says the same."""

from functools import partial

from opsmith.ir.nodes import Block, Call, Check, Expr, For, If, Let, Load, Stmt, Var
from opsmith.ir.walk import contains, find, map_blocks, uses


def drop_repeated_checks(block: Block, known: frozenset[Expr] = frozenset()) -> Block:
    out: list[Stmt] = []
    for statement in block:
        if isinstance(statement, Let | For):
            # Copies of a loop declare the same variables.
            known = frozenset(fact for fact in known if not uses(statement.var, fact))
        if isinstance(statement, Check) and statement.ok in known:
            continue
        if isinstance(statement, Check) and statement.guards_memory:
            known |= _facts(statement.ok)
        if not isinstance(statement, If):
            out.append(map_blocks(statement, partial(drop_repeated_checks, known=known)))
            continue
        facts, then = _facts(statement.condition), statement.then
        last = out[-1] if out else None
        if isinstance(last, If) and last.condition == statement.condition and facts:
            if _is_only_checks(last) and not statement.otherwise:
                then = (*last.then, *then)
                out.pop()
        then = drop_repeated_checks(then, known | facts)
        if facts and facts <= known and _is_only_checks(statement):
            out += then
        else:
            out.append(
                If(statement.condition, then, drop_repeated_checks(statement.otherwise, known))
            )
    return tuple(out)


def _facts(condition: Expr) -> set[Expr]:
    """The parts of a condition, if it holds for good once it holds."""
    if contains(Load, condition) or any(var.mutable for var in find(Var, condition)):
        return set()
    if isinstance(condition, Call) and condition.name == "and":
        return _facts(condition.args[0]) | _facts(condition.args[1])
    return {condition}


def _is_only_checks(branch: If) -> bool:
    """Then it declares nothing, so its steps may join another block."""
    return not branch.otherwise and all(isinstance(step, Check) for step in branch.then)
