"""Prints the loop IR's expressions, in the C that CUDA C++ shares."""

import math

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import Call, Const, Exported, Expr, Load, Var
from opsmith.ir.types import BOOL, DIMS, FLOAT, FLOATS, INT, INTS, VIEW, Type
from opsmith.kernel import Kernel
from opsmith.printers.c_text import c_double, c_int
from opsmith.printers.kernel_types import TypeNames

# How tightly each form binds. Compilers warn about mixing the middle ones without brackets.
CONDITIONAL, LOGICAL, BITWISE, COMPARISON, SUM, PRODUCT, UNARY, ATOM = range(8)

_INFIX = {
    "add": ("+", SUM),
    "sub": ("-", SUM),
    "mul": ("*", PRODUCT),
    "div": ("/", PRODUCT),
    "quotient": ("/", PRODUCT),
    "remainder": ("%", PRODUCT),
    "bit_and": ("&", BITWISE),
    "bit_or": ("|", BITWISE),
    "bit_xor": ("^", BITWISE),
    "lt": ("<", COMPARISON),
    "le": ("<=", COMPARISON),
    "eq": ("==", COMPARISON),
    "and": ("&&", LOGICAL),
    "or": ("||", LOGICAL),
}
_FORMS = {
    "count": "{0}.count",
    "size": "{0}->size",
    "shape": "ops_shape_of({0})",
    "tensor": "ops_tensor_at(kernel, {0}, {1})",
    "part_count": "ops_part_count(kernel, {0})",
    "item": "ops_item({0}, {1})",
    "set_item": "{0}.at[{1}] = {2}",
    "dims": "ops_dims_of_count({0})",
}
# Runtime functions that take no type first.
_UNTYPED = frozenset(
    "in_range wrap range_length slice_edge size_times unravel strides spread tile_length "
    "broadcast broadcasts_to broadcast_strides is_permutation part_edge parts_for pieces "
    "holds_from holds_until is_short_walk is_modest window_tile".split()
)
_TAKE_KERNEL = ("open_tile", "prefetch_tile")
_EXPORTS = {INTS: "ints", FLOATS: "floats", FLOAT: "float", INT: "int", BOOL: "int"}
_NARROW = tuple(dtype for dtype in dtypes.ALL if dtypes.BITS[dtype] < 32)

Text = tuple[str, int]


class Expressions:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.type = TypeNames(kernel)
        self.spellings: dict[Var, str] = {}

    def __call__(self, expr: Expr, context: int = CONDITIONAL) -> str:
        """The text, in brackets if it binds less tightly than the context needs."""
        text, binding = self.text(expr)
        return text if binding >= context else f"({text})"

    def text(self, expr: Expr) -> Text:
        match expr:
            case Var():
                return self.spellings[expr], ATOM
            case Const():
                return self.constant(expr)
            case Load():
                return f"{self(expr.buffer)}[{self(expr.offset)}]", ATOM
            case Exported():
                number = self.kernel.exports.index(expr.export)
                name = "export_failed" if expr.failed else f"{_EXPORTS[expr.type]}_export"
                return f"ops_{name}(kernel, {number})", ATOM
            case Call():
                return self.call(expr)
        raise AssertionError(f"a fold was not expanded: {expr}")

    def constant(self, constant: Const) -> Text:
        value, type = constant.value, constant.type
        if type == BOOL:
            return ("true" if value else "false"), ATOM
        if isinstance(value, float):
            text = c_double(value)
        else:
            text = f"{value}u" if value >= 2**63 else c_int(int(value))
        if type == INT or (type == FLOAT and math.isfinite(value)):
            return text, UNARY if text.startswith("-") else ATOM
        return f"({self.type(type)}){text}", UNARY

    def call(self, call: Call) -> Text:
        name, args = call.name, call.args
        if name in _INFIX:
            return self.infix(call)
        if name in _FORMS:
            first = self(args[0], ATOM if name in ("count", "size") else CONDITIONAL)
            return _FORMS[name].format(first, *map(self, args[1:])), ATOM
        if name in _UNTYPED:
            return f"ops_{name}({', '.join(map(self.argument, args))})", ATOM
        match name, args:
            case "cast", (value,):
                return self.cast(value, call.type)
            case "select", (condition, then, otherwise):
                parts = (self(each, LOGICAL) for each in (condition, then, otherwise))
                return "{} ? {} : {}".format(*parts), CONDITIONAL
            case "not", (Call(name="eq", args=(left, right)),):
                return f"{self(left, SUM)} != {self(right, SUM)}", COMPARISON
            case "not", (Call(name="or", args=(Call(name="not") as left, right)),):
                return self.text(build.both(build.negate(left), build.negate(right)))
            case "not", (value,):
                return f"!{self(value, ATOM)}", UNARY
            case "neg", (value,):
                return self.wrapped(f"-{self(value, ATOM)}", UNARY, call.type)
            case "empty", ():
                return (f"({self.type(call.type)})0" if types.is_number(call.type) else "{}"), UNARY
            case "data", (view,):
                return f"({self.type(call.type)} *){self(view)}->data", UNARY
            case "address", (Load() as load,):
                return f"&{self(load)}", UNARY
            case "view", (buffer, shape, strides):
                tables = f"{self.argument(shape)}, {self.argument(strides)}"
                return (
                    f"ops_view_of({self(buffer)}, OPS_TYPE({self.type(buffer.type)}), {tables})",
                    ATOM,
                )
            case "is_whole" | "is_complex", (sample,):
                return f"OPS_{name.upper()}({self.type(sample.type)})", ATOM
        # The rest take the type that they work in first; an exact comparison takes both.
        typed = [each.type for each in args[: 2 if name in ("less", "equal") else 1]] or [call.type]
        arguments = [*map(self.type, typed), *["kernel"] * (name in _TAKE_KERNEL), *map(self, args)]
        return f"ops_{name}({', '.join(arguments)})", ATOM

    def argument(self, expr: Expr) -> str:
        return f"&{self(expr)}" if expr.type in (DIMS, VIEW) else self(expr)

    def infix(self, call: Call) -> Text:
        symbol, binding = _INFIX[call.name]
        left, right = call.args
        if binding >= SUM:
            text = f"{self(left, binding)} {symbol} {self(right, binding + 1)}"
            return self.wrapped(text, binding, call.type)
        is_chain = isinstance(left, Call) and left.name == call.name and binding != COMPARISON
        operand = {LOGICAL: COMPARISON, BITWISE: UNARY, COMPARISON: SUM}[binding]
        sides = [self(left, binding if is_chain else operand), self(right, operand)]
        if binding != LOGICAL:
            sides = [f"({side})" if side.startswith("!") else side for side in sides]
        return f"{sides[0]} {symbol} {sides[1]}", binding

    def wrapped(self, text: str, binding: int, type: Type) -> Text:
        """C computes on narrow integers in `int`, so the result is brought back."""
        if types.may_be(type, _NARROW):
            return f"({self.type(type)})({text})", UNARY
        return text, binding

    def cast(self, value: Expr, type: Type) -> Text:
        if all(_is_plain_cast(*pair) for pair in types.variants(value.type, type)):
            return f"({self.type(type)}){self(value, UNARY)}", UNARY
        return f"ops_cast({self.type(type)}, {self.type(value.type)}, {self(value)})", ATOM


def _is_plain_cast(source: str, target: str) -> bool:
    if source == target:
        return True
    if {source, target} & {*dtypes.HALF, *dtypes.COMPLEX} or target == "bool":
        return False
    return dtypes.is_whole(source) or not dtypes.is_whole(target)
