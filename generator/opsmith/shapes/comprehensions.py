"""Lowers comprehensions, `zip` and `enumerate` to folds, which build no tuple they do not give."""

import ast
import functools
from typing import TYPE_CHECKING

from opsmith.load.code import mistake
from opsmith.load.guards import proved_given
from opsmith.shapes.choices import choose
from opsmith.shapes.kinds import ANY, INT, SHAPE, Kind, Typed, converted, tuple_of
from opsmith.shapes.program import Expr, Fold, Literal, Ref, call

if TYPE_CHECKING:
    from opsmith.shapes.expressions import Expressions

Comprehension = ast.GeneratorExp | ast.ListComp
_NEUTRAL: dict[str, Expr] = {
    "sum": Literal(0),
    "prod": Literal(1),
    "all": Literal(True),
    "any": Literal(False),
}


def fold_items(kind: str, source: Expr) -> Fold:
    return Fold(kind, ("item",), (source,), Ref("local", "item"))


def fold(lowerer: Expressions, kind: str, node: Comprehension, depth: int = 0) -> tuple[Expr, Kind]:
    """The fold of the items, and their kind."""
    scope, clause = lowerer.scope, node.generators[depth]
    if clause.is_async:
        raise mistake(node, "a shape expression cannot use this")
    sources = _sources(lowerer, clause.target, clause.iter)
    with scope.nested():
        names = tuple(_bind(lowerer, target, item) for target, _, item in sources)
        conditions = []
        for test in clause.ifs:
            conditions.append(lowerer.condition(test))
            scope.given |= proved_given(test, True)
        innermost = depth + 1 == len(node.generators)
        if innermost:
            typed = lowerer.item(node.elt)
            body, item = typed.expr, typed.kind
        else:
            body, item = fold(lowerer, kind, node, depth + 1)
    if kind == "tuple" and (conditions or not innermost):
        kind, body = "chain", call("pack", body) if innermost else body
    for condition in reversed(conditions):
        body = choose(scope, condition, body, _NEUTRAL.get(kind, call("pack")))
    return Fold(kind, names, tuple(source for _, source, _ in sources), body), item


def rows(lowerer: Expressions, node: ast.Call) -> Typed:
    """A `zip` or an `enumerate` that is not unpacked by a loop, as a tuple of tuples."""
    columns = _columns(lowerer, node)
    if columns is None:
        return _transposed(lowerer, node)
    sources = [_items(lowerer, column) for column in columns]
    item = functools.reduce(lambda a, b: lowerer.join(node, a, b), (k for _, k in sources), ANY)
    names = tuple(f"column{index}" for index in range(len(sources)))
    cells = (Typed(Ref("local", n), kind) for n, (_, kind) in zip(names, sources, strict=True))
    row = call("pack", *(converted(cell, item) for cell in cells))
    return Typed(Fold("tuple", names, tuple(s for s, _ in sources), row), tuple_of(tuple_of(item)))


def _transposed(lowerer: Expressions, node: ast.Call) -> Typed:
    """`zip(*tuples)`, whose number of tuples only the call decides."""
    table = lowerer.display(node.args)
    if not (table.kind.item and table.kind.item.item):
        raise mistake(node, f"`zip` takes tuples, and was given {table.kind}")
    every, row, index = (Ref("local", name) for name in ("rows", "row", "index"))
    shortest = Fold("min", (row.name,), (every,), call("length", row))
    indices = call("span", Literal(0), call("found_or", shortest, Literal(0)), Literal(1))
    column = Fold("tuple", (row.name,), (every,), call("at", row, index))
    columns = Fold("tuple", (index.name,), (indices,), column)
    return Typed(Fold("chain", (every.name,), (call("pack", table.expr),), columns), table.kind)


def _columns(lowerer: Expressions, node: ast.expr) -> list[ast.expr | Typed] | None:
    """The tuples that a `zip` or an `enumerate` takes side by side."""
    match node:
        case ast.Call(func=ast.Name(id="zip"), args=[_, *_], keywords=[]):
            return None if any(isinstance(a, ast.Starred) for a in node.args) else [*node.args]
        case ast.Call(func=ast.Name(id="enumerate"), args=[_] | [_, _], keywords=[]):
            start = lowerer.integer(node.args[1]) if node.args[1:] else Literal(0)
            return [Typed(call("counting", start), SHAPE), node.args[0]]
    return None


def _items(lowerer: Expressions, column: ast.expr | Typed) -> tuple[Expr, Kind]:
    return (column.expr, INT) if isinstance(column, Typed) else lowerer.sequence(column)


def _sources(
    lowerer: Expressions, target: ast.expr, source: ast.expr | Typed
) -> list[tuple[ast.expr, Expr, Kind]]:
    """Pairs each target with the tuple that it runs over."""
    if isinstance(target, ast.Tuple | ast.List) and not isinstance(source, Typed):
        if columns := _columns(lowerer, source):
            if len(columns) != len(target.elts):
                raise mistake(target, f"{len(columns)} items cannot be unpacked into this")
            pairs = zip(target.elts, columns, strict=True)
            return [found for pair in pairs for found in _sources(lowerer, *pair)]
    return [(target, *_items(lowerer, source))]


def _bind(lowerer: Expressions, target: ast.expr, kind: Kind) -> str:
    name = lowerer.scope.fresh(target.id if isinstance(target, ast.Name) else "items")
    _unpack(lowerer, target, Typed(Ref("local", name), kind))
    return name


def _unpack(lowerer: Expressions, target: ast.expr, value: Typed) -> None:
    if isinstance(target, ast.Name):
        lowerer.scope.locals[target.id] = value
    elif isinstance(target, ast.Tuple | ast.List) and value.kind.item:
        for index, element in enumerate(target.elts):
            item = call("at", value.expr, Literal(index))
            _unpack(lowerer, element, Typed(item, value.kind.item))
    else:
        raise mistake(target, f"{value.kind} cannot be unpacked into this")
