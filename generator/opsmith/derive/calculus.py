"""The derivative of a formula with respect to one of its operands, element by element.

It goes forwards, from the input. Going backwards would multiply the zero of a `where`'s other side
by whatever that side holds, which may be infinite.
"""

import ast
import copy
from collections.abc import Collection

from opsmith.derive.paths import no_rule

# `a` and `b` are the arguments, `r` is the result, and `d`, `da` and `db` are derivatives.
_OF_ONE = {
    "USub": "-d",
    "UAdd": "d",
    "abs": "d * sign(a)",
    "sqrt": "d / (2 * r)",
    "exp": "d * r",
    "expm1": "d * exp(a)",
    "log": "d / a",
    "log1p": "d / (1 + a)",
    "sin": "d * cos(a)",
    "cos": "-d * sin(a)",
    "tan": "d * (1 + r * r)",
    "arcsin": "d / sqrt((1 - a) * (1 + a))",
    "arccos": "-d / sqrt((1 - a) * (1 + a))",
    "arctan": "d / (1 + a * a)",
    "sinh": "d * cosh(a)",
    "cosh": "d * sinh(a)",
    "tanh": "d * (1 - r * r)",
    "arcsinh": "d / sqrt(a * a + 1)",
    "arccosh": "d / (sqrt(a - 1) * sqrt(a + 1))",
    "arctanh": "d / ((1 - a) * (1 + a))",
    "erf": "d * (1.1283791670955126 * exp(-(a * a)))",
    "sigmoid": "d * (r * (1 - r))",
}
# The term for each argument.
_OF_TWO = {
    "Add": ("d", "d"),
    "Sub": ("d", "-d"),
    "Mult": ("d * b", "a * d"),
    "Div": ("d / b", "-d * (r / b)"),
    "Mod": ("d", "-d * rint((a - r) / b)"),
    "Pow": ("d * where(b == 0, 0, b * a ** (b - 1))", "d * where(a == 0, 0, r * log(a))"),
    "arctan2": ("d * b / (a * a + b * b)", "-d * a / (a * a + b * b)"),
    "hypot": ("d * (a / r)", "d * (b / r)"),
}
_OF_TWO |= {"fmod": _OF_TWO["Mod"], "power": _OF_TWO["Pow"]}
# A tie gives half to each, which keeps formulas such as `maximum(x, 0) - x / 2` smooth.
_CHOICES = {
    "maximum": "where(a > b, da, where(a < b, db, (da + db) / 2))",
    "minimum": "where(a < b, da, where(a > b, db, (da + db) / 2))",
}
_STEPS = {"FloorDiv", "Not", "Invert", "BitAnd", "BitOr", "BitXor", "LShift", "RShift"}
_STEPS |= {"sign", "floor", "ceil", "trunc", "rint", "isnan", "isinf"}
_OTHERS = {"Compare", "BoolOp", "where", "clip", "cast", "broadcast_to"}
_ELEMENTWISE = {*_OF_ONE, *_OF_TWO, *_CHOICES, *_STEPS, *_OTHERS}


def elements_in(node: ast.AST, tensors: Collection[str]) -> list[str]:
    """The tensors whose elements a formula reads, and not just their shapes."""
    match node:
        case ast.Name(name):
            return [name] if name in tensors else []
        case ast.Attribute() | ast.Compare(ops=[ast.Is() | ast.IsNot()]):
            return []
    children = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return list(dict.fromkeys(name for child in children for name in elements_in(child, tensors)))


def operands_in(node: ast.expr, tensors: Collection[str]) -> dict[str, ast.expr]:
    """What the formula combines element by element, by its text: tensors, views and reductions."""
    if not elements_in(node, tensors):
        return {}
    function, arguments = applied(node)
    if function not in _ELEMENTWISE:
        return {ast.unparse(node): node}
    return {text: part for each in arguments for text, part in operands_in(each, tensors).items()}


