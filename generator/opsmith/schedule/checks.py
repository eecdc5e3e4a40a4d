"""Moves checks, and the loads that they guard, out of loops."""

import dataclasses

from opsmith.analysis.affine import at, bounds, same_value
from opsmith.analysis.effects import Changes, definitions, escapes
from opsmith.ir import build
from opsmith.ir.nodes import (
    Block,
    Call,
    Check,
    Comment,
    Expr,
    For,
    If,
    Let,
    Load,
    Stmt,
    Var,
)
from opsmith.ir.types import BOOL
from opsmith.ir.walk import (
    contains,
    expand,
    find,
    free,
    statements,
    substitute,
)


def hoist_fixed_checks(block: Block) -> Block:
    """Makes a check once if it cannot change. Nests keep their shape.

    A later iteration's error may thus come first, which the language allows.
    """
    return _hoist(block, everything=False)


def hoist_checks(block: Block) -> Block:
    """Also lifts names and loads, and checks a subscript that moves evenly at its two ends."""
    return _hoist(block, everything=True)


def _hoist(block: Block, everything: bool) -> Block:
    def rule(statement: Stmt) -> Block:
        if isinstance(statement, For) and statement.kind != "rare":
            return _lift(statement, everything)
        return (statement,)

    return expand(block, rule)


def _lift(loop: For, everything: bool) -> Block:
    changes, known = Changes.of(loop), definitions(loop.body)
    lifted: list[Stmt] = []
    kept: list[Stmt] = []
    # A loop that may stop early may never reach its far end.
    checks_ends = everything and not escapes(loop)
    for place, statement in enumerate(loop.body):
        if escapes(statement):
            kept += loop.body[place:]
            break
        is_constant = everything and isinstance(statement, Let) and not statement.var.mutable
        # A load relies on the checks before it, so it may not pass one that stays.
        is_blocked = contains(Load, statement) and any(_may_guard(s, statement) for s in kept)
        if (
            (is_constant or _only_checks(statement))
            and changes.spares(statement)
            and not is_blocked
        ):
            lifted.append(statement)
            changes.variables -= {statement.var} if isinstance(statement, Let) else set()
        elif checks_ends and (ends := _at_both_ends(loop, statement, changes, known)):
            lifted += ends
        else:
            kept.append(statement)
    if not lifted:
        return (loop,)
    loop = dataclasses.replace(loop, body=tuple(kept))
    runs = build.less(loop.start, loop.stop)
    needed = {each.var for each in lifted if isinstance(each, Let)}
    if needed.intersection(free(loop)):
        return (If(runs, (*lifted, loop)),)
    if len(lifted) == 1 and isinstance(only := lifted[0], If) and not only.otherwise:
        return If(build.both(runs, only.condition), only.then), loop
    return If(runs, tuple(lifted)), loop


def _may_guard(earlier: Stmt, statement: Stmt) -> bool:
    offsets = {var for load in find(Load, statement) for var in free(load.offset)}
    return any(offsets.intersection(free(check.ok)) for check in find(Check, earlier))


def _only_checks(statement: Stmt) -> bool:
    parts = list(statements([statement]))
    is_harmless = all(isinstance(part, Check | Let | For | If | Comment) for part in parts)
    return is_harmless and any(isinstance(part, Check) for part in parts)


def _at_both_ends(
    loop: For, statement: Stmt, changes: Changes, known: dict[Var, Expr]
) -> list[Stmt]:
    if isinstance(statement, If) and changes.spares(statement.condition):
        steps = [_at_both_ends(loop, step, changes, known) for step in statement.then]
        if all(steps) and not (statement.otherwise or contains(Load, statement.condition)):
            return [If(statement.condition, tuple(step for ends in steps for step in ends))]
    if not isinstance(statement, Check) or statement.error != "IndexError":
        return []
    inner = {var: value for var, value in known.items() if var in changes.variables}
    check = substitute(statement, inner)
    found = None if contains(Load, check) else bounds(check.ok, loop.var, changes)
    if not found or not changes.spares(*(at(each, loop.var, build.ZERO) for each in check.shown)):
        return []
    ends = loop.start, build.sub(loop.stop, build.ONE)
    lifted: list[Stmt] = [build.refold(substitute(check, {loop.var: end})) for end in ends]
    # A long stride could wrap around, and land in range at both ends.
    seen: list[Expr] = [build.ZERO, build.ONE]
    for each in found:
        if not any(
            same_value(each.slope, sign) for s in seen for sign in (s, build.sub(build.ZERO, s))
        ):
            seen.append(each.slope)
            is_short = Call("is_short_walk", (each.slope, build.sub(loop.stop, loop.start)), BOOL)
            ok = build.either(each.excused, is_short)
            lifted.append(Check(ok, check.error, "a subscript overflows"))
    return lifted
