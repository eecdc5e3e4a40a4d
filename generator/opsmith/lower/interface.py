"""The op's own names as `compute` sees them: tensors, attrs, dimensions, lets and dtypes."""

import ast
from collections.abc import Callable, Mapping

from opsmith import dtypes, model
from opsmith.errors import SpecError
from opsmith.ir import build
from opsmith.ir.nodes import Buffer, Call, Const, Exported, Expr, Let, Memory, Stmt, Var, Zero
from opsmith.ir.types import BOOL, FLOAT, FLOATS, INT, INTS, TENSOR, Type
from opsmith.ir.walk import walk
from opsmith.lower import arithmetic, tensors, tuples
from opsmith.lower.builder import Builder, is_pure
from opsmith.lower.values import POSITION, Run, Scalar, Series, Tensor, Tuple, Value, Word
from opsmith.shapes import program
from opsmith.shapes.expressions import Expressions
from opsmith.shapes.lengths import Lengths
from opsmith.shapes.rules import Rules

Evaluate = Callable[[ast.expr], Value]


class Interface:
    def __init__(
        self,
        b: Builder,
        rules: Rules,
        key_types: Mapping[str, Type],
        memories: Mapping[str, Memory],
        evaluate: Evaluate,
    ) -> None:
        """`evaluate` lowers an expression in which only the op's own names are visible."""
        self.b, self.rules, self.key_types, self.evaluate = b, rules, key_types, evaluate
        self.scope, self.op = rules.scope, rules.scope.op
        self.tensors = {tensor.name: tensor for tensor in self.op.tensors}
        self.prologue: list[Stmt] = []
        self.memories = memories
        b.origins.update({memory: name for name, memory in self.memories.items()})
        self._declared: dict[Expr, Var] = {}
        self._open_shapes: set[str] = set()
        self._lengths = Lengths(rules)
        self._certain = _certain_lets(rules)
        for name in sorted(self.scope.given):
            b.assume(self.is_given(name))

    def knows(self, name: str) -> bool:
        return self.scope.is_declared(name) or name in self.scope.bound

    def is_optional(self, name: str) -> bool:
        return name in self.scope.optional or (name in self.tensors and self.tensors[name].optional)

    def dtype(self, name: str) -> Word:
        word = self.scope.dtype(name).expr
        return Word(word, dtypes.ALL, self.key_types.get(name, (name,)))

    def is_given(self, name: str) -> Expr:
        if name in self.tensors:
            given = build.less(build.ZERO, self._part_count(self.tensors[name]))
            return self._declare(Var(f"has_{name}", BOOL), given)
        absent = program.call("absent", program.Ref("attr", name))
        return self.export(f"has_{name}", program.call("negate", absent), BOOL)

    def export(self, name: str, value: program.Expr, type: Type, is_size: bool = False) -> Var:
        exported = Exported(program.Export(name, value), type)
        return self._declare(Var(name, type, is_size=is_size), exported)

    def _declare(self, var: Var, value: Expr) -> Var:
        if value not in self._declared:
            self._declared[value] = var
            self.prologue.append(Let(var, value))
        return self._declared[value]

    def lookup(self, node: ast.Name) -> Value:
        b, name = self.b, node.id
        if name in self.tensors:
            spec = self.tensors[name]
            if spec.optional and b.decide(self.is_given(name)) != build.TRUE:
                raise b.error(f"`{name}` may be absent here", f"test `{name} is not None` first")
            if spec.variadic:
                return Series(self._part_count(spec), lambda part: self.tensor(spec, part))
            return self.tensor(spec)
        saved = self.scope.given
        given = [each for each in sorted(self.scope.optional) if self._is_known_given(each)]
        self.scope.given = frozenset(given)
        try:
            typed = self.scope.lookup(node, Expressions(self.scope).lower)
        finally:
            self.scope.given = saved
        kind = typed.kind
        if name in self.op.dtype_keys:
            return Word(typed.expr, kind.words, self.key_types[name])
        if kind.name == "word" and name not in self.op.lets:
            return Word(typed.expr, kind.words)
        if not (kind.item or kind).is_number:
            return self.evaluate(self.op.lets[name].expression)
        if name in self.op.lets:
            if kind.item and (known := self._structure(self.op.lets[name].expression)):
                return known
            if name not in self._certain:
                failed = Exported(program.Export(name, typed.expr), BOOL, failed=True)
                ok = build.negate(self._declare(Var(f"{name}_failed", BOOL), failed))
                b.check(ok, "ValueError", f"`{name}` cannot be computed for these inputs")
        is_size = name in self.scope.bound
        if kind.item:
            type = FLOATS if kind.item.name == "float" else INTS
            table = self.export(name, typed.expr, type, is_size)
            item = Scalar(build.item(table, POSITION), weak=type == FLOATS)
            return Tuple((Run(build.count(self._of_same_length(typed.expr) or table), item),))
        type = {"bool": BOOL, "float": FLOAT}.get(kind.name, INT)
        return Scalar(self.export(name, typed.expr, type, is_size), weak=type == FLOAT)

    def _of_same_length(self, name: program.Expr) -> Var | None:
        leader = self._lengths.leader(name)
        match leader:
            case program.Ref(scope="bound" | "let") if leader != name:
                kinds = self.scope.lets[leader.name].value.kind if leader.scope == "let" else None
                is_ints = kinds is None or kinds.is_shape
                return self.export(leader.name, leader, INTS, kinds is None) if is_ints else None
            case program.Primitive(args=(program.Ref(name=input),)) if leader != name:
                spec = self.tensors[input]
                if not (spec.optional or spec.variadic):
                    return self._declared[Call("shape", (self._view(spec),), INTS)]
        return None

    def _view(self, spec: model.Tensor) -> Var:
        view = self.tensor(spec).declared
        assert view
        return view

    def _is_known_given(self, name: str) -> bool:
        return self.b.decide(self.is_given(name)) == build.TRUE

    def _part_count(self, spec: model.Tensor) -> Expr:
        number = build.number(self.op.tensors.index(spec))
        var = Var(f"{spec.name}_count", INT, is_size=True)
        return self._declare(var, Call("part_count", (number,), INT))

    def tensor(self, spec: model.Tensor, part: Expr | None = None) -> Tensor:
        b, memory = self.b, self.memories[spec.name]
        name = spec.name if part is None else f"{spec.name}_part"

        def declare(var: Var, value: Expr) -> Var:
            if part is None:
                return self._declare(var, value)
            b.emit(Let(var, value))
            return var

        dtype = self.key_types.get(spec.dtype, (spec.dtype,))
        number = build.number(self.op.tensors.index(spec))
        view = declare(
            Var(f"{name}_view", TENSOR), Call("tensor", (number, part or build.ZERO), TENSOR)
        )
        type = tensors.storage(b, spec.name, dtype)
        buffer = declare(Buffer(name, type, memory=memory), Call("data", (view,), type))
        dims = declare(Var(f"{name}_shape", INTS, is_size=True), Call("shape", (view,), INTS))
        assert isinstance(buffer, Buffer)
        shape, space, limit = tuples.of_table(dims), frozenset[object](), None
        if spec.name not in self._open_shapes:
            self._open_shapes.add(spec.name)
            with b.block(self.is_given(spec.name) if spec.optional else build.TRUE):
                shape, space = self._shape(spec, dims), self._space(spec)
                bound = spec.index_into and self._quietly(spec.index_into.expression)
                limit = bound.expr if isinstance(bound, Scalar) and not spec.mutable else None
            self._open_shapes.remove(spec.name)
        writable = memory.writable
        return Tensor(spec.name, buffer, dtype, shape, writable, writable, None, view, space, limit)

    def clear_outputs(self) -> None:
        for spec in self.op.outputs:
            if not spec.variadic:
                self._clear(self.tensor(spec))
                continue
            with self.b.loop("part", build.ZERO, self._part_count(spec)) as part:
                self._clear(self.tensor(spec, part))

    def _clear(self, tensor: Tensor) -> None:
        assert tensor.declared
        self.b.emit(Zero(tensor.buffer, Call("size", (tensor.declared,), INT)))

    def _quietly(self, node: ast.expr) -> Value | None:
        """The value as a pure formula, if it is one."""
        value = self._without_code(node)
        parts = value.parts if isinstance(value, Tuple) else (value,)
        exprs: list[Expr] = []
        for part in parts:
            if not isinstance(part, Scalar | Run):
                return None
            exprs += [part.expr] if isinstance(part, Scalar) else [part.length, part.item.expr]
        is_plain = all(is_pure(e) and e.type == INT and len(list(walk(e))) < 30 for e in exprs)
        return value if is_plain else None

    def _without_code(self, node: ast.expr) -> Value | None:
        with self.b.block() as steps:
            try:
                value = self.evaluate(node)
            except SpecError:
                return None
        return None if steps else value

    def _decided(self, node: ast.expr) -> ast.expr:
        """Picks the arm of a conditional whose condition is known here."""
        if isinstance(node, ast.IfExp):
            test = self._without_code(node.test)
            answer = self.b.decide(arithmetic.truth(test)) if isinstance(test, Scalar) else None
            if isinstance(answer, Const):
                return self._decided(node.body if answer.value else node.orelse)
        return node

    def _structure(self, node: ast.expr) -> Tuple | None:
        """A tuple that only rearranges others keeps their parts, so that subscripts can match."""
        node = self._decided(node)
        if not isinstance(node, ast.Tuple | ast.List | ast.Name | ast.Attribute | ast.Subscript):
            return None
        value = self._quietly(node)
        return value if isinstance(value, Tuple) else None

    def _shape(self, spec: model.Tensor, dims: Var) -> Tuple:
        actual = tuples.of_table(dims)
        if spec.name in self.scope.value_ranks and not (
            spec.shape and isinstance(spec.shape.expression, ast.Tuple)
        ):
            rank = build.number(self.scope.value_ranks[spec.name])
            return tuples.cut(self.b, actual, build.ZERO, rank)
        if not spec.shape:
            return actual
        node = self._decided(spec.shape.expression)
        if spec.variadic and spec in self.op.outputs:
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "tuple":
                node = node.args[0]
            if not isinstance(node, ast.GeneratorExp | ast.ListComp):
                return actual
            targets = [name for clause in node.generators for name in ast.walk(clause.target)]
            if any(isinstance(name, ast.Name) and self.knows(name.id) for name in targets):
                return actual
            node = node.elt
        if not isinstance(node, ast.Tuple | ast.List):
            return self._structure(node) or actual
        return self._pattern(node.elts, dims) or actual

    def _pattern(self, elements: list[ast.expr], dims: Var) -> Tuple | None:
        """Items that are no simple formula are read from the tensor; one may be a run."""
        pieces = [
            self._structure(each.value) if isinstance(each, ast.Starred) else self._quietly(each)
            for each in elements
        ]
        pairs = list(zip(elements, pieces, strict=True))
        runs = [each for each, piece in pairs if isinstance(each, ast.Starred) and not piece]
        if len(runs) > 1:
            return None
        widths = [tuples.length(p) if isinstance(p, Tuple) else build.ONE for _, p in pairs]
        spare = build.sub(build.count(dims), build.add(*widths, build.number(-1)))
        parts: list[Value | Run] = []
        for each, piece in pairs:
            start = tuples.length(Tuple(tuple(parts)))
            if each in runs:
                parts.append(Run(spare, Scalar(build.item(dims, build.add(start, POSITION)))))
            elif isinstance(piece, Tuple):
                parts += piece.parts
            else:
                parts.append(piece or Scalar(build.item(dims, start)))
        return Tuple(tuple(parts))

    def _space(self, spec: model.Tensor) -> frozenset[object]:
        node = spec.shape.expression if spec.shape and not spec.variadic else None
        if not (isinstance(node, ast.Call) and ast.unparse(node.func) == "broadcast"):
            return frozenset()
        shapes = [self._structure(argument) for argument in node.args]
        return frozenset(shapes) if all(shapes) else frozenset()


def _certain_lets(rules: Rules) -> set[str]:
    """The lets that every successful inference has evaluated."""
    found: set[str] = set()

    def visit(node: program.Expr | program.Step) -> None:
        if isinstance(node, program.Ref) and node.scope == "let" and node.name not in found:
            found.add(node.name)
            visit(rules.scope.lets[node.name].value.expr)
        elif isinstance(node, program.Choose):
            visit(node.condition)
        elif not isinstance(node, program.IfGiven):
            for child in node.sources if isinstance(node, program.Fold) else program.children(node):
                visit(child)

    for root in (*rules.steps, *rules.outputs):
        visit(root)
    return found
