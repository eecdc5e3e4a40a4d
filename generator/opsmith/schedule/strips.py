"""Vectorises across rows: a strip of an outer loop moves inside the loops that it holds.

It pays when the inner loops stride through memory, or are too short to fill a vector.
"""

import dataclasses
import itertools

from opsmith.analysis.dependence import stride
from opsmith.analysis.effects import Changes, definitions, dependents, is_leaf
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
from opsmith.ir.walk import (
    blocks,
    contains,
    declared,
    expand,
    find,
    free,
    map_blocks,
    rewrite,
    statements,
    substitute,
    uses,
    walk,
)

# Columns are read in long runs; with scratch for each lane, the strip must stay in cache.
_WIDE, _NARROW = 256, 64
_SHORT_ROW, _ENOUGH_ROWS = 24, 8
_MOST_PLACES = 32
_COSTLY = ("exp", "log", "sigmoid", "tanh", "erf")
_CHEAP = set("add sub mul neg item count cast in_range eq lt le not and or".split())


def make_strips(block: Block) -> Block:
    return tuple(_statement(statement) for statement in block)


def _statement(loop: Stmt) -> Stmt:
    if isinstance(loop, For) and loop.kind == "independent" and not is_leaf(loop):
        strip = _Strip(loop)
        if strip.is_possible() and (loop.is_row or runs_across_columns(loop)):
            made = strip.made(_NARROW if contains(Allocate, loop) else _WIDE)
            return If(is_few, (loop,), (made,)) if (is_few := _has_few_columns(loop)) else made
        if strip.is_possible() and (length := _row_length(loop)):
            is_short = build.less(length, build.number(_SHORT_ROW))
            is_many = build.call("le", build.number(_ENOUGH_ROWS), build.sub(loop.stop, loop.start))
            return If(build.both(is_short, is_many), (strip.made(_NARROW),), (loop,))
    return map_blocks(loop, make_strips)


def runs_across_columns(loop: For) -> bool:
    """Whether memory runs with the loop, where the loops inside it stride."""
    known, own = definitions(loop.body), declared(loop)
    # A subscript may also follow the loop by way of a float.
    followers = dependents(loop.body, lambda node: node is loop.var)
    strides = [
        (
            stride(offset, loop.var) if followers.isdisjoint(free(offset)) else None,
            stride(offset, leaf.var),
        )
        for leaf in find(For, *loop.body)
        if is_leaf(leaf)
        for load in find(Load, *leaf.body)
        if load.buffer not in own and uses(leaf.var, offset := substitute(load.offset, known))
    ]
    gains = any(across == 1 and along != 1 for across, along in strides)
    return gains and all(across in (0, 1) for across, _ in strides)


def _has_few_columns(loop: For) -> Expr | None:
    """Columns that cannot fill a vector are better taken one by one, if their maths is costly."""
    inner = find(Call, *find(For, *loop.body))
    is_costly = any(call.name.startswith(_COSTLY) for call in inner)
    if loop.is_row or not is_costly or not (length := _row_length(loop)):
        return None
    is_few = build.less(build.sub(loop.stop, loop.start), build.number(_ENOUGH_ROWS))
    return build.both(is_few, build.call("le", build.number(_SHORT_ROW), length))


def _row_length(loop: For) -> Expr | None:
    """The common length of inner loops that reduce rows."""
    inner = find(For, *loop.body)
    lengths = {tidy(build.sub(each.stop, each.start)) for each in inner}
    reduces = any(isinstance(step.target, Var) for step in find(Accumulate, *inner))
    is_plain = all(is_leaf(each) and each.kind == "independent" for each in inner)
    if len(lengths) != 1 or not (reduces and is_plain) or contains(Check, *inner):
        return None
    length = lengths.pop()
    return length if Changes.of(loop).spares(length) else None


