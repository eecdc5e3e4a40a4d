"""Binds the names in the inputs' shape patterns, then matches the other expressions in them."""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from opsmith.errors import SpecError
from opsmith.load.code import mistake
from opsmith.model import MAX_RANK, Tensor
from opsmith.shapes.expressions import Expressions
from opsmith.shapes.functions import build_tuple
from opsmith.shapes.kinds import INT, SHAPE
from opsmith.shapes.program import (
    END,
    Bind,
    Do,
    Expr,
    ForEach,
    IfGiven,
    Literal,
    Note,
    Plain,
    Ref,
    Step,
    call,
)
from opsmith.shapes.scope import Scope, refined


@dataclass(frozen=True)
class Item:
    """One dimension of a pattern, or one run of them."""

    node: ast.expr
    is_pack: bool
    binds: str | None

    @property
    def is_wildcard(self) -> bool:
        return isinstance(self.node, ast.Name) and self.node.id == "_"

    @property
    def is_expression(self) -> bool:
        return not self.binds and not self.is_wildcard


def pattern_items(tensor: Tensor, scope: Scope) -> list[Item] | None:
    """The items of an input's pattern; None if it has none, or is one whole expression."""
    if tensor.shape is None or not isinstance(tensor.shape.expression, ast.Tuple | ast.List):
        return None
    items = []
    for element in tensor.shape.expression.elts:
        node = element.value if isinstance(element, ast.Starred) else element
        name = node.id if isinstance(node, ast.Name) else "_"
        binds = None if name == "_" or scope.is_declared(name) else name
        items.append(Item(node, node is not element, binds))
    return items


def _total(lengths: list[Expr]) -> Expr:
    fixed = sum(n.value for n in lengths if isinstance(n, Literal) and isinstance(n.value, int))
    terms: list[Expr] = [n for n in lengths if not isinstance(n, Literal)]
    if fixed or not terms:
        terms.append(Literal(fixed))
    return functools.reduce(lambda a, b: call("add", a, b), terms)


