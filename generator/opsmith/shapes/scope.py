"""What the names in a shape expression mean."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from opsmith import dtypes
from opsmith.errors import suggest
from opsmith.load.code import mistake
from opsmith.model import Op, Tensor
from opsmith.shapes.kinds import FLOAT, INT, Kind, Typed, attr_kind, tuple_of
from opsmith.shapes.program import Choose, Expr, Literal, Ref, call


@dataclass(frozen=True)
class Let:
    value: Typed
    needs: Mapping[str, ast.AST]
    """The optional names that it uses unguarded, so that its users must guard them."""


def refined(shape: Expr, pattern: Expr) -> Expr:
    """A shape that has matched its pattern, with its unknowns filled in from it."""
    return Choose(call("settled", shape), shape, call("refine", shape, pattern), certain=True)


class Scope:
    def __init__(self, op: Op, value_ranks: Mapping[str, int]) -> None:
        self.op = op
        self.value_ranks = value_ranks
        self.inputs = {tensor.name: tensor for tensor in op.inputs}
        self.attrs = {attr.name: attr for attr in op.attrs}
        self.optional = {item.name for item in op.inputs if item.optional}
        self.optional |= {attr.name for attr in op.attrs if attr.optional}
        self.bound: dict[str, Kind] = {}
        self.binders: dict[str, list[str]] = {}
        """For a name that only optional inputs bind, those inputs."""
        self.shapes: dict[str, Expr] = {}
        self.part_shapes: dict[str, Expr] = {}
        """For a variadic input, what its pattern says of each tensor's shape."""
        self.locals: dict[str, Typed] = {}
        self.given: frozenset[str] = frozenset()
        self.lets: dict[str, Let] = {}
        self.values_read: set[str] = set()
        self._open_lets: list[str] = []
        self._needs: dict[str, ast.AST] | None = None
        self._taken: set[str] = set()

    @contextmanager
    def nested(self, given: frozenset[str] = frozenset()) -> Iterator[None]:
        saved = self.locals, self.given, self._taken
        self.locals, self.given = dict(self.locals), self.given | given
        self._taken = set(self._taken)
        try:
            yield
        finally:
            self.locals, self.given, self._taken = saved

    def fresh(self, name: str) -> str:
        """A name for a loop variable that hides no other."""
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def is_declared(self, name: str) -> bool:
        outputs = (tensor.name for tensor in self.op.outputs)
        return name in (*self.inputs, *self.attrs, *self.op.lets, *self.op.type_variables, *outputs)

    def lookup(self, node: ast.Name, lower: Callable[[ast.expr], Typed]) -> Typed:
        name = node.id
        if name in self.locals:
            return self.locals[name]
        if name in self.op.lets:
            let = self.let(name, node, lower)
            for needed, use in let.needs.items():
                self.require_given(needed, use)
            return Typed(Ref("let", name), let.value.kind)
        if name in self.bound:
            binders = self.binders.get(name, [])
            if binders and not self.given.intersection(binders):
                self.require_given(binders[0], node)
            return Typed(Ref("bound", name), self.bound[name])
        self.require_given(name, node)
        if name in self.attrs and self.attrs[name].type == "text":
            return Typed(call("codes", Ref("attr", name)), tuple_of(INT))
        if name in self.attrs:
            return Typed(Ref("attr", name), attr_kind(self.attrs[name]))
        if name in self.inputs:
            kind = Kind("tensor", tensor=self.inputs[name])
            return Typed(Ref("input", name), tuple_of(kind) if self.inputs[name].variadic else kind)
        if name in self.op.type_variables or name in dtypes.ALL:
            return self.dtype(name)
        if name in ("inf", "nan"):
            return Typed(Literal(float(name)), FLOAT)
        if self.is_declared(name):
            raise mistake(node, f"a shape expression cannot use the output `{name}`", "use a `let`")
        known = [*self.locals, *self.op.lets, *self.bound, *self.attrs, *self.inputs]
        advice = suggest(name, known) or f"a pattern binds names: `({name},)` or `(*{name},)`"
        raise mistake(node, f"unknown name `{name}`", advice)

    def dtype(self, name: str) -> Typed:
        word = Ref("dtype", name) if name in self.op.dtype_keys else Literal(name)
        return Typed(word, Kind("word", words=dtypes.ALL))

    def let(self, name: str, use: ast.AST, lower: Callable[[ast.expr], Typed]) -> Let:
        if name in self._open_lets:
            raise mistake(use, f"`{name}` is defined in terms of itself")
        if name not in self.lets:
            saved = self.locals, self.given, self._needs
            needs: dict[str, ast.AST] = {}
            self.locals, self.given, self._needs = {}, frozenset(), needs
            self._open_lets.append(name)
            try:
                self.lets[name] = Let(lower(self.op.lets[name].expression), needs)
            finally:
                self._open_lets.pop()
                self.locals, self.given, self._needs = saved
        return self.lets[name]

    def require_given(self, name: str, use: ast.AST) -> None:
        if name not in self.optional or name in self.given:
            return
        if self._needs is None:
            raise mistake(use, f"`{name}` may be absent here", f"test `{name} is not None` first")
        self._needs.setdefault(name, use)

    def shape(self, tensor: Expr) -> Expr:
        if isinstance(tensor, Ref) and tensor.scope == "input" and tensor.name in self.shapes:
            return self.shapes[tensor.name]
        return call("shape", tensor)

    def shape_of(self, value: Typed) -> Expr:
        shape, tensor = self.shape(value.expr), value.kind.tensor
        if tensor and tensor.name in self.part_shapes:
            return refined(shape, self.part_shapes[tensor.name])
        return shape

    def values(self, value: Typed, use: ast.AST, as_item: bool = False) -> Typed:
        """Reads a tensor as its values: a number, or a tuple."""
        tensor: Tensor | None = value.kind.tensor
        if tensor is None:
            raise mistake(use, "only an input's own values can be read")
        if not tensor.value_dependent:
            message = f"this reads the values of `{tensor.name}`, which is not value-dependent"
            advice = f"add `value_dependent: true` to it, or write `{tensor.name}.shape`"
            raise mistake(use, message, advice)
        self.values_read.add(tensor.name)
        number = INT if all(map(dtypes.is_whole, self.op.possible_dtypes(tensor))) else FLOAT
        if as_item == (tensor.name in self.value_ranks):
            raise mistake(use, f"write `{tensor.name}.item()` wherever it is read, or nowhere")
        if as_item or self.value_ranks[tensor.name] == 0:
            return Typed(call("value_of", value.expr), number)
        return Typed(call("values_of", value.expr, self.shape_of(value)), tuple_of(number))
