"""Lowers the expressions of `compute`."""

import ast
import dataclasses
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from opsmith import dtypes, effort
from opsmith.errors import suggest
from opsmith.ir import build
from opsmith.ir.nodes import Expr, Memory
from opsmith.ir.types import Type
from opsmith.lower import (
    advice,
    arithmetic,
    calls,
    conditions,
    fields,
    sequences,
    subscripts,
    tensors,
    tuples,
)
from opsmith.lower.builder import Builder
from opsmith.lower.frames import Frame, detached, snapshot_tuple
from opsmith.lower.hints import learn
from opsmith.lower.interface import Interface
from opsmith.lower.liveness import Liveness
from opsmith.lower.local_types import LocalTypes
from opsmith.lower.values import (
    Absent,
    Function,
    Run,
    Scalar,
    Series,
    Tensor,
    Tuple,
    Value,
    Word,
    describe,
)
from opsmith.shapes import program
from opsmith.shapes.expressions import OPERATORS, reject_repeated_tuple
from opsmith.shapes.rules import Rules

_CONSTANTS = {"inf": math.inf, "nan": math.nan, "pi": math.pi}
_UNARY: dict[type, str] = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}

Inline = Callable[[Function, ast.Call], Value]


class Expressions:
    def __init__(
        self,
        b: Builder,
        rules: Rules,
        key_types: Mapping[str, Type],
        memories: Mapping[str, Memory],
        inline: Inline,
    ) -> None:
        assert rules.scope.op.compute
        self.b, self.inline = b, inline
        self.liveness = Liveness(rules.scope.op.compute.tree, memories)
        self.local_types = LocalTypes(b.hints)
        self.frame = Frame(None)
        self.decided: dict[ast.AST, bool] = {}
        """The conditional expressions that the statement has been forked on."""
        self.open_choices: list[ast.IfExp] | None = None
        """Those being lowered, outermost first; None where no statement could be forked."""
        self.interface = Interface(b, rules, key_types, memories, self._at_top)

    def _at_top(self, node: ast.expr) -> Value:
        saved, self.open_choices = self.open_choices, None
        try:
            with self.within(Frame(None, (node,))):
                return self.lower(node)
        finally:
            self.open_choices = saved

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        saved, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = saved

    def lower(self, node: ast.expr) -> Value:
        effort.spend(10)
        with self.b.located(node):
            return self._lower(node)

    def operand(self, node: ast.expr, *later: ast.expr) -> Value:
        """Its value, unmoved by any `def` that the later operands call."""
        value = self.lower(node)
        called = (getattr(each, "func", None) for rest in later for each in ast.walk(rest))
        is_at_risk = self.liveness.functions_store and any(
            isinstance(each, ast.Name) and self.frame.owner(each.id) for each in called
        )
        return detached(self.b, value, "operand") if is_at_risk else value

    def operands(self, nodes: Sequence[ast.expr]) -> list[Value]:
        return [self.operand(node, *nodes[at + 1 :]) for at, node in enumerate(nodes)]

    def _lower(self, node: ast.expr) -> Value:
        b = self.b
        match node:
            case ast.Constant(value=None):
                return Absent()
            case ast.Constant(value=str(word)):
                return Word(program.Literal(word), (word,), (word,) if word in dtypes.ALL else None)
            case ast.Constant(value=int() | float() as number):
                return self._literal(number)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return self._literal(-number)
            case ast.Name():
                return self.name(node)
            case ast.Attribute():
                with b.unguarded():
                    return self._attribute(node)
            case ast.UnaryOp(op=ast.Not()):
                return Scalar(build.negate(conditions.truth(self, node.operand)))
            case ast.UnaryOp():
                return self.apply(_UNARY[type(node.op)], self.lower(node.operand))
            case ast.BinOp() if type(node.op) in OPERATORS:
                left, right = self.operand(node.left, node.right), self.lower(node.right)
                if isinstance(left, Scalar) or isinstance(right, Scalar):
                    reject_repeated_tuple(node)
                return self.apply(OPERATORS[type(node.op)], left, right)
            case ast.BoolOp():
                return conditions.boolean(self, isinstance(node.op, ast.And), node.values)
            case ast.Compare():
                return conditions.comparison(self, node)
            case ast.IfExp():
                return conditions.conditional(self, node)
            case ast.Tuple() | ast.List():
                return self.display(node.elts)
            case ast.Subscript():
                return subscripts.read(self, node)
            case ast.ListComp():
                with b.unguarded():
                    return sequences.as_list(self, node, "items")
            case ast.GeneratorExp():
                return sequences.as_tuple(self, node)
            case ast.Call():
                return calls.lower_call(self, node)
        raise b.error("`compute` cannot use this", advice.for_syntax(node))

    def _literal(self, number: float) -> Scalar:
        if isinstance(number, int) and not -(2**63) <= number < 2**64:
            raise self.b.error("this number does not fit in 64 bits")
        return arithmetic.literal(number)

    def name(self, node: ast.Name) -> Value:
        name = node.id
        if frame := self.frame.owner(name):
            cell = frame.cells.get(name)
            if not (cell and cell.is_empty and cell.branch_depth == self.b.branch_depth):
                return self._local(frame.read(name))
        elif self.interface.knows(name):
            return self.interface.lookup(node)
        elif name in _CONSTANTS:
            return arithmetic.literal(_CONSTANTS[name])
        elif name in dtypes.ALL:
            return self.interface.dtype(name)
        elif name in dtypes.GROUPS:
            return Tuple(tuple(map(self.interface.dtype, dtypes.GROUPS[name])))
        scope = self.interface.scope
        known = [*self.frame.names, *self.interface.tensors, *scope.attrs, *scope.bound]
        nearest = suggest(name, [*known, *scope.op.lets, *_CONSTANTS])
        raise self.b.error(f"`{name}` is not defined here", nearest)

    def _local(self, value: Value) -> Value:
        if isinstance(value, Scalar) and self.b.holds_lifted_guard(value.expr):
            for call in reversed(self.frame.calls):
                if call not in self.b.hints.unguarded:
                    learn(self.b.hints.unguarded, call)
        return value

    def _attribute(self, node: ast.Attribute) -> Value:
        b, owner = self.b, self.lower(node.value)
        if not isinstance(owner, Tensor | Scalar):
            raise b.error(f"{describe(owner)} has no `.{node.attr}`")
        if node.attr == "dtype" and isinstance(owner, Tensor):
            spec = self.interface.tensors.get(owner.name)
            word = self.interface.dtype(spec.dtype).expr if spec else program.Literal(None)
            return Word(word, dtypes.ALL, owner.dtype)
        shape = owner.shape if isinstance(owner, Tensor) else fields.shape(b, owner)
        if node.attr == "shape":
            return shape
        if node.attr in ("ndim", "size"):
            return Scalar(tuples.length(shape) if node.attr == "ndim" else tuples.size(b, shape))
        nearest = advice.for_name(node.attr, ["shape", "ndim", "size", "dtype"])
        raise b.error(f"{describe(owner)} has no `.{node.attr}`", nearest)

    def apply(self, name: str, *values: Value) -> Value:
        """An operator or an elementwise function, on numbers, tuples or whole tensors."""
        b = self.b
        if any(isinstance(value, Tuple) for value in values):
            items = [
                tensors.as_tuple(b, v) if isinstance(v, Tensor) and tensors.rank(b, v) == 1 else v
                for v in values
            ]
            operands = [v if isinstance(v, Tuple) else self.as_field(v) for v in items]
            if not any(isinstance(operand, Scalar) and operand.is_field for operand in operands):
                return tuples.elementwise(b, name, operands)
        return arithmetic.apply(b, name, *map(self.as_field, values))

    def as_field(self, value: Value) -> Scalar:
        """A number, or a formula over the elements of whole tensors."""
        if isinstance(value, Tuple):
            value = tensors.from_tuple(self.b, value, "items")
        if isinstance(value, Tensor):
            return fields.of_tensor(self.b, value)
        if not isinstance(value, Scalar):
            raise self.b.error(f"expected a number, found {describe(value)}")
        return value

    def as_number(self, value: Value) -> Scalar:
        if isinstance(value, Tuple):
            raise self.b.error("expected a number, found a tuple", "to spread it, write `*` first")
        return fields.as_number(self.b, self.as_field(value))

    def number(self, node: ast.expr) -> Scalar:
        with self.b.located(node):
            return self.as_number(self.lower(node))

    def integer(self, node: ast.expr) -> Expr:
        with self.b.located(node), self.b.unguarded():
            return arithmetic.as_index(self.b, self.number(node))

    def tensor(self, node: ast.expr) -> Tensor:
        with self.b.located(node):
            return self.as_tensor(self.lower(node), node)

    def as_tensor(self, value: Value, node: ast.expr) -> Tensor:
        if isinstance(value, Tensor):
            return value
        if isinstance(value, Tuple):
            return tensors.from_tuple(self.b, value, "items")
        field = self.as_field(value)
        if isinstance(node, ast.Name) and field.is_field and (frame := self.frame.owner(node.id)):
            if (frame.calls, node.id) not in self.b.hints.stored:
                learn(self.b.hints.stored, (frame.calls, node.id))
        return dataclasses.replace(fields.stored(self.b, field, "values"), writable=False)

    def as_sequence(self, value: Value, node: ast.expr) -> Tuple | Series:
        if isinstance(value, Tuple | Series):
            return value
        if isinstance(value, Tensor) or (isinstance(value, Scalar) and value.is_field):
            return tensors.as_tuple(self.b, self.as_tensor(value, node))
        raise self.b.error(f"expected a tuple, found {describe(value)}")

    def sequence(self, node: ast.expr) -> Tuple | Series:
        with self.b.located(node):
            return self.as_sequence(self.lower(node), node)

    def flat_tuple(self, node: ast.expr) -> Tuple:
        items = self.sequence(node)
        if isinstance(items, Series):
            with self.b.located(node):
                raise self.b.error("expected a tuple of numbers", "loop over it, or use a `let`")
        return items

    def display(self, elements: list[ast.expr]) -> Tuple:
        parts: list[Value | Run] = []
        for at, element in enumerate(elements):
            if isinstance(element, ast.Starred):
                parts += self.flat_tuple(element.value).parts
                continue
            value = self.operand(element, *elements[at + 1 :])
            is_single = isinstance(value, Tensor) and tensors.rank(self.b, value) == 0
            parts.append(self.as_number(value) if is_single else value)
        effort.spend(len(parts))
        return Tuple(tuple(parts))

    def shape(self, node: ast.expr) -> Tuple:
        """A tuple of ints, or one int that stands for such a tuple."""
        b = self.b
        with b.located(node):
            value = self.lower(node)
            if self.has_dimensions(value) or (
                isinstance(value, Tensor) and tensors.rank(b, value) != 0
            ):
                value = self.as_sequence(value, node)
            return snapshot_tuple(b, self.as_ints(value), "shape")

    def as_ints(self, value: Value) -> Tuple:
        parts = value.parts if isinstance(value, Tuple) else (value,)
        numbers = [part if isinstance(part, Run) else self.as_number(part) for part in parts]
        return tuples.as_ints(self.b, Tuple(tuple(numbers)))

    def has_dimensions(self, value: Value) -> bool:
        """Whether it is certain to be a tensor of rank 1 or more."""
        if not isinstance(value, Tensor | Scalar):
            return False
        ranks = (tuples.length(each.shape) for each in fields.sources(self.b, self.as_field(value)))
        return any(self.b.at_most(build.ONE, rank) for rank in ranks)