class Patterns:
    def __init__(self, lowerer: Expressions) -> None:
        self.lowerer = lowerer
        self.scope = lowerer.scope
        self.items = {
            tensor.name: items
            for tensor in self.scope.op.inputs
            if (items := pattern_items(tensor, self.scope)) is not None
        }
        self.slices: dict[str, list[Expr]] = {}
        self.openings: dict[str, list[Step]] = {}
        """For each input, the steps that bind what its slices read."""

    def steps(self) -> list[Step]:
        inputs = self.scope.op.inputs
        for tensor in inputs:
            packs = sum(item.is_pack for item in self.items.get(tensor.name, []))
            if tensor.axis and packs != 2:
                raise mistake(tensor.axis.expression, "`axis` needs a pattern with two packs")
        steps: list[Step] = []
        waiting = [tensor for tensor in inputs if tensor.name in self.items]
        while waiting:
            steps += self.bind_next(waiting)
        for tensor in inputs:
            if tensor.shape:
                steps += self.match(tensor)
        return steps

    def bind_next(self, waiting: list[Tensor]) -> list[Step]:
        """Binds the first input that needs no name from one that still waits."""
        failures = []
        for tensor in sorted(waiting, key=lambda tensor: tensor.optional):
            try:
                with self.scope.nested(frozenset([tensor.name])):
                    steps = self.bind(tensor)
            except SpecError as failure:
                failures.append(failure)
                continue
            waiting.remove(tensor)
            return steps
        raise failures[0]

    def shape_name(self, tensor: Tensor) -> str:
        # A dot keeps it apart from every name that a spec can bind.
        return f"{tensor.name}.shape"

    def bind(self, tensor: Tensor) -> list[Step]:
        assert tensor.shape
        items = self.items[tensor.name]
        fixed = sum(not item.is_pack for item in items)
        if fixed > MAX_RANK:
            raise mistake(tensor.shape.expression, f"the rank limit is {MAX_RANK}")
        shape = Ref("bound", self.shape_name(tensor))
        lengths, exact, body = self.lengths(tensor, items, shape)
        name, pattern = Plain(tensor.name), Plain(tensor.shape.one_line)
        rank = Literal(fixed) if tensor.axis else _total([length for length in lengths if length])
        ranked = call("ranked", self.subject(tensor), rank, Plain(exact), name, pattern)
        body.insert(0, Bind(shape.name, ranked))
        self.openings[tensor.name] = list(body)
        self.slices[tensor.name] = self.cut(items, lengths, shape)
        steps: list[Step] = [Note(f"{tensor.name}: {tensor.shape.one_line}")]
        for item, part in zip(items, self.slices[tensor.name], strict=True):
            if item.binds is None:
                continue
            if item.binds not in self.scope.bound and (tensor.optional or tensor.variadic):
                steps.append(Bind(item.binds, Literal(None)))
            body.append(self.bind_name(tensor, item, item.binds, part))
        if not tensor.variadic:
            self.scope.shapes[tensor.name] = shape
        return steps + self.for_input(tensor, body)

    def bind_name(self, tensor: Tensor, item: Item, name: str, part: Expr) -> Step:
        kind = SHAPE if item.is_pack else INT
        is_new = name not in self.scope.bound
        if self.scope.bound.setdefault(name, kind) != kind:
            raise mistake(
                item.node, f"`{name}` is one dimension in one place and a pack in another"
            )
        if not tensor.optional:
            self.scope.binders.pop(name, None)
        elif is_new or name in self.scope.binders:
            self.scope.binders.setdefault(name, []).append(tensor.name)
        if is_new and not (tensor.optional or tensor.variadic):
            return Bind(name, part)
        return Bind(name, call("unify", Ref("bound", name), part, Plain(tensor.name), Plain(name)))

    def lengths(
        self, tensor: Tensor, items: list[Item], shape: Expr
    ) -> tuple[list[Expr | None], bool, list[Step]]:
        """How many dimensions each item takes, with None for the pack that takes the rest;
        whether there is no such pack; and the steps that come first."""
        lengths: list[Expr | None] = [None if item.is_pack else Literal(1) for item in items]
        packs = [index for index, item in enumerate(items) if item.is_pack]
        if tensor.axis:
            first, after = packs[0], len(items) - packs[0] - 2
            axis = self.lowerer.integer(tensor.axis.expression)
            split = call("axis_at", shape, axis, Plain(first), Plain(after), Plain(tensor.name))
            end = Ref("bound", f"{tensor.name}.axis")
            lengths[first] = call("sub", end, Literal(first)) if first else end
            return lengths, False, [Bind(end.name, split)]
        certain = self.scope.bound.keys() - self.scope.binders.keys()
        for index in packs:
            name = items[index].binds
            if name and name in certain and self.scope.bound[name] == SHAPE:
                lengths[index] = call("length", self.lowerer.shape(items[index].node))
        for index in packs:
            if lengths.count(None) > 1 and items[index].is_expression:
                lengths[index] = call("length", self.lowerer.shape(items[index].node))
        if lengths.count(None) > 1:
            advice = "add `axis`, or bind all but one of them in another input"
            raise mistake(
                items[packs[1]].node, "nothing says where one pack ends and the next begins", advice
            )
        if len(packs) == 1:
            lengths[packs[0]] = None
        return lengths, None not in lengths, []

    def cut(self, items: list[Item], lengths: list[Expr | None], shape: Expr) -> list[Expr]:
        """Each item's share of the shape. Those after the open pack are counted from the end."""

        def edge(index: int) -> Expr:
            if None not in lengths[:index]:
                return _total([length for length in lengths[:index] if length])
            after = _total([length for length in lengths[index:] if length])
            if isinstance(after, Literal) and isinstance(after.value, int):
                return Literal(-after.value or END)
            return call("sub", call("length", shape), after)

        if len(items) == 1 and items[0].is_pack:
            return [shape]
        return [
            (
                call("part", shape, edge(index), edge(index + 1), Literal(1))
                if item.is_pack
                else call("at", shape, edge(index))
            )
            for index, item in enumerate(items)
        ]

    def match(self, tensor: Tensor) -> list[Step]:
        """Holds the shape against its whole pattern, which also fills in its unknowns."""
        assert tensor.shape
        items = self.items.get(tensor.name)
        with self.scope.nested(frozenset([tensor.name])):
            expected = self.expected(tensor, items)
        actual = self.scope.shapes.get(tensor.name) or call("shape", self.subject(tensor))
        what = Plain(f"shape {tensor.shape.one_line}")
        unified = call("unify", expected, actual, Plain(tensor.name), what)
        note = Note(f"{tensor.name}: {tensor.shape.one_line}")
        only_names = items is not None and not any(item.is_expression for item in items)
        has_gap = any(item.is_wildcard and item.is_pack for item in items or [])
        if tensor.variadic and only_names:
            if not (has_gap or tensor.axis):
                self.scope.part_shapes[tensor.name] = expected
            return []
        # A pack that is the whole pattern learns from the shape, as it does inside a tuple.
        pack = next((name for name in self.scope.bound if expected == Ref("bound", name)), None)
        if tensor.variadic:
            opening = self.openings[tensor.name] if has_gap else []
            held = Bind(pack, unified) if pack else Do(unified)
            return [note, *self.for_input(tensor, [*opening, held])]
        if only_names:
            # It cannot fail now, so it stays only if the shape is read.
            step = Bind(self.shape_name(tensor), refined(actual, expected))
            return self.for_input(tensor, [step]) if any(map(self.is_shared, items or [])) else []
        shape = self.scope.shapes[tensor.name] = Ref("bound", self.shape_name(tensor))
        learnt = [Bind(pack, shape)] if pack else []
        return [note, *self.for_input(tensor, [Bind(shape.name, unified), *learnt])]

    def expected(self, tensor: Tensor, items: list[Item] | None) -> Expr:
        assert tensor.shape
        if items is None:
            return self.lowerer.shape(tensor.shape.expression)
        parts: list[tuple[Expr, bool]] = []
        for item, own in zip(items, self.slices[tensor.name], strict=True):
            if not item.is_wildcard:
                own = (self.lowerer.shape if item.is_pack else self.lowerer.integer)(item.node)
            elif not item.is_pack:
                own = Literal(None)
            parts.append((own, item.is_pack))
        return build_tuple(parts)

    def computed_dimensions(self) -> Iterator[tuple[Tensor, ast.expr, Expr]]:
        """Each expression that stands for one dimension of one tensor, with that dimension."""
        for name, items in self.items.items():
            tensor = self.scope.inputs[name]
            for item, dimension in zip(items, self.slices[name], strict=True):
                if item.is_expression and not (item.is_pack or tensor.variadic):
                    yield tensor, item.node, dimension

    def is_shared(self, item: Item) -> bool:
        uses = [other for items in self.items.values() for other in items]
        return item.binds is not None and sum(other.binds == item.binds for other in uses) > 1

    def subject(self, tensor: Tensor) -> Ref:
        return Ref("local", "part") if tensor.variadic else Ref("input", tensor.name)

    def for_input(self, tensor: Tensor, body: list[Step]) -> list[Step]:
        if tensor.variadic:
            body = [ForEach("part", tensor.name, tuple(body))]
        return [IfGiven(tensor.name, tuple(body))] if tensor.optional else body
