"""Integer expressions as sums of atoms, so that they can be compared and bounded."""

from collections.abc import Mapping
from dataclasses import dataclass

from opsmith.ir import build
from opsmith.ir.nodes import Call, Const, Expr, Fold, Var
from opsmith.ir.types import INT


@dataclass(frozen=True)
class Linear:
    terms: Mapping[Expr, int]
    constant: int = 0

    def plus(self, other: Linear, times: int = 1) -> Linear:
        terms = dict(self.terms)
        for atom, factor in other.terms.items():
            terms[atom] = terms.get(atom, 0) + factor * times
        kept = {atom: factor for atom, factor in terms.items() if factor}
        return Linear(kept, self.constant + other.constant * times)

    @property
    def value(self) -> int | None:
        return None if self.terms else self.constant

    def expr(self) -> Expr:
        result: Expr = build.ZERO
        signed = sorted(self.terms.items(), key=lambda term: term[1] < 0)
        for atom, factor in [*signed, (build.ONE, self.constant)]:
            size = (abs(factor) + 2**63) % 2**64 - 2**63
            term = build.mul(atom, build.number(size))
            result = build.call("add" if factor > 0 else "sub", result, term)
        return result


NOUGHT = Linear({})


def linear(expr: Expr) -> Linear:
    if (value := build.known(expr)) is not None:
        return Linear({}, value)
    if isinstance(expr, Call) and expr.type == INT and expr.name in ("add", "sub", "mul", "neg"):
        left, right = linear(expr.args[0]), linear(expr.args[-1])
        if expr.name == "neg":
            return NOUGHT.plus(left, -1)
        if expr.name != "mul":
            return left.plus(right, 1 if expr.name == "add" else -1)
        for factor, other in ((left.value, right), (right.value, left)):
            if factor is not None:
                return NOUGHT.plus(other, factor)
    return Linear({expr: 1})


def tidy(expr: Expr) -> Expr:
    return linear(expr).expr()


def is_size(expr: Expr) -> bool:
    """Whether it is a dimension or a count: not negative, and far from overflow."""
    match expr:
        case Const():
            return 0 <= expr.value < 2**31
        case Var():
            return expr.is_size
        case Fold():
            return expr.op == "size" and is_size(expr.body)
        case Call(name="item"):
            return is_size(expr.args[0])
        case Call(name="size_times" | "select"):
            return all(map(is_size, expr.args[-2:]))
        case Call(name="slice_edge"):
            return expr.args[2] == build.ONE
    return isinstance(expr, Call) and expr.name in ("count", "part_count", "size", "pieces")
