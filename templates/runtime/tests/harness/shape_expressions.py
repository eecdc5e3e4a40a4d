"""Shape expressions on concrete inputs. Values are Python numbers, strings and tuples."""

import ast
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .calls import Operand, Shape, Undecided, Unreadable
from .expressions import Evaluator, Scope

STEP_LIMIT = 100_000


def broadcast(*shapes: Shape) -> Shape:
    rank = max(map(len, shapes), default=0)
    result = []
    for sizes in zip(*((1,) * (rank - len(shape)) + shape for shape in shapes), strict=True):
        stretched = set(sizes) - {1}
        if len(stretched) > 1:
            raise ValueError(f"shapes {shapes} do not broadcast")
        result.append(stretched.pop() if stretched else 1)
    return tuple(result)


def wrap(index: int, length: int) -> int:
    if not -length <= index < length:
        raise IndexError(f"{index} is out of range for {length}")
    return index + length if index < 0 else index


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, float) or isinstance(exponent, float):
        return math.pow(base, exponent)
    if exponent < 0 or (exponent > 64 and abs(base) > 1):
        raise ValueError("an integer power is fractional or overflows")
    return base**exponent


ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "power": _power,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "left_shift": lambda value, count: value << min(count, 64),
    "right_shift": operator.rshift,
    "negative": operator.neg,
    "positive": operator.pos,
    "invert": lambda value: not value if isinstance(value, bool) else ~value,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "ceil_div": lambda a, b: -(-a // b),
    "wrap": wrap,
    "ord": ord,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "int": int,
    "float": float,
    "bool": bool,
    "minimum": min,
    "maximum": max,
}
WHOLE: dict[str, Callable[[Any, Any], bool]] = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "in": lambda item, among: item in among,
    "not in": lambda item, among: item not in among,
}
OVER_SEQUENCES: dict[str, Callable[..., Any]] = {
    "tuple": tuple,
    "len": len,
    "sum": sum,
    "prod": math.prod,
    "all": all,
    "any": any,
    "min": min,
    "max": max,
    "reversed": lambda values: tuple(values)[::-1],
    "zip": lambda *sequences: tuple(zip(*sequences, strict=False)),
    "enumerate": lambda *arguments, **keywords: tuple(enumerate(*arguments, **keywords)),
    "broadcast": broadcast,
}
# These may be given a variadic input, whose tensors must stay tensors.
_REARRANGING = ("tuple", "len", "reversed", "zip", "enumerate")
_ORDERINGS = ("less", "less_equal", "greater", "greater_equal")


def _checked(value: Any) -> Any:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("int64 overflow")
    return value


def _read(value: Any) -> Any:
    """A value-dependent input reads as a number or a tuple."""
    if not isinstance(value, Operand):
        return value
    if len(value.shape) > 1:
        raise Unreadable("a value-dependent input has rank 0 or 1")
    return value.values if value.shape else value.values[0]


def _read_all(value: Any) -> Any:
    """Also reads the inputs inside a sequence, as in `(rows, k)`."""
    if isinstance(value, tuple) and not {Operand, tuple}.isdisjoint(map(type, value)):
        return tuple(map(_read_all, value))
    return map(_read_all, value) if isinstance(value, Iterator) else _read(value)


