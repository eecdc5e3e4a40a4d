"""The expressions of `compute`. Values are Numbers, Tensors, tuples, lists, strings and None."""

import ast
import itertools
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from .arithmetic import MAY_RAISE, OPERATIONS, calculate, select
from .calls import Shape, Unreadable
from .expressions import Evaluator, Scope
from .reductions import REDUCTIONS, argsort, reduce_numbers
from .scalars import INTEGRAL, STRONG, Number, convert, promote
from .shape_expressions import broadcast
from .static_types import LITERAL_TYPES, VIEWS, Kind, StaticTypes, element_type
from .tensors import Tensor

COMPUTE_ERRORS = (IndexError, ValueError, ZeroDivisionError)
TRUE, FALSE = Number(True, "bool"), Number(False, "bool")
_PAIRWISE = ("sum", "prod", "max", "min")


class TensorCondition(Unreadable):
    """A whole tensor was used where one branch must be taken."""


class Failed(Number):
    """An element whose error counts only if a lazy `if`, `and` or `or` goes on to pick it."""

    __slots__ = ("cause",)

    def __init__(self, cause: Exception) -> None:
        super().__init__(False, "bool")
        self.cause = cause


def int64(value: int) -> Number:
    return Number(value, "int64")


def as_tensor(value: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value
    is_scalar = isinstance(value, Number)
    cells = [value] if is_scalar else list(value)
    dtype = reduce(promote, (cell.dtype for cell in cells)) if cells else "int64"
    return Tensor.of(cells, () if is_scalar else (len(cells),), dtype)


def is_whole_tensor(value: Any) -> bool:
    return isinstance(value, Tensor) and value.shape != ()


def selects_all(index: Any) -> bool:
    """Whether a subscript is `[...]` or `[:]`."""
    return index is ... or (isinstance(index, slice) and index == slice(None))


class ComputeEvaluator(Evaluator):
    def __init__(self, types: StaticTypes, step_limit: int) -> None:
        super().__init__(step_limit)
        self.types = types
        # Set once the run's path hangs on a value that a right kernel may round the other way.
        self.path_in_doubt = False
        self._lazy_depth = 0

    @abstractmethod
    def call_function(self, node: ast.Call, scope: Scope) -> Any: ...

    def scalar(self, value: Any) -> Number:
        if isinstance(value, Number):
            return value
        if is_whole_tensor(value) and value.is_row:
            raise IndexError(f"too few subscripts leave shape {value.shape}")
        if is_whole_tensor(value):
            raise TensorCondition(f"a tensor of shape {value.shape} is used as one number")
        if not isinstance(value, Tensor):
            raise Unreadable(f"{value!r} is not a number")
        return value.numbers()[0]

    def truth(self, value: Any) -> bool:
        condition = convert(self.scalar(value), "bool")
        self.path_in_doubt |= condition.error > 0
        return bool(condition.value)

    def settles_chain(self, result: Any) -> bool:
        return isinstance(result, Number) and not result.value and not result.error

    def integer(self, value: Any) -> int:
        number = self.scalar(value)
        if number.dtype not in INTEGRAL:
            raise Unreadable(f"a {number.dtype} is used as an integer")
        self.path_in_doubt |= number.error > 0
        return int(number.value)

    def integers(self, value: Any) -> Shape:
        if isinstance(value, tuple | list | Iterator) or is_whole_tensor(value):
            return tuple([self.integer(item) for item in self.items(value)])
        return (self.integer(value),)

    def items(self, value: Any) -> Iterable[Any]:
        if not isinstance(value, Tensor):
            items: Iterable[Any] = iter(value)
            return items
        if len(value.shape) != 1:
            raise ValueError(f"a tensor of shape {value.shape} is used as a tuple")
        return value.numbers()

    def widen(self, value: Any, kind: Kind) -> Any:
        """Gives a value the type that its place in the code has."""
        if isinstance(value, Number) and isinstance(kind, str):
            return (
                value if isinstance(value, Failed) else convert(value, promote(value.dtype, kind))
            )
        if isinstance(value, tuple) and isinstance(kind, tuple) and len(value) == len(kind):
            return tuple(map(self.widen, value, kind))
        if isinstance(value, list):
            value[:] = [self.widen(item, kind) for item in value]
        elif isinstance(value, Tensor) and not value.is_storage and isinstance(kind, str):
            if value.cells and promote(value.cells[0].dtype, kind) != value.cells[0].dtype:
                return self.apply(partial(self.widen, kind=kind), value)
        return value

    def apply(self, function: Callable[..., Number], *operands: Any) -> Any:
        """Runs a scalar function over numbers, tuples or the broadcast of tensors."""
        if self._lazy_depth:
            function = partial(_defer_errors, function)
        kinds = set(map(type, operands))
        if kinds.isdisjoint((tuple, list, Tensor)):
            return function(*operands)
        rank = max((len(o.shape) for o in operands if isinstance(o, Tensor)), default=0)
        # A list broadcasts against a tensor; a tuple does only against one that cannot be a tuple.
        if (tuple in kinds and rank < 2) or (list in kinds and not rank):
            columns = [
                tuple(self.items(o)) if isinstance(o, tuple | list) or is_whole_tensor(o) else None
                for o in operands
            ]
            length = max(len(column) for column in columns if column is not None)
            self.spend(length)
            filled = [
                (self.scalar(operand),) * length if column is None else column
                for operand, column in zip(operands, columns, strict=True)
            ]
            return tuple([function(*row) for row in zip(*filled, strict=True)])
        if Tensor not in kinds:
            return function(*operands)
        tensors = [as_tensor(operand) for operand in operands]
        shape = broadcast(*(tensor.shape for tensor in tensors))
        self.spend(math.prod(shape))
        cells = list(map(function, *(tensor.broadcast_to(shape).numbers() for tensor in tensors)))
        return Tensor.of(cells, shape, cells[0].dtype if cells else tensors[-1].dtype)

    def operate(self, name: str, *operands: Any) -> Any:
        if name in ("is", "is not"):
            return TRUE if (operands[0] is operands[1]) == (name == "is") else FALSE
        if name == "clip" and None in operands[1:]:
            limits = zip(("maximum", "minimum"), operands[1:], strict=True)
            given = [(side, bound) for side, bound in limits if bound is not None]
            return self.operate(given[0][0], operands[0], given[0][1]) if given else operands[0]
        if name in ("in", "not in"):
            matches = [self._equal(operands[0], item) for item in self.items(operands[1])]
            found = reduce(partial(self.operate, "bitwise_or"), matches, FALSE)
            return found if name == "in" else self.operate("invert", found)
        if name in ("equal", "not_equal"):
            same = self._equal(*operands)
            return same if name == "equal" else self.operate("invert", same)
        function = self._calculate_or_raise if name in MAY_RAISE else calculate
        return self.apply(partial(function, name), *operands)

    def _calculate_or_raise(self, name: str, *operands: Number) -> Number:
        if all(operand.dtype in INTEGRAL for operand in operands):
            self.path_in_doubt |= operands[0 if name == "wrap" else 1].error > 0
        return calculate(name, *operands)

    def _equal(self, a: Any, b: Any) -> Any:
        if isinstance(a, str) and isinstance(b, tuple):
            return TRUE if a in b else FALSE
        if isinstance(a, str | None) or isinstance(b, str | None):
            return TRUE if a == b else FALSE
        if not isinstance(a, tuple | list) and not isinstance(b, tuple | list):
            return self.apply(partial(calculate, "equal"), a, b)
        left, right = as_tensor(a), as_tensor(b)
        if left.shape != right.shape:
            return FALSE
        matches = map(partial(calculate, "equal"), left.numbers(), right.numbers())
        return reduce(partial(calculate, "bitwise_and"), matches, TRUE)

    def visit_Constant(self, node: ast.Constant, scope: Scope) -> Any:
        dtype = LITERAL_TYPES.get(type(node.value))
        return Number(node.value, dtype) if dtype else node.value

    def visit_List(self, node: ast.List, scope: Scope) -> Any:
        return self.spread(node.elts, scope)

    def visit_ListComp(self, node: ast.ListComp, scope: Scope) -> Any:
        return list(self.generate(node.elt, node.generators, scope))

    def visit_IfExp(self, node: ast.IfExp, scope: Scope) -> Any:
        sides = [partial(self.evaluate, side, scope) for side in (node.body, node.orelse)]
        return self._choose(self.evaluate(node.test, scope), sides, self.types.nodes.get(node))

    def visit_BoolOp(self, node: ast.BoolOp, scope: Scope, position: int = 0) -> Any:
        value = self.evaluate(node.values[position], scope)
        if position == len(node.values) - 1:
            return value
        rest = partial(self.visit_BoolOp, node, scope, position + 1)
        sides: list[Callable[[], Any]] = [lambda: value, rest]
        ordered = sides if isinstance(node.op, ast.Or) else sides[::-1]
        return self._choose(value, ordered, self.types.nodes.get(node))

    def _choose(self, condition: Any, sides: Sequence[Callable[[], Any]], kind: Kind) -> Any:
        if not is_whole_tensor(condition):
            return self.widen(sides[0 if self.truth(condition) else 1](), kind)
        self._lazy_depth += 1
        try:
            tensors = [condition, *(as_tensor(self.widen(side(), kind)) for side in sides)]
        finally:
            self._lazy_depth -= 1
        shape = broadcast(*(tensor.shape for tensor in tensors))
        self.spend(math.prod(shape))
        rows = zip(*(tensor.broadcast_to(shape).numbers() for tensor in tensors), strict=True)
        cells = [row[0] if isinstance(row[0], Failed) else select(*row) for row in rows]
        for cell in cells:
            if isinstance(cell, Failed) and not self._lazy_depth:
                raise cell.cause
        return Tensor.of(cells, shape, element_type(kind) or "bool")

    def visit_Attribute(self, node: ast.Attribute, scope: Scope) -> Any:
        tensor = as_tensor(self.evaluate(node.value, scope))
        if node.attr == "dtype":
            return STRONG.get(tensor.dtype, tensor.dtype)
        if node.attr == "shape":
            return tuple(map(int64, tensor.shape))
        return int64({"ndim": len(tensor.shape), "size": tensor.offsets.size}[node.attr])

    def visit_Subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        return self.element(self.evaluate(node.value, scope), self.evaluate(node.slice, scope))

    def element(self, container: Any, index: Any) -> Any:
        if isinstance(container, Tensor) and (at := _plain_offset(container, index)) is not None:
            return container.cells[at]
        if isinstance(container, (Tensor, Number)):
            tensor = as_tensor(container)
            items = index if isinstance(index, tuple) else (index,)
            if any(is_whole_tensor(item) or isinstance(item, list) for item in items):
                tensors = map(as_tensor, items)
                return self.apply(lambda *at: tensor.cells[self.offset(tensor, at)], *tensors)
            if (view := self.view(tensor, index)) is not None:
                return view
            return tensor.cells[self.offset(tensor, index)]
        if isinstance(index, slice):
            return container[index]
        return container[self.position(container, index)]

    def offset(self, tensor: Tensor, index: Any) -> int:
        at = _plain_offset(tensor, index)
        return tensor.offset(self.subscripts(index)) if at is None else at

    def view(self, tensor: Tensor, index: Any) -> Tensor | None:
        """The part that a subscript selects, unless it is one element."""
        if _plain_offset(tensor, index) is not None:
            return None
        if selects_all(index):
            return tensor
        items = index if isinstance(index, tuple) else (index,)
        is_number = [isinstance(item, Number | Tensor) for item in items]
        if all(is_number) and not 0 < len(items) < len(tensor.shape):
            return None
        pairs = zip(items, is_number, strict=True)
        return tensor.part([self.integer(item) if plain else item for item, plain in pairs])

    def subscripts(self, index: Any) -> Shape:
        if not isinstance(index, tuple):
            return (self.integer(index),)
        # `x[i]` with a tuple `i` is `x[*i]`, as in NumPy.
        return tuple([self.integer(item) for item in index])

    def position(self, sequence: Sequence[Any], index: Any) -> int:
        subscripts = self.subscripts(index)
        if len(subscripts) != 1 or (subscripts[0] < 0 and isinstance(sequence, list)):
            raise IndexError(f"{subscripts} is not a position in a list")
        return subscripts[0]

    def visit_Call(self, node: ast.Call, scope: Scope) -> Any:
        if node in self.types.calls:
            return self.call_function(node, scope)
        name = node.func.id if isinstance(node.func, ast.Name) else ast.unparse(node.func)
        arguments = self.spread(node.args, scope)
        keywords = {str(k.arg): self.evaluate(k.value, scope) for k in node.keywords}
        if name in ("min", "max") and len(arguments) > 1:
            return reduce(partial(self.operate, name + "imum"), arguments)
        if name == "sum" and (len(arguments) > 1 or "start" in keywords):
            start = keywords["start"] if "start" in keywords else arguments[1]
            return self.operate("add", start, self._reduce(name, node, arguments[0]))
        if name in REDUCTIONS:
            return self._reduce(name, node, *arguments, **keywords)
        if name in OPERATIONS:
            return self.operate(name, *arguments)
        if name == "window":
            return self._window(as_tensor(arguments[0]), *arguments[1:], **keywords)
        return self._builtin(name, [*arguments, *keywords.values()])

    def _reduce(self, name: str, node: ast.Call, source: Any, default: Any = None) -> Any:
        if isinstance(source, Tensor | Number):
            source = as_tensor(source).numbers()
        if name in ("any", "all"):
            return self._any_or_all(name == "any", source)
        source = list(source)
        if name in _PAIRWISE and any(map(is_whole_tensor, source)):
            dtype = element_type(self.types.nodes.get(node.args[0])) or "bool"
            return self.apply(lambda *terms: reduce_numbers(name, terms, dtype), *source)
        terms = [self.scalar(term) for term in source]
        self.spend(len(terms))
        if default is not None and not terms:
            return self.scalar(self.widen(default, self.types.nodes.get(node)))
        written = element_type(self.types.nodes.get(node.args[0]))
        seen = [term.dtype for term in terms] + [self.scalar(d).dtype for d in [default] if d]
        return reduce_numbers(name, terms, reduce(promote, seen, written or "bool"))

    def _any_or_all(self, decisive: bool, source: Iterable[Any]) -> Number:
        result = Number(not decisive, "bool")
        for item in source:
            term = convert(self.scalar(item), "bool")
            if term.value == decisive and not term.error:
                return term
            result = calculate("bitwise_or" if decisive else "bitwise_and", result, term)
        return result

    def _builtin(self, name: str, arguments: list[Any]) -> Any:
        if name in VIEWS:
            shapes = [self.integers(argument) for argument in arguments[1:]]
            return getattr(as_tensor(arguments[0]), name)(*shapes)
        match name, arguments:
            case "cast", [value, dtype]:
                return self.apply(partial(convert, dtype=dtype), value)
            case "bitcast", [tensor, dtype]:
                return as_tensor(tensor).bitcast(dtype)
            case "zeros", [shape, *dtype]:
                return self.zeros(self.integers(shape), dtype[0] if dtype else "float64")
            case "range", _:
                return map(int64, range(*map(self.integer, arguments)))
            case "ndindex", _:
                return self._ndindex([size for a in arguments for size in self.integers(a)])
            case "len", [Tensor() as tensor]:
                return int64(tensor.shape[0])
            case "len", [sequence]:
                return int64(len(self._collect(sequence)))
            case "tuple", [sequence]:
                return tuple(self._collect(sequence))
            case "list", [sequence]:
                return self._collect(sequence)
            case "reversed", [sequence]:
                return tuple(self._collect(sequence)[::-1])
            case "zip", _:
                return zip(*map(self.items, arguments), strict=False)
            case "enumerate", [sequence, *start]:
                counter = map(int64, itertools.count(*map(self.integer, start)))
                return zip(counter, self.items(sequence), strict=False)
            case "broadcast", _:
                return tuple(map(int64, broadcast(*map(self.integers, arguments))))
            case "argsort", [sequence]:
                return argsort(self._collect(sequence))
        raise Unreadable(f"no function `{name}` of {len(arguments)} arguments")

    def _window(self, tensor: Tensor, start: Any, shape: Any, step: Any = None) -> Tensor:
        def for_each_axis(value: Any) -> Shape:
            is_one = isinstance(value, Number | Tensor) and not is_whole_tensor(value)
            return self.integers(value) * (len(tensor.shape) if is_one else 1)

        steps = for_each_axis(int64(1) if step is None else step)
        return tensor.window(for_each_axis(start), self.integers(shape), steps)

    def zeros(self, shape: Shape, dtype: str) -> Tensor:
        if min(shape, default=0) < 0:
            raise ValueError(f"{shape} is not a shape")
        self.spend(math.prod(shape))
        return Tensor.zeros(shape, dtype)

    def _ndindex(self, shape: Sequence[int]) -> Iterator[tuple[Number, ...]]:
        if min(shape, default=1) <= 0:
            return iter(())
        self.spend(sum(shape))
        return itertools.product(*([int64(at) for at in range(size)] for size in shape))

    def _collect(self, sequence: Any) -> list[Any]:
        collected = list(itertools.islice(self.items(sequence), self.step_limit))
        self.spend(len(collected))
        return collected


def _plain_offset(tensor: Tensor, index: Any) -> int | None:
    """A short cut for the commonest subscript: a certain int64, in range, for each dimension."""
    items, shape = index if type(index) is tuple else (index,), tensor.offsets.shape
    if len(items) != len(shape):
        return None
    for item, size in zip(items, shape, strict=True):
        if type(item) is not Number or item.dtype != "int64" or item.error:
            return None
        if not 0 <= item.value < size:
            return None
    offset: int = tensor.offsets.item(*[item.value for item in items])
    return offset


def _defer_errors(function: Callable[..., Number], *operands: Number) -> Number:
    for operand in operands:
        if isinstance(operand, Failed):
            return operand
    try:
        return function(*operands)
    except COMPUTE_ERRORS as error:
        return Failed(error)
