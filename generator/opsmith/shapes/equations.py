"""Solves what a call must satisfy for the sizes in it, so that output shapes have fewer unknowns.

It comes after every check, and only fills in unknowns: it changes no error and no known size.
"""

import ast
from collections.abc import Iterator

from opsmith.model import Tensor
from opsmith.shapes.expressions import Expressions
from opsmith.shapes.kinds import INT, Typed
from opsmith.shapes.program import Bind, Choose, Expr, IfGiven, Literal, Ref, Step, call


class Equations:
    def __init__(self, lowerer: Expressions) -> None:
        self.lowerer, self.scope = lowerer, lowerer.scope
        self.steps: list[Step] = []
        self.sizes: dict[str, Typed] = {}
        """What each solved name stands for in an output's shape."""

    def add_dimension(self, tensor: Tensor, node: ast.expr, dimension: Expr) -> None:
        with self.scope.nested(frozenset([tensor.name])):
            self._learn(node, dimension, tensor.name if tensor.optional else None)

    def add_check(self, check: ast.expr) -> None:
        match check:
            case ast.Compare(left, [ast.Eq()], [right]):
                first, second = self.lowerer.value(left), self.lowerer.value(right)
                if first.kind == second.kind == INT:
                    self._learn(left, second.expr)
                    self._learn(right, first.expr)

    def _learn(self, node: ast.expr, value: Expr, if_given: str | None = None) -> None:
        for name, solution in self._solve(node, value):
            solved = Ref("bound", f"{name.id}.solved")
            if name.id not in self.sizes:
                own = self.lowerer.integer(name)
                self.sizes[name.id] = Typed(call("refine", own, solved), INT)
                if not if_given:
                    self.steps.append(Bind(solved.name, solution))
                    continue
                self.steps.append(Bind(solved.name, Literal(None)))
            step = Bind(solved.name, call("refine", solved, solution))
            self.steps.append(IfGiven(if_given, (step,)) if if_given else step)

    def _solve(self, node: ast.expr, value: Expr) -> Iterator[tuple[ast.Name, Expr]]:
        """Each size in `node`, with what it must be for `node` to equal `value`."""
        match node:
            case ast.Name() if self._is_size(node.id):
                yield node, value
            case ast.BinOp(left, ast.Add() | ast.Mult() as operator, right):
                undo = _difference if isinstance(operator, ast.Add) else _quotient
                yield from self._solve(left, undo(value, self.lowerer.integer(right)))
                yield from self._solve(right, undo(value, self.lowerer.integer(left)))
            case ast.BinOp(left, ast.Sub(), right):
                yield from self._solve(left, call("add", value, self.lowerer.integer(right)))
                yield from self._solve(right, _difference(self.lowerer.integer(left), value))

    def _is_size(self, name: str) -> bool:
        """Whether it is one integer that every call has."""
        if let := self.scope.lets.get(name):
            return let.value.kind == INT and not let.needs
        return self.scope.bound.get(name) == INT and name not in self.scope.binders


def _difference(total: Expr, term: Expr) -> Expr:
    return call("sub", total, term)


def _quotient(product: Expr, factor: Expr) -> Expr:
    quotient = call("floor_div", product, factor)
    return Choose(call("gt", factor, Literal(0)), quotient, Literal(None))
