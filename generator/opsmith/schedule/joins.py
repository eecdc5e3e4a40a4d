"""Joins neighbouring loops over the same row into one pass."""

import dataclasses
from collections.abc import Callable

from opsmith.analysis.effects import accesses, assigned, written
from opsmith.ir.nodes import Accumulate, Block, Check, Comment, For, Let, Load, Stmt, Store, Var
from opsmith.ir.walk import contains, declared, find, free, map_blocks, replace, substitute


def join_passes(block: Block, is_pass: Callable[[For], bool]) -> Block:
    out: list[Stmt] = []
    last: int | None = None
    for statement in block:
        if not (isinstance(statement, For) and is_pass(statement)):
            out.append(map_blocks(statement, lambda body: join_passes(body, is_pass)))
            continue
        if last is not None and (joined := _joined(out[last], out[last + 1 :], statement)):
            before, loop, after = joined
            out[last:] = [*before, loop, *after]
            last += len(before)
        else:
            last = len(out)
            out.append(statement)
    return tuple(out)


def join_sums(block: Block) -> Block:
    """For the CPU, where a loop that stores is better off alone: its rows are staged or streamed."""

    def only_sums(loop: For) -> bool:
        sums = [step for step in loop.body if isinstance(step, Accumulate) and step.op == "sum"]
        is_plain = all(isinstance(step, Let | Comment) or step in sums for step in loop.body)
        return loop.kind == "independent" and is_plain and not written(loop)

    return join_passes(block, only_sums)


def _joined(first: Stmt, between: list[Stmt], second: For) -> tuple[Block, For, Block] | None:
    """What stood between the loops goes before both, or after both if it needs the first."""
    assert isinstance(first, For)
    if (first.start, first.stop) != (second.start, second.stop) or contains(Check, first, second):
        return None
    results = set(assigned(first)) - declared(first)
    changing = set(assigned(second))
    before: list[Stmt] = []
    after: list[Stmt] = []
    for step in between:
        if not isinstance(step, Let | Comment) or contains(Load, step):
            return None
        is_late = isinstance(step, Let) and not results.isdisjoint(free(step))
        if is_late and not changing.isdisjoint(free(step)):
            return None
        (after if is_late else before).append(step)
        results |= declared(step) if is_late else set()
    if not results.isdisjoint(free(second)) or not changing.isdisjoint(free(first)):
        return None
    if any(accesses(memory, first) for memory in written(second)):
        return None

    body = list(first.body)
    rest = [substitute(each, {second.var: first.var}) for each in second.body]
    for at, step in reversed(list(enumerate(first.body))):
        if isinstance(step, Store) and len(accesses(step.target.buffer.memory, first)) == 1:
            value = Var(f"{step.target.buffer.name}_item", step.value.type)
            body[at : at + 1] = Let(value, step.value), Store(step.target, value)
            for load in find(Load, *rest):
                if (load.buffer, load.offset) == (step.target.buffer, step.target.offset):
                    rest = [replace(each, load, value) for each in rest]
    if any(accesses(memory, *rest) for memory in written(first)):
        return None
    return tuple(before), dataclasses.replace(first, body=(*body, *rest)), tuple(after)
