"""Rewrites the body of an independent loop to take a chunk of its iterations at once.

What is the same in all of them runs once. The rest runs for each item of the chunk, between loads
and stores of whole chunks wherever a subscript moves evenly.
"""

import dataclasses
from collections.abc import Iterator

from opsmith.analysis.affine import at, slope
from opsmith.analysis.effects import accesses, assigned, definitions, escapes, written
from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Assign,
    Block,
    Call,
    Check,
    Comment,
    Effect,
    Expr,
    Fold,
    For,
    If,
    Let,
    Load,
    Node,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import INT, NOTHING
from opsmith.ir.walk import (
    blocks,
    children,
    contains,
    declared,
    find,
    map_blocks,
    own_parts,
    replace,
    substitute,
    uses,
)
from opsmith.schedule.gpu.terms import ITEM, member, method

_LAZY = ("select", "and", "or")


class Jam:
    def __init__(self, var: Var, body: Block, chunk: Var) -> None:
        self.var, self.chunk = var, chunk
        self.changed = written(*body)
        self.varying = {var, *assigned(*body)}
        while (more := self.declared_by_items(body) - self.varying) != set():
            self.varying |= more
        known = definitions(body)
        self.formulas = {v: value for v, value in known.items() if v in self.varying}
        self.totals = [v for v in assigned(*body) if v.form == "total" and v not in declared(*body)]
        self.loads: list[Load] = []
        self.stores: list[tuple[Load, Expr]] = []
        """Each with its stride."""
        self.by_item: list[Stmt] = []
        self.arrays: dict[Var, Var] = {}
        self.body = tuple(substitute(each, self.arrays) for each in self.block(body))

    def varies(self, *roots: Node) -> bool:
        reads = {load.buffer.memory for load in find(Load, *roots)}
        return not (self.varying.isdisjoint(find(Var, *roots)) and reads.isdisjoint(self.changed))

    def is_shared(self, statement: Stmt) -> bool:
        """Whether it runs once for the chunk, apart from the statements that it holds."""
        if not isinstance(statement, Let | Check | For | If) or escapes(statement):
            return False
        return not self.varies(*own_parts(statement))

    def declared_by_items(self, body: Block) -> set[Var]:
        found: set[Var] = set()
        for statement in body:
            if self.is_shared(statement):
                found = found.union(*map(self.declared_by_items, blocks(statement)))
            else:
                found |= declared(statement) - {f.position for f in find(Fold, statement)}
        return found

    def block(self, body: Block) -> Block:
        out: list[Stmt] = []
        run: list[Stmt] = []
        for place, statement in enumerate(body):
            is_shared = self.is_shared(statement)
            is_in_order = contains(Check, *run) or any(
                accesses(m, statement) for m in written(*run)
            )
            if is_in_order or (is_shared and blocks(statement)):
                quotes = run[-1:] if run and isinstance(run[-1], Comment) else []
                out += self.each_item(run[: len(run) - len(quotes)], body[place:])
                run = quotes
            if is_shared and blocks(statement):
                out += (*run, map_blocks(statement, self.block))
                run = []
            else:
                (out if is_shared else run).append(statement)
        return (*out, *self.each_item(run, ()))

    def place_of(self, load: Load) -> tuple[Expr, Expr] | None:
        """The address of the first item's element, and the stride."""
        offset = substitute(load.offset, self.formulas)
        stride = slope(offset, self.var)
        first = at(offset, self.var, member(self.chunk, "first"))
        if not stride or stride == build.ZERO or self.varies(load.buffer, first, stride):
            return None
        if load.buffer.form != "buffer":
            return None
        return Call("address", (Load(load.buffer, first),), load.type), stride

    def each_item(self, run: list[Stmt], later: Block) -> Block:
        if all(isinstance(each, Comment) for each in run):
            return tuple(run)
        self.by_item += run
        before: list[Stmt] = []
        after: list[Stmt] = []
        run = [self.as_store(each) for each in run]
        for load in dict.fromkeys(load for each in run for load in _certain_loads(each)):
            if place := self.place_of(load):
                self.loads.append(load)
                items = Var(f"{load.buffer.name}_items", load.type)
                before.append(Let(items, method(self.chunk, "load", *place, type=load.type)))
                run = [self.reading(each, load, items) for each in run]
        for number, step in enumerate(run):
            if isinstance(step, Store) and (place := self.place_of(step.target)):
                self.stores.append((step.target, place[1]))
                items = Var(f"new_{step.target.buffer.name}", step.target.type, mutable=True)
                whole = Call("all_items", (items,), items.type)
                after.append(Effect(method(self.chunk, "store", *place, whole, type=NOTHING)))
                run[number] = self.kept(Let(items, step.value), before)
            elif isinstance(step, Let) and uses(step.var, *later):
                run[number] = self.kept(step, before)
        for total in (total for total in self.totals if uses(total, *run)):
            # An accurate total costs several plain additions, and a chunk is too short to need it.
            few = Var(f"{total.name}_of_chunk", total.type, mutable=True)
            before.append(Let(few, build.cast(build.ZERO, few.type)))
            after.append(Accumulate("sum", total, few))
            run = [substitute(each, {total: few}) for each in run]
        index = Let(self.var, method(self.chunk, "at", ITEM, type=INT))
        items_loop = For(ITEM, build.ZERO, member(self.chunk, "size"), (index, *run), "items")
        return (*before, items_loop, *after)

    def as_store(self, step: Stmt) -> Stmt:
        if isinstance(step, Accumulate) and isinstance(step.target, Load):
            if self.place_of(step.target):
                return Store(step.target, build.accumulated(step.op, step.target, step.value))
        return step

    def reading(self, step: Stmt, load: Load, items: Var) -> Stmt:
        if isinstance(step, Store):
            return dataclasses.replace(step, value=replace(step.value, load, items))
        return step if load.buffer.memory in written(step) else replace(step, load, items)

    def kept(self, let: Let, before: list[Stmt]) -> Stmt:
        """Gives a variable a value for each item, since it outlives their loop."""
        self.arrays.setdefault(let.var, dataclasses.replace(let.var, mutable=True))
        before.append(Let(let.var, Call("for_each_item", (self.chunk,), let.var.type)))
        is_empty = let.var.form == "total" and let.value == Call("empty", (), let.var.type)
        return Assign(let.var, Call("no_total", (), let.var.type) if is_empty else let.value)


def _certain_loads(node: Node) -> Iterator[Load]:
    """The reads that a statement makes whatever the data."""
    parts: list[Node] = children(node)
    if isinstance(node, Load):
        yield node
    elif isinstance(node, Store | Accumulate):
        parts = [*children(node.target), node.value]
    elif isinstance(node, If | Check) or (isinstance(node, Call) and node.name in _LAZY):
        parts = parts[:1]
    elif not isinstance(node, Let | Assign | Call) or getattr(node, "name", "") == "address":
        return
    for part in parts:
        yield from _certain_loads(part)
