"""Conditionals, lets and checks."""

from collections.abc import Callable

from .._tensor_info import TensorInfo
from .core import NUMBER, TUPLE, RuleError, Value, require_room


def either(a: Value, b: Value) -> Value:
    """What is so whichever of the two holds."""
    if a is b:
        return a
    if isinstance(a, TUPLE):
        if not isinstance(b, TUPLE) or len(a) != len(b):
            return None
        require_room(len(a))
        return tuple(map(either, a, b))
    # Two floats may be equal and differ in sign, and two tensors in their values.
    same = repr(a) == repr(b) if isinstance(a, float) else a == b and not isinstance(a, TensorInfo)
    return a if same else None


def select(condition: Value, then: Value, otherwise: Value) -> Value:
    """A conditional whose branches need no evaluating."""
    if isinstance(condition, NUMBER):
        return then if condition else otherwise
    return either(then, otherwise)


def choose(condition: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    """Under an unknown condition, a branch that fails cannot be the one that holds."""
    if isinstance(condition, NUMBER):
        return then() if condition else otherwise()
    try:
        first = then()
    except RuleError:
        return otherwise()
    try:
        return either(first, otherwise())
    except RuleError:
        return first


def let(evaluate: Callable[[], Value]) -> Callable[[], Value]:
    """Evaluates on first use. `functools.cache` takes longer to set up than most rules to run."""
    remembered: list[Value] = []

    def use() -> Value:
        if not remembered:
            remembered.append(evaluate())
        return remembered[0]

    return use


def require(condition: Value, message: str) -> None:
    if condition == 0:
        raise RuleError(message)
