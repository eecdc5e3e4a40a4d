"""Gives each conditional the simplest form that its condition and branches allow."""

from opsmith import effort
from opsmith.shapes.program import Choose, Expr, Fold, Literal, Primitive, Ref, call
from opsmith.shapes.scope import Scope


def choose(scope: Scope, condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if _always_known(scope, condition, {}):
        return Choose(condition, then, otherwise, certain=True)
    if is_at_hand(then) and is_at_hand(otherwise):
        return call("select", condition, then, otherwise)
    return Choose(condition, then, otherwise)


def is_at_hand(expr: Expr) -> bool:
    """Whether evaluating it cannot fail, and costs next to nothing."""
    if isinstance(expr, Primitive):
        return expr.name == "pack" and all(map(is_at_hand, expr.args))
    return isinstance(expr, Literal) or (isinstance(expr, Ref) and expr.scope != "let")


def _always_known(scope: Scope, expr: Expr, lets: dict[str, bool]) -> bool:
    """Whether it depends only on attrs, and on which optional things are there."""
    effort.spend()
    match expr:
        case Literal():
            return expr.value is not None
        case Ref(scope="let"):
            if expr.name not in lets:
                lets[expr.name] = _always_known(scope, scope.lets[expr.name].value.expr, lets)
            return lets[expr.name]
        case Ref():
            return expr.scope in ("attr", "wanted")
        case Primitive():
            return expr.name == "absent" or all(_always_known(scope, a, lets) for a in expr.args)
        case Choose():
            arms = (expr.then, expr.otherwise)
            return expr.certain and all(_always_known(scope, arm, lets) for arm in arms)
    return not isinstance(expr, Fold)
