"""Decides what the host runs and what it launches.

The host runs whatever reads no tensor's data. A variable that does stays on the device, and is
fetched only if the host cannot go on without it: for a size, or to choose between launches.
"""

import dataclasses

from opsmith.analysis.dependence import known_links
from opsmith.analysis.effects import assigned, escapes
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Effect,
    Expr,
    For,
    Forever,
    If,
    Let,
    Load,
    Map,
    Node,
    Stmt,
    Var,
    Zero,
)
from opsmith.ir.walk import blocks, contains, declared, find, map_blocks, map_children, walk
from opsmith.schedule.gpu.launches import USUAL_LENGTH, join_launches, many_teams, one_team
from opsmith.schedule.gpu.maps import is_map, launch_of
from opsmith.schedule.gpu.nests import widened
from opsmith.schedule.gpu.parts import in_parts, rows_in_parts
from opsmith.schedule.gpu.runs import by_runs
from opsmith.schedule.gpu.slices import lift_checks, measure_scratch
from opsmith.schedule.gpu.terms import is_for_host
from opsmith.schedule.split import sizes_of_buffers


def place(block: Block, *, parallel: bool) -> tuple[Block, set[Var]]:
    """Host code with launches, and the variables that live on the device."""
    variables, on_device = set(find(Var, *block)), set[Var]()
    while True:
        placer = _Placer(block, set(on_device), parallel)
        placed = placer.block(block)
        # A variable that the device turns out to assign must be declared there too.
        changed = {var for var in placer.on_device & variables if var.mutable}
        if changed <= on_device:
            return placed, placer.on_device
        on_device |= changed


