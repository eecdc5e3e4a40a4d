"""The functions that shape expressions may call."""

import ast
import dataclasses
import itertools
from typing import TYPE_CHECKING

from opsmith.errors import suggest
from opsmith.load.code import mistake
from opsmith.load.sizes import BOUNDED
from opsmith.shapes import comprehensions
from opsmith.shapes.choices import is_at_hand
from opsmith.shapes.comprehensions import Comprehension, fold_items
from opsmith.shapes.kinds import ANY, BOOL, FLOAT, INT, SHAPE, Kind, Typed, converted, tuple_of
from opsmith.shapes.program import END, START, Expr, Fold, Literal, Operation, Primitive, Ref, call

if TYPE_CHECKING:
    from opsmith.shapes.expressions import Expressions

_FOLDS = ("sum", "prod", "min", "max", "all", "any")
_UNARY = {"abs": "absolute", "floor": "floor", "ceil": "ceil", "int": "to_int", "float": "to_float"}
_ARGUMENT_COUNTS = {
    **dict.fromkeys([*_UNARY, "tuple", "len", "ord", "reversed", "prod", "all", "any"], (1, 1)),
    **dict.fromkeys(["min", "max", "zip", "broadcast"], (1, END)),
    **dict.fromkeys(["ceil_div", "wrap"], (2, 2)),
    **dict.fromkeys(["sum", "enumerate"], (1, 2)),
    "range": (1, 3),
}


def build_tuple(parts: list[tuple[Expr, bool]]) -> Expr:
    """A tuple from items, and from tuples (marked true) whose items are spliced in."""
    runs: list[Expr] = []
    for spliced, group in itertools.groupby(parts, key=lambda part: part[1]):
        exprs = [expr for expr, _ in group]
        runs += exprs if spliced else [call("pack", *exprs)]
    if len(runs) > 1:
        return call("join", *runs)
    return runs[0] if runs else call("pack")


def lower_call(lowerer: Expressions, node: ast.Call) -> Typed:
    name = ast.unparse(node.func)
    if name == BOUNDED:
        return Typed(call("at_most", lowerer.integer(node.args[0])), INT)
    if name not in _ARGUMENT_COUNTS:
        message = f"`{name}` is not a function that shape expressions have"
        raise mistake(node, message, suggest(name, _ARGUMENT_COUNTS))
    _check_arguments(name, node)
    args = node.args
    if name == "ord":
        return Typed(Literal(_code(args[0])), INT)
    if name in _FOLDS:
        return _fold(lowerer, name, node)
    if name in _UNARY:
        number = lowerer.value(args[0])
        item = number.kind.item or number.kind
        if not item.is_number:
            raise mistake(args[0], f"`{name}` needs numbers, and was given {number.kind}")
        kind = FLOAT if name == "float" or (name == "abs" and item == FLOAT) else INT
        if number.kind.item:
            return Typed(call("apply", Operation(_UNARY[name]), number.expr), tuple_of(kind))
        return Typed(call(_UNARY[name], number.expr), kind)
    if name in ("ceil_div", "wrap"):
        return lowerer.binary(node, name, lowerer.value(args[0]), lowerer.value(args[1]))
    if name == "range":
        bounds = [lowerer.integer(argument) for argument in args]
        bounds = [Literal(0), *bounds] if len(bounds) == 1 else bounds
        return Typed(call("span", *[*bounds, Literal(1)][:3]), SHAPE)
    if name == "broadcast":
        return _broadcast(lowerer, node)
    if name in ("zip", "enumerate"):
        return comprehensions.rows(lowerer, node)
    source, item = lowerer.sequence(args[0])
    if name == "len":
        if isinstance(source, Primitive) and source.name == "values_of":
            # The shape knows it even when the values are unknown.
            return Typed(call("at", source.args[1], Literal(0)), INT)
        return Typed(call("length", source), INT)
    if name == "reversed":
        source = call("part", source, Literal(-1), Literal(START), Literal(-1))
    return Typed(source, tuple_of(item))


