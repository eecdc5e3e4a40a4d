"""Splits the last dimension off a pack whose index is used item by item.

The tuple arithmetic then runs once for each row, and along the row every subscript moves evenly.
"""

import dataclasses
from typing import Any

from opsmith.analysis.dependence import stride
from opsmith.analysis.effects import Changes, assigned, definitions, is_leaf
from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Block,
    Call,
    Expr,
    Fold,
    For,
    Let,
    Load,
    Node,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import declared, find, map_blocks, map_children, rewrite, substitute


def split_rows(block: Block) -> Block:
    return tuple(new for statement in block for new in _statement(statement))


def _statement(statement: Stmt) -> Block:
    if isinstance(statement, For) and statement.kind != "rare" and (dims := _dimensions(statement)):
        # Of two such loops, the row comes from the inner, unless that is a reduction.
        inner = [each for each in find(For, *statement.body) if _dimensions(each)]
        is_innermost = not inner or (statement.kind == "independent" and all(map(_reduces, inner)))
        if is_innermost and not any(map(_fills_a_row, find(For, *statement.body))):
            return _split(statement, dims)
    if isinstance(statement, For) and is_leaf(statement) and _fills_a_row(statement):
        return (dataclasses.replace(statement, is_row=True),)
    return (map_blocks(statement, split_rows),)


def _fills_a_row(loop: For) -> bool:
    known = definitions(loop.body)
    steps = find(Store, loop) + find(Accumulate, loop)
    places = (step.target.offset for step in steps if isinstance(step.target, Load))
    return any(stride(substitute(place, known), loop.var) == 1 for place in places)


def _reduces(loop: For) -> bool:
    return loop.kind != "independent" or bool(set(assigned(loop)) - declared(loop))


def _dimensions(loop: For) -> Expr | None:
    """The shape that the loop's variable is unravelled in."""
    calls = (call for call in find(Call, *loop.body) if call.name in ("unravel", "spread"))
    shapes = [call.args[1] for call in calls if call.args[0] is loop.var]
    return shapes[0] if shapes and Changes.of(loop).spares(shapes[0]) else None


def _split(loop: For, dims: Expr) -> Block:
    name = loop.var.name
    last, length = Var("last_dim", INT), Var(f"{name}_length", INT, is_size=True)
    row, along = (Var(f"{name}_{part}", INT, origin=loop.var.origin) for part in ("row", "last"))
    first = Var(f"{name}_first", INT)
    indices = {
        let.var
        for let in find(Let, loop)
        if isinstance(let.value, Call) and let.value.name == "unravel"
        if let.value.args == (loop.var, dims)
    }
    if not all(_is_only_itemised(index, loop) for index in indices):
        return (loop,)

    def at_row_start(node: Node) -> Node:
        if not (isinstance(node, Call) and node.args[:2] == (loop.var, dims)):
            return node
        start = dataclasses.replace(node, args=(first, *node.args[1:]))
        if node.name == "spread":
            return build.add(start, build.mul(along, build.item(node.args[2], last)))
        return start if node.name == "unravel" else node

    body = tuple(
        _Items(indices, last, along).visit(rewrite(each, at_row_start)) for each in loop.body
    )
    body = tuple(substitute(each, {loop.var: build.add(first, along)}) for each in body)
    start: Expr = build.ZERO
    stop: Expr = length
    first_row: Expr = build.ZERO
    if loop.start != build.ZERO:
        start = build.call("maximum", build.sub(loop.start, first), build.ZERO)
        stop = build.call("minimum", build.sub(loop.stop, first), length)
        first_row = Call("quotient", (loop.start, length), INT)
    inner = For(along, start, stop, body, loop.kind, is_row=True)
    rows = Call("pieces", (loop.stop, length), INT)
    return (
        Let(last, build.sub(build.count(dims), build.ONE)),
        Let(length, build.call("maximum", build.item(dims, last), build.ONE)),
        For(row, first_row, rows, (Let(first, build.mul(row, length)), inner), loop.kind),
    )


def _is_only_itemised(index: Var, loop: For) -> bool:
    items = [call for call in find(Call, loop) if call.name == "item" and call.args[0] is index]
    return find(Var, loop).count(index) == len(items) + 1


@dataclasses.dataclass
class _Items:
    """Adds the position along the row to an index that now stands at the row's start."""

    indices: set[Var]
    last: Var
    along: Var

    def visit(self, node: Any) -> Any:
        if isinstance(node, Fold) and node.op != "table" and self.reads_at(node):
            return self.peeled(node)
        node = map_children(node, self.visit)
        if isinstance(node, Call) and node.name == "item" and node.args[0] in self.indices:
            if node.args[1] is self.last:
                return self.along
            is_last = build.cast(build.call("eq", node.args[1], self.last), INT)
            return build.add(node, build.mul(self.along, is_last))
        return node

    def reads_at(self, fold: Fold) -> bool:
        """Whether the fold reads the index at its own position, and nowhere else."""
        items = [c for c in find(Call, fold) if c.name == "item" and c.args[0] in self.indices]
        is_plain = not find(Fold, fold.body) and not find(Load, fold)
        return bool(items) and is_plain and all(item.args[1] is fold.position for item in items)

    def peeled(self, fold: Fold) -> Expr:
        neutral = build.identity(fold.op, fold.type)
        is_other = build.negate(build.call("eq", fold.position, self.last))
        others = dataclasses.replace(fold, body=build.select(is_other, fold.body, neutral))
        term = self.visit(substitute(fold.body, {fold.position: self.last}))
        has_last = build.call("in_range", self.last, fold.length)
        if fold.op == "sum" and fold.type == INT:
            return build.add(others, build.mul(term, build.cast(has_last, INT)))
        if fold.op == "all":
            return build.both(others, build.either(build.negate(has_last), term))
        return build.combine(fold.op, others, build.select(has_last, term, neutral))
