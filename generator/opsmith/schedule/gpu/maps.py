"""Whole-tensor statements. The host hands one to the runtime; within a launch, it becomes loops.

A `+=` gathers: each element of its target sums its own terms, so no two threads meet.
"""

import dataclasses

from opsmith import dtypes
from opsmith.analysis.dependence import links
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Assign,
    Block,
    Buffer,
    Call,
    Check,
    Expr,
    For,
    Launch,
    Let,
    Load,
    Map,
    Operand,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import BOOL, INT
from opsmith.ir.walk import contains, expand, map_blocks
from opsmith.schedule.gpu.terms import FORMULA, TEAM, member, method
from opsmith.schedule.tidy import remove_dead_code

# The runtime's names for these messages.
DO_NOT_BROADCAST, DOES_NOT_FIT = "OPS_DO_NOT_BROADCAST", "OPS_DOES_NOT_FIT"


def loop_over_maps(block: Block) -> Block:
    return expand(block, lambda each: _Sweeps(each).all() if isinstance(each, Map) else (each,))


def loop_over_inner_maps(block: Block) -> Block:
    """Only those in a loop whose iterations threads may share."""

    def statement(step: Stmt) -> Stmt:
        if isinstance(step, For) and contains(Map, step):
            loop = dataclasses.replace(step, body=loop_over_maps(step.body))
            if not links(loop).obstacle:
                return loop
        return map_blocks(step, loop_over_inner_maps)

    return tuple(map(statement, block))


def launch_of(whole: Map, views: list[Expr]) -> Launch:
    """Each operand's value becomes a variable, of the type that the runtime exchanges."""
    operands: list[Operand] = []
    first: list[Stmt] = []
    last: list[Stmt] = []
    for operand, view in zip(whole.operands, views, strict=True):
        is_added = operand.role.startswith("add")
        type = types.derive(dtypes.summing, operand.dtype) if is_added else operand.dtype
        item = Var(f"{operand.memory.name}_{'term' if is_added else 'item'}", type)
        if operand.role != "read":
            last.append(Assign(item, build.cast(operand.value, type)))
        elif isinstance(operand.value, Var):
            first.append(Let(operand.value, build.cast(item, operand.value.type)))
        operands.append(dataclasses.replace(operand, view=view, value=item))
    formula = Map(tuple(operands), remove_dead_code((*first, *whole.body, *last)), whole.space)
    return Launch(FORMULA, TEAM, build.ONE, (formula,))


def is_map(loop: For) -> bool:
    return isinstance(loop.stop, Var) and loop.stop.name == "element_count"


class _Sweeps:
    def __init__(self, whole: Map) -> None:
        self.whole = whole
        self.steps: list[Stmt] = []
        self.views = [self.named(operand.view) for operand in whole.operands]
        self.buffers = [
            Buffer(f"{operand.memory.name}_data", operand.dtype, memory=operand.memory)
            for operand in whole.operands
        ]
        for buffer, view in zip(self.buffers, self.views, strict=True):
            self.steps.append(Let(buffer, Call("data", (view,), buffer.type)))
        self.writes = [at for at, each in enumerate(whole.operands) if each.role == "write"]
        self.offsets = (f"ops_offsets<{len(self.views)}>",)
        self.is_checked = False

    def named(self, view: Expr) -> Var:
        if isinstance(view, Var):
            return view
        self.steps.append(Let(var := Var("view", view.type), view))
        return var

    def all(self) -> Block:
        """Sums come first, since a write may replace what they read."""
        for at, operand in enumerate(self.whole.operands):
            if operand.role in ("add", "add_new"):
                self.add(at, operand)
        if self.writes:
            self.write()
        return tuple(self.steps)

    def plan(self, summed: int) -> Var:
        sweep = Var("sweep", (f"ops_sweep<{len(self.views)}>",))
        written = build.number(sum(1 << at for at in self.writes))
        arguments: tuple[Expr, ...] = (build.number(summed), written, *self.views)
        self.steps.append(Let(sweep, Call("sweep_of", arguments, sweep.type)))
        if not self.is_checked:
            tests = {"broadcasts": DO_NOT_BROADCAST} | (
                {"fits": DOES_NOT_FIT} if self.writes else {}
            )
            self.steps += (Check(member(sweep, n, BOOL), "ValueError", t) for n, t in tests.items())
        self.is_checked = True
        return sweep

    def element(self, number: int, at: Var) -> Load:
        return Load(self.buffers[number], member(at, f"of[{number}]"))

    def formulas(self, at: Var) -> Block:
        reads = (
            Let(operand.value, build.cast(self.element(number, at), operand.value.type))
            for number, operand in enumerate(self.whole.operands)
            if operand.role == "read" and isinstance(operand.value, Var)
        )
        return (*reads, *self.whole.body)

    def each_element(self, sweep: Var, at: Var, body: Block) -> None:
        element, count = Var("element", INT), Var("element_count", INT, is_size=True)
        locate = Let(at, method(sweep, "elements.locate", element, type=at.type))
        self.steps.append(Let(count, member(sweep, "elements.size")))
        self.steps.append(For(element, build.ZERO, count, (locate, *body), "independent"))

    def write(self) -> None:
        at, operands = Var("place", self.offsets), self.whole.operands
        stores = [
            Store(self.element(n, at), build.cast(operands[n].value, operands[n].dtype))
            for n in self.writes
        ]
        self.each_element(self.plan(-1), at, (*self.formulas(at), *stores))

    def add(self, number: int, operand: Operand) -> None:
        sweep = self.plan(number)
        first, at, term = Var("target", self.offsets), Var("place", self.offsets), Var("term", INT)
        total = Var("total", types.derive(dtypes.summing, operand.dtype), "total", mutable=True)
        target = self.element(number, first)
        step = (
            Let(at, method(sweep, "terms.locate", term, first, type=at.type)),
            *self.formulas(at),
            Accumulate("sum", total, build.cast(operand.value, total.type)),
        )
        old = (Accumulate("sum", total, build.cast(target, total.type)),)
        body: Block = (
            Let(total, Call("empty", (), total.type)),
            For(term, build.ZERO, member(sweep, "terms.size"), step, "independent"),
            *(old if operand.role == "add" else ()),
            Store(target, build.cast(build.call("total_value", total), operand.dtype)),
        )
        self.each_element(sweep, first, body)
