"""Gives each side of a branch its own copy of the loop, when the branch never changes in it."""

import dataclasses

from opsmith.analysis.effects import LOOPS, Changes, is_leaf
from opsmith.ir.nodes import Block, Comment, Expr, For, If, Let, Load, Stmt
from opsmith.ir.walk import contains, expand, find, map_blocks

# Each split doubles the code.
_MOST_SPLITS = 2


def unswitch(block: Block, splits: int = _MOST_SPLITS) -> Block:
    return tuple(_statement(statement, splits) for statement in block)


def _statement(statement: Stmt, splits: int) -> Stmt:
    if isinstance(statement, For) and splits and (condition := _fixed_condition(statement)):
        arms = (assuming((statement,), condition, holds) for holds in (True, False))
        return If(condition, *(unswitch(arm, splits - 1) for arm in arms))
    return map_blocks(statement, lambda body: unswitch(body, splits))


def _fixed_condition(loop: For) -> Expr | None:
    """A branch that keeps a leaf from vectorising, or that chooses between two nests."""
    changes = Changes.of(loop)
    for branch in find(If, loop):
        matters = is_leaf(loop) or (
            contains(LOOPS, *branch.then) and contains(LOOPS, *branch.otherwise)
        )
        if matters and changes.spares(branch.condition) and not contains(Load, branch.condition):
            return branch.condition
    return None


def lift_versions(block: Block) -> Block:
    """Moves a branch that is all of a loop's body outside it, so that the nest is perfect again."""

    def rule(loop: Stmt) -> Block:
        if not (isinstance(loop, For) and loop.body and isinstance(branch := loop.body[-1], If)):
            return (loop,)
        lets = loop.body[:-1]
        is_fixed = Changes.of(loop).spares(branch.condition) and not contains(
            Load, branch.condition
        )
        if not (is_fixed and branch.otherwise and all(isinstance(e, Let | Comment) for e in lets)):
            return (loop,)
        arms = (
            dataclasses.replace(loop, body=lets + arm) for arm in (branch.then, branch.otherwise)
        )
        return (If(branch.condition, *map(rule, arms)),)

    return expand(block, rule)


def assuming(block: Block, condition: Expr, holds: bool) -> Block:
    def rule(statement: Stmt) -> Block:
        if isinstance(statement, If) and statement.condition == condition:
            return statement.then if holds else statement.otherwise
        return (statement,)

    return expand(block, rule)
