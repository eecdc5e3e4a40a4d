"""Does a long reduction in two passes: teams reduce parts of it, and then those are merged."""

import dataclasses
from dataclasses import dataclass

from opsmith.analysis.dependence import Links, known_links
from opsmith.analysis.effects import Changes, is_leaf, written
from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Expr,
    For,
    If,
    Let,
    Load,
    Node,
    Stmt,
    Var,
    Zero,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import contains, find, rewrite
from opsmith.schedule.gpu.nests import IsKnown, may_repeat
from opsmith.schedule.gpu.teams import choose_lanes, is_strided
from opsmith.schedule.gpu.terms import named, trips
from opsmith.schedule.split import split

# The fewest terms that are worth a part: for a team, and for one thread of a strided sum.
_FOR_TEAM, _FOR_THREAD = build.number(2048), build.number(32)


@dataclass(frozen=True)
class Passes:
    setup: Block
    parts: Var
    length: Expr
    """Of one part."""
    first: For
    merges: list[For]


def _passes(loop: For, found: Links, count: Expr, sizes: dict[Buffer, Expr]) -> Passes:
    parts = Var("parts", INT, is_size=True)
    steps = split(loop, found, parts, sizes)
    scratch = [step for step in steps if isinstance(step, Allocate)]
    first, *merges = (step for step in steps if isinstance(step, For))
    length = Call("quotient", (trips(loop), parts), INT)
    return Passes((Let(parts, count), *scratch), parts, length, first, merges)


def in_parts(loop: For, found: Links, sizes: dict[Buffer, Expr]) -> Passes:
    """For a loop that reduces into variables or sums into memory."""
    if not found.summed:
        least = _FOR_TEAM if is_leaf(loop) else build.ONE
        return _passes(loop, found, Call("parts_for", (build.ONE, trips(loop), least), INT), sizes)
    elements = build.add(*(sizes[buffer] for buffer in found.summed))
    passes = _passes(loop, found, Call("copies_for", (trips(loop), elements), INT), sizes)
    # Clearing the copies beforehand leaves a nest that may be widened.
    copies = [each for each in passes.setup if isinstance(each, Allocate)][len(found.reductions) :]
    body = [s for s in passes.first.body if not isinstance(s, For) or s.var is loop.var]
    setup = (*passes.setup, *(Zero(each.buffer, each.count) for each in copies))
    first = dataclasses.replace(passes.first, body=tuple(body))
    return dataclasses.replace(passes, setup=setup, first=first)


def rows_in_parts(rows: For, is_known: IsKnown) -> Passes | None:
    """For iterations that each hold one reduction. The first pass is for when they are few."""
    body = choose_lanes(rows.body)
    loops = find(For, *body)
    if len(loops) != 1 or loops[0].kind != "lanes" or loops[0] not in body:
        return None
    at = body.index(loops[0])
    before, loop, after = (
        body[:at],
        dataclasses.replace(loops[0], kind="independent"),
        body[at + 1 :],
    )
    found, changes = known_links(loop), Changes.of(rows)

    def is_fixed(expr: Expr) -> bool:
        return is_known(expr) and changes.spares(expr)

    if not (found.reductions and may_repeat(before, rows) and is_fixed(trips(loop))):
        return None
    if written(loop) or contains(Allocate, rows):
        return None
    setup: list[Stmt] = []
    count, row = named(trips(rows), "rows", setup), build.sub(rows.var, rows.start)
    least = build.select(is_strided(loop, body, is_fixed), _FOR_THREAD, _FOR_TEAM)
    passes = _passes(loop, found, Call("parts_for", (count, trips(loop), least), INT), {})
    partials = {each.buffer for each in passes.setup if isinstance(each, Allocate)}
    flat = Var(f"part_{rows.var.name}", INT)
    is_whole = build.call("eq", passes.parts, build.ONE)
    setup.append(passes.setup[0])
    total = build.select(is_whole, build.ZERO, build.mul(passes.parts, count))
    total = named(total, "all_parts", setup)

    def for_each_row(node: Node) -> Node:
        if isinstance(node, Allocate):
            return Allocate(node.buffer, total)
        if isinstance(node, Load) and node.buffer in partials:
            return Load(node.buffer, build.add(build.mul(node.offset, count), row), node.slots)
        return node

    first = (
        Let(passes.first.var, Call("quotient", (flat, count), INT)),
        Let(rows.var, build.add(rows.start, Call("remainder", (flat, count), INT))),
        *before,
        *(rewrite(step, for_each_row) for step in passes.first.body),
    )
    merges = tuple(rewrite(merge, for_each_row) for merge in passes.merges)
    either = If(is_whole, (loop,), merges)
    return dataclasses.replace(
        passes,
        setup=(*setup, *(rewrite(step, for_each_row) for step in passes.setup[1:])),
        first=For(flat, build.ZERO, total, first, "independent"),
        merges=[dataclasses.replace(rows, body=(*before, either, *after))],
    )