class _Placer:
    def __init__(self, block: Block, on_device: set[Var], parallel: bool) -> None:
        self.on_device, self.parallel = on_device, parallel
        self.sizes = sizes_of_buffers(block)
        lets = [let for let in find(Let, *block) if isinstance(let.value, Call)]
        self.part_counts = {let.var for let in lets if _calls("part_count", let)}

    def reads_device(self, *roots: Node) -> bool:
        nodes = list(walk(*roots))
        calls = [node.name for node in nodes if isinstance(node, Call)]
        touches = sum(isinstance(node, Load | Effect | Map) for node in nodes)
        touches += calls.count("run_start") + calls.count("run_end")
        return touches > calls.count("address") or not self.on_device.isdisjoint(find(Var, *roots))

    def is_known(self, expr: Expr) -> bool:
        return not self.reads_device(expr)

    def block(self, body: Block) -> Block:
        steps = tuple(new for statement in body for new in self.statement(statement))
        return join_launches(steps, self.is_known, parallel=self.parallel)

    def statement(self, statement: Stmt) -> Block:
        if not self.reads_device(statement):
            return (statement,)
        if isinstance(statement, Effect) and is_for_host(statement):
            return self.called(statement)
        if isinstance(statement, Map):
            return self.map(statement)
        if isinstance(statement, Zero | Allocate) or escapes(statement) or is_for_host(statement):
            return self.on_host(statement)
        if not blocks(statement):
            return self.alone(statement, {})
        if isinstance(statement, If) and self.is_known(statement.condition):
            return self.on_host(statement)
        if isinstance(statement, For) and self.is_over_parts(statement):
            return self.on_host(statement)
        is_shared = isinstance(statement, For) and self.may_share(statement)
        if not is_shared and self.holds_wide_work(statement, in_loop=False):
            return self.on_host(statement)
        scratch = measure_scratch(statement)
        if scratch is None:
            return self.on_host(statement)

        checks, (statement,) = lift_checks(statement, self.reads_device)
        out = list(checks)
        if self.reads_device(*scratch.survey):
            self.on_device.update(let.var for let in scratch.survey if isinstance(let, Let))
        out += self.block(scratch.survey)
        counts = {buffer: self.fetched(count, out) for buffer, count in scratch.counts.items()}
        shared = isinstance(statement, For) and is_shared and self.shared(statement, counts)
        return (*out, *(shared or self.alone(statement, counts)))

    def on_host(self, statement: Stmt) -> Block:
        out: list[Stmt] = []
        statement = map_children(statement, lambda e: self.fetched(e, out), in_blocks=False)
        return (*out, map_blocks(statement, self.block))

    def called(self, effect: Effect) -> Block:
        out: list[Stmt] = []
        call = map_children(effect.call, lambda e: self.fetched(e, out))
        return (*out, dataclasses.replace(effect, call=call))

    def map(self, whole: Map) -> Block:
        out: list[Stmt] = []
        views: list[Expr] = []
        for operand in whole.operands:
            view = self.fetched(operand.view, out)
            if not isinstance(view, Var):
                out.append(Let(var := Var(f"{operand.memory.name}_view", view.type), view))
                view = var
            views.append(view)
        return (*out, launch_of(whole, views))

    def fetched(self, value: Expr, out: list[Stmt]) -> Expr:
        if self.is_known(value):
            return value
        if not isinstance(value, Var):
            out += self.alone(Let(var := Var("value", value.type), value), {})
            value = var
        out.append(Let(copy := dataclasses.replace(value), Call("fetch", (value,), value.type)))
        return copy

    def alone(self, statement: Stmt, scratch: dict[Buffer, Expr]) -> Block:
        self.on_device.update(set(assigned(statement)) - declared(statement))
        if isinstance(statement, Let):
            self.on_device.add(statement.var)
        return one_team(statement, scratch)

    def is_over_parts(self, loop: For) -> bool:
        """Each of a variadic's tensors is worth launches of its own."""
        return _calls("tensor", loop) and not self.part_counts.isdisjoint(find(Var, loop.stop))

    def may_share(self, loop: For) -> bool:
        if not (self.parallel and contains(Load, loop)):
            return False
        return self.has_sums_only(loop) or bool(self.independent(loop))

    def has_sums_only(self, loop: For) -> bool:
        found = known_links(loop)
        sizes = [self.sizes.get(buffer) for buffer in found.summed]
        is_sized = all(size and self.is_known(size) for size in sizes)
        return bool(sizes) and is_sized and not (found.obstacle or found.runs_of)

    def independent(self, loop: For) -> For | None:
        found = known_links(loop)
        if found.runs_of and not (found.obstacle or found.summed):
            loop = by_runs(loop, found.runs_of)
        return widened(loop, self.is_known)

    def holds_wide_work(self, statement: Stmt, *, in_loop: bool) -> bool:
        """Whether it has work for more than one team. A lone inner loop is not worth a launch."""
        if isinstance(statement, For) and self.may_share(statement):
            is_nest = any(map(self.may_share, find(For, *statement.body)))
            if not in_loop or is_nest or is_map(statement):
                return True
        in_loop |= isinstance(statement, For | Forever) and not _calls("tensor", statement)
        inner = (each for body in blocks(statement) for each in body)
        return any(self.holds_wide_work(each, in_loop=in_loop) for each in inner)

    def shared(self, loop: For, scratch: dict[Buffer, Expr]) -> Block:
        if not self.may_share(loop):
            return ()
        out: list[Stmt] = []
        loop = map_children(loop, lambda e: self.fetched(e, out), in_blocks=False)
        loop = loop if self.has_sums_only(loop) else self.independent(loop) or loop
        found = known_links(loop)
        is_reduction = bool(found.reductions or found.summed)
        passes = (
            in_parts(loop, found, self.sizes)
            if is_reduction
            else rows_in_parts(loop, self.is_known)
        )
        if not passes:
            return (*out, *many_teams(loop, scratch, self.is_known, USUAL_LENGTH))
        first = widened(passes.first, self.is_known) if found.summed else None
        out += passes.setup
        out += many_teams(first or passes.first, scratch, self.is_known, passes.length)
        for merge in passes.merges:
            if known_links(merge).reductions:
                out += self.alone(merge, {})
            else:
                out += many_teams(merge, {}, self.is_known, USUAL_LENGTH)
        return tuple(out)


def _calls(name: str, root: Node) -> bool:
    return any(call.name == name for call in find(Call, root))
