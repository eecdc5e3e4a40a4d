"""Removes needless jumps and dead code."""

import dataclasses
from collections import Counter
from collections.abc import Iterator

from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Assign,
    Block,
    Comment,
    Const,
    Exit,
    For,
    If,
    Label,
    Let,
    Scope,
    Stmt,
    Var,
)
from opsmith.ir.walk import expand, find, statements


def structure_exits(block: Block) -> Block:
    """Turns `if c: continue` and an early `return` into plain branches where it can."""

    def rule(statement: Stmt) -> Block:
        if not isinstance(statement, Scope):
            return (statement,)
        body = _fall_through(statement.body, statement.label)
        is_needed = Exit(statement.label) in find(Exit, *body)
        return (Scope(statement.label, body),) if is_needed else body

    return expand(block, rule)


def _leaves(body: Block) -> bool:
    last = body[-1] if body else None
    return isinstance(last, Exit) or (
        isinstance(last, If) and _leaves(last.then) and _leaves(last.otherwise)
    )


def _fall_through(body: Block, label: Label) -> Block:
    for at, statement in enumerate(body):
        rest = body[at + 1 :]
        if statement == Exit(label):
            return body[:at]
        if isinstance(statement, If) and Exit(label) in find(Exit, statement):
            arms = statement.then, statement.otherwise
            if not rest or any(map(_leaves, arms)):
                whole = (arm if _leaves(arm) else arm + rest for arm in arms)
                return (
                    *body[:at],
                    If(statement.condition, *(_fall_through(a, label) for a in whole)),
                )
    return body


def _defined(statement: Stmt) -> Var | None:
    if isinstance(statement, Let | Assign):
        return statement.var
    if isinstance(statement, Accumulate) and isinstance(statement.target, Var):
        return statement.target
    return statement.buffer if isinstance(statement, Allocate) else None


def remove_dead_code(block: Block) -> Block:
    while True:
        reads = Counter(find(Var, *block))
        for statement in statements(block):
            if var := _defined(statement):
                reads[var] -= find(Var, statement).count(var)
        smaller = _without(block, reads)
        if smaller == block:
            return block
        block = smaller


def _without(block: Block, reads: Counter[Var]) -> Block:
    def rule(statement: Stmt) -> Iterator[Stmt]:
        if (var := _defined(statement)) and not reads[var]:
            return
        if isinstance(statement, If):
            then, otherwise = _quoted(statement.then), _quoted(statement.otherwise)
            if isinstance(statement.condition, Const):
                yield from then if statement.condition.value else otherwise
            elif then:
                yield If(statement.condition, then, otherwise)
            elif otherwise:
                yield If(build.negate(statement.condition), otherwise)
        elif isinstance(statement, For):
            if body := _quoted(statement.body):
                yield dataclasses.replace(statement, body=body)
        else:
            yield statement

    return _quoted(expand(block, rule))


def _quoted(block: Block) -> Block:
    """Drops the comments whose code has gone."""
    following = (*block[1:], Comment(""))
    pairs = zip(block, following, strict=False)
    return tuple(
        s for s, after in pairs if not (isinstance(s, Comment) and isinstance(after, Comment))
    )
