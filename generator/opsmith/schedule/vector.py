"""Shapes innermost loops so that the C compiler vectorises them."""

import dataclasses

from opsmith import dtypes
from opsmith.analysis.affine import at, slope
from opsmith.analysis.dependence import links, stride
from opsmith.analysis.effects import Changes, accesses, definitions, is_leaf, written
from opsmith.ir import build, types
from opsmith.ir.linear import tidy
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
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
from opsmith.ir.walk import contains, expand, find, rewrite, substitute

TILE = build.number(1024)

_HAS_FAST_FORM = ("sin", "cos", "tan", "power", "fmod", "mod", "floor_div")


def vectorise(block: Block) -> Block:
    return expand(block, _statement)


def _statement(loop: Stmt) -> Block:
    if not (isinstance(loop, For) and loop.kind == "independent" and is_leaf(loop)):
        return (loop,)
    if loop.is_row and (unit := _assuming_unit_strides(loop)):
        return (If(unit[0], _statement(unit[1]), (loop,)),)
    has_tuples = contains(Fold, loop) or not all(
        types.is_number(v.var.type) for v in find(Let, loop)
    )
    if has_tuples or contains(Exit, loop) or any(c.guards_memory for c in find(Check, loop)):
        return (loop,)
    reductions = {var: op for var, op in links(loop).reductions.items() if op not in ("any", "all")}
    if "prod" in reductions.values():
        return (loop,)
    if reductions:
        return _reduce_row(loop) or _reduce_tiles(loop, reductions)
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


def _speculate(loop: For) -> Block:
    """Runs without branches, and again in order if an element was hard or raised."""
    vector = dataclasses.replace(loop, kind="vector")
    has_trouble = contains(Check, loop) or any(c.name in _HAS_FAST_FORM for c in find(Call, loop))
    if not has_trouble:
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
            if not (isinstance(node, Call) and node.name in _HAS_FAST_FORM):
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
    return any(call.name in _HAS_FAST_FORM and contains(Load, call) for call in inner)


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


def _reduce_tiles(loop: For, reductions: dict[Var, str]) -> Block:
    """Computes the terms a tile at a time, and hands each tile to the runtime's reduction."""
    steps = [each for each in find(Accumulate, loop) if each.target in reductions]
    if len(set(steps)) != len(steps):
        return (loop,)
    number, first, count, lane = (Var(name, INT) for name in ("tile", "first", "width", "lane"))
    places: dict[Stmt, Load] = {}
    for step in steps:
        assert isinstance(step.target, Var)
        name = f"{step.target.name}_terms"
        places[step] = Load(Buffer(name, step.value.type, memory=Memory(name, True)), lane, (lane,))

    def rule(statement: Stmt) -> Block:
        if isinstance(statement, Accumulate) and statement in places:
            return (Store(places[statement], statement.value),)
        return (statement,)

    filtered = [step for step in steps if step not in loop.body]
    body = (
        Let(loop.var, build.add(first, lane)),
        *(Store(places[step], build.identity(step.op, step.value.type)) for step in filtered),
        *expand(loop.body, rule),
    )
    tile: list[Stmt] = [
        Let(first, build.add(loop.start, build.mul(number, TILE))),
        Let(count, build.call("minimum", TILE, build.sub(loop.stop, first))),
        *(Allocate(place.buffer, TILE, on_stack=True) for place in places.values()),
        *_speculate(For(lane, build.ZERO, count, body, "independent")),
    ]
    for step in steps:
        terms = Call(f"{step.op}_over", (places[step].buffer, count), step.value.type)
        tile.append(dataclasses.replace(step, value=terms))
    tiles = Call("pieces", (tidy(build.sub(loop.stop, loop.start)), TILE), INT)
    return (For(number, build.ZERO, tiles, tuple(tile)),)
