"""The types in `compute` that a run cannot see, because they come from code that did not run.

A local has the widest type assigned to it anywhere, `a if c else b` the wider of its sides, and
an empty `max` gives the identity of terms that were never evaluated.
"""

import ast
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from . import dtypes
from .arithmetic import OPERATIONS, result_type
from .expressions import OPERATORS
from .reductions import REDUCTIONS, reduction_type
from .scalars import FLOAT_CONSTANT, FLOAT_LITERAL, INT_LITERAL, computing_type, promote

VIEWS = ("reshape", "transpose", "broadcast_to", "window")
LITERAL_TYPES = {bool: "bool", int: INT_LITERAL, float: FLOAT_LITERAL, complex: "complex128"}


@dataclass(frozen=True)
class Rows:
    """A sequence of tuples, as `zip` gives."""

    row: "Kind"


# A dtype stands for a scalar or for any container of such scalars, a tuple for a tuple written
# out, and None for what has no numeric type.
Kind = str | tuple["Kind", ...] | Rows | None


def join(kinds: Iterable[Kind]) -> Kind:
    def wider(a: Kind, b: Kind) -> Kind:
        if a is None or b is None or a == b:
            return b if a is None else a
        if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
            return tuple(map(wider, a, b))
        left, right = element_type(a), element_type(b)
        return promote(left, right) if left and right else left or right

    return reduce(wider, kinds, None)


def item_kind(kind: Kind) -> Kind:
    if isinstance(kind, Rows):
        return kind.row
    return join(kind) if isinstance(kind, tuple) else kind


def element_type(kind: Kind) -> str | None:
    return kind if kind is None or isinstance(kind, str) else element_type(item_kind(kind))


