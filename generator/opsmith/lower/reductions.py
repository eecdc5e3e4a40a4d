"""sum, prod, max, min, any, all, argmax and argmin."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import Accumulate, Assign, Call, Check, Expr, If, Stmt, Var
from opsmith.ir.types import BOOL, INT
from opsmith.ir.walk import contains
from opsmith.lower import arithmetic, fields, sequences, tuples
from opsmith.lower.values import Run, Scalar, Tensor, Tuple, Value

if TYPE_CHECKING:
    from opsmith.lower.expressions import Expressions

NAMES = ("sum", "prod", "max", "min", "any", "all", "argmax", "argmin")

Term = Callable[[], Scalar]


def reduce(e: Expressions, op: str, node: ast.expr, default: ast.expr | None) -> Value:
    b = e.b
    source = None if isinstance(node, sequences.Comprehension) else e.lower(node)
    if isinstance(source, Tuple) and not op.startswith("arg") and default is None:
        return tuples.fold(b, op, Tuple(tuple(_numbers(e, source))))
    local = (e.frame.calls + (node,), op)
    type = BOOL if op in ("any", "all") else e.local_types.guess(local, (INT, False))[0]
    if op in ("sum", "prod"):
        type = types.derive(dtypes.summing, type)
    elif types.may_be(type, dtypes.COMPLEX):
        raise b.error(f"`{op}` is not defined for complex numbers")
    reducer = (_Position if op.startswith("arg") else _Value)(e, op, type, default is not None)

    def visit(term: Term) -> None:
        with b.block() as steps:
            value = term()
            e.local_types.of(local, Scalar(value.expr))
            reducer.take(arithmetic.truth(value) if type == BOOL else build.cast(value.expr, type))
        b.emit(*reducer.unless_decided(steps))

    if isinstance(node, sequences.Comprehension):
        sequences.comprehend(e, node, lambda: visit(lambda: e.number(node.elt)))
    elif isinstance(source, Tensor | Scalar):
        fields.each_element(b, source, lambda value: visit(lambda: value))
    else:
        assert source
        items = e.as_sequence(source, node)
        with b.loop("k", build.ZERO, sequences.length(items)) as k:
            visit(lambda: e.as_number(sequences.item(b, items, k)))
    result, is_filled = reducer.finish()
    if default:
        return arithmetic.choose(is_filled, result, e.number(default))
    if op.startswith("arg"):
        b.check(is_filled, "ValueError", f"`{op}` was given nothing to choose from")
    return result


def _numbers(e: Expressions, items: Tuple) -> list[Value | Run]:
    return [part if isinstance(part, Run) else e.as_number(part) for part in items.parts]


class _Value:
    def __init__(self, e: Expressions, op: str, type: types.Type, counts: bool) -> None:
        self.b, self.op = e.b, op
        name = {"sum": "total", "prod": "product", "max": "largest", "min": "smallest"}.get(op, op)
        if op == "sum":
            self.var = e.b.variable(Call("empty", (), type), name, "total")
        else:
            self.var = e.b.variable(build.identity(op, type), name)
        self.seen = e.b.variable(build.FALSE, "seen") if counts else None

    def take(self, term: Expr) -> None:
        self.b.emit(Accumulate(self.op, self.var, term))
        if self.seen:
            self.b.emit(Accumulate("any", self.seen, build.TRUE))

    def unless_decided(self, steps: list[Stmt]) -> list[Stmt]:
        """`any` and `all` stop at the answer, which shows only if a later term would raise."""
        if self.op not in ("any", "all") or not contains(Check, *steps):
            return steps
        return [If(self.var if self.op == "all" else build.negate(self.var), tuple(steps))]

    def finish(self) -> tuple[Scalar, Expr]:
        value = build.call("total_value", self.var) if self.op == "sum" else self.var
        return Scalar(value), self.seen or build.TRUE


class _Position:
    def __init__(self, e: Expressions, op: str, type: types.Type, counts: bool) -> None:
        self.b, self.op = e.b, op.removeprefix("arg")
        self.best = e.b.variable(build.identity(self.op, type), "best")
        self.place: Var = e.b.variable(build.ZERO, "best_at")
        self.seen = e.b.variable(build.ZERO, "seen")

    def take(self, term: Expr) -> None:
        candidate = self.b.settle(term, "candidate")
        beats = Call(f"beats_{self.op}", (candidate, self.best), BOOL)
        self.b.emit(If(beats, (Assign(self.best, candidate), Assign(self.place, self.seen))))
        self.b.emit(Assign(self.seen, build.add(self.seen, build.ONE)))

    def unless_decided(self, steps: list[Stmt]) -> list[Stmt]:
        return steps

    def finish(self) -> tuple[Scalar, Expr]:
        return Scalar(self.place), build.less(build.ZERO, self.seen)
