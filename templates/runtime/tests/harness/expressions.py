"""The walk over an expression that shapes and `compute` have in common."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from .calls import Undecided, Unreadable

# Operators go by the name of the NumPy function that does the same.
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "remainder",
    ast.Pow: "power",
    ast.BitAnd: "bitwise_and",
    ast.BitOr: "bitwise_or",
    ast.BitXor: "bitwise_xor",
    ast.LShift: "left_shift",
    ast.RShift: "right_shift",
    ast.USub: "negative",
    ast.UAdd: "positive",
    ast.Invert: "invert",
    ast.Not: "logical_not",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
_VISITORS = {kind: f"visit_{kind.__name__}" for kind in ast.expr.__subclasses__()}


class Unbound(Unreadable):
    """A name has no value, or none yet."""


class Scope(dict[str, Any]):
    """Names and their values. A deferred one is worked out when first used."""

    def __init__(self, parent: "Scope | None" = None) -> None:
        super().__init__()
        self.parent = parent
        self.deferred: dict[str, Callable[[], Any]] = {}

    def __missing__(self, name: str) -> Any:
        if name in self.deferred:
            # Removed meanwhile, so that a name which needs itself is Unbound.
            work_out = self.deferred.pop(name)
            try:
                self[name] = work_out()
            finally:
                self.deferred[name] = work_out
            return self[name]
        if self.parent is None:
            raise Unbound(f"`{name}` has no value")
        return self.parent[name]


class Evaluator(ABC):
    """Handles syntax. A subclass says what values are and what operations do to them."""

    def __init__(self, step_limit: int) -> None:
        self.steps = 0
        self.step_limit = step_limit

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.step_limit:
            raise Undecided(f"more than {self.step_limit} steps")

    def evaluate(self, node: ast.expr, scope: Scope) -> Any:
        self.steps += 1
        if type(node) is ast.Name:
            return scope[node.id]
        visit = getattr(self, _VISITORS[type(node)], None)
        if visit is None:
            raise Unreadable(f"cannot read `{ast.unparse(node)}`")
        return visit(node, scope)

    @abstractmethod
    def operate(self, name: str, *operands: Any) -> Any: ...

    @abstractmethod
    def truth(self, value: Any) -> bool: ...

    @abstractmethod
    def integer(self, value: Any) -> int: ...

    @abstractmethod
    def items(self, value: Any) -> Iterable[Any]: ...

    def spread(self, nodes: Sequence[ast.expr], scope: Scope) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values.extend(self.items(self.evaluate(node.value, scope)))
            else:
                values.append(self.evaluate(node, scope))
        return values

    def unpack(self, target: ast.expr, value: Any) -> Iterator[tuple[ast.expr, Any]]:
        """Pairs each simple target in `a, (b, *c)` with its part of `value`."""
        if not isinstance(target, ast.Tuple | ast.List):
            yield target, value
            return
        targets, values = list(target.elts), list(self.items(value))
        for at, element in enumerate(targets):
            if isinstance(element, ast.Starred):
                end = max(at, len(values) - (len(targets) - at - 1))
                targets[at], values[at:end] = element.value, [tuple(values[at:end])]
        for element, part in zip(targets, values, strict=True):
            yield from self.unpack(element, part)

    def bind(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if type(target) is ast.Name:
            scope[target.id] = value
            return
        for name, part in self.unpack(target, value):
            if not isinstance(name, ast.Name):
                raise Unreadable(f"cannot loop with `{ast.unparse(name)}`")
            scope[name.id] = part

    def generate(
        self, element: ast.expr, loops: Sequence[ast.comprehension], scope: Scope
    ) -> Iterator[Any]:
        loop, *inner = loops
        source = self.evaluate(loop.iter, scope)
        scope = Scope(scope)
        for item in self.items(source):
            self.spend(1)
            self.bind(loop.target, item, scope)
            if not loop.ifs or all(self.truth(self.evaluate(test, scope)) for test in loop.ifs):
                if inner:
                    yield from self.generate(element, inner, scope)
                else:
                    yield self.evaluate(element, scope)

    def visit_GeneratorExp(self, node: ast.GeneratorExp, scope: Scope) -> Any:
        return self.generate(node.elt, node.generators, scope)

    def visit_Tuple(self, node: ast.Tuple, scope: Scope) -> Any:
        return tuple(self.spread(node.elts, scope))

    def visit_Slice(self, node: ast.Slice, scope: Scope) -> Any:
        bounds = (node.lower, node.upper, node.step)
        return slice(*(b and self.integer(self.evaluate(b, scope)) for b in bounds))

    def visit_BinOp(self, node: ast.BinOp, scope: Scope) -> Any:
        left, right = self.evaluate(node.left, scope), self.evaluate(node.right, scope)
        return self.operate(OPERATORS[type(node.op)], left, right)

    def visit_UnaryOp(self, node: ast.UnaryOp, scope: Scope) -> Any:
        return self.operate(OPERATORS[type(node.op)], self.evaluate(node.operand, scope))

    def visit_Compare(self, node: ast.Compare, scope: Scope) -> Any:
        left = self.evaluate(node.left, scope)
        result = None
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if result is not None and self.settles_chain(result):
                break
            right = self.evaluate(operand, scope)
            link = self.operate(OPERATORS[type(operator)], left, right)
            result = link if result is None else self.operate("bitwise_and", result, link)
            left = right
        return result

    @abstractmethod
    def settles_chain(self, result: Any) -> bool:
        """Whether `a < b < c` is already false after `a < b`."""
