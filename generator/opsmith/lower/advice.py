"""How to write what Python or NumPy has and `compute` does not."""

import ast
from collections.abc import Iterable

from opsmith.errors import suggest

_SPELLINGS = {
    **{f"a{name}": f"arc{name}(x)" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "T": "transpose(x)",
    "astype": "cast(x, dtype)",
    "atan2": "arctan2(y, x)",
    "exp2": "2.0 ** x",
    "logical_and": "a and b",
    "logical_not": "not a",
    "logical_or": "a or b",
    "logical_xor": "a != b",
    "mean": "sum(x) / n",
    "mod": "a % b",
    "pow": "a ** b",
    "round": "rint(x)",
    "rsqrt": "1 / sqrt(x)",
    "sorted": "[x[k] for k in argsort(x)]",
    "square": "x * x",
    "zeros_like": "zeros(x.shape, x.dtype)",
}
_SYNTAX = {
    ast.AnnAssign: "leave the annotation out; `cast(v, dtype)` sets a type",
    ast.BinOp: "write a matrix product as loops around a `sum`",
    ast.Import: "the functions need no import",
    ast.ImportFrom: "the functions need no import",
    ast.Lambda: "use a `def`",
    ast.Match: "use `if` and `elif`",
    ast.NamedExpr: "assign on a line of its own",
    ast.Nonlocal: "return the new value",
    ast.Raise: 'write `assert condition, "why"`',
}


def for_name(name: str, known: Iterable[str]) -> str | None:
    return f"write `{_SPELLINGS[name]}`" if name in _SPELLINGS else suggest(name, known)


def for_syntax(node: ast.AST) -> str | None:
    return next((text for kind, text in _SYNTAX.items() if isinstance(node, kind)), None)
