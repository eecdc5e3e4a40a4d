"""Shares out a scatter by sorted keys: each run of equal keys goes, whole, to one thread."""

import dataclasses

from opsmith.analysis.effects import Changes, accesses, escapes
from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Block,
    Buffer,
    Call,
    Check,
    For,
    If,
    Let,
    Load,
    Node,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import expand, find, map_blocks, replace, rewrite
from opsmith.schedule.checks import hoist_checks
from opsmith.schedule.gpu.terms import trips


def by_runs(loop: For, keys: Buffer) -> For:
    """Cuts the loop into short spans, each of which takes the runs that start in it."""
    span, first, last = (Var(name, INT) for name in ("span", "first", "last"))

    def same_key(node: Node) -> Node:
        is_key = isinstance(node, Load) and node.buffer is keys and node.offset is loop.var
        return Load(keys, first) if is_key else node

    run = dataclasses.replace(rewrite(loop, same_key), start=first, stop=last)
    length = Call("span_length", (trips(loop),), INT)
    begin = build.add(loop.start, build.mul(span, length))
    runs = For(
        first,
        Call("run_start", (keys, begin, loop.start, loop.stop), INT),
        build.call("minimum", build.add(begin, length), loop.stop),
        (Let(last, Call("run_end", (keys, first, loop.stop), INT)), run),
        "runs",
    )
    return For(span, build.ZERO, Call("pieces", (trips(loop), length), INT), (runs,), "independent")


def sum_runs_in_registers(block: Block) -> Block:
    """A run adds to one element throughout, which is then loaded and stored just once."""

    def rule(step: Stmt) -> Block:
        if not (isinstance(step, For) and step.kind == "runs"):
            return (step,)
        return (map_blocks(step, lambda body: expand(hoist_checks(body), _in_register)),)

    return expand(block, rule)


def _in_register(loop: Stmt) -> Block:
    if not isinstance(loop, For) or loop.kind == "lanes" or escapes(loop):
        return (loop,)
    for at, step in enumerate(loop.body):
        if not (isinstance(step, Accumulate) and isinstance(target := step.target, Load)):
            continue
        is_alone = len(accesses(target.buffer.memory, loop)) == 1 and target.buffer.form == "buffer"
        is_fixed = Changes.of(loop).spares(target.buffer, target.offset, *target.slots)
        # A check that stayed in the loop may be what makes the element safe to touch.
        guards = {var for check in find(Check, *loop.body[:at]) for var in find(Var, check.ok)}
        if is_alone and is_fixed and guards.isdisjoint(find(Var, target.offset)):
            own = Var(f"{target.buffer.name}_element", target.type, mutable=True)
            inner = _in_register(replace(loop, target, own))
            steps = (Let(own, target), *inner, Store(target, own))
            return (If(build.less(loop.start, loop.stop), steps),)
    return (loop,)
