"""Reshapes a loop nest so that its outermost loop has as many independent iterations as it can."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

from opsmith.analysis.dependence import known_links, links
from opsmith.analysis.effects import Changes, assigned, written
from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Assign,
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
from opsmith.ir.types import INT
from opsmith.ir.walk import contains, declared, find, statements
from opsmith.schedule.gpu.terms import trips

IsKnown = Callable[[Expr], bool]
"""Whether a bound can be had where the nest starts."""


def widened(loop: For, is_known: IsKnown) -> For | None:
    """A loop that does the same, and whose iterations only reductions link; if there is one."""
    outer = _independent(loop, is_known)
    while outer and (nest := _peeled(outer, is_known)):
        outer = _collapsed(outer, nest)
    return outer


def flattened(loop: For) -> For | None:
    """One loop over the iterations of two, in their order."""
    *path, inner = loop.body
    if not isinstance(inner, For) or not all(isinstance(step, Let | Comment) for step in path):
        return None
    bounds = inner.start, inner.stop
    if not may_repeat(tuple(path), loop) or not Changes.of(loop).spares(*bounds):
        return None
    if contains(Load, *bounds) or declared(*path).intersection(assigned(inner)):
        return None
    return dataclasses.replace(_collapsed(loop, _Nest(inner, tuple(path))), kind="plain")


def may_repeat(steps: Block, loop: For) -> bool:
    """Whether these first steps of an iteration may be taken by several threads, at any time."""
    harmless = (Let, Assign, Accumulate, Check, If, Comment)
    if not all(isinstance(each, harmless) for each in statements(steps)) or written(*steps):
        return False
    reads = {load.buffer.memory for load in find(Load, *steps)}
    return reads.isdisjoint(written(loop)) and set(assigned(*steps)) <= declared(*steps)


@dataclass(frozen=True)
class _Nest:
    """A loop's last step, if that is an independent loop, and everything on the way to it."""

    inner: For
    path: Block
    """Each If that has no body yet holds all that follows it."""

    def around(self, body: Block) -> Block:
        for step in reversed(self.path):
            is_open = isinstance(step, If) and not (step.then or step.otherwise)
            body = (
                (If(step.condition, body),) if isinstance(step, If) and is_open else (step, *body)
            )
        return body


def _peeled(outer: For, is_known: IsKnown) -> _Nest | None:
    path: list[Stmt] = []
    body = outer.body
    while body and isinstance(last := body[-1], If) and not last.otherwise:
        path += (*body[:-1], If(last.condition, ()))
        body = last.then
    path += body[:-1]
    if not (body and isinstance(body[-1], For) and may_repeat(tuple(path), outer)):
        return None
    inner = _independent(body[-1], is_known)
    if not inner or declared(*path).intersection(assigned(inner)):
        return None
    bounds = inner.start, inner.stop
    if contains(Load, *bounds) or not Changes.of(outer).spares(*bounds):
        return None
    if not all(map(is_known, bounds)):
        return None
    runs = If(build.less(inner.start, inner.stop), ())
    if contains(Check, *path[: path.index(runs) if runs in path else None]):
        # Those checks are due even if the inner loop is empty.
        stop = build.call("maximum", inner.stop, build.add(inner.start, build.ONE))
        return _Nest(dataclasses.replace(inner, stop=stop), (*path, *[runs] * (runs not in path)))
    return _Nest(inner, tuple(step for step in path if step != runs))


def _independent(loop: For, is_known: IsKnown) -> For | None:
    """The loop itself, or else an independent one from inside it, moved out."""
    if known_links(loop).is_independent:
        return loop
    nest = _peeled(loop, is_known)
    if not nest:
        return None
    serial = dataclasses.replace(loop, body=nest.around(nest.inner.body))
    swapped = dataclasses.replace(nest.inner, body=(serial,), kind="independent")
    found = links(swapped)
    return swapped if found.is_independent and not found.reductions else None


def _collapsed(outer: For, nest: _Nest) -> For:
    inner = nest.inner
    flat, columns = Var(f"{outer.var.name}_{inner.var.name}", INT), trips(inner)
    body = (
        Let(outer.var, build.add(outer.start, Call("quotient", (flat, columns), INT))),
        Let(inner.var, build.add(inner.start, Call("remainder", (flat, columns), INT))),
        *nest.around(inner.body),
    )
    count = build.call("size_times", trips(outer), columns)
    return For(flat, build.ZERO, count, body, "independent")
