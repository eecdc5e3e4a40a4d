"""Conditions that the dtypes of a call settle, such as `T in integer`."""

import ast
from collections.abc import Mapping

from . import dtypes


def decide(known: Mapping[str, str], test: ast.expr) -> bool | None:
    """`known` gives the dtype of each type variable, dtype attr and `tensor.dtype`."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            holds = decide(known, operand)
            return None if holds is None else not holds
        case ast.BoolOp(op, values):
            answers = [decide(known, value) for value in values]
            decisive = isinstance(op, ast.Or)
            return decisive if decisive in answers else None if None in answers else not decisive
        case ast.Compare(left, [op], [right]):
            one, others = _named(known, left), _named(known, right)
            if one and others:
                return bool(one & others) == isinstance(op, ast.In | ast.Eq)
    return None


def _named(known: Mapping[str, str], node: ast.expr) -> set[str]:
    if isinstance(node, ast.Tuple | ast.List):
        return {dtype for item in node.elts for dtype in _named(known, item)}
    word = ast.unparse(node).strip("'")
    word = known.get(word, word)
    return set(dtypes.GROUPS.get(word) or [word]).intersection(dtypes.ALL)