class StaticTypes:
    """The types in one body: `compute` itself, or one inlined call of a `def`."""

    def __init__(
        self,
        body: Sequence[ast.stmt],
        outer: Callable[[str], Kind],
        functions: dict[str, tuple[ast.FunctionDef, "StaticTypes"]],
        fixed: frozenset[str],
        decide: Callable[[ast.expr], bool | None],
        parameters: dict[str, Kind] | None = None,
    ) -> None:
        self.outer = outer
        # Each `def` in sight, with the body that holds it.
        self.functions = dict(functions)
        # The op's tensors. As with a view, a store converts the value and leaves the type alone.
        self.fixed = fixed
        # What only other dtypes reach widens nothing.
        self.decide = decide
        self.names: ChainMap[str, Kind] = ChainMap(dict(parameters or {}))
        self.parameters = frozenset(parameters or ())
        self.nodes: dict[ast.expr, Kind] = {}
        self.calls: dict[ast.Call, StaticTypes] = {}
        self._settings: dict[ast.Call, object] = {}
        self.result: Kind = None
        self.tensors: set[str] = set()
        self._run(body)
        self._settle_variables(body)
        self._run(body)

    def _run(self, body: Sequence[ast.stmt]) -> None:
        # Types only widen, and no chain of widenings is longer than the list of dtypes.
        for _ in dtypes.ALL:
            before = dict(self.names)
            self._block(body)
            if before == dict(self.names):
                break

    def _settle_variables(self, body: Sequence[ast.stmt]) -> None:
        """A local that changes, but only among integer literals, is int64."""
        stores = Counter(
            node.id
            for statement in body
            if not isinstance(statement, ast.FunctionDef)
            for node in ast.walk(statement)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        )
        # The rest start again, since an integer over an integer may since have become a float32.
        self.result = None
        for name, kind in list(self.names.items()):
            if stores[name] == 1 and name not in self.parameters:
                del self.names[name]
            if stores[name] > 1 and kind in (INT_LITERAL, FLOAT_LITERAL):
                self.names[name] = "int64" if kind == INT_LITERAL else FLOAT_CONSTANT

    def name(self, name: str) -> Kind:
        return self.names[name] if name in self.names else self.outer(name)

    def _block(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            match statement:
                case ast.Assign(targets, value):
                    for target in targets:
                        self._assign(target, self.kind(value), makes_tensor(value))
                case ast.AugAssign(target, op, value):
                    kinds = [self.kind(target), self.kind(value)]
                    self._assign(target, _operate(OPERATORS[type(op)], kinds), False)
                case ast.For(target, source, inner, otherwise):
                    self._bind(target, item_kind(self.kind(source)))
                    self._block([*inner, *otherwise])
                case ast.If(test, inner, otherwise) if self.decide(test) is not None:
                    self.kind(test)
                    self._block(inner if self.decide(test) else otherwise)
                case ast.If(test, inner, otherwise) | ast.While(test, inner, otherwise):
                    self.kind(test)
                    self._block([*inner, *otherwise])
                case ast.FunctionDef(name):
                    self.functions[name] = statement, self
                case ast.Return(ast.expr() as value):
                    self.result = join([self.result, self.kind(value)])
                case ast.Expr(value) | ast.Assert(value):
                    self.kind(value)
            if self._returns(statement):
                return

    def _returns(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.If) and (holds := self.decide(statement.test)) is not None:
            return any(map(self._returns, statement.body if holds else statement.orelse))
        return isinstance(statement, ast.Return)

    def _assign(self, target: ast.expr, kind: Kind, is_view: bool) -> None:
        for leaf, part in _pair(target, kind):
            is_element = isinstance(leaf, ast.Subscript)
            while isinstance(leaf, ast.Subscript):
                self.kind(leaf.slice)
                leaf = leaf.value
            if not isinstance(leaf, ast.Name):
                continue
            if is_view and leaf is target and leaf.id not in self.fixed:
                self.tensors.add(leaf.id)
                self.names[leaf.id] = join([self.names.get(leaf.id), part])
            elif leaf.id not in self.tensors and leaf.id not in self.fixed:
                if leaf.id in self.names or not is_element:
                    self.names[leaf.id] = join([self.names.get(leaf.id), part])

    def _bind(self, target: ast.expr, kind: Kind) -> None:
        for leaf, part in _pair(target, kind):
            if isinstance(leaf, ast.Name):
                self.names[leaf.id] = part

    def kind(self, node: ast.expr) -> Kind:
        self.nodes[node] = self._kind(node)
        return self.nodes[node]

    def _kind(self, node: ast.expr) -> Kind:
        match node:
            case ast.Constant(value):
                is_dtype = isinstance(value, str) and value in dtypes.ALL
                return computing_type(str(value)) if is_dtype else LITERAL_TYPES.get(type(value))
            case ast.Name(name):
                return self.name(name)
            case ast.Attribute(value, attribute):
                kind = self.kind(value)
                return kind if attribute == "dtype" else "int64"
            case ast.Subscript(value, index):
                kind = self.kind(value)
                self.kind(index)
                position = index.value if isinstance(index, ast.Constant) else None
                if isinstance(kind, tuple) and isinstance(position, int) and position < len(kind):
                    return kind[position]
                return item_kind(kind)
            case ast.Starred(value):
                return item_kind(self.kind(value))
            case ast.Tuple(items) | ast.List(items):
                kinds = tuple(map(self.kind, items))
                fixed = not any(isinstance(item, ast.Starred) for item in items)
                return kinds if fixed and isinstance(node, ast.Tuple) else join(kinds)
            case ast.BinOp(left, op, right):
                return _operate(OPERATORS[type(op)], [self.kind(left), self.kind(right)])
            case ast.UnaryOp(op, operand):
                return _operate(OPERATORS[type(op)], [self.kind(operand)])
            case ast.BoolOp(_, values):
                return join([self.kind(value) for value in values])
            case ast.IfExp(test, if_true, if_false):
                self.kind(test)
                sides = {True: if_true, False: if_false}
                holds = self.decide(test)
                return join([self.kind(sides[side]) for side in sides if holds in (side, None)])
            case ast.GeneratorExp(element, loops) | ast.ListComp(element, loops):
                return self._comprehension(element, loops)
            case ast.Call(ast.Name(name)):
                return self._call(name, node)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.kind(child)
        return "bool" if isinstance(node, ast.Compare) else None

    def _comprehension(self, element: ast.expr, loops: Sequence[ast.comprehension]) -> Kind:
        self.names = self.names.new_child()
        for loop in loops:
            self._bind(loop.target, item_kind(self.kind(loop.iter)))
            for test in loop.ifs:
                self.kind(test)
        kind = self.kind(element)
        self.names = self.names.parents
        return Rows(kind) if isinstance(kind, tuple) else kind

    def _call(self, name: str, node: ast.Call) -> Kind:
        kinds = [self.kind(argument) for argument in node.args]
        keywords = {str(keyword.arg): self.kind(keyword.value) for keyword in node.keywords}
        if name in self.functions:
            function, home = self.functions[name]
            names = [parameter.arg for parameter in function.args.args]
            defaults = zip(names[::-1], map(self.kind, function.args.defaults[::-1]), strict=False)
            given = {**dict(defaults), **dict(zip(names, kinds, strict=False)), **keywords}
            fixed = self.fixed - set(names)
            written = dict(zip(names, node.args, strict=False))
            written |= {str(keyword.arg): keyword.value for keyword in node.keywords}
            passed = {p: self.functions.get(ast.unparse(source)) for p, source in written.items()}
            seen = home.functions | {p: found for p, found in passed.items() if found}
            # Each pass would otherwise redo every call below it, at a cost exponential in depth.
            if self._settings.get(node) != (setting := (given, seen, dict(home.names))):
                self._settings[node] = setting
                self.calls[node] = StaticTypes(
                    function.body, home.name, seen, fixed, self.decide, given
                )
            return self.calls[node].result
        if name in ("min", "max") and len(kinds) > 1:
            return _operate(name + "imum", kinds)
        if name in REDUCTIONS:
            terms = join([element_type(kinds[0]), keywords.get("default")])
            return reduction_type(name, element_type(terms) or "int64")
        if name in ("cast", "bitcast", "zeros"):
            return keywords.get("dtype") or (kinds[1] if len(kinds) > 1 else "float64")
        if name in ("zip", "enumerate"):
            row = tuple(map(item_kind, kinds))
            return Rows(row if name == "zip" else ("int64", row[0]))
        if name in (*VIEWS, "tuple", "list", "reversed"):
            return kinds[0] if kinds else None
        return _operate(name, kinds) if name in OPERATIONS else "int64"


def makes_tensor(node: ast.expr) -> bool:
    """Whether a name assigned `node` is that tensor, and not a temporary."""
    if isinstance(node, ast.IfExp):
        return makes_tensor(node.body) or makes_tensor(node.orelse)
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in (
        *VIEWS,
        "bitcast",
        "zeros",
    )


def used_whole(function: ast.FunctionDef) -> set[str]:
    """The names that it subscripts, measures or loops over, and so cannot be single elements."""
    owners = []
    for node in ast.walk(function):
        if isinstance(node, ast.Subscript | ast.Attribute):
            owners.append(node.value)
        elif isinstance(node, ast.For | ast.comprehension):
            owners.append(node.iter)
        elif isinstance(node, ast.Call) and len(node.args) == 1:
            owners += node.args * (getattr(node.func, "id", None) in (*REDUCTIONS, "len"))
    return {owner.id for owner in owners if isinstance(owner, ast.Name)}


def _operate(name: str, kinds: Sequence[Kind]) -> Kind:
    # An operand with no type yet is a local assigned further down. The next pass sees it.
    return result_type(name, *(element_type(kind) or INT_LITERAL for kind in kinds))


def _pair(target: ast.expr, kind: Kind) -> list[tuple[ast.expr, Kind]]:
    if isinstance(target, ast.Starred):
        return _pair(target.value, kind)
    if not isinstance(target, ast.Tuple | ast.List):
        return [(target, kind)]
    count = len(target.elts)
    kinds = kind if isinstance(kind, tuple) and len(kind) == count else (item_kind(kind),) * count
    return [
        pair for item, part in zip(target.elts, kinds, strict=True) for pair in _pair(item, part)
    ]