def derivative(
    node: ast.expr, operand: str, tensors: Collection[str], floats: Collection[str]
) -> ast.expr:
    """The other operands are held fixed. `floats` are the words for a floating-point dtype."""

    def d(part: ast.expr) -> ast.expr:
        return derivative(part, operand, tensors, floats)

    operands = operands_in(node, tensors)
    if operand not in operands:
        return ast.Constant(0)
    if operands[operand] is node:
        return ast.Constant(1)
    match node:
        case ast.Compare() | ast.BoolOp(ast.And() | ast.Or(), [ast.Compare(), ast.Compare()]):
            return ast.Constant(0)
        case ast.BinOp(a, ast.Pow(), ast.Constant(int() | float() as power)) if power:
            lower = "a" if power == 2 else f"a ** {power - 1}"
            return fill(f"d * ({power} * {lower})", a=a, d=d(a))
        case ast.Call(ast.Name("where"), [condition, a, b]):
            return fill("where(c, da, db)", c=condition, da=d(a), db=d(b))
        case ast.Call(ast.Name("clip"), [a, low, high]):
            raised = fill("where(a < low, dlow, da)", a=a, low=low, dlow=d(low), da=d(a))
            rule = "where(maximum(a, low) > high, dhigh, raised)"
            return fill(rule, a=a, low=low, high=high, dhigh=d(high), raised=raised)
        case ast.Call(ast.Name("cast"), [a, ast.Name(dtype)]) if dtype in floats:
            return d(a)
        case ast.Call(ast.Name("broadcast_to"), [a, _]):
            return d(a)
    function, arguments = applied(node)
    if function in _STEPS:
        return ast.Constant(0)
    match arguments:
        case [a] if function in _OF_ONE:
            return fill(_OF_ONE[function], a=a, r=node, d=d(a))
        case [a, b] if function in _CHOICES:
            return fill(_CHOICES[function], a=a, b=b, da=d(a), db=d(b))
        case [a, b] if function in _OF_TWO:
            rules = zip(_OF_TWO[function], arguments, strict=True)
            left, right = (fill(rule, a=a, b=b, r=node, d=d(part)) for rule, part in rules)
            return fill("left + right", left=left, right=right)
    raise no_rule(node)


def applied(node: ast.expr) -> tuple[str, list[ast.expr]]:
    match node:
        case ast.UnaryOp(operator, a):
            return type(operator).__name__, [a]
        case ast.BinOp(a, operator, b):
            return type(operator).__name__, [a, b]
        case ast.Call(ast.Name(function), arguments):
            return function, arguments
        case ast.Compare(a, _, others):
            return "Compare", [a, *others]
        case ast.BoolOp(_, arguments):
            return "BoolOp", arguments
    return "", []


def fill(template: str, **parts: ast.expr) -> ast.expr:
    """The template with its names replaced, and the zeros and ones among the parts folded away."""

    def build(node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Name):
            return parts.get(node.id, node)
        return _folded(with_arguments(node, [build(each) for each in applied(node)[1]]))

    return build(ast.parse(template, mode="eval").body)


def with_arguments(node: ast.expr, arguments: list[ast.expr]) -> ast.expr:
    node = copy.copy(node)
    match node:
        case ast.UnaryOp():
            [node.operand] = arguments
        case ast.BinOp():
            node.left, node.right = arguments
        case ast.Call(ast.Name()):
            node.args = arguments
        case ast.Compare():
            node.left, *node.comparators = arguments
        case ast.BoolOp():
            node.values = arguments
    return node


def _folded(node: ast.expr) -> ast.expr:
    match node:
        case ast.BinOp(ast.Constant(0), ast.Mult() | ast.Div()) | ast.BinOp(
            _, ast.Mult(), ast.Constant(0)
        ):
            return ast.Constant(0)
        case ast.BinOp(ast.Constant(0), ast.Add(), a) | ast.BinOp(a, ast.Add(), ast.Constant(0)):
            return a
        case ast.BinOp(ast.Constant(1), ast.Mult(), a) | ast.BinOp(a, ast.Mult(), ast.Constant(1)):
            return a
        case ast.BinOp(ast.UnaryOp(ast.USub(), ast.Constant(1)), ast.Mult(), a):
            return ast.UnaryOp(ast.USub(), a)
        case ast.BinOp(ast.Constant(int() as whole), ast.Div(), ast.Constant(2)):
            return ast.Constant(whole / 2)
        case ast.BinOp(a, ast.Add(), ast.UnaryOp(ast.USub(), b)):
            return ast.BinOp(a, ast.Sub(), b)
        case ast.UnaryOp(ast.USub(), ast.Constant(0) as a) | ast.UnaryOp(
            ast.USub(), ast.UnaryOp(ast.USub(), a)
        ):
            return a
        case ast.Call(ast.Name("where"), [_, ast.Constant(0), ast.Constant(0)]):
            return ast.Constant(0)
    return node
