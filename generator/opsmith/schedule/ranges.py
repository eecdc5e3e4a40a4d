"""Cuts an innermost loop where a test on its variable changes, leaving no test in the middle."""

import dataclasses

from opsmith.analysis.affine import Bound, at, bounds, conjuncts, slope
from opsmith.analysis.effects import Changes, definitions, escapes, is_leaf
from opsmith.ir import build
from opsmith.ir.linear import is_size
from opsmith.ir.nodes import Block, Call, Expr, For, If, Let, Load, Node, Stmt, Var
from opsmith.ir.types import BOOL, INT
from opsmith.ir.walk import contains, expand, find, rewrite, substitute, uses, walk


def cut_ranges(block: Block) -> Block:
    return expand(block, lambda each: _cut(each) if isinstance(each, For) else (each,))


def _cut(loop: For) -> Block:
    if loop.kind == "rare" or not is_leaf(loop) or escapes(loop):
        return (loop,)
    changes, known = Changes.of(loop), definitions(loop.body)
    options = []
    for written in _conditions_of_loads(loop):
        condition = substitute(written, known)
        for test in (condition, build.negate(condition)):
            found = None if contains(Load, test) else bounds(test, loop.var, changes)
            if found and not changes.spares(test):
                options.append((found, test))
    if not options:
        return (loop,)
    found, test = max(options, key=lambda option: len(option[0]))
    first, last = Var(f"{loop.var.name}_from", INT), Var(f"{loop.var.name}_to", INT)
    stop = build.call("maximum", loop.stop, loop.start)
    starts = [_edge("holds_from", each, loop.start, stop) for each in found]
    stops = [_edge("holds_until", each, loop.start, stop) for each in found]
    inside = _assuming(loop.body, known, test, holds=True)
    outside = _assuming(loop.body, known, test, holds=False)
    pieces = (
        Let(first, _extreme("maximum", starts, loop.start)),
        Let(last, build.call("maximum", first, _extreme("minimum", stops, stop))),
        For(loop.var, loop.start, first, outside),
        dataclasses.replace(loop, start=first, stop=last, body=inside),
        For(loop.var, last, loop.stop, outside),
    )
    is_safe = _cannot_overflow(test, loop)
    whole = dataclasses.replace(loop, kind="rare")
    return pieces if is_safe == build.TRUE else (If(is_safe, pieces, (whole,)),)


def _cannot_overflow(test: Expr, loop: For) -> Expr:
    """The edges come from the difference of a comparison's sides, which must not wrap around."""
    comparisons = (call for call in find(Call, test) if call.name in ("lt", "le", "in_range"))
    trips, facts = build.sub(loop.stop, loop.start), []
    for side in (side for call in comparisons if uses(loop.var, call) for side in call.args):
        if not is_size(first := at(side, loop.var, loop.start)):
            facts.append(Call("is_modest", (first,), BOOL))
        if (step := slope(side, loop.var)) and step not in (build.ZERO, build.ONE):
            facts.append(Call("is_modest", (step,), BOOL))
    if not is_size(loop.stop):
        facts.append(Call("is_modest", (trips,), BOOL))
    return build.both(*dict.fromkeys(facts))


def _conditions_of_loads(loop: For) -> list[Expr]:
    found: list[Expr] = []
    for node in walk(*loop.body):
        if isinstance(node, If) and contains(Load, *node.then, *node.otherwise):
            found.append(node.condition)
        elif isinstance(node, Call) and node.name == "select" and contains(Load, *node.args[1:]):
            found.append(node.args[0])
    return found


def _edge(name: str, bound: Bound, start: Expr, stop: Expr) -> Expr:
    widest, narrowest = (start, stop) if name == "holds_from" else (stop, start)
    if bound.slope == build.ZERO and bound.base == build.number(-1):
        return build.select(bound.excused, widest, narrowest) if name == "holds_until" else widest
    edge = Call(name, (bound.slope, bound.base, start, stop), INT)
    return build.select(bound.excused, widest, edge)


def _extreme(name: str, edges: list[Expr], widest: Expr) -> Expr:
    result, *others = [edge for edge in dict.fromkeys(edges) if edge != widest] or [widest]
    for edge in others:
        result = build.call(name, result, edge)
    return result


def _assuming(body: Block, known: dict[Var, Expr], test: Expr, *, holds: bool) -> Block:
    facts = set(conjuncts(test))

    def decided(written: Expr) -> Expr:
        condition = substitute(written, known)
        for answer, form in ((build.TRUE, condition), (build.FALSE, build.negate(condition))):
            parts = set(conjuncts(form))
            if holds and parts <= facts:
                return answer
            if not holds and parts >= facts:
                return build.negate(answer)
        return written

    def choice(node: Node) -> Node:
        if isinstance(node, Call) and node.name == "select":
            return build.select(decided(node.args[0]), *node.args[1:])
        return node

    def branch(statement: Stmt) -> Block:
        answer = decided(statement.condition) if isinstance(statement, If) else None
        if isinstance(statement, If) and answer in (build.TRUE, build.FALSE):
            return statement.then if answer == build.TRUE else statement.otherwise
        return (statement,)

    return tuple(rewrite(each, choice) for each in expand(body, branch))