class _Strip:
    def __init__(self, loop: For) -> None:
        self.loop = dataclasses.replace(loop, body=_with_subscripts_inlined(loop))
        self.changes = Changes.of(self.loop)
        self.changes.variables -= {inner.var for inner in find(For, *self.loop.body)}
        self.shared: set[Stmt] = set()
        """The names that every lane would compute alike."""
        self._find_shared(self.loop.body)
        self.carried = self._carried()

    def _find_shared(self, block: Block) -> None:
        for each in block:
            if isinstance(each, Let) and not each.var.mutable:
                if self.changes.spares(each.value) and not contains(Load, each):
                    self.shared.add(each)
                    self.changes.variables.discard(each.var)
            elif not self.is_flat(each):
                for inner in blocks(each):
                    self._find_shared(inner)

    def is_flat(self, statement: Stmt) -> bool:
        """Whether it goes, whole, inside a loop over the lanes."""
        return not contains((For, Allocate), statement)

    def _groups(self, block: Block) -> list[tuple[bool, Block]]:
        """The block with its shared names first, and its flat statements in runs."""
        own = [each for each in block if not (isinstance(each, Let) and each in self.shared)]
        shared = tuple(each for each in block if isinstance(each, Let) and each in self.shared)
        return [
            (False, shared),
            *((flat, tuple(g)) for flat, g in itertools.groupby(own, self.is_flat)),
        ]

    def _carried(self) -> list[Var]:
        """The variables that one run sets and another reads, which need a place for each lane."""
        owners = [
            self.loop,
            *(each for each in statements(self.loop.body) if not self.is_flat(each)),
        ]
        everywhere = find(Var, self.loop)
        return [
            each.var
            for owner in owners
            for block in blocks(owner)
            for flat, group in self._groups(block)
            for each in group
            if flat and isinstance(each, Let)
            if everywhere.count(each.var) > find(Var, *group).count(each.var)
        ]

    def is_possible(self) -> bool:
        """Whether every iteration takes the same path through the inner loops."""
        for each in statements(self.loop.body):
            if isinstance(each, For):
                is_uniform = self.changes.spares(each.start, each.stop)
            elif isinstance(each, If):
                is_uniform = self.is_flat(each) or self.changes.spares(each.condition)
            elif isinstance(each, Allocate):
                is_uniform = self.changes.spares(each.count) and not each.buffer.mutable
            else:
                is_uniform = isinstance(each, Let | Assign | Store | Accumulate | Check | Comment)
            if not is_uniform:
                return False
        if any(isinstance(each.var, Buffer) for each in find(Let, self.loop)):
            return False
        are_numbers = (types.is_number(v.type) and not isinstance(v, Buffer) for v in self.carried)
        scratch = {each.buffer for each in find(Allocate, self.loop)}
        elements = sum(load.buffer in scratch for load in find(Load, self.loop))
        is_indexed = sum(var in scratch for var in find(Var, self.loop)) == elements + len(
            find(Allocate, self.loop)
        )
        return all(are_numbers) and is_indexed and len(self.carried) <= _MOST_PLACES

    def made(self, most: int) -> For:
        loop, size = self.loop, build.number(most)
        number, lane = (Var(name, INT, origin=loop.var.origin) for name in ("strip", "lane"))
        first, width = Var("first", INT), Var("width", INT)
        places: dict[Var, Load] = {}
        for var in self.carried:
            form, memory = "totals" if var.form == "total" else "buffer", Memory(var.name, True)
            places[var] = Load(Buffer(var.name, var.type, form, memory=memory), lane, (lane,))
        scratch = {each.buffer for each in find(Allocate, loop)}

        def per_lane(node: Node) -> Node:
            if isinstance(node, Load) and node.buffer in scratch:
                return Load(node.buffer, build.add(build.mul(node.offset, size), lane), (lane,))
            if isinstance(node, Let | Assign) and isinstance(node.var, Load):
                return Store(node.var, node.value)
            if node is loop.var:
                return build.add(first, lane)
            return places.get(node, node) if isinstance(node, Var) else node

        def across(block: Block) -> Block:
            result: list[Stmt] = []
            for flat, group in self._groups(block):
                if not flat:
                    result += map(outside, group)
                    continue
                body = tuple(rewrite(each, per_lane) for each in group)
                quote = body[-1:] if isinstance(body[-1], Comment) else ()
                body = body[: len(body) - len(quote)]
                result += [For(lane, build.ZERO, width, body, "independent", loop.is_row), *quote]
            return tuple(result)

        def outside(statement: Stmt) -> Stmt:
            if isinstance(statement, Allocate):
                return Allocate(statement.buffer, build.call("size_times", statement.count, size))
            if isinstance(statement, For):
                statement = dataclasses.replace(statement, kind="plain")
            return map_blocks(statement, across)

        body = (
            Let(first, build.add(loop.start, build.mul(number, size))),
            Let(width, build.call("minimum", size, build.sub(loop.stop, first))),
            *(Allocate(place.buffer, size, on_stack=True) for place in places.values()),
            *across(loop.body),
        )
        strips = Call("pieces", (tidy(build.sub(loop.stop, loop.start)), size), INT)
        return For(number, build.ZERO, strips, body, "independent")


def _with_subscripts_inlined(loop: For) -> Block:
    """Cheap formulas of the lane are recomputed, not stored, so that they are seen to move evenly."""
    formulas: dict[Var, Node] = {}
    for let in find(Let, *loop.body):
        value = substitute(let.value, formulas)
        is_cheap = not contains((Load, Fold), value) and len(list(walk(value))) < 150
        is_fixed = not any(var.mutable for var in (let.var, *find(Var, value)))
        calls = {call.name for call in find(Call, value)}
        if let.var.type in (INT, BOOL) and is_cheap and is_fixed and uses(loop.var, value):
            if calls <= _CHEAP:
                formulas[let.var] = value
    body = expand(loop.body, lambda s: () if isinstance(s, Let) and s.var in formulas else (s,))
    return tuple(substitute(each, formulas) for each in body)
