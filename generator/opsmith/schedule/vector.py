"""Shapes innermost loops so that the C compiler vectorises them."""

import dataclasses
from collections.abc import Callable

from opsmith import dtypes
from opsmith.analysis.affine import at, slope
from opsmith.analysis.dependence import links, stride
from opsmith.analysis.effects import Changes, accesses, assigned, definitions, is_leaf, written
from opsmith.ir import build, types
from opsmith.ir.linear import tidy
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Assign,
    Block,
    Buffer,
    Call,
    Check,
    Comment,
    Const,
    Exit,
    Expr,
    Fold,
    For,
    If,
    Let,
    Load,
    Memory,
    Node,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import BOOL, INT
from opsmith.ir.walk import contains, expand, find, free, rewrite, substitute
from opsmith.schedule.gathers import gathered_first
from opsmith.schedule.staging import TILE, Stager

HAS_FAST_FORM = ("sin", "cos", "tan", "power", "fmod", "mod", "floor_div")


def vectorise(block: Block) -> Block:
    stager = Stager(block)
    return expand(block, lambda each: _statement(each, stager))


def _statement(loop: Stmt, stager: Stager) -> Block:
    if isinstance(loop, For) and loop.kind != "rare" and (search := _search_tiles(loop, stager)):
        return search
    if not (isinstance(loop, For) and loop.kind == "independent" and is_leaf(loop)):
        return (loop,)
    if any(call.name.endswith("_over") for call in find(Call, loop)):
        return (loop,)
    if loop.is_row and (unit := _assuming_unit_strides(loop)):
        strided = dataclasses.replace(loop, is_row=False)
        return (If(unit[0], _statement(unit[1], stager), _statement(strided, stager)),)
    has_tuples = contains(Fold, loop) or not all(
        types.is_number(v.var.type) for v in find(Let, loop)
    )
    if has_tuples or contains(Exit, loop) or any(c.guards_memory for c in find(Check, loop)):
        return (loop,)
    reductions = {var: op for var, op in links(loop).reductions.items() if op not in ("any", "all")}
    if "prod" in reductions.values():
        return (loop,)
    if reductions:
        return _reduce_row(loop) or _reduce_tiles(loop, reductions, stager)
    if stager.applies(loop):
        return (_in_tiles(loop, [], lambda lane: loop.body, lambda count: (), stager),)
    return _speculate(loop)


def _assuming_unit_strides(loop: For) -> tuple[Expr, For] | None:
    """A stride that is known only at the call is often 1."""
    changes, known = Changes.of(loop), definitions(loop.body)
    tests: list[Expr] = []

    def rule(node: Node) -> Node:
        if not isinstance(node, Load):
            return node
        offset = substitute(node.offset, known)
        step, base = slope(offset, loop.var), at(offset, loop.var, build.ZERO)
        if (
            not step
            or isinstance(step, Const)
            or not changes.spares(step, base)
            or find(Load, step)
        ):
            return node
        tests.append(build.call("eq", step, build.ONE))
        return dataclasses.replace(node, offset=build.add(base, loop.var))

    unit = dataclasses.replace(rewrite(loop, rule), is_row=False)
    return (build.both(*tests), unit) if tests else None


def may_be_troubled(loop: Stmt) -> bool:
    return contains(Check, loop) or any(call.name in HAS_FAST_FORM for call in find(Call, loop))


def _speculate(loop: For) -> Block:
    """Runs without branches, and again in order if an element was hard or raised."""
    vector = dataclasses.replace(loop, kind="vector")
    if not may_be_troubled(loop):
        return (vector,)
    stores = [each.target.buffer.memory for each in find(Store, loop)]
    can_repeat = all(len(accesses(m, loop)) == stores.count(m) for m in written(loop))
    if not can_repeat or links(loop).reductions or _has_lazy_load(loop):
        return (loop,)
    # As wide as a lane, so that it does not make the compiler unroll.
    trouble = Var("trouble", ("int32",), mutable=True)

    def rule(statement: Stmt) -> Block:
        if isinstance(statement, Check):
            statement = Accumulate("any", trouble, build.negate(statement.ok))
        steps: list[Stmt] = []

        def fast(node: Node) -> Node:
            if not (isinstance(node, Call) and node.name in HAS_FAST_FORM):
                return node
            easy = Call(f"{node.name}_is_easy", node.args, BOOL)
            steps.append(Accumulate("any", trouble, build.negate(easy)))
            return dataclasses.replace(node, name=f"{node.name}_fast")

        if isinstance(statement, If):
            statement = dataclasses.replace(statement, condition=rewrite(statement.condition, fast))
        else:
            statement = rewrite(statement, fast)
        return (*steps, statement)

    vector = dataclasses.replace(vector, body=expand(loop.body, rule))
    return Let(trouble, Const(0, trouble.type)), vector, If(trouble, (loop,))


def _has_lazy_load(loop: For) -> bool:
    """Whether a load in a hard function may be safe only under a condition."""
    lazy = [call for call in find(Call, loop) if call.name in ("select", "and", "or")]
    inner = [call for each in lazy for call in find(Call, *each.args[1:])]
    return any(call.name in HAS_FAST_FORM and contains(Load, call) for call in inner)


