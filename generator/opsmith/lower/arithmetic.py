"""Operators and elementwise functions on numbers, with the language's rules for mixed types."""

import functools
from collections.abc import Sequence

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import Call, Const, Expr, Load
from opsmith.ir.types import BOOL, FLOAT, INT, Type
from opsmith.ir.walk import contains
from opsmith.lower.builder import Builder
from opsmith.lower.values import Scalar, is_field

_REAL_FUNCTIONS = (
    *("sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "sigmoid", "erf"),
    *("sin", "cos", "tan", "sinh", "cosh", "tanh"),
    *("arcsin", "arccos", "arctan", "arcsinh", "arccosh", "arctanh"),
)
_REAL_PAIRS = ("arctan2", "hypot", "copysign")
_ROUNDINGS = ("floor", "ceil", "trunc", "rint")
_TESTS = ("isnan", "isinf", "isfinite")
_BITWISE = ("bit_and", "bit_or", "bit_xor", "invert")
_SHIFTS = ("shift_left", "shift_right")
_REMAINDERS = ("floor_div", "mod", "fmod", "ceil_div")
_ORDERINGS = ("lt", "le", "gt", "ge")
_ON_COMPLEX = (
    *("add", "sub", "mul", "div", "neg", "pos", "power", "eq", "ne"),
    *("abs", "sign", "sqrt", "exp", "log", *_TESTS),
)
_SPELLINGS = {
    **{"bit_and": "&", "bit_or": "|", "bit_xor": "^", "invert": "~", "floor_div": "//", "mod": "%"},
    **{"shift_left": "<<", "shift_right": ">>", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
}

FUNCTIONS = {
    **dict.fromkeys((*_REAL_FUNCTIONS, *_ROUNDINGS, *_TESTS, "abs", "sign"), 1),
    **dict.fromkeys((*_REAL_PAIRS, "minimum", "maximum", "fmod", "power", "ceil_div", "wrap"), 2),
    **dict.fromkeys(("where", "clip"), 3),
}
"""Those that a spec calls by name, with the number of their arguments."""


def literal(value: float) -> Scalar:
    if isinstance(value, bool):
        return Scalar(Const(value, BOOL))
    if isinstance(value, float):
        return Scalar(Const(value, FLOAT), weak=True)
    return Scalar(Const(value, INT if value < 2**63 else ("uint64",)), weak=True)


def _beside_literal(strong: str, weak: str) -> str:
    if dtypes.is_whole(weak):
        return weak if strong == "bool" else strong
    return "float64" if dtypes.is_whole(strong) else strong


def widest(kinds: Sequence[tuple[Type, bool]]) -> tuple[Type, bool]:
    """The type that several are brought to, and whether it is still weak."""
    promote = functools.partial(types.derive, dtypes.promote)
    strong = [type for type, weak in kinds if not weak]
    literals = [type for type, weak in kinds if weak]
    if not strong or not literals:
        return functools.reduce(promote, strong or literals), not strong
    pair = functools.reduce(promote, strong), functools.reduce(promote, literals)
    return types.derive(_beside_literal, *pair), False


def common(*operands: Scalar) -> tuple[Type, bool]:
    return widest([(operand.type, operand.weak) for operand in operands])


def truth(value: Scalar) -> Expr:
    if value.type == BOOL:
        return value.expr
    return build.negate(build.call("eq", value.expr, build.cast(build.ZERO, value.type)))


def convert(value: Scalar, dtype: Type) -> Scalar:
    """`cast`: rounds to the dtype, and goes on in its computing type."""
    return Scalar(build.cast(build.cast(value.expr, dtype), types.computing(dtype)))


def choose(condition: Expr, then: Scalar, otherwise: Scalar) -> Scalar:
    type, weak = common(then, otherwise)
    arms = build.cast(then.expr, type), build.cast(otherwise.expr, type)
    if is_field(*arms):
        return Scalar(_unfolded("select", condition, *arms), weak)
    return Scalar(build.select(condition, *arms), weak)


def _unfolded(name: str, *args: Expr) -> Expr:
    """A whole tensor gives the result its shape, even where its values make no difference."""
    return Call(name, args, args[-1].type)


def as_index(b: Builder, value: Scalar) -> Expr:
    for dtype in value.type:
        if not dtypes.is_whole(dtype):
            raise b.error(f"expected an integer, found {dtype}", "use `cast(v, int64)`")
    expr = value.expr
    if "uint64" in value.type:
        # Past the top of int64 it must stay out of range, not turn negative.
        too_large = _compare(b, "gt", value, Scalar(build.number(2**63 - 1)))
        return build.select(too_large, build.number(2**63 - 1), build.cast(expr, INT))
    return build.cast(expr, INT)


def apply(b: Builder, name: str, *operands: Scalar) -> Scalar:
    if any(operand.is_field for operand in operands):
        # What is the same for every element is computed once, and now.
        operands = tuple(
            each if each.is_field else Scalar(b.settle(each.expr, "factor"), each.weak)
            for each in operands
        )
    if name == "where":
        condition, then, otherwise = (_loaded(b, operand) for operand in operands)
        return choose(truth(condition), then, otherwise)
    type, weak = common(*operands)
    if name not in _ON_COMPLEX:
        _refuse(b, name, type, dtypes.COMPLEX)
    if name in (*_BITWISE, *_SHIFTS, "ceil_div", "wrap"):
        _refuse(b, name, type, dtypes.FLOAT)
    if name in (*_ORDERINGS, "eq", "ne"):
        return Scalar(_compare(b, name, *operands))
    if name == "wrap":
        return Scalar(_wrap(b, *(as_index(b, operand) for operand in operands)))
    if name in (*_REAL_FUNCTIONS, *_REAL_PAIRS, "div"):
        type = types.derive(dtypes.inexact, type)
    elif name not in (*_BITWISE, *_ROUNDINGS, *_TESTS, "minimum", "maximum", "abs"):
        type = types.derive(lambda dtype: "int64" if dtype == "bool" else dtype, type)
    args = [build.cast(operand.expr, type) for operand in operands]
    if name in _TESTS:
        return Scalar(build.call(name, *args, type=BOOL))
    if name in _SHIFTS:
        return Scalar(build.call(name, args[0], as_index(b, operands[1])), weak)
    if name == "abs":
        return Scalar(build.call(name, *args, type=types.derive(dtypes.real_part, type)), weak)
    if name == "power":
        return Scalar(_power(b, args[0], args[1], operands[1]), weak)
    if name in _REMAINDERS:
        return Scalar(_divide(b, name, *args), weak)
    if name == "mul" and build.ZERO in args and is_field(*args):
        return Scalar(_unfolded(name, *args), weak)
    return Scalar(args[0] if name == "pos" else build.call(name, *args), weak)


def _refuse(b: Builder, name: str, type: Type, group: tuple[str, ...]) -> None:
    for dtype in type:
        if dtype in group:
            advice = "narrow `dtypes`, mark that row `infer_only: true`, or test `T in integer`"
            raise b.error(f"`{_SPELLINGS.get(name, name)}` is not defined for {dtype}", advice)


def _loaded(b: Builder, value: Scalar) -> Scalar:
    """A choice between values already in registers vectorises; one between loads may not."""
    return Scalar(b.let(value.expr, "value"), value.weak) if contains(Load, value.expr) else value


def _compare(b: Builder, name: str, left: Scalar, right: Scalar) -> Expr:
    if name == "ne":
        return build.negate(_compare(b, "eq", left, right))
    if name in ("gt", "ge"):
        return _compare(b, "lt" if name == "gt" else "le", right, left)
    type, _ = common(left, right)
    if _is_exact(left, type) and _is_exact(right, type):
        return build.call(name, build.cast(left.expr, type), build.cast(right.expr, type))
    # No one integer type holds both. A float literal still takes its partner's type.
    first, second = (
        side.expr if types.is_whole(side.type) or not side.weak else build.cast(side.expr, type)
        for side in (left, right)
    )
    if name == "le":
        first, second = b.settle(first, "left"), b.settle(second, "right")
    tests = {"lt": ["less"], "eq": ["equal"], "le": ["less", "equal"]}[name]
    return build.either(*(Call(test, (first, second), BOOL) for test in tests))


def _is_exact(value: Scalar, type: Type) -> bool:
    for own, other in types.variants(value.type, type):
        if dtypes.is_whole(other) and not build.holds(other, own):
            low, high = dtypes.limits(other)
            if not (isinstance(value.expr, Const) and low <= value.expr.value <= high):
                return False
    return True


def is_whole(type: Type) -> Expr:
    """Whether it is a whole type in the variant being compiled."""
    return Call("is_whole", (Const(0, type),), BOOL)


def _if_whole(type: Type, ok: Expr) -> Expr:
    """A condition that only the integer variants must meet."""
    if types.is_whole(type):
        return ok
    if not any(map(dtypes.is_whole, type)):
        return build.TRUE
    return build.either(build.negate(is_whole(type)), ok)


def _divide(b: Builder, name: str, dividend: Expr, divisor: Expr) -> Expr:
    if (isinstance(divisor, Const) and divisor.value) or not any(
        map(dtypes.is_whole, divisor.type)
    ):
        return build.call(name, dividend, divisor)
    divisor = b.settle(divisor, "divisor", pure=True)
    ok = _if_whole(divisor.type, truth(Scalar(divisor)))
    result = build.call(name, dividend, divisor)
    return b.checked(result, ok, "ZeroDivisionError", "integer division by zero")


def _power(b: Builder, base: Expr, exponent: Expr, written: Scalar) -> Expr:
    if isinstance(written.expr, Const) and written.expr.value in (1, 2, 3):
        base = b.settle(base, "base")
        return functools.reduce(build.mul, [base] * int(written.expr.value))
    is_plain = isinstance(written.expr, Const) and written.expr.value >= 0
    if is_plain or not any(map(dtypes.is_whole, base.type)):
        return build.call("power", base, exponent)
    exponent = b.settle(exponent, "exponent", pure=True)
    ok = _if_whole(base.type, build.negate(build.less(written.expr, Const(0, written.type))))
    text = "an integer cannot be raised to a negative power"
    return b.checked(build.call("power", base, exponent), ok, "ValueError", text)


def _wrap(b: Builder, index: Expr, length: Expr) -> Expr:
    index, length = b.settle(index, "index", pure=True), b.settle(length, "length", pure=True)
    wrapped = b.settle(build.call("wrap", index, length), "wrapped", pure=True)
    text = "index {} is out of range for size {}"
    ok = build.call("in_range", wrapped, length)
    return b.checked(wrapped, ok, "IndexError", text, index, length)
