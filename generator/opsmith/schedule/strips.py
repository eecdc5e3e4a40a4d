"""Vectorises across rows: a strip of an outer loop moves inside the loops that it holds.

It pays when the inner loops stride through memory, or are too short to fill a vector.
"""

import dataclasses
import itertools

from opsmith.analysis.dependence import stride
from opsmith.analysis.effects import LOOPS, Changes, definitions, is_leaf
from opsmith.ir import build, types
from opsmith.ir.linear import tidy
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Assign,
    Block,
    Buffer,
    Call,
    Comment,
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
from opsmith.ir.types import INT
from opsmith.ir.walk import (
    blocks,
    contains,
    declared,
    find,
    map_blocks,
    rewrite,
    statements,
    substitute,
    uses,
)

# Columns are read in long runs; with scratch for each lane, the strip must stay in cache.
_WIDE, _NARROW = 256, 64
_SHORT_ROW, _ENOUGH_ROWS = 24, 8


def make_strips(block: Block) -> Block:
    return tuple(_statement(statement) for statement in block)


def _statement(loop: Stmt) -> Stmt:
    if isinstance(loop, For) and loop.kind == "independent" and _can_strip(loop):
        if runs_across_columns(loop):
            return _strip(loop, _NARROW if contains(Allocate, loop) else _WIDE)
        if length := _row_length(loop):
            is_short = build.less(length, build.number(_SHORT_ROW))
            is_many = build.call("le", build.number(_ENOUGH_ROWS), build.sub(loop.stop, loop.start))
            return If(build.both(is_short, is_many), (_strip(loop, _NARROW),), (loop,))
    return map_blocks(loop, make_strips)


def _can_strip(loop: For) -> bool:
    """Whether every iteration takes the same path through the inner loops."""
    changes = Changes.of(loop)
    changes.variables -= {inner.var for inner in find(For, *loop.body)}
    for each in statements(loop.body):
        if isinstance(each, For):
            is_uniform = changes.spares(each.start, each.stop)
        elif isinstance(each, If):
            is_uniform = not contains((*LOOPS, Allocate), each) or changes.spares(each.condition)
        elif isinstance(each, Allocate):
            is_uniform = (
                each in loop.body and not each.buffer.mutable and changes.spares(each.count)
            )
        elif isinstance(each, Let):
            is_uniform = types.is_number(each.var.type) and not isinstance(each.var, Buffer)
        else:
            is_uniform = isinstance(each, Assign | Store | Accumulate | Comment)
        if not is_uniform:
            return False
    return not is_leaf(loop) and not contains(Fold, loop)


def _strides(loop: For) -> list[tuple[int | None, int | None]]:
    """For each access in a leaf that moves with it: its stride in the loop, and in the leaf."""
    known, own = definitions(loop.body), declared(loop)
    return [
        (stride(offset, loop.var), stride(offset, leaf.var))
        for leaf in find(For, *loop.body)
        if is_leaf(leaf)
        for load in find(Load, *leaf.body)
        if load.buffer not in own and uses(leaf.var, offset := substitute(load.offset, known))
    ]


def runs_across_columns(loop: For) -> bool:
    strides = _strides(loop)
    gains = any(across == 1 and along != 1 for across, along in strides)
    return gains and all(across in (0, 1) for across, _ in strides)


def _row_length(loop: For) -> Expr | None:
    """The common length of inner loops that reduce rows."""
    inner = find(For, *loop.body)
    lengths = {tidy(build.sub(each.stop, each.start)) for each in inner}
    reduces = any(isinstance(step.target, Var) for step in find(Accumulate, *inner))
    is_plain = all(is_leaf(each) and each.kind == "independent" for each in inner)
    if (
        len(lengths) != 1
        or not (reduces and is_plain)
        or any(c.name == "spread" for c in find(Call, loop))
    ):
        return None
    return lengths.pop()


def _strip(loop: For, most: int) -> For:
    number, first, width = (Var(name, INT) for name in ("strip", "first", "width"))
    lane, size = Var("lane", INT), build.number(most)

    def is_flat(statement: Stmt) -> bool:
        return not contains((For, Allocate), statement)

    groups = [
        tuple(group)
        for owner in (loop, *(s for s in statements(loop.body) if not is_flat(s)))
        for block in blocks(owner)
        for flat, group in itertools.groupby(block, is_flat)
        if flat
    ]
    # A variable that one group sets and another reads needs a place for each lane.
    places: dict[Var, Load] = {}
    for group in groups:
        for var in (each.var for each in group if isinstance(each, Let)):
            if find(Var, loop).count(var) > find(Var, *group).count(var):
                form, memory = "totals" if var.form == "total" else "buffer", Memory(var.name, True)
                places[var] = Load(Buffer(var.name, var.type, form, memory=memory), lane, (lane,))
    scratch = {each.buffer for each in find(Allocate, loop)}

    def per_lane(node: Node) -> Node:
        if isinstance(node, Load) and node.buffer in scratch:
            return Load(node.buffer, build.add(build.mul(node.offset, size), lane), (lane,))
        if isinstance(node, Let | Assign) and isinstance(node.var, Load):
            return Store(node.var, node.value)
        return places.get(node, node) if isinstance(node, Var) else node

    def across(block: Block) -> Block:
        result: list[Stmt] = []
        for flat, group in itertools.groupby(block, is_flat):
            if flat:
                body = tuple(rewrite(each, per_lane) for each in group)
                quote = body[-1:] if isinstance(body[-1], Comment) else ()
                body = (Let(loop.var, build.add(first, lane)), *body[: len(body) - len(quote)])
                result += [For(lane, build.ZERO, width, body, "independent"), *quote]
                continue
            for each in group:
                if isinstance(each, Allocate):
                    result.append(Allocate(each.buffer, build.call("size_times", each.count, size)))
                else:
                    each = (
                        dataclasses.replace(each, kind="plain") if isinstance(each, For) else each
                    )
                    result.append(map_blocks(each, across))
        return tuple(result)

    body = (
        Let(first, build.add(loop.start, build.mul(number, size))),
        Let(width, build.call("minimum", size, build.sub(loop.stop, first))),
        *(Allocate(place.buffer, size, on_stack=True) for place in places.values()),
        *across(loop.body),
    )
    strips = Call("pieces", (tidy(build.sub(loop.stop, loop.start)), size), INT)
    return For(number, build.ZERO, strips, body, "independent")