def _reduce_row(loop: For) -> Block | None:
    """A reduction straight over memory needs no loop of its own."""
    steps = [each for each in loop.body if not isinstance(each, Comment)]
    if len(steps) != 1 or not isinstance(step := steps[0], Accumulate):
        return None
    load = (
        step.value.args[0]
        if isinstance(step.value, Call) and step.value.name == "cast"
        else step.value
    )
    if not isinstance(load, Load) or stride(load.offset, loop.var) != 1:
        return None
    rule = dtypes.summing if step.op == "sum" else dtypes.computing
    if step.value.type != types.derive(rule, load.type):
        return None
    first = Load(load.buffer, tidy(substitute(load.offset, {loop.var: loop.start})))
    count = tidy(build.sub(loop.stop, loop.start))
    row = Call(f"{step.op}_over", (Call("address", (first,), load.type), count), step.value.type)
    return (dataclasses.replace(step, value=row),)


def _in_tiles(
    loop: For,
    terms: list[Buffer],
    fill: Callable[[Var], Block],
    use: Callable[[Var], Block],
    stager: Stager,
) -> For:
    """For each tile of the loop: `fill` the terms, given a lane; then `use` them, given how many."""
    number, first, count, lane = (Var(name, INT) for name in ("tile", "first", "width", "lane"))
    steps = _with_narrow_tests(fill(lane), loop, first, lane)
    body = (Let(loop.var, build.add(first, lane)), *steps)
    before, lanes, after = stager.staged(For(lane, build.ZERO, count, body, "independent"))
    gathers, lanes = gathered_first(lanes) if terms else ((), lanes)
    tile = (
        Let(first, build.add(loop.start, build.mul(number, TILE))),
        Let(count, build.call("minimum", TILE, build.sub(loop.stop, first))),
        *(Allocate(buffer, TILE, on_stack=True) for buffer in terms),
        *before,
        *gathers,
        *_speculate(lanes),
        *after,
        *use(count),
    )
    return For(
        number,
        build.ZERO,
        Call("pieces", (tidy(build.sub(loop.stop, loop.start)), TILE), INT),
        tile,
    )


def _with_narrow_tests(body: Block, loop: For, first: Var, lane: Var) -> Block:
    """Finds a fixed position by 32-bit lanes, which are as many to a vector as the floats."""
    changes = Changes.of(loop)

    def rule(node: Node) -> Node:
        if not (isinstance(node, Call) and node.name == "eq" and loop.var in node.args):
            return node
        other = node.args[node.args[0] is loop.var]
        if other.type != INT or not changes.spares(other) or contains(Load, other):
            return node
        place = build.call("maximum", build.sub(other, first), build.number(-1))
        sides = lane, build.call("minimum", place, TILE)
        return build.call("eq", *(Call("cast", (side,), ("int32",)) for side in sides))

    return tuple(rewrite(step, rule) for step in body)


def _terms(var: Var, type: types.Type) -> Buffer:
    return Buffer(f"{var.name}_terms", type, memory=Memory(var.name, writable=True))


def _reduce_tiles(loop: For, reductions: dict[Var, str], stager: Stager) -> Block:
    """Computes the terms a tile at a time, and hands each tile to the runtime's reduction."""
    steps = [each for each in find(Accumulate, loop) if each.target in reductions]
    terms = {s: _terms(s.target, s.value.type) for s in steps if isinstance(s.target, Var)}
    if len(terms) != len(steps):
        return (loop,)

    def fill(lane: Var) -> Block:
        def rule(step: Stmt) -> Block:
            if isinstance(step, Accumulate) and step in terms:
                return (Store(Load(terms[step], lane, (lane,)), step.value),)
            return (step,)

        filtered = (step for step in steps if step not in loop.body)
        neutral = (
            Store(Load(terms[s], lane, (lane,)), build.identity(s.op, s.value.type))
            for s in filtered
        )
        return (*neutral, *expand(loop.body, rule))

    def use(count: Var) -> Block:
        return tuple(
            dataclasses.replace(s, value=Call(f"{s.op}_over", (terms[s], count), s.value.type))
            for s in steps
        )

    return (_in_tiles(loop, list(terms.values()), fill, use, stager),)


def _search_tiles(loop: For, stager: Stager) -> Block | None:
    """`argmax` and `argmin`: only the best of each tile is compared with the best so far."""
    match loop.body:
        case [
            *lets,
            Let(candidate, value),
            If(Call(name, (tested, _)), _, ()),
            Assign(seen, step),
        ] if (
            name in ("beats_max", "beats_min")
            and tested is candidate
            and step == build.add(seen, build.ONE)
        ):
            pass
        case _:
            return None
    is_plain = all(
        isinstance(e, Comment) or (isinstance(e, Let) and types.is_number(e.var.type)) for e in lets
    )
    if not is_plain or contains(Fold, loop) or set(assigned(loop)) & set(free(*lets, value)):
        return None
    terms, place = _terms(candidate, candidate.type), Var("place", INT)

    def use(count: Var) -> Block:
        test = loop.body[-2]
        return (
            Let(place, Call(f"arg{name.removeprefix('beats_')}_of", (terms, count), INT)),
            Let(candidate, Load(terms, place)),
            substitute(test, {seen: build.add(seen, place)}),
            Assign(seen, build.add(seen, count)),
        )

    return (
        _in_tiles(
            loop,
            [terms],
            lambda lane: (*lets, Store(Load(terms, lane, (lane,)), value)),
            use,
            stager,
        ),
    )
