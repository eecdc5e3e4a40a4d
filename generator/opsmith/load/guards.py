"""Which optional names a condition proves to be there."""

import ast


def proved_given(condition: ast.expr, holds: bool) -> frozenset[str]:
    """The names that cannot be None, once the condition is known to hold or not to."""
    match condition:
        case ast.Compare(left=ast.Name(id=name), ops=[ast.Is() | ast.IsNot() as test]):
            return frozenset([name] if isinstance(test, ast.IsNot) == holds else [])
        case ast.UnaryOp(op=ast.Not()):
            return proved_given(condition.operand, not holds)
        case ast.BoolOp():
            each = [proved_given(value, holds) for value in condition.values]
            all_decided = isinstance(condition.op, ast.And) == holds
            return frozenset.union(*each) if all_decided else frozenset.intersection(*each)
    return frozenset()
