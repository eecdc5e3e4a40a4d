"""Reads a whole-tensor `compute` as plain formulas, one set for each way through its branches."""

import ast
import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from opsmith.model import Op

MAX_PATHS = 16
MAX_NODES = 4000


class NotDerivable(Exception):
    """Says why an op is more than formulas over whole tensors."""


def no_rule(node: ast.AST) -> NotDerivable:
    return NotDerivable(f"there is no rule for `{ast.unparse(node).splitlines()[0].rstrip(':')}`")


@dataclass(frozen=True)
class Store:
    """`output = value` or `output += value`, with no temporaries left in the value."""

    output: str
    shape: ast.expr | None
    """What the output is reshaped to first."""
    value: ast.expr
    adds: bool


@dataclass(frozen=True)
class Branch:
    condition: ast.expr
    then: Paths
    otherwise: Paths


Paths = Branch | list[Store]


class _Undecided(Exception):
    def __init__(self, condition: ast.expr) -> None:
        self.condition = condition


def read_paths(op: Op, decided: Mapping[str, bool] | None = None) -> Paths:
    """Starts again at each new condition, once for either answer."""
    assert op.compute
    decided = decided or {}
    if 2 ** len(decided) > MAX_PATHS:
        raise NotDerivable(f"`compute` has more than {MAX_PATHS} ways through its branches")
    reader = _Reader(op, decided)
    try:
        reader.run(op.compute.tree.body, reader.top)
    except _Undecided as fork:
        key = ast.unparse(fork.condition)
        return Branch(fork.condition, *(read_paths(op, {**decided, key: a}) for a in (True, False)))
    return reader.stores


class _Reader:
    def __init__(self, op: Op, decided: Mapping[str, bool]) -> None:
        self.decided = decided
        self.outputs = {t.name: t.shape and ast.unparse(t.shape.expression) for t in op.outputs}
        self.top: dict[str, ast.expr] = {}
        self.stores: list[Store] = []
        self.views: dict[str, tuple[str, ast.expr]] = {}
        self.functions: dict[str, ast.FunctionDef] = {}

    def run(self, body: Sequence[ast.stmt], names: dict[str, ast.expr]) -> ast.expr | None:
        """Gives what the statements return, if they do."""
        for statement in body:
            match statement:
                case ast.Assign(
                    [ast.Name(name)], ast.Call(ast.Name("reshape"), [ast.Name(whole), shape])
                ) if (whole in self.outputs):
                    self.views[name] = whole, self.formula(shape, names)
                case ast.Assign([ast.Name(name)], value):
                    self.assign(name, self.formula(value, names), names, adds=False)
                case ast.AugAssign(ast.Name(name), operator, value):
                    self.update(name, operator, self.formula(value, names), names)
                case ast.If(test, then, otherwise):
                    if result := self.run(then if self.holds(test, names) else otherwise, names):
                        return result
                case ast.FunctionDef(name) if names is self.top:
                    self.functions[name] = statement
                case ast.Return(ast.expr() as value):
                    return self.formula(value, names)
                case ast.Assert() | ast.Pass() | ast.Expr(ast.Constant()):
                    pass  # The forward call has checked it.
                case _:
                    raise no_rule(statement)
        return None

    def assign(self, name: str, value: ast.expr, names: dict[str, ast.expr], adds: bool) -> None:
        if name not in self.outputs and name not in self.views:
            names[name] = value
            return
        output, shape = self.views.get(name, (name, None))
        match value:
            case ast.Call(ast.Name("reshape"), [ast.Name() as whole, dims]) if not (adds or shape):
                if ast.unparse(dims) in (f"grad_{output}.shape", self.outputs[output]):
                    value, shape = whole, ast.Attribute(whole, "shape")
        if not adds:
            self.stores = [store for store in self.stores if store.output != output]
        self.stores.append(Store(output, shape, value, adds))

    def update(
        self, name: str, operator: ast.operator, value: ast.expr, names: dict[str, ast.expr]
    ) -> None:
        if name in names:
            names[name] = ast.BinOp(names[name], operator, value)
        elif isinstance(operator, ast.Add | ast.Sub):
            term = value if isinstance(operator, ast.Add) else ast.UnaryOp(ast.USub(), value)
            self.assign(name, term, names, adds=True)
        else:
            raise NotDerivable(f"`compute` reads `{name}`, which it returns")

    def holds(self, test: ast.expr, names: dict[str, ast.expr]) -> bool:
        condition = self.formula(test, names)
        if (answer := self.decided.get(ast.unparse(condition))) is None:
            raise _Undecided(condition)
        return answer

    def formula(self, node: ast.expr, names: dict[str, ast.expr]) -> ast.expr:
        result = self._expanded(node, names)
        if any(count > MAX_NODES for count, _ in enumerate(ast.walk(result))):
            raise NotDerivable("a formula is too long")
        return result

    def _expanded(self, node: ast.expr, names: dict[str, ast.expr]) -> ast.expr:
        match node:
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Attribute(ast.Name(name), "shape" | "ndim") if name in self.outputs:
                return ast.Attribute(ast.Name(f"grad_{name}"), node.attr)
            case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot()]) if name in self.outputs:
                return ast.Compare(ast.Name(f"grad_{name}"), node.ops, node.comparators)
            case ast.Name(name) if name in self.outputs or name in self.views:
                raise NotDerivable(f"`compute` reads `{name}`, which it returns")
            case ast.IfExp(test, then, otherwise):
                return self._expanded(then if self.holds(test, names) else otherwise, names)
            case ast.Call(ast.Name(name), arguments, []) if name in self.functions:
                return self._returned(name, [self.formula(a, names) for a in arguments])
            case ast.GeneratorExp() | ast.ListComp() | ast.Lambda() | ast.NamedExpr():
                raise no_rule(node)
            case ast.Call(ast.Name("zeros")):
                # That is a tensor, so `+=` would sum into it.
                raise no_rule(node)
        result = copy.copy(node)
        for field, child in ast.iter_fields(node):
            if isinstance(child, ast.expr) and field != "func":
                setattr(result, field, self._expanded(child, names))
            elif field in ("args", "elts", "values", "comparators"):
                setattr(result, field, [self._expanded(item, names) for item in child])
            elif field == "keywords" and child:
                raise no_rule(node)
        return result

    def _returned(self, name: str, arguments: list[ast.expr]) -> ast.expr:
        # While it runs it is unknown, which ends recursion.
        function = self.functions.pop(name)
        parameters = [each.arg for each in function.args.args]
        bound = {
            *parameters,
            *(
                n.id
                for n in ast.walk(function)
                if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
            ),
        }
        if len(parameters) != len(arguments) or bound & {*self.outputs, *self.views}:
            raise NotDerivable(f"`{name}` uses an output's name")
        result = self.run(function.body, self.top | dict(zip(parameters, arguments, strict=True)))
        self.functions[name] = function
        if result is None:
            raise NotDerivable(f"`{name}` returns nothing")
        return result
