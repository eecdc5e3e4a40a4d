"""Rough estimates of work, in vectorised element operations, for deciding on threads."""

from opsmith.analysis.effects import Changes
from opsmith.ir import build
from opsmith.ir.nodes import Block, Call, Check, Const, Expr, For, Forever, If, Load, Map, Stmt
from opsmith.ir.types import FLOAT
from opsmith.ir.walk import blocks, children, contains, walk

_CHEAP = frozenset(
    "add sub mul neg cast select lt le eq not and or abs minimum maximum item count".split()
)
_SLOW_CALL = 6
_SCALAR_PENALTY = 8
_LOOP_OVERHEAD = 16
_UNKNOWN_TRIPS = 32


def _own(statement: Stmt) -> float:
    inner = {id(each) for block in blocks(statement) for each in block}
    nodes = walk(*(part for part in children(statement) if id(part) not in inner))
    return sum(
        0.5 if isinstance(node, Load) else 0.25 if node.name in _CHEAP else _SLOW_CALL
        for node in nodes
        if isinstance(node, Load | Call)
    )


def cost(body: Block, changes: Changes) -> Expr:
    """Of running the block once. It reads nothing that `changes` holds."""
    fixed, terms = 0.5, list[Expr]()
    for statement in body:
        fixed += _own(statement) * (_SCALAR_PENALTY if isinstance(statement, Check) else 1)
        inner = [cost(block, changes) for block in blocks(statement) if block]
        if isinstance(statement, For | Forever | Map):
            fixed += _LOOP_OVERHEAD
            inner = [build.mul(_trips(statement, changes), each) for each in inner]
        elif isinstance(statement, If):
            inner = sorted(inner, key=lambda each: isinstance(each, Const))[:1]
        fixed += sum(each.value for each in inner if isinstance(each, Const))
        terms += [each for each in inner if not isinstance(each, Const)]
    total: Expr = Const(float(round(fixed) or 1), FLOAT)
    for term in terms:
        total = build.call("add", total, term)
    return total


def _trips(loop: For | Forever | Map, changes: Changes) -> Expr:
    if isinstance(loop, For):
        trips = build.sub(loop.stop, loop.start)
        if changes.spares(trips) and not contains(Load, trips):
            return build.cast(trips, FLOAT)
    return Const(float(_UNKNOWN_TRIPS), FLOAT)
