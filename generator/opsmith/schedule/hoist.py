"""Moves costly formulas out of the loops in which they do not change."""

import dataclasses
import re
from dataclasses import dataclass, field
from typing import Any, cast

from opsmith.ir.linear import is_size
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Call,
    Comment,
    Const,
    Expr,
    Fold,
    For,
    Forever,
    Let,
    Load,
    Map,
    Node,
    Stmt,
    Task,
    Var,
)
from opsmith.ir.types import DIMS, INT, VIEW
from opsmith.ir.walk import (
    contains,
    free,
    map_blocks,
    map_children,
    substitute,
)

_COSTLY = (
    *("floor_div", "mod", "ceil_div", "range_length", "size_times", "spread"),
    *("pieces", "tile_length", "window_tile", "holds_from", "holds_until", "slice_edge"),
)
_COSTLY_TESTS = ("broadcasts_to", "is_permutation")


@dataclass
class _Level:
    variables: set[Var]
    is_loop: bool
    statements: list[Stmt] = field(default_factory=list)
    named: dict[Expr, Var] = field(default_factory=dict)


def hoist_formulas(block: Block) -> Block:
    """Computes each costly formula once, as far out as its variables allow."""
    return _Hoister().block(block, set(), is_loop=False)


class _Hoister:
    def __init__(self) -> None:
        self.levels: list[_Level] = []
        self.renamed: dict[Var, Var] = {}

    def block(self, body: Block, variables: set[Var], *, is_loop: bool) -> Block:
        level, renamed = _Level(set(variables), is_loop), dict(self.renamed)
        self.levels.append(level)
        for statement in body:
            self.statement(statement, level)
        self.levels.pop()
        self.renamed = renamed
        return tuple(level.statements)

    def statement(self, statement: Stmt, level: _Level) -> None:
        if isinstance(statement, Let) and not statement.var.mutable:
            value = map_children(substitute(statement.value, self.renamed), self.expr)
            depth = self.depth(value)
            if depth is not None and any(each.is_loop for each in self.levels[depth + 1 :]):
                self.renamed[statement.var] = self.name(value, depth, statement.var)
                return
            statement = Let(statement.var, value)
            if depth is not None and _is_costly(value):
                level.named.setdefault(value, statement.var)
        elif isinstance(statement, Map):
            views = [dataclasses.replace(o, view=self.expr(o.view)) for o in statement.operands]
            operands = tuple(substitute(operand, self.renamed) for operand in views)
            body = tuple(substitute(step, self.renamed) for step in statement.body)
            statement = dataclasses.replace(statement, operands=operands, body=body)
        else:
            statement = map_children(statement, self.expr, in_blocks=False)
            own = {statement.var} if isinstance(statement, For) else set()
            own |= {statement.begin, statement.end} if isinstance(statement, Task) else set()
            is_loop = isinstance(statement, For | Forever)
            statement = map_blocks(statement, lambda body: self.block(body, own, is_loop=is_loop))
        if isinstance(statement, Let):
            level.variables.add(statement.var)
        elif isinstance(statement, Allocate):
            level.variables.add(statement.buffer)
        level.statements.append(statement)

    def expr(self, node: Any) -> Any:
        if isinstance(node, Var):
            return self.renamed.get(node, node)
        node = map_children(node, self.expr)
        depth = self.depth(node) if _is_costly(node) else None
        return node if depth is None else self.name(node, depth)

    def depth(self, value: Expr) -> int | None:
        """The outermost level at which it may be computed; None if it must stay."""
        variables = free(value)
        if contains(Load, value) or any(var.mutable for var in variables):
            return None
        homes = [
            next((n for n, level in enumerate(self.levels) if var in level.variables), None)
            for var in variables
        ]
        return None if None in homes else max(cast(list[int], homes), default=0)

    def name(self, value: Expr, depth: int, like: Var | None = None) -> Var:
        for level in self.levels:
            if value in level.named:
                return level.named[value]
        level = self.levels[depth]
        var = Var(_describe(value), value.type, is_size=is_size(value))
        var = dataclasses.replace(like) if like else var
        level.named[value] = var
        level.variables.add(var)
        place = len(level.statements)
        # A quotation of the spec stays next to the code that it describes.
        place -= (
            place > 0 and isinstance(level.statements[-1], Comment) and level is not self.levels[-1]
        )
        level.statements.insert(place, Let(var, value))
        return var


def _is_costly(node: Node) -> bool:
    if not isinstance(node, Call):
        return isinstance(node, Fold)
    if node.type in (DIMS, VIEW):
        return node.name != "empty"
    if node.name == "item":
        # It is cheap, but its branch would keep a loop from vectorising.
        return True
    return node.name in _COSTLY_TESTS or (node.type == INT and node.name in _COSTLY)


_WORDS = {
    "table": "dims",
    "size_times": "size",
    "spread": "offset",
    "floor_div": "quotient",
    "slice_edge": "edge",
    "broadcast_strides": "steps",
    "tile_length": "tile",
    "window_tile": "tile",
    "holds_from": "from",
    "holds_until": "until",
}
_ENDINGS = re.compile("(_(dims|size|edge|item|pieces|quotient|tile|at|last|from|until|all|sum))+$")


def _describe(value: Expr) -> str:
    """A name for a formula, from what it does and the first variable that it reads."""
    source = value.body if isinstance(value, Fold) and free(value.body)[1:] else value
    outside = [var.name for var in free(source) if var in free(value) and var.name != "last_dim"]
    what = value.op if isinstance(value, Fold) else value.name if isinstance(value, Call) else ""
    if isinstance(value, Call) and what == "item":
        position = value.args[1]
        is_last = isinstance(position, Var) and position.name == "last_dim"
        what = "last" if is_last else str(position.value) if isinstance(position, Const) else what
    subject = _ENDINGS.sub("", outside[0]) if outside else "tuple"
    return f"{subject}_{_WORDS.get(what, what)}".replace("-", "minus_")
