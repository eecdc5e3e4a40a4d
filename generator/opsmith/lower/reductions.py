"""sum, prod, max, min, any, all, argmax and argmin."""

import ast
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import Accumulate, Assign, Call, Check, Expr, If, Stmt, Var
from opsmith.ir.types import BOOL
from opsmith.ir.walk import contains
from opsmith.lower import arithmetic, fields, sequences, tuples
from opsmith.lower.frames import Cell
from opsmith.lower.hints import learn
from opsmith.lower.values import Run, Scalar, Tensor, Tuple, Value

if TYPE_CHECKING:
    from opsmith.lower.expressions import Expressions

NAMES = ("sum", "prod", "max", "min", "any", "all", "argmax", "argmin")

_PAIRS = {"sum": "add", "prod": "mul", "max": "maximum", "min": "minimum"}

Term = Callable[[], Value]


def reduce(e: Expressions, op: str, node: ast.expr, default: ast.expr | None) -> Value:
    b = e.b
    source = None if isinstance(node, sequences.Comprehension) else e.lower(node)
    is_plain = not op.startswith("arg") and default is None
    if (
        isinstance(source, Tuple)
        and is_plain
        and op in _PAIRS
        and any(_is_whole(e, p) for p in source.parts)
    ):
        parts = [part for part in source.parts if not isinstance(part, Run)]
        if len(parts) == len(source.parts):
            first = e.apply("add", arithmetic.literal(0), parts[0]) if op == "sum" else parts[0]
            return functools.reduce(functools.partial(e.apply, _PAIRS[op]), parts[1:], first)
    if isinstance(source, Tuple) and is_plain:
        return tuples.fold(b, op, Tuple(tuple(_numbers(e, source))))
    local = (e.frame.calls + (node,), op)
    type = BOOL if op in ("any", "all") else e.local_types.of_items(local)
    if op in ("sum", "prod"):
        type = types.derive(dtypes.summing, type)
    elif types.may_be(type, dtypes.COMPLEX):
        raise b.error(f"`{op}` is not defined for complex numbers")
    reducer: _Value | _Position | _Tensors
    if node in b.hints.whole_terms:
        reducer = _Tensors(e, op, type, node)
    else:
        reducer = (_Position if op.startswith("arg") else _Value)(e, op, type, default is not None)

    def visit(term: Term) -> None:
        with b.block() as steps:
            given = term()
            if isinstance(reducer, _Tensors):
                value = e.as_field(given)
            elif is_plain and op in _PAIRS and _is_whole(e, given):
                learn(b.hints.whole_terms, node)
            else:
                with b.located(getattr(node, "elt", node)):
                    value = e.as_number(given)
            e.local_types.of(local, Scalar(value.expr))
            reducer.take(arithmetic.truth(value) if type == BOOL else build.cast(value.expr, type))
        b.emit(*reducer.unless_decided(steps))

    if isinstance(node, sequences.Comprehension):
        sequences.comprehend(e, node, lambda: visit(lambda: e.lower(node.elt)))
    elif isinstance(source, Tensor | Scalar):
        fields.each_element(b, source, lambda value: visit(lambda: value))
    else:
        assert source
        items = e.as_sequence(source, node)
        with b.loop("k", build.ZERO, sequences.length(items)) as k:
            visit(lambda: sequences.item(b, items, k))
    if isinstance(reducer, _Tensors):
        return reducer.result()
    result, is_filled = reducer.finish()
    if default:
        return arithmetic.choose(is_filled, result, e.number(default))
    if op.startswith("arg"):
        b.check(is_filled, "ValueError", f"`{op}` was given nothing to choose from")
    return result


def _numbers(e: Expressions, items: Tuple) -> list[Value | Run]:
    return [part if isinstance(part, Run) else e.as_number(part) for part in items.parts]


def _is_whole(e: Expressions, term: Value | Run) -> bool:
    """Whether a term is meant as a tensor. A plain input of unknown rank must be a number."""
    if not isinstance(term, Tensor | Scalar):
        return False

    def is_plain_input(tensor: Tensor) -> bool:
        spec = e.interface.tensors.get(tensor.name)
        return bool(spec and tensor.declared and not spec.variadic)

    sources = fields.sources(e.b, e.as_field(term))
    return e.has_dimensions(term) or not all(map(is_plain_input, sources))


class _Tensors:
    """Combines whole tensors, element by element."""

    def __init__(self, e: Expressions, op: str, type: types.Type, node: ast.expr) -> None:
        self.e, self.op = e, op
        self.cell = Cell(e.b, e.local_types, node, (e.frame.calls + (node,), "total"))
        self.cell.write(Scalar(build.identity(op, type)))

    def take(self, term: Expr) -> None:
        self.cell.write(self.e.apply(_PAIRS[self.op], self.cell.read(), Scalar(term)))

    def unless_decided(self, steps: list[Stmt]) -> list[Stmt]:
        return steps

    def result(self) -> Value:
        return self.e.as_field(self.cell.read())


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
