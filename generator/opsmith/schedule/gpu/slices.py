"""Computes, ahead of a launch, what the host needs from inside it: scratch sizes and checks."""

from collections.abc import Callable
from dataclasses import dataclass

from opsmith.analysis.effects import Changes, assigned, dependents, written
from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Block,
    Buffer,
    Call,
    Check,
    Comment,
    Effect,
    Expr,
    For,
    Forever,
    Let,
    Load,
    Node,
    Stmt,
    Var,
)
from opsmith.ir.types import INT, NOTHING
from opsmith.ir.walk import blocks, contains, declared, expand, find, free, walk
from opsmith.schedule.checks import hoist_checks
from opsmith.schedule.tidy import remove_dead_code
from opsmith.schedule.unswitch import unswitch

# A check in a loop with this many more inside it costs the host little beside the launch.
_DEEP = 2


def _slice(whole: Stmt, kept: Callable[[Stmt], Block], results: Block = ()) -> Block:
    """What `kept` gives for the checks and allocations, with only the code that leads to it."""

    def rule(statement: Stmt) -> Block:
        if isinstance(statement, Check | Allocate):
            return kept(statement)
        is_idle = isinstance(statement, Comment) or (not blocks(statement) and written(statement))
        return () if is_idle else (statement,)

    # Declaring what it assigns outside lets that go too, unless the slice reads it.
    outer = [var for var in assigned(whole) if var not in declared(whole)]
    starts = [Let(var, Call("empty", (), var.type)) for var in outer]
    body = remove_dead_code((*starts, *expand((whole,), rule), *results))
    return tuple(step for step in body if step not in (*starts, *results))


def _depth(*body: Stmt) -> int:
    inner = (isinstance(s, For) + max((_depth(*b) for b in blocks(s)), default=0) for s in body)
    return max(inner, default=0)


def lift_checks(whole: Stmt, reads_device: Callable[..., bool]) -> tuple[Block, Block]:
    """The checks that the host can make cheaply, and the rest. Others make a call wait."""
    depths = {loop.var: _depth(*loop.body) for loop in find(For, whole)}

    def on_host(checks: list[Check]) -> Block | None:
        body = _slice(whole, lambda step: (step,) if step in checks else ())
        if reads_device(*body) or contains(Forever, *body):
            return None
        if not set(assigned(*body)) <= declared(*body) or declared(whole).intersection(free(*body)):
            return None
        for _ in range(_depth(*body)):
            body = remove_dead_code(hoist_checks(unswitch(body)))
        return body if all(depths[loop.var] >= _DEEP for loop in find(For, *body)) else None

    chosen = [check for check in dict.fromkeys(find(Check, whole)) if on_host([check])]
    lifted = on_host(chosen) if chosen else None
    if not lifted:
        return (), (whole,)
    return lifted, expand((whole,), lambda s: () if isinstance(s, Check) and s in chosen else (s,))


@dataclass(frozen=True)
class Scratch:
    counts: dict[Buffer, Expr]
    """The most items that each buffer is ever asked to hold."""
    survey: Block
    """Code that finds those, if they differ from one iteration to another."""


def measure_scratch(whole: Stmt) -> Scratch | None:
    """None if a size depends on what the statement itself writes."""
    steps, changes = find(Allocate, whole), Changes.of(whole)
    if any(step.buffer not in declared(whole) for step in steps):
        return None
    counts: dict[Buffer, Expr] = {}
    largest: dict[Buffer, Var] = {}
    for step in steps:
        is_fixed = changes.spares(step.count) and not contains(Load, step.count)
        if is_fixed and counts.setdefault(step.buffer, step.count) == step.count:
            continue
        largest[step.buffer] = Var(f"{step.buffer.name}_most", INT, mutable=True)
    if not largest:
        return Scratch(counts, ())
    survey = _survey(whole, largest)
    starts = (Let(var, build.ZERO) for var in largest.values())
    return None if survey is None else Scratch({**counts, **largest}, (*starts, *survey))


def _survey(whole: Stmt, largest: dict[Buffer, Var]) -> Block | None:
    changed = written(whole)

    def is_source(node: Node) -> bool:
        return isinstance(node, Buffer) and node.memory in changed

    unknown = dependents((whole,), is_source)

    def is_unknown(*roots: Node) -> bool:
        return any(is_source(n) or (isinstance(n, Var) and n in unknown) for n in walk(*roots))

    def survey(checks: list[Check]) -> Block:
        def kept(step: Stmt) -> Block:
            if isinstance(step, Allocate) and step.buffer in largest:
                return (Accumulate("max", largest[step.buffer], step.count),)
            return (step,) if step in checks else ()

        use = Effect(Call("use", tuple(largest.values()), NOTHING))
        return _slice(whole, kept, (use,))

    checks = find(Check, whole)
    body = survey([check for check in checks if not is_unknown(check)])
    if not contains((Load, Forever), *(bare := survey([]))):
        body = bare
    # A load relies on the checks of its subscripts.
    subscripts = {var for load in find(Load, *body) for var in free(load.offset)}
    is_unguarded = any(is_unknown(c) and subscripts.intersection(free(c.ok)) for c in checks)
    is_closed = set(assigned(*body)) <= declared(*body).union(largest.values())
    return body if is_closed and not is_unguarded and not is_unknown(*body) else None
