"""Writes the `compute` of a gradient."""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from opsmith.derive.calculus import (
    applied,
    derivative,
    elements_in,
    fill,
    operands_in,
    with_arguments,
)
from opsmith.derive.paths import Branch, Paths, Store, no_rule
from opsmith.model import Op

_VIEWS = ("reshape", "transpose", "window")
# What each element of `a` gets of the gradient of its reduction `r`. Ties share it evenly.
_SHARES = {"sum": "total"} | dict.fromkeys(("max", "min"), "where(a == r, total / sum(a == r), 0)")


@dataclass(frozen=True)
class _Term:
    """`view += value`, a part of an input's gradient."""

    input: str
    view: str
    value: ast.expr
    is_direct: bool
    """Whether it passed through no reduction, and so has the shape of its statement."""


def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


class Writer:
    def __init__(self, op: Op, targets: Mapping[str, str], floats: Collection[str]) -> None:
        """`targets` names the output that takes each input's gradient."""
        self.op, self.targets, self.floats = op, targets, floats
        self.tensors = {tensor.name: tensor for tensor in op.tensors}
        self.written: set[str] = set()
        taken = set(re.findall(r"\w+", repr(op.data)))
        self.fresh: Iterator[str] = (f"t{n}" for n in itertools.count(1) if f"t{n}" not in taken)

    def compute(self, paths: Paths) -> str:
        lines = self.lines(paths)
        # An input that only steps or shapes depend on has a true gradient of zero.
        flat = [f"{name} = 0" for name in self.targets.values() if name not in self.written]
        return "".join(f"{line}\n" for line in (lines if self.written else []) + flat)

    def lines(self, paths: Paths) -> list[str]:
        if not isinstance(paths, Branch):
            return self._straight(paths) or ["pass"]
        return [
            f"if {ast.unparse(paths.condition)}:",
            *(f"    {line}" for line in self.lines(paths.then)),
            "else:",
            *(f"    {line}" for line in self.lines(paths.otherwise)),
        ]

    def _straight(self, stores: list[Store]) -> list[str]:
        terms: list[tuple[_Term, Store]] = []
        for store in stores:
            if self.tensors[store.output].dtype in self.floats:
                terms += [(each, store) for each in self._terms(store.value, self._incoming(store))]
        order = list(self.targets)
        terms.sort(key=lambda pair: order.index(pair[0].input))

        lines, values = self._shared([term.value for term, _ in terms])
        counts = Counter(term.input for term, _ in terms)
        for (term, store), value in zip(terms, values, strict=True):
            target = self.targets[term.input]
            self.written.add(target)
            is_whole = counts[term.input] == 1 and term.is_direct and not store.adds
            if term.view != target:
                target, is_whole = next(self.fresh), False
                lines.append(f"{target} = {term.view}")
            is_whole = is_whole and self._spans(term.input, store)
            lines.append(f"{target} {'=' if is_whole else '+='} {ast.unparse(value)}")
        return lines

    def _terms(self, value: ast.expr, incoming: ast.expr, direct: bool = True) -> Iterator[_Term]:
        """What the inputs get of `incoming`, the gradient of `value`, which has its shape."""
        for text, operand in operands_in(value, self.tensors).items():
            if not elements_in(operand, self.targets):
                continue
            slope = derivative(value, text, self.tensors, self.floats)
            term = fill("incoming * slope", incoming=incoming, slope=slope)
            if isinstance(term, ast.Constant):
                continue
            match operand:
                case ast.Call(ast.Name(reduction), [inner]) if reduction in _SHARES:
                    # A formula may round otherwise when computed again, and so miss its extreme.
                    if reduction != "sum" and inner not in self._operands(inner):
                        raise no_rule(operand)
                    total = self._spread(ast.unparse(fill("sum(term)", term=term)), [], inner)
                    share = fill(_SHARES[reduction], total=total, a=inner, r=operand)
                    yield from self._terms(inner, share, direct=False)
                case _:
                    view = self._view(operand)
                    [name] = elements_in(operand, self.targets)
                    yield _Term(name, view, term, direct)

    def _operands(self, formula: ast.expr) -> list[ast.expr]:
        return list(operands_in(formula, self.tensors).values())

    def _view(self, operand: ast.expr) -> str:
        """The same view of the input's gradient, as the operand is of the input."""
        match operand:
            case ast.Name(name):
                return self.targets[name]
            case ast.Call(ast.Name(view), [whole, *rest]) if view in _VIEWS:
                if not any(elements_in(each, self.targets) for each in rest):
                    return f"{view}({', '.join([self._view(whole), *map(ast.unparse, rest)])})"
            case ast.Subscript(whole, index) if not elements_in(index, self.tensors):
                parts = index.elts if isinstance(index, ast.Tuple) else [index]
                texts = list(map(ast.unparse, parts))
                # Without `...` it might be an element, and `+=` would change a copy.
                texts += [] if "..." in texts else ["..."]
                return f"{self._view(whole)}[{', '.join(texts)}]"
        raise no_rule(operand)

    def _spans(self, name: str, store: Store) -> bool:
        """Whether the spec says that the input has the statement's shape, so nothing is summed."""
        given, declared = self.tensors[name], self.tensors[store.output].shape
        assert declared
        shape = ast.unparse(store.shape or declared.expression)
        pattern = ast.unparse(given.shape.expression) if given.shape else ""
        return shape == f"{name}.shape" or pattern in (shape, f"(*{shape},)")

    def _incoming(self, store: Store) -> ast.expr:
        """The output's gradient, spread over all that the statement ran over."""
        text = f"grad_{store.output}"
        shape = ast.unparse(store.shape) if store.shape else f"{text}.shape"
        if store.shape:
            text = f"reshape({text}, {shape})"
        return self._spread(text, [shape], store.value) if store.adds else _parsed(text)

    def _spread(self, text: str, shapes: list[str], formula: ast.expr) -> ast.expr:
        """`text` broadcast to these shapes, and to the formula's."""

        def within(node: ast.expr) -> list[str]:
            function, arguments = applied(node)
            if function == "broadcast_to":
                return [ast.unparse(arguments[1])]
            if node in self._operands(node):
                return [] if function in _SHARES else [f"{ast.unparse(node)}.shape"]
            return [shape for each in arguments for shape in within(each)]

        every = ", ".join(dict.fromkeys([*shapes, *within(formula)])) or "()"
        return _parsed(f"broadcast_to({text}, broadcast({every}))")

    def _shared(self, formulas: list[ast.expr]) -> tuple[list[str], list[ast.expr]]:
        """Gives a temporary to each part that recurs, so that it is computed once."""
        uses: Counter[str] = Counter()
        names: dict[str, ast.expr] = {}
        lines = []

        def parts(node: ast.expr) -> list[ast.expr]:
            # A constant stays in place, where it takes the type of its partner.
            function, arguments = applied(node)
            is_spread = function == "broadcast_to" and applied(arguments[0])[0] != "sum"
            is_formula = function not in _VIEWS and not is_spread
            return arguments if is_formula and elements_in(node, self.tensors) else []

        def count(node: ast.expr) -> None:
            uses[key := ast.unparse(node)] += 1
            for part in parts(node) if uses[key] == 1 else ():
                count(part)

        def rewrite(node: ast.expr) -> ast.expr:
            if (key := ast.unparse(node)) in names or not parts(node):
                return names.get(key, node)
            function, node = applied(node)[0], with_arguments(node, list(map(rewrite, parts(node))))
            # A `where` of two literals has no type of its own either.
            if uses[key] == 1 or function == "where":
                return node
            names[key] = ast.Name(name := next(self.fresh))
            lines.append(f"{name} = {ast.unparse(node)}")
            return names[key]

        for formula in formulas:
            count(formula)
        return lines, list(map(rewrite, formulas))
