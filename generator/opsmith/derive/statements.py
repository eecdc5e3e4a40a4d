"""Writes the `compute` of a gradient."""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from opsmith.derive.calculus import (
    applied,
    derivative,
    elements_in,
    fill,
    is_elementwise,
    with_arguments,
)
from opsmith.derive.paths import Branch, NotDerivable, Paths, Store
from opsmith.model import Op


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
        terms: list[tuple[str, Store, ast.expr]] = []
        for store in stores:
            if self.tensors[store.output].dtype not in self.floats:
                continue
            if not is_elementwise(store.value, self.tensors):
                raise NotDerivable
            for name in self.targets:
                slope = derivative(store.value, name, self.floats)
                term = fill("incoming * slope", incoming=self._incoming(store), slope=slope)
                if not isinstance(term, ast.Constant):
                    terms.append((name, store, term))

        lines, values = self._shared([term for _, _, term in terms])
        counts = Counter(name for name, _, _ in terms)
        for (name, store, _), value in zip(terms, values, strict=True):
            self.written.add(self.targets[name])
            target = self.targets[name]
            is_whole = counts[name] == 1 and not store.adds and self._spans(name, store)
            if store.viewed_as:
                view = f"reshape({target}, {ast.unparse(store.viewed_as)})"
                target, is_whole = next(self.fresh), False
                lines.append(f"{target} = {view}")
            lines.append(f"{target} {'=' if is_whole else '+='} {ast.unparse(value)}")
        return lines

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
        if store.adds:
            shapes = [f"{name}.shape" for name in elements_in(store.value, self.tensors)]
            calls = map(applied, (n for n in ast.walk(store.value) if isinstance(n, ast.Call)))
            shapes += [ast.unparse(given[1]) for name, given in calls if name == "broadcast_to"]
            text = f"broadcast_to({text}, broadcast({', '.join([shape, *shapes])}))"
        return ast.parse(text, mode="eval").body

    def _shared(self, formulas: list[ast.expr]) -> tuple[list[str], list[ast.expr]]:
        """Gives a temporary to each part that recurs, so that it is computed once."""
        uses: Counter[str] = Counter()
        names: dict[str, ast.expr] = {}
        lines = []

        def parts(node: ast.expr) -> list[ast.expr]:
            # A constant stays in place, where it takes the type of its partner.
            function, arguments = applied(node)
            is_formula = function not in ("reshape", "broadcast_to")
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
