"""Subscripts and conditions that move evenly with a loop's variable."""

import itertools
from collections import Counter
from dataclasses import dataclass

from opsmith.analysis.effects import Changes
from opsmith.ir import build
from opsmith.ir.linear import tidy
from opsmith.ir.nodes import Call, Expr, Var
from opsmith.ir.types import INT
from opsmith.ir.walk import substitute, uses

Monomial = frozenset[tuple[Expr, int]]


def slope(expr: Expr, var: Var) -> Expr | None:
    """How far the expression moves when the variable steps, if that is always the same."""
    if not uses(var, expr):
        return build.ZERO
    if expr is var:
        return build.ONE
    if not (
        isinstance(expr, Call) and expr.type == INT and expr.name in ("add", "sub", "mul", "neg")
    ):
        return None
    slopes = [found for arg in expr.args if (found := slope(arg, var))]
    if len(slopes) < len(expr.args):
        return None
    if expr.name != "mul":
        return tidy(build.call(expr.name, *slopes))
    left, right = expr.args
    if uses(var, left) and uses(var, right):
        return None
    return build.mul(slopes[0], right) if uses(var, left) else build.mul(left, slopes[1])


def at(expr: Expr, var: Var, value: Expr) -> Expr:
    return build.refold(substitute(expr, {var: value}))


def _polynomial(expr: Expr) -> Counter[Monomial]:
    result = Counter[Monomial]()
    if (value := build.known(expr)) is not None:
        result[frozenset()] = value
    elif isinstance(expr, Call) and expr.type == INT and expr.name in ("add", "sub"):
        result.update(_polynomial(expr.args[0]))
        (result.update if expr.name == "add" else result.subtract)(_polynomial(expr.args[1]))
    elif isinstance(expr, Call) and expr.type == INT and expr.name == "mul":
        for (one, a), (other, b) in itertools.product(*(_polynomial(e).items() for e in expr.args)):
            result[frozenset((Counter(dict(one)) + Counter(dict(other))).items())] += a * b
    else:
        result[frozenset([(expr, 1)])] = 1
    return result


def same_value(left: Expr, right: Expr) -> bool:
    """Whether they are equal once multiplied out."""
    return not any(_polynomial(build.sub(left, right)).values())


@dataclass(frozen=True)
class Bound:
    """`excused or slope * var + base >= 0`."""

    excused: Expr
    slope: Expr
    base: Expr


def conjuncts(condition: Expr) -> list[Expr]:
    if isinstance(condition, Call) and condition.name == "and":
        return [part for arg in condition.args for part in conjuncts(arg)]
    inner = build.negate(condition)
    if isinstance(inner, Call) and inner.name == "or":
        return [part for arg in inner.args for part in conjuncts(build.negate(arg))]
    return [condition]


def bounds(condition: Expr, var: Var, changes: Changes) -> list[Bound] | None:
    """The condition as bounds on the variable, if it holds on one interval of the loop."""
    found: list[Bound] = []
    for part in conjuncts(condition):
        if changes.spares(part):
            found.append(Bound(part, build.ZERO, build.number(-1)))
            continue
        if isinstance(part, Call) and part.name == "or" and changes.spares(part.args[0]):
            inner = bounds(part.args[1], var, changes)
            if inner is None:
                return None
            found += [Bound(build.either(part.args[0], b.excused), b.slope, b.base) for b in inner]
            continue
        gaps = _gaps(part)
        if not gaps:
            return None
        for gap in gaps:
            step, base = slope(gap, var), tidy(at(gap, var, build.ZERO))
            if step is None or not changes.spares(step, base):
                return None
            found.append(Bound(build.FALSE, step, base))
    return found


def _gaps(test: Expr) -> list[Expr]:
    """What the comparison requires not to be negative."""
    is_negated = isinstance(test, Call) and test.name == "not"
    test = build.negate(test) if is_negated else test
    if not isinstance(test, Call) or [arg.type for arg in test.args] != [INT, INT]:
        return []
    low, high = test.args
    if test.name == "in_range" and not is_negated:
        return [low, build.sub(build.sub(high, low), build.ONE)]
    if test.name not in ("lt", "le"):
        return []
    gap = build.sub(low, high) if is_negated else build.sub(high, low)
    return [build.sub(gap, build.ONE) if (test.name == "lt") != is_negated else gap]
