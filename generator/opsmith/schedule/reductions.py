"""Finds the reductions that a spec wrote as `+=`, and gives each an accumulator of its own."""

import dataclasses

from opsmith import dtypes
from opsmith.analysis.dependence import links, only_added_to
from opsmith.analysis.effects import Changes, assigned, definitions, escapes, written
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Assign,
    Block,
    Call,
    Check,
    Comment,
    Expr,
    For,
    If,
    Let,
    Load,
    Scope,
    Stmt,
    Var,
)
from opsmith.ir.walk import contains, declared, expand, find, map_blocks, substitute, uses

_UPDATES = {"add": "sum", "sub": "sum", "mul": "prod", "maximum": "max", "minimum": "min"}
_UPDATES |= {"or": "any", "and": "all"}


def find_reductions(block: Block) -> Block:
    return tuple(new for statement in block for new in _statement(statement))


def _statement(statement: Stmt) -> Block:
    if not isinstance(statement, For) or escapes(statement):
        return (map_blocks(statement, find_reductions),)
    if swapped := _interchanged(statement):
        return _statement(swapped)
    before: list[Stmt] = []
    after: list[Stmt] = []
    loop = _promote_elements(_promote_locals(statement, before, after), before, after)
    return (*before, map_blocks(loop, find_reductions), *after)


def _new_total(name: str, type: types.Type, before: list[Stmt]) -> Var:
    total = Var(f"{name}_total", types.derive(dtypes.summing, type), "total", mutable=True)
    before.append(Let(total, Call("empty", (), total.type)))
    return total


def _replacing(loop: For, changes: dict[Stmt, Block]) -> For:
    def rule(statement: Stmt) -> Block:
        is_simple = isinstance(statement, Assign | Accumulate)
        return changes.get(statement, (statement,)) if is_simple else (statement,)

    return dataclasses.replace(loop, body=expand(loop.body, rule))


def _update(assign: Assign) -> tuple[str, Expr] | None:
    """The operation and the term of `v = v + term` and its like."""
    value = assign.value
    if not (isinstance(value, Call) and value.name in _UPDATES):
        return None
    left, right = value.args
    if value.name in ("or", "and") and contains(Load, value):
        return None
    if right is assign.var and value.name != "sub":
        left, right = right, left
    if left is not assign.var or uses(assign.var, right):
        return None
    if value.name == "sub":
        right = build.call("neg", build.cast(right, types.derive(dtypes.summing, right.type)))
    return _UPDATES[value.name], right


def _promote_locals(loop: For, before: list[Stmt], after: list[Stmt]) -> For:
    inside = declared(loop)
    for var in assigned(loop):
        assigns = [each for each in find(Assign, loop) if each.var is var]
        updates = [update for each in assigns if (update := _update(each))]
        if var in inside or len({op for op, _ in updates}) != 1:
            continue
        if len(updates) != len(assigns) or find(Var, loop).count(var) != 2 * len(assigns):
            continue
        op, target = updates[0][0], var
        if op == "sum":
            target = _new_total(var.name, var.type, before)
            total = build.cast(build.call("total_value", target), var.type)
            after.append(Assign(var, build.call("add", var, total)))
        steps = [(Accumulate(op, target, build.cast(term, target.type)),) for _, term in updates]
        loop = _replacing(loop, dict(zip(assigns, steps, strict=True)))
    return loop


def _sums_in_place(loop: For) -> list[Accumulate]:
    """The `+=` into memory that the loop touches in no other way."""
    memories = {memory for memory in written(loop) if only_added_to(loop, memory)}
    return [
        each
        for each in find(Accumulate, loop)
        if isinstance(each.target, Load) and each.target.buffer.memory in memories
    ]


def _promote_elements(loop: For, before: list[Stmt], after: list[Stmt]) -> For:
    changes, known = Changes.of(loop), definitions(loop.body)
    for step in dict.fromkeys(_sums_in_place(loop)):
        assert isinstance(step.target, Load)
        target = substitute(step.target, known)
        if not changes.spares(target.offset, *target.slots):
            continue
        total = _new_total(target.buffer.name, target.type, before)
        steps: Block = (Accumulate("sum", total, build.cast(step.value, total.type)),)
        finish: Stmt = Accumulate(
            "sum", target, build.cast(build.call("total_value", total), target.type)
        )
        if contains((Check, If, Scope), loop) or contains(Load, target.offset):
            # The element is known to exist only once the loop has reached it.
            reached = Var("reached", types.BOOL, mutable=True)
            before.append(Let(reached, build.FALSE))
            steps, finish = (*steps, Accumulate("any", reached, build.TRUE)), If(reached, (finish,))
        loop = _replacing(loop, {step: steps})
        after.append(finish)
    return loop


def _interchanged(outer: For) -> For | None:
    """Moves a loop that only sums inside one whose iterations are independent."""
    *lets, inner = outer.body or (Comment(""),)
    if not isinstance(inner, For) or not all(isinstance(each, Let | Comment) for each in lets):
        return None
    known, changes = definitions(outer.body), Changes.of(outer)
    targets = [substitute(step.target, known) for step in _sums_in_place(outer)]
    places = [target.offset for target in targets if isinstance(target, Load)]
    if not any(uses(inner.var, place) and not uses(outer.var, place) for place in places):
        return None
    if not changes.spares(inner.start, inner.stop):
        return None
    if any(isinstance(each, Let) and each.var.mutable for each in lets):
        return None
    if not changes.memories.isdisjoint(load.buffer.memory for load in find(Load, *lets)):
        return None
    swapped = dataclasses.replace(
        inner, body=(dataclasses.replace(outer, body=(*lets, *inner.body)),)
    )
    return swapped if links(swapped).is_independent else None