def _check_arguments(name: str, node: ast.Call) -> None:
    least, most = _ARGUMENT_COUNTS[name]
    if not least <= len(node.args) <= most:
        wanted = (
            least if least == most else f"{least} or more" if most == END else f"{least} to {most}"
        )
        raise mistake(node, f"`{name}` takes {wanted} arguments, and was given {len(node.args)}")
    for keyword in node.keywords:
        if keyword.arg != "default" or name not in ("min", "max"):
            raise mistake(keyword, f"`{name}` has no `{keyword.arg}`")


def _code(node: ast.expr) -> int:
    match node:
        case ast.Constant(value=str(letter)) if len(letter) == 1 and letter.isascii():
            return ord(letter)
    raise mistake(node, "`ord` takes one ASCII character, in quotes")


def _broadcast(lowerer: Expressions, node: ast.Call) -> Typed:
    shapes = lowerer.display(node.args)
    if not (shapes.kind.item and shapes.kind.item.is_shape):
        raise mistake(node, "`broadcast` takes shapes", "write `broadcast(x.shape, y.shape)`")
    if isinstance(shapes.expr, Fold) and shapes.expr.kind == "tuple":
        return Typed(dataclasses.replace(shapes.expr, kind="broadcast"), SHAPE)
    return Typed(call("broadcast", shapes.expr), SHAPE)


def _fold(lowerer: Expressions, name: str, node: ast.Call) -> Typed:
    result, item = _fold_arguments(lowerer, name, node)
    if not item.is_number:
        raise mistake(node.args[0], f"`{name}` needs numbers, and was given {tuple_of(item)}")
    if name in ("all", "any"):
        return Typed(result, BOOL)
    typed = Typed(result, FLOAT if item == FLOAT else INT)
    if node.keywords:
        default = lowerer.value(node.keywords[0].value)
        kind = lowerer.join(node, typed.kind, default.kind)
        return Typed(call("found_or", converted(typed, kind), converted(default, kind)), kind)
    if name in ("min", "max"):
        return Typed(call("found", result), typed.kind)
    if item == FLOAT:
        # With no items it would be an int.
        typed = Typed(call("to_float", result), FLOAT)
    if len(node.args) == 2:
        return lowerer.binary(node, "add", lowerer.value(node.args[1]), typed)
    return typed


def _fold_arguments(lowerer: Expressions, name: str, node: ast.Call) -> tuple[Expr, Kind]:
    first = node.args[0]
    if name in ("min", "max") and (len(node.args) > 1 or isinstance(first, ast.Starred)):
        items = lowerer.display(node.args)
        return fold_items(name, items.expr), items.kind.item or ANY
    # A list is built whole before `all` or `any` can stop early.
    stops_early = name in ("all", "any") and isinstance(first, ast.ListComp)
    if isinstance(first, Comprehension) and not stops_early:
        return comprehensions.fold(lowerer, name, first)
    source, item = lowerer.sequence(first)
    return _streamed_comparison(lowerer, name, first, source) or fold_items(name, source), item


def _streamed_comparison(
    lowerer: Expressions, name: str, node: ast.expr, source: Expr
) -> Fold | None:
    """`all(values >= 0)` and the like, without the tuple of answers, which may be long."""
    match node, source:
        case ast.Compare(left, [_], [right]), Primitive("each", (Operation(test), a, b)):
            tuples = [lowerer.value(side).kind.item is not None for side in (left, right)]
        case _:
            return None
    if all(tuples):
        return None
    items, bound = (a, b) if tuples[0] else (b, a)
    with lowerer.scope.nested():
        item, limit = (Ref("local", lowerer.scope.fresh(stem)) for stem in ("item", "limit"))
    operands = (item, bound if is_at_hand(bound) else limit)
    inner = Fold(name, (item.name,), (items,), call(test, *operands[:: 1 if tuples[0] else -1]))
    return inner if is_at_hand(bound) else Fold(name, (limit.name,), (call("pack", bound),), inner)
