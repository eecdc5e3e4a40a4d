"""Rough estimates of work, in vectorised element operations, for deciding on threads."""

import functools
from collections import defaultdict

from opsmith.analysis.effects import Changes
from opsmith.ir import build
from opsmith.ir.linear import tidy
from opsmith.ir.nodes import (
    Block,
    Call,
    Const,
    Effect,
    Expr,
    Fold,
    For,
    Forever,
    If,
    Let,
    Load,
    Map,
    Stmt,
    Var,
)
from opsmith.ir.types import FLOAT
from opsmith.ir.walk import blocks, contains, own_parts, substitute, walk

_CHEAP = frozenset(
    "add sub mul neg cast select in_range lt le eq not and or abs minimum maximum item count".split()
)
_SLOW_CALL = 6
_MULTIPLY_ADD, _PACKING, _TILE_OVERHEAD = 0.25, 2, 2000
_LOOP_OVERHEAD = 16
_UNKNOWN_TRIPS = 32


def _own(statement: Stmt) -> float:
    nodes = walk(*own_parts(statement))
    return sum(
        0.5 if isinstance(node, Load) else 0.25 if node.name in _CHEAP else _SLOW_CALL
        for node in nodes
        if isinstance(node, Load | Call)
    )


Estimate = dict[tuple[Expr, ...], float]
"""Work for each product of trip counts."""


def cost(body: Block, changes: Changes) -> Expr:
    """Of running the block once. It reads nothing that `changes` holds."""
    terms: list[Expr] = []
    for trips, work in _estimate(body, changes).items():
        if not work:
            continue
        term: Expr = Const(float(round(work) or work), FLOAT)
        for count in trips:
            term = build.mul(term, build.cast(count, FLOAT))
        terms.append(term)
    return functools.reduce(functools.partial(build.call, "add"), terms)


def _estimate(body: Block, changes: Changes) -> Estimate:
    total: Estimate = defaultdict(float, {(): 0.5})
    for statement in _with_whole_tiles(body, changes):
        total[()] += _own(statement)
        inner = [_estimate(block, changes) for block in blocks(statement)]
        if isinstance(statement, If):
            inner = [max(inner, key=lambda each: sum(w * 32 ** len(t) for t, w in each.items()))]
        trips, times = _trips(statement, changes)
        if isinstance(statement, Effect) and statement.call.name == "multiply":
            rows, *right = statement.call.args[1:4]
            inner = [{(): _TILE_OVERHEAD}]
            if changes.spares(rows, *right):
                inner.append({(rows, *right): _MULTIPLY_ADD, tuple(right): _PACKING})
        for each in inner:
            for counts, work in each.items():
                total[(*trips, *counts)] += work * times
        total[()] += _LOOP_OVERHEAD * isinstance(statement, For | Forever | Map)
    return total


def _with_whole_tiles(body: Block, changes: Changes) -> Block:
    """The last tile of a loop counts as a whole one."""
    lengths: dict[Var, Expr] = {}
    for step in body:
        match step:
            case Let(var, Call("minimum", (length, Call("sub")))) if not isinstance(length, Const):
                lengths |= {var: length} if changes.spares(length) else {}
    return tuple(substitute(step, lengths) for step in body) if lengths else body


def _trips(statement: Stmt, changes: Changes) -> tuple[tuple[Expr, ...], float]:
    """How often its body runs: counts known before the enclosing loop, and a constant."""
    if isinstance(statement, For) and statement.kind == "rare":
        return (), 0
    if isinstance(statement, For):
        trips = tidy(build.sub(statement.stop, statement.start))
        if changes.spares(trips) and not contains((Load, Fold), trips):
            return (trips,), 1
    return (), _UNKNOWN_TRIPS if isinstance(statement, For | Forever | Map) else 1
