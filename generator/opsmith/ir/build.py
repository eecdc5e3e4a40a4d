"""Makes expressions, folding what is known."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

from opsmith import dtypes
from opsmith.ir import types
from opsmith.ir.nodes import Call, Const, Expr, Fold, Node, Var
from opsmith.ir.types import BOOL, DIMS, FLOAT, FLOATS, INT, Type
from opsmith.ir.walk import find, rewrite, substitute

ZERO, ONE = Const(0, INT), Const(1, INT)
TRUE, FALSE = Const(True, BOOL), Const(False, BOOL)

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "neg": operator.neg,
}
_COMPARISONS: dict[str, Callable[..., Any]] = {
    "lt": operator.lt,
    "le": operator.le,
    "eq": operator.eq,
    "in_range": lambda index, limit: 0 <= index < limit,
}


def number(value: int) -> Const:
    return Const(value, INT)


def known(expr: Expr) -> int | None:
    """The value of an int64 constant."""
    return int(expr.value) if isinstance(expr, Const) and expr.type == INT else None


def call(name: str, *args: Expr, type: Type | None = None) -> Expr:
    """The call, of its first argument's type unless it compares or `type` says otherwise."""
    type = type or (BOOL if name in _COMPARISONS else args[0].type)
    if args and all(isinstance(arg, Const) and arg.type in (INT, FLOAT) for arg in args):
        values = [arg.value for arg in args if isinstance(arg, Const)]
        if name in _COMPARISONS:
            return Const(_COMPARISONS[name](*values), BOOL)
        if name in _ARITHMETIC:
            value = _ARITHMETIC[name](*values)
            return Const((value + 2**63) % 2**64 - 2**63 if type == INT else value, type)
    if type == INT and len(args) == 2:
        left, right = args
        if name in ("mul", "size_times") and ZERO in args:
            return ZERO
        if (name, right) in (("add", ZERO), ("sub", ZERO), ("mul", ONE), ("size_times", ONE)):
            return left
        if (name, left) in (("add", ZERO), ("mul", ONE), ("size_times", ONE)):
            return right
    return Call(name, args, type)


def add(*terms: Expr) -> Expr:
    return functools.reduce(lambda a, b: call("add", a, b), (ZERO, *terms))


def sub(left: Expr, right: Expr) -> Expr:
    return call("sub", left, right)


def mul(left: Expr, right: Expr) -> Expr:
    return call("mul", left, right)


def less(left: Expr, right: Expr) -> Expr:
    return call("lt", left, right)


def negate(condition: Expr) -> Expr:
    if isinstance(condition, Const):
        return Const(not condition.value, BOOL)
    if isinstance(condition, Call) and condition.name == "not":
        return condition.args[0]
    return Call("not", (condition,), BOOL)


def _chain(name: str, neutral: Const, conditions: Iterable[Expr]) -> Expr:
    kept = [condition for condition in dict.fromkeys(conditions) if condition != neutral]
    if negate(neutral) in kept:
        return negate(neutral)
    return functools.reduce(lambda a, b: Call(name, (a, b), BOOL), kept) if kept else neutral


def both(*conditions: Expr) -> Expr:
    return _chain("and", TRUE, conditions)


def either(*conditions: Expr) -> Expr:
    return _chain("or", FALSE, conditions)


def select(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if isinstance(condition, Const):
        return then if condition.value else otherwise
    return Call("select", (condition, then, otherwise), then.type)


def holds(outer: str, inner: str) -> bool:
    """Whether every value of one dtype is also one of the other."""
    if dtypes.is_whole(outer) and dtypes.is_whole(inner):
        (low, high), (least, most) = dtypes.limits(outer), dtypes.limits(inner)
        return low <= least and most <= high
    return outer in (inner, dtypes.computing(inner))


def cast(value: Expr, type: Type) -> Expr:
    if value.type == type:
        return value
    if isinstance(value, Call) and value.name == "cast":
        source = value.args[0]
        if all(holds(*pair) for pair in types.variants(value.type, source.type)):
            return cast(source, type)
    if isinstance(value, Const) and value.type in (BOOL, INT, FLOAT):
        if all(_keeps(value.value, dtype) for dtype in type):
            convert = bool if type == BOOL else float if type == FLOAT else int
            return Const(convert(value.value) if type in (BOOL, INT, FLOAT) else value.value, type)
    return Call("cast", (value,), type)


def _keeps(value: float, dtype: str) -> bool:
    """Whether a plain C cast of the literal gives what the language's cast would."""
    if dtypes.is_whole(dtype):
        low, high = dtypes.limits(dtype)
        return isinstance(value, int) and low <= value <= high
    return dtype not in dtypes.HALF


def identity(op: str, type: Type) -> Expr:
    if op in ("max", "min"):
        return Call("lowest" if op == "max" else "highest", (), type)
    return cast(ONE if op in ("prod", "all", "size") else ZERO, type)


def combine(op: str, left: Expr, right: Expr) -> Expr:
    if op in ("any", "all"):
        return (either if op == "any" else both)(left, right)
    names = {"sum": "add", "prod": "mul", "max": "maximum", "min": "minimum", "size": "size_times"}
    return call(names[op], left, right)


def accumulated(op: str, so_far: Expr, term: Expr) -> Expr:
    """What an Accumulate stores. A sum of bools is their `or`."""
    if op == "sum" and "bool" in so_far.type:
        return call("accumulate", so_far, term)
    return combine(op, so_far, term)


def count(table: Expr) -> Expr:
    return Call("count", (table,), INT)


def item(table: Expr, position: Expr) -> Expr:
    """An item of a table. Out of range it is 0, so it is safe to read early."""
    return Call("item", (table, position), FLOAT if table.type == FLOATS else INT)


@functools.cache
def _position(height: int) -> Var:
    return Var("d", INT, is_size=True)


def fold(op: str, length: Expr, body: Callable[[Expr], Expr]) -> Expr:
    """Equal folds come out as equal trees: the position is named by how deep they nest."""
    placeholder = Var("d", INT, is_size=True)
    value = body(placeholder)
    if op != "table" and value == identity(op, value.type):
        return value
    position = _position(_height(value, length))
    value = substitute(value, {placeholder: position})
    return Fold(op, position, length, value, DIMS if op == "table" else value.type)


def _height(*roots: Expr) -> int:
    return max((1 + _height(f.body, f.length) for f in find(Fold, *roots)), default=0)


def refold[N: Node](node: N) -> N:
    """Folds again, after a substitution made more known."""

    def rule(part: Node) -> Node:
        if isinstance(part, Call) and part.name in (*_ARITHMETIC, *_COMPARISONS, "size_times"):
            return call(part.name, *part.args, type=part.type)
        return select(*part.args) if isinstance(part, Call) and part.name == "select" else part

    return rewrite(node, rule)
