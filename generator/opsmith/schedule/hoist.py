"""Moves work out of the loops in which it does not change."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, cast

from opsmith.analysis.effects import Changes, definitions, escapes
from opsmith.ir import build
from opsmith.ir.linear import is_size, linear
from opsmith.ir.nodes import (
    Block,
    Call,
    Check,
    Comment,
    Expr,
    Fold,
    For,
    Forever,
    If,
    Let,
    Load,
    Map,
    Node,
    Stmt,
    Var,
)
from opsmith.ir.types import DIMS, INT, VIEW
from opsmith.ir.walk import (
    contains,
    declared,
    expand,
    find,
    free,
    map_blocks,
    map_children,
    statements,
    substitute,
)

_COSTLY = ("floor_div", "mod", "ceil_div", "range_length", "size_times", "spread")
_COSTLY_TESTS = ("broadcasts_to", "is_permutation", "is_dense_run")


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
            is_loop = isinstance(statement, For | Forever)
            statement = map_blocks(statement, lambda body: self.block(body, own, is_loop=is_loop))
        level.variables |= declared(statement)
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
            next((at for at, level in enumerate(self.levels) if var in level.variables), None)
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
        at = len(level.statements)
        # A quotation of the spec stays next to the code that it describes.
        at -= at > 0 and isinstance(level.statements[-1], Comment) and level is not self.levels[-1]
        level.statements.insert(at, Let(var, value))
        return var


def _is_costly(node: Node) -> bool:
    if not isinstance(node, Call):
        return isinstance(node, Fold)
    if node.type in (DIMS, VIEW):
        return node.name != "empty"
    return node.name in _COSTLY_TESTS or (node.type == INT and node.name in _COSTLY)


def _describe(value: Expr) -> str:
    """A name for a formula, from what it does and the first variable that it reads."""
    subject = next((var.name for var in free(value)), "")
    subject = subject.removesuffix("_dims").removesuffix("_size")
    what = value.op if isinstance(value, Fold) else value.name if isinstance(value, Call) else ""
    what = {"table": "dims", "size_times": "size", "spread": "offset"}.get(what, what)
    return f"{subject}_{what}".strip("_")


def hoist_checks(block: Block) -> Block:
    """Makes a check once if it cannot change, and at both ends if its subscript moves evenly.

    A later iteration's error may thus come first, which the language allows.
    """
    return expand(block, lambda s: _lift_checks(s) if isinstance(s, For) else (s,))


def _lift_checks(loop: For) -> Block:
    changes, known = Changes.of(loop), definitions(loop.body)
    lifted: list[Stmt] = []
    kept: list[Stmt] = []
    for at, statement in enumerate(loop.body):
        if escapes(statement):
            kept += loop.body[at:]
            break
        is_constant = isinstance(statement, Let) and not statement.var.mutable
        # A load relies on the checks before it, so it may not pass one that stays.
        is_blocked = contains(Load, statement) and any(_may_guard(s, statement) for s in kept)
        if (
            (is_constant or _only_checks(statement))
            and changes.spares(statement)
            and not is_blocked
        ):
            lifted.append(statement)
            changes.variables -= declared(statement)
        elif ends := _at_both_ends(loop, statement, changes, known):
            lifted += ends
        else:
            kept.append(statement)
    if not lifted:
        return (loop,)
    loop = dataclasses.replace(loop, body=tuple(kept))
    runs = build.less(loop.start, loop.stop)
    if any(isinstance(statement, Let) for statement in lifted):
        return (If(runs, (*lifted, loop)),)
    return If(runs, tuple(lifted)), loop


def _may_guard(earlier: Stmt, statement: Stmt) -> bool:
    offsets = {var for load in find(Load, statement) for var in free(load.offset)}
    return any(offsets.intersection(free(check.ok)) for check in find(Check, earlier))


def _only_checks(statement: Stmt) -> bool:
    parts = list(statements([statement]))
    is_harmless = all(isinstance(part, Check | Let | For | If | Comment) for part in parts)
    return is_harmless and any(isinstance(part, Check) for part in parts)


def _at_both_ends(
    loop: For, statement: Stmt, changes: Changes, known: dict[Var, Expr]
) -> list[Stmt]:
    if not isinstance(statement, Check):
        return []
    inner = {var: value for var, value in known.items() if var in changes.variables}
    check = substitute(statement, inner)
    if not (isinstance(check.ok, Call) and check.ok.name == "in_range") or contains(Load, check):
        return []
    terms = dict(linear(check.ok.args[0]).terms)
    step = abs(terms.pop(loop.var, 0))
    # A longer step could wrap around, and land in range at both ends.
    is_even = step == 1 or (0 < step < 2**8 and is_size(loop.start) and is_size(loop.stop))
    if not (is_even and changes.spares(*terms, check.ok.args[1])):
        return []
    ends = loop.start, build.sub(loop.stop, build.ONE)
    return [build.refold(substitute(check, {loop.var: end})) for end in ends]