class ShapeEvaluator(Evaluator):
    def __init__(self) -> None:
        super().__init__(STEP_LIMIT)
        # What was compared with what: the search tries these values when a check fails.
        self.compared: list[Any] = []
        # The expression begun last. After a rejection, the search changes what it reads.
        self.latest: ast.expr | None = None

    def value(self, node: ast.expr, scope: Scope) -> Any:
        """Evaluates a whole expression. Whatever a call can get wrong is a ValueError."""
        self.latest = node
        try:
            result = _read_all(self.evaluate(node, scope))
        except (ArithmeticError, IndexError) as error:
            raise ValueError(str(error)) from error
        except (TypeError, AttributeError) as error:
            raise Unreadable(f"`{ast.unparse(node)}`: {error}") from error
        self.latest = node
        return result

    def operate(self, name: str, *operands: Any) -> Any:
        if name in ("is", "is not"):
            return (operands[0] is operands[1]) == (name == "is")
        if name == "logical_not":
            return not self.truth(operands[0])
        values = [_read_all(operand) for operand in operands]
        if name in WHOLE or name in _ORDERINGS:
            self.compared += values
        if name in WHOLE:
            return WHOLE[name](*values)
        function = ELEMENTWISE[name]
        lengths = [len(value) for value in values if isinstance(value, tuple)]
        if not lengths:
            return _checked(function(*values))
        columns = [v if isinstance(v, tuple) else (v,) * lengths[0] for v in values]
        return tuple(_checked(function(*row)) for row in zip(*columns, strict=True))

    def truth(self, value: Any) -> bool:
        value = _read(value)
        if isinstance(value, tuple):
            raise Unreadable("a tuple is not a condition")
        return bool(value)

    def settles_chain(self, result: Any) -> bool:
        return result is False

    def integer(self, value: Any) -> int:
        return operator.index(_read(value))

    def items(self, value: Any) -> Iterable[Any]:
        items: Iterable[Any] = iter(_read(value))
        return items

    def visit_Constant(self, node: ast.Constant, scope: Scope) -> Any:
        return node.value

    def visit_List(self, node: ast.List, scope: Scope) -> Any:
        return tuple(self.spread(node.elts, scope))

    def visit_ListComp(self, node: ast.ListComp, scope: Scope) -> Any:
        return tuple(self.generate(node.elt, node.generators, scope))

    def visit_IfExp(self, node: ast.IfExp, scope: Scope) -> Any:
        taken = node.body if self.truth(self.evaluate(node.test, scope)) else node.orelse
        return self.evaluate(taken, scope)

    def visit_BoolOp(self, node: ast.BoolOp, scope: Scope) -> Any:
        for operand in node.values[:-1]:
            value = self.evaluate(operand, scope)
            if self.truth(value) == isinstance(node.op, ast.Or):
                return value
        return self.evaluate(node.values[-1], scope)

    def visit_Attribute(self, node: ast.Attribute, scope: Scope) -> Any:
        tensor = self.evaluate(node.value, scope)
        return len(tensor.shape) if node.attr == "ndim" else getattr(tensor, node.attr)

    def visit_Subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        sequence = _read(self.evaluate(node.value, scope))
        index = _read(self.evaluate(node.slice, scope))
        if index == ():
            return sequence
        return sequence[index[0] if isinstance(index, tuple) and len(index) == 1 else index]

    def visit_Call(self, node: ast.Call, scope: Scope) -> Any:
        if isinstance(node.func, ast.Attribute) and node.func.attr == "item":
            return self.evaluate(node.func.value, scope).values[0]
        name = ast.unparse(node.func) if not isinstance(node.func, ast.Name) else node.func.id
        arguments = self.spread(node.args, scope)
        if name == "len" and isinstance(arguments[0], Operand):
            return arguments[0].shape[0]
        arguments = list(map(_read if name in _REARRANGING else _read_all, arguments))
        keywords = {str(k.arg): _read(self.evaluate(k.value, scope)) for k in node.keywords}
        if name in ("min", "max") and len(arguments) > 1:
            result, *others = arguments
            for other in others:
                result = self.operate(name + "imum", result, other)
            return result
        if name == "range":
            if len(range(*arguments)) > STEP_LIMIT:
                raise Undecided("a long range")
            return tuple(range(*arguments))
        if name == "broadcast":
            self.compared += arguments
        if name in OVER_SEQUENCES:
            return _checked(OVER_SEQUENCES[name](*arguments, **keywords))
        if name in ELEMENTWISE:
            return self.operate(name, *arguments)
        raise Unreadable(f"no shape function `{name}`")
