"""The functions that shape expressions may call."""

from __future__ import annotations

import ast
import functools
import itertools
from typing import TYPE_CHECKING

from opsmith.errors import suggest
from opsmith.load.code import mistake
from opsmith.shapes.kinds import ANY, BOOL, FLOAT, INT, SHAPE, Kind, Typed, tuple_of
from opsmith.shapes.program import END, START, Choose, Expr, Fold, Literal, Ref, call

if TYPE_CHECKING:
    from opsmith.shapes.expressions import Expressions

_FOLDS = ("sum", "prod", "min", "max", "all", "any")
_UNARY = {"abs": "absolute", "floor": "floor", "ceil": "ceil", "int": "to_int", "float": "to_float"}
_ARGUMENT_COUNTS = {
    **dict.fromkeys([*_UNARY, "tuple", "len", "reversed", "prod", "all", "any"], (1, 1)),
    **dict.fromkeys(["min", "max", "zip", "broadcast"], (1, END)),
    **dict.fromkeys(["ceil_div", "wrap"], (2, 2)),
    **dict.fromkeys(["sum", "enumerate"], (1, 2)),
    "range": (1, 3),
}


def fold_items(kind: str, source: Expr) -> Fold:
    return Fold(kind, ("item",), (source,), Ref("local", "item"))


def build_tuple(parts: list[tuple[Expr, bool]]) -> Expr:
    """A tuple from items, and from tuples (marked true) whose items are spliced in."""
    runs: list[Expr] = []
    for spliced, group in itertools.groupby(parts, key=lambda part: part[1]):
        exprs = [expr for expr, _ in group]
        runs += exprs if spliced else [call("pack", *exprs)]
    if len(runs) > 1:
        return call("join", *runs)
    return runs[0] if runs else call("pack")


def columns(lowerer: Expressions, node: ast.expr) -> list[tuple[Expr, Kind]] | None:
    """The tuples that a `zip` or an `enumerate` takes side by side."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
        return None
    if node.func.id not in ("zip", "enumerate"):
        return None
    _check_arguments(node.func.id, node)
    if node.func.id == "zip":
        return [lowerer.sequence(argument) for argument in node.args]
    source, item = lowerer.sequence(node.args[0])
    positions = call("span", Literal(0), call("length", source), Literal(1))
    if len(node.args) == 2:
        positions = call("add", positions, lowerer.integer(node.args[1]))
    return [(positions, INT), (source, item)]


def lower_call(lowerer: Expressions, node: ast.Call) -> Typed:
    name = ast.unparse(node.func)
    if name not in _ARGUMENT_COUNTS:
        message = f"`{name}` is not a function that shape expressions have"
        raise mistake(node, message, suggest(name, _ARGUMENT_COUNTS))
    _check_arguments(name, node)
    args = node.args
    if name in _FOLDS:
        return _fold(lowerer, name, node)
    if name in _UNARY:
        number = lowerer.value(args[0])
        item = number.kind.item or number.kind
        if not item.is_number:
            raise mistake(args[0], f"`{name}` needs numbers, and was given {number.kind}")
        kind = FLOAT if name == "float" or (name == "abs" and item == FLOAT) else INT
        return Typed(call(_UNARY[name], number.expr), tuple_of(kind) if number.kind.item else kind)
    if name in ("ceil_div", "wrap"):
        return lowerer.binary(node, name, lowerer.value(args[0]), lowerer.value(args[1]))
    if name == "range":
        bounds = [lowerer.integer(argument) for argument in args]
        bounds = [Literal(0), *bounds] if len(bounds) == 1 else bounds
        return Typed(call("span", *[*bounds, Literal(1)][:3]), SHAPE)
    if name == "broadcast":
        shapes = lowerer.display(args)
        if not (shapes.kind.item and shapes.kind.item.is_shape):
            raise mistake(node, "`broadcast` takes shapes", "write `broadcast(x.shape, y.shape)`")
        return Typed(call("broadcast", shapes.expr), SHAPE)
    if zipped := columns(lowerer, node):
        names = tuple(f"column{index}" for index in range(len(zipped)))
        item = functools.reduce(lambda a, b: lowerer.join(node, a, b), (k for _, k in zipped), ANY)
        row = call("pack", *(Ref("local", column) for column in names))
        rows = Fold("tuple", names, tuple(source for source, _ in zipped), row)
        return Typed(rows, tuple_of(tuple_of(item)))
    source, item = lowerer.sequence(args[0])
    if name == "len":
        return Typed(call("length", source), INT)
    if name == "reversed":
        source = call("part", source, Literal(-1), Literal(START), Literal(-1))
    return Typed(source, tuple_of(item))


def _check_arguments(name: str, node: ast.Call) -> None:
    least, most = _ARGUMENT_COUNTS[name]
    if not least <= len(node.args) <= most:
        wanted = least if least == most else f"{least} or more" if most == END else f"{least} to {most}"
        raise mistake(node, f"`{name}` takes {wanted} arguments, and was given {len(node.args)}")
    for keyword in node.keywords:
        if keyword.arg != "default" or name not in ("min", "max"):
            raise mistake(keyword, f"`{name}` has no `{keyword.arg}`")


def _fold(lowerer: Expressions, name: str, node: ast.Call) -> Typed:
    first = node.args[0]
    result: Expr
    if name in ("min", "max") and (len(node.args) > 1 or isinstance(first, ast.Starred)):
        items = lowerer.display(node.args)
        result, item = fold_items(name, items.expr), items.kind.item or ANY
    elif isinstance(first, ast.GeneratorExp | ast.ListComp):
        result, item = lowerer.comprehension(name, first, first.generators)
    else:
        source, item = lowerer.sequence(first)
        result = fold_items(name, source)
    if not item.is_number:
        raise mistake(first, f"`{name}` needs numbers, and was given {tuple_of(item)}")
    if name in ("all", "any"):
        return Typed(result, BOOL)
    typed = Typed(result, FLOAT if item == FLOAT else INT)
    if name == "sum" and len(node.args) == 2:
        return lowerer.binary(node, "add", lowerer.value(node.args[1]), typed)
    if node.keywords:
        default = lowerer.value(node.keywords[0].value)
        filled = call("length", lowerer.sequence(first)[0])
        kind = lowerer.join(node, typed.kind, default.kind)
        return Typed(Choose(filled, result, default.expr), kind)
    return typed
