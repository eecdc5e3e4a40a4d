"""Shares one iteration of a launch among a team of threads.

Every lane runs the same statements on the same values. They divide the innermost independent loops
and then combine their reductions; the first lane alone makes any other store.
"""

import dataclasses
import functools

from opsmith.analysis.dependence import known_links
from opsmith.analysis.effects import accesses, assigned, definitions, escapes, written
from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Assign,
    Block,
    Call,
    Comment,
    Effect,
    Expr,
    For,
    Forever,
    If,
    Let,
    Load,
    Stmt,
    Store,
    Var,
    Zero,
)
from opsmith.ir.types import BOOL, INT, NOTHING
from opsmith.ir.walk import (
    blocks,
    contains,
    declared,
    expand,
    find,
    map_blocks,
    substitute,
    uses,
)
from opsmith.schedule.gpu.nests import IsKnown, widened
from opsmith.schedule.gpu.terms import TEAM, member, method, trips

LEADS = method(TEAM, "leads", type=BOOL)
_SYNC = Effect(method(TEAM, "sync", type=NOTHING))
_TOO_SHORT = 4


def clear_by_loops(block: Block) -> Block:
    def rule(statement: Stmt) -> Block:
        if not isinstance(statement, Zero):
            return (statement,)
        at, zero = Var("element", INT), build.cast(build.ZERO, statement.buffer.type)
        store = Store(Load(statement.buffer, at, (at,)), zero)
        return (For(at, build.ZERO, statement.count, (store,), "independent"),)

    return expand(block, rule)


def choose_lanes(block: Block) -> Block:
    """Marks the loops to divide, as `lanes`."""
    return tuple(map(_with_lanes, block))


def _with_lanes(statement: Stmt) -> Stmt:
    if isinstance(statement, For) and statement.kind == "rare":
        return statement
    wide = isinstance(statement, For) and widened(statement, lambda _: True)
    if not wide:
        return map_blocks(statement, choose_lanes)
    deeper = dataclasses.replace(wide, body=choose_lanes(wide.body))
    if lanes_of(deeper):
        return deeper
    is_short = build.known(build.sub(wide.stop, wide.start)) in range(_TOO_SHORT + 1)
    is_over_parts = any(call.name == "tensor" for call in find(Call, wide))
    # Scratch belongs to a team, not to a lane.
    if is_short or is_over_parts or contains(Allocate, wide) or not contains(Load, wide):
        return statement
    return dataclasses.replace(wide, kind="lanes")


def lanes_of(*roots: Stmt) -> list[For]:
    return [loop for loop in find(For, *roots) if loop.kind == "lanes"]


def team_width(body: Block, rows: Expr, is_known: IsKnown, guess: Expr) -> Expr:
    """`guess` stands for the length of a loop that cannot be had before the launch."""
    loops = lanes_of(*body)
    if not loops:
        return build.ONE
    length, *others = dict.fromkeys(trips(e) if is_known(trips(e)) else guess for e in loops)
    for other in others:
        length = build.call("maximum", length, other)
    return Call("team_width", (rows, length, is_strided(loops[0], body, is_known)), INT)


def is_strided(loop: For, body: Block, is_known: IsKnown) -> Expr:
    """Whether successive iterations touch distant elements, as far as can be told."""
    if any(call.name == "unravel" for call in find(Call, loop)):
        return build.TRUE  # A window, whose rows are short.
    known = definitions(body)
    steps = [_step(substitute(load.offset, known), loop.var) for load in find(Load, loop)]
    sweeps = [call.args[0] for call in find(Call, loop) if call.name == ".terms.locate()"]
    tests = [build.less(build.ONE, step) for step in steps]
    tests += [member(sweep, "is_strided", BOOL) for sweep in sweeps]
    return build.either(*filter(is_known, tests))


def _step(offset: Expr, var: Var) -> Expr:
    """Roughly how far the offset moves, either way, when the variable steps."""
    if not isinstance(offset, Call) or not uses(var, offset):
        return build.ONE if offset is var else build.ZERO
    steps = [_step(argument, var) for argument in offset.args]
    if offset.name == "mul":
        return build.add(build.mul(steps[0], offset.args[1]), build.mul(offset.args[0], steps[1]))
    if offset.name in ("add", "sub"):
        return build.add(*steps)
    return steps[0] if offset.name == "remainder" else build.ZERO


def cooperate(body: Block) -> Block:
    """Adds what keeps the lanes in step, to a body whose `lanes` loops are marked."""
    return _Team(body).block(body, in_loop=False, earlier=()) if lanes_of(*body) else body


class _Team:
    def __init__(self, whole: Block) -> None:
        self.whole = whole

    def block(self, body: Block, *, in_loop: bool, earlier: Block) -> Block:
        """`earlier` is what has run since the innermost loop around it began an iteration."""
        out: list[Stmt] = []
        for statement in body:
            if isinstance(statement, For) and statement.kind == "lanes":
                self.divide(statement, out, in_loop, (*earlier, *out))
            elif self.is_for_leader(statement):
                self.apart(If(LEADS, (statement,)), out, in_loop=False)
            else:
                is_loop = isinstance(statement, For | Forever)
                past = () if is_loop else (*earlier, *out)
                inner = functools.partial(self.block, in_loop=in_loop or is_loop, earlier=past)
                out.append(map_blocks(statement, inner))
        return tuple(out)

    def is_for_leader(self, statement: Stmt) -> bool:
        if not written(statement) or contains(Allocate, statement):
            return False
        if not blocks(statement):
            return True
        is_closed = not escapes(statement) and set(assigned(statement)) <= declared(statement)
        return is_closed and not lanes_of(statement)

    def apart(self, step: Stmt, out: list[Stmt], *, in_loop: bool) -> None:
        """Emits a step that the lanes do not all take alike."""
        memories = written(step)
        is_shared = any(len(accesses(m, *self.whole)) > len(accesses(m, step)) for m in memories)
        code = [each for each in out if not isinstance(each, Comment)]
        if is_shared and code[-1:] != [_SYNC]:
            out.append(_SYNC)
        out.append(step)
        if is_shared or (memories and in_loop):
            out.append(_SYNC)

    def divide(self, loop: For, out: list[Stmt], in_loop: bool, earlier: Block) -> None:
        reductions = known_links(dataclasses.replace(loop, kind="independent")).reductions
        after: list[Stmt] = []
        for var, op in reductions.items():
            is_total = var.form == "total"
            nothing = Call("no_total", (), var.type) if is_total else build.identity(op, var.type)
            fresh = Let(var, Call("empty", (), var.type) if is_total else nothing)
            if op in ("sum", "prod") and [each for each in earlier if uses(var, each)] != [fresh]:
                # What it holds already must count only once.
                out.append(If(build.negate(LEADS), (Assign(var, nothing),)))
            name = f"team_{'total' if is_total else op}"
            after.append(Assign(var, Call(name, (var, TEAM), var.type)))
        self.apart(loop, out, in_loop=in_loop)
        out += after
