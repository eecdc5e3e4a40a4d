"""Shares the outermost loops that allow it among threads."""

import dataclasses

from opsmith.analysis.cost import cost
from opsmith.analysis.dependence import known_links, links
from opsmith.analysis.effects import Changes, assigned, definitions, is_leaf
from opsmith.ir import build, types
from opsmith.ir.linear import is_size
from opsmith.ir.nodes import (
    Block,
    Buffer,
    Call,
    Comment,
    Expr,
    For,
    Forever,
    Let,
    Load,
    Stmt,
    Task,
    Tiles,
    Var,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import contains, declared, expand, find, map_blocks, substitute, uses
from opsmith.schedule.split import sizes_of_buffers, split


def mark_independent(block: Block) -> Block:
    def rule(statement: Stmt) -> Block:
        if isinstance(statement, For) and links(statement).is_independent:
            statement = dataclasses.replace(statement, kind="independent")
        return (statement,)

    return expand(block, rule)


def use_threads(block: Block) -> Block:
    return _Threader(sizes_of_buffers(block)).block(block, in_loop=False)


class _Threader:
    def __init__(self, sizes: dict[Buffer, Expr]) -> None:
        self.sizes = sizes

    def block(self, block: Block, *, in_loop: bool) -> Block:
        return tuple(new for statement in block for new in self.statement(statement, in_loop))

    def statement(self, statement: Stmt, in_loop: bool) -> Block:
        # A lone inner loop is seldom worth the call; one that holds loops may be.
        if isinstance(statement, For) and statement.kind == "rare":
            return (statement,)
        if isinstance(statement, For) and not (in_loop and is_leaf(statement)):
            if shared := self.loop(statement, in_loop):
                return shared
        if isinstance(statement, Tiles):
            return (statement,)
        in_loop = in_loop or isinstance(statement, For | Forever)
        return (map_blocks(statement, lambda body: self.block(body, in_loop=in_loop)),)

    def loop(self, loop: For, in_loop: bool) -> Block | None:
        found = known_links(loop)
        if found.obstacle or (found.runs_of and (found.reductions or found.summed)):
            return None
        if found.runs_of:
            is_whole = types.is_whole(found.runs_of.type)
            return (_task(loop, found.runs_of),) if is_whole else None
        if not (found.reductions or found.summed):
            return (_task(_collapsed(loop)),)
        if in_loop or not all(self.is_worth_copies(loop, buffer) for buffer in found.summed):
            return None
        elements = build.add(*(self.sizes[buffer] for buffer in found.summed))
        count, parts = build.sub(loop.stop, loop.start), Var("parts", INT, is_size=True)
        decision = Let(parts, Call("parts_for", (count, _cost(loop), elements), INT))
        steps = split(loop, found, parts, self.sizes)
        at = next(at for at, step in enumerate(steps) if isinstance(step, For))
        first = steps[at]
        assert isinstance(first, For)
        return decision, *steps[:at], _task(first, work=_share_of(loop, parts)), *steps[at + 1 :]

    def is_worth_copies(self, loop: For, buffer: Buffer) -> bool:
        """A column sum is; a scatter, whose places depend on the data, is not."""
        targets = [each for each in find(Load, loop) if each.buffer is buffer]
        known = definitions(loop.body)
        places = [substitute(target.offset, known) for target in targets]
        return buffer in self.sizes and not contains(Load, *places) and not uses(loop.var, *places)


def _cost(loop: For) -> Expr:
    return cost(loop.body, Changes.of(loop))


def _share_of(loop: For, parts: Var) -> Expr:
    each = Call("quotient", (build.sub(loop.stop, loop.start), parts), INT)
    return build.mul(_cost(loop), build.cast(each, types.FLOAT))


def _task(loop: For, keys: Buffer | None = None, work: Expr | None = None) -> Task:
    begin, end = Var("begin", INT), Var("end", INT)
    count = build.sub(loop.stop, loop.start)
    edges: list[Expr] = [build.add(loop.start, begin), build.add(loop.start, end)]
    setup: list[Stmt] = []
    if keys:
        # Each run of equal keys goes, whole, to the task in whose range it starts.
        names = Var("first", INT), Var("last", INT)
        setup = [
            Let(v, Call("run_start", (keys, e, count), INT))
            for v, e in zip(names, edges, strict=True)
        ]
        edges = list(names)
    inner = dataclasses.replace(loop, start=edges[0], stop=edges[1])
    return Task(begin, end, count, work or _cost(loop), (*setup, inner))


def _collapsed(outer: For) -> For:
    """Joins perfectly nested loops, so that threads have work even if the first is short."""
    *lets, inner = outer.body
    if not (isinstance(inner, For) and inner.kind == "independent") or is_leaf(inner):
        return outer
    is_plain = all(
        isinstance(e, Comment) or (isinstance(e, Let) and not e.var.mutable) for e in lets
    )
    changes = Changes.of(outer)
    if (
        not is_plain
        or contains(Load, *lets, inner.stop)
        or not changes.spares(inner.start, inner.stop)
    ):
        return outer
    if set(assigned(inner)) - declared(inner):
        return outer
    flat = Var("flat", INT)
    rows, columns = (_trips(each) for each in (outer, inner))
    body = (
        Let(outer.var, build.add(outer.start, Call("quotient", (flat, columns), INT))),
        *lets,
        Let(inner.var, build.add(inner.start, Call("remainder", (flat, columns), INT))),
        *inner.body,
    )
    return _collapsed(
        For(flat, build.ZERO, build.call("size_times", rows, columns), body, "independent")
    )


def _trips(loop: For) -> Expr:
    count = build.sub(loop.stop, loop.start)
    return count if is_size(count) else build.call("maximum", count, build.ZERO)
