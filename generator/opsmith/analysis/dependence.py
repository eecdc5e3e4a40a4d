"""Whether the iterations of a loop may run in any order."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from opsmith.analysis.effects import Changes, accesses, assigned, definitions, escapes, written
from opsmith.ir import build
from opsmith.ir.linear import linear
from opsmith.ir.nodes import Accumulate, Allocate, Buffer, Call, Expr, For, Load, Memory, Var
from opsmith.ir.walk import declared, find, substitute, uses


@dataclass
class Links:
    """What ties a loop's iterations together."""

    reductions: dict[Var, str] = field(default_factory=dict)
    """Variables that are only accumulated into, with the operation."""
    summed: list[Buffer] = field(default_factory=list)
    """Memory that is only added to, by several iterations at one place."""
    runs_of: Buffer | None = None
    """Sorted keys: iterations meet only within a run of equal ones."""
    obstacle: str | None = None
    """Why the loop must stay in order, if it must."""

    @property
    def is_independent(self) -> bool:
        """Apart from reductions into variables."""
        return not (self.obstacle or self.summed or self.runs_of)


def links(loop: For) -> Links:
    result = Links()
    if escapes(loop):
        return Links(obstacle="it may stop early")
    inside = declared(loop)
    for var in assigned(loop):
        if var in inside:
            continue
        updates = [each for each in find(Accumulate, loop) if each.target is var]
        ops = {update.op for update in updates}
        if len(ops) != 1 or find(Var, loop).count(var) != len(updates):
            return Links(obstacle=f"`{var.name}` is carried from one iteration to the next")
        result.reductions[var] = ops.pop()
    for memory, slots in _shared_memory(loop):
        keys = next(filter(None, (_sorted_keys(loop, slot) for slot in slots)), None)
        if keys and result.runs_of in (None, keys):
            result.runs_of = keys
        elif buffer := only_added_to(loop, memory):
            result.summed.append(buffer)
        else:
            return Links(obstacle=f"two iterations may meet in `{memory.name}`")
    return result


def meeting_places(loop: For) -> list[Memory]:
    """The memory in which iterations may meet, if nothing else ties them together."""
    if escapes(loop) or set(assigned(loop)) - declared(loop):
        return []
    return [memory for memory, _ in _shared_memory(loop)]


def _shared_memory(loop: For) -> Iterator[tuple[Memory, list[Expr]]]:
    """What it writes, if no subscript tells the iterations apart; each with its common slots."""
    private = {each.buffer.memory for each in find(Allocate, loop) if not each.again}
    for memory in sorted(written(loop) - private, key=lambda memory: memory.name):
        slots = common_slots(loop, memory)
        if not any(_tells_iterations_apart(loop, slot) for slot in slots):
            yield memory, slots


def known_links(loop: For) -> Links:
    """The same, trusting a schedule that has marked the loop independent."""
    if loop.kind != "independent":
        return links(loop)
    outer = set(assigned(loop)) - declared(loop)
    sums = [step for step in find(Accumulate, loop) if step.target in outer]
    return Links({step.target: step.op for step in sums if isinstance(step.target, Var)})


def only_added_to(loop: For, memory: Memory) -> Buffer | None:
    sums = [
        each.target
        for each in find(Accumulate, loop)
        if isinstance(each.target, Load) and each.target.buffer.memory is memory
    ]
    buffers = {target.buffer for target in sums} - declared(loop)
    is_all = len(sums) == len(accesses(memory, loop)) and all(t.buffer in buffers for t in sums)
    return buffers.pop() if is_all and len(buffers) == 1 else None


def common_slots(loop: For, memory: Memory) -> list[Expr]:
    """The subscripts in which every access of the memory agrees."""
    found = accesses(memory, loop)
    loads = [load for load in found if load]
    if len(loads) < len(found) or len({(load.buffer, load.layout) for load in loads}) != 1:
        return []
    if loads[0].buffer in declared(loop):
        return []
    known = definitions(loop.body)
    columns = zip(
        *([substitute(slot, known) for slot in load.slots] for load in loads), strict=True
    )
    return [
        first
        for first, *others in columns
        if all(linear(build.sub(first, other)).value == 0 for other in others)
    ]


def _tells_iterations_apart(loop: For, slot: Expr) -> bool:
    terms = dict(linear(slot).terms)
    return abs(terms.pop(loop.var, 0)) in range(1, 2**16) and Changes.of(loop).spares(*terms)


def _sorted_keys(loop: For, slot: Expr) -> Buffer | None:
    key = slot.args[0] if isinstance(slot, Call) and slot.name == "cast" else slot
    is_lossless = isinstance(key, Load) and all(build.holds("int64", dtype) for dtype in key.type)
    if isinstance(key, Load) and is_lossless and key.buffer.memory.is_sorted:
        if key.offset is loop.var and key.covers and key.buffer not in declared(loop):
            return key.buffer
    return None


def stride(offset: Expr, var: Var) -> int | None:
    """How far the offset moves when the variable steps, if that is a constant."""
    terms = dict(linear(offset).terms)
    step = terms.pop(var, 0)
    return None if uses(var, *terms) else step
