"""Removes needless jumps and dead code."""

from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Assign,
    Block,
    Check,
    Comment,
    Const,
    Exit,
    For,
    If,
    Label,
    Let,
    Map,
    Scope,
    Stmt,
    Task,
    Var,
)
from opsmith.ir.walk import blocks, expand, find, map_blocks, own_parts, remembered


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
    while (smaller := _without_dead(block)) != block:
        block = smaller
    return block


@remembered
def _reads(statement: Stmt) -> set[Var]:
    """What it reads from outside, other than to update the variable itself."""
    found = set(find(Var, *own_parts(statement))) - {_defined(statement)}
    for inner in blocks(statement):
        later: set[Var] = set()
        for each in reversed(inner):
            later = (later - {_declared(each)}) | _reads(each)
        found |= later
    return found - {statement.var} if isinstance(statement, For) else found


def _declared(statement: Stmt) -> Var | None:
    is_new = isinstance(statement, Let) or (isinstance(statement, Allocate) and not statement.again)
    return _defined(statement) if is_new else None


def _without_dead(block: Block) -> Block:
    """Copies of one loop declare the same variables, so each block is judged alone."""
    kept: Block = ()
    later: set[Var] = set()
    for statement in reversed(block):
        if (var := _declared(statement)) and var not in later:
            kept = _without_updates(kept, var) if var.mutable else kept
            continue
        if not isinstance(statement, Map):
            statement = map_blocks(statement, _without_dead)
        remains = _simplified(statement)
        later = (later - {var}).union(*map(_reads, remains))
        kept = remains + kept
    return _quoted(kept)


def _without_updates(block: Block, var: Var) -> Block:
    return expand(block, lambda each: () if _defined(each) is var else (each,))


def _simplified(statement: Stmt) -> Block:
    if isinstance(statement, If):
        if isinstance(statement.condition, Const):
            return statement.then if statement.condition.value else statement.otherwise
        if not statement.then:
            otherwise = If(build.negate(statement.condition), statement.otherwise)
            return (otherwise,) if statement.otherwise else ()
    if isinstance(statement, Assign) and statement.value is statement.var:
        return ()
    if isinstance(statement, Check) and statement.ok == build.TRUE:
        return ()
    return () if isinstance(statement, For | Task) and not statement.body else (statement,)


def _quoted(block: Block) -> Block:
    """Drops the comments whose code has gone."""
    following = (*block[1:], Comment(""))
    pairs = zip(block, following, strict=False)
    return tuple(
        s for s, after in pairs if not (isinstance(s, Comment) and isinstance(after, Comment))
    )
