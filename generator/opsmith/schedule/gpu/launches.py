"""Makes launches: of many teams for an independent loop, and of one for anything else."""

from collections.abc import Mapping

from opsmith.analysis.effects import Changes, assigned, escapes
from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Comment,
    Expr,
    For,
    Launch,
    Let,
    Stmt,
    Var,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import declared, expand, free, uses
from opsmith.schedule.gpu.nests import IsKnown
from opsmith.schedule.gpu.teams import choose_lanes, clear_by_loops, cooperate, team_width
from opsmith.schedule.gpu.terms import ONCE, TEAM, grid, named, not_negative, trips
from opsmith.schedule.joins import join_passes

# What to assume of an inner loop whose length only the device knows.
USUAL_LENGTH, _LONE_LENGTH = build.number(64), build.number(4096)


def many_teams(loop: For, scratch: Mapping[Buffer, Expr], is_known: IsKnown, guess: Expr) -> Block:
    setup: list[Stmt] = []
    changes, count = Changes.of(loop), named(trips(loop), "iterations", setup)
    body = join_passes(choose_lanes(clear_by_loops(loop.body)), lambda each: each.kind == "lanes")
    width = team_width(body, count, lambda e: is_known(e) and changes.spares(e), guess)
    body, var = cooperate(body), loop.var
    if loop.start != build.ZERO:
        var = Var("iteration", INT)
        body = (Let(loop.var, build.add(loop.start, var)), *body)
    if not scratch:
        return (*setup, Launch(var, TEAM, grid(count, width), body))

    # A count is computed here before any check of it.
    counts = {buffer: not_negative(items) for buffer, items in scratch.items()}
    room = build.add(
        *(Call("room_for", (build.cast(build.ZERO, b.type), n), INT) for b, n in counts.items())
    )
    return (*setup, Launch(var, TEAM, grid(count, width, room), _taking(counts, body)))


def _taking(counts: Mapping[Buffer, Expr], body: Block) -> Block:
    """The team takes all its scratch first, and keeps it for the whole iteration."""
    takes = (
        Let(buffer, Call("take", (TEAM, count), buffer.type)) for buffer, count in counts.items()
    )
    return (*takes, *_without_allocations(body))


def _without_allocations(body: Block) -> Block:
    return expand(body, lambda step: () if isinstance(step, Allocate) else (step,))


def one_team(statement: Stmt, scratch: Mapping[Buffer, Expr]) -> Block:
    """A launch that `join_launches` has yet to finish."""
    body = _without_allocations((statement,))
    setup = (Allocate(buffer, not_negative(count)) for buffer, count in scratch.items())
    return (*setup, Launch(ONCE, TEAM, build.ZERO, clear_by_loops(body)))


def join_launches(block: Block, is_known: IsKnown, *, parallel: bool) -> Block:
    """Finishes the launches of one team, as few as can be."""
    out: list[Stmt] = []
    waiting: list[Stmt] = []
    quotes: list[Stmt] = []

    def launch() -> None:
        if not waiting:
            return
        body = choose_lanes(tuple(waiting)) if parallel else tuple(waiting)
        changes = Changes(declared(*body).union(assigned(*body)), set())
        width = team_width(
            body, build.ONE, lambda e: is_known(e) and changes.spares(e), _LONE_LENGTH
        )
        out.append(Launch(ONCE, TEAM, grid(build.ONE, width), cooperate(body)))
        waiting.clear()

    for step in block:
        if isinstance(step, Comment):
            quotes.append(step)
            continue
        if isinstance(step, Launch) and step.grid == build.ZERO:
            waiting += (*quotes, *step.body)
        else:
            if not _may_overtake(step, waiting, is_known):
                launch()
            out += (*quotes, step)
        quotes = []
    launch()
    return tuple(out)


def _may_overtake(step: Stmt, waiting: list[Stmt], is_known: IsKnown) -> bool:
    if any(uses(var, step) for var in declared(*waiting)):
        return False
    if isinstance(step, Let) and not (isinstance(step.value, Call) and step.value.name == "fetch"):
        return True
    if isinstance(step, Allocate) and not step.again:
        return True
    # Variables that start from a constant may as well start later.
    starts = [each for each in waiting if not isinstance(each, Comment)]
    is_idle = all(isinstance(each, Let) and is_known(each.value) for each in starts)
    return is_idle and not escapes(step) and not any(var.mutable for var in free(*starts))
