"""`opsmith explain`: what an op's loops became on each device, which checks remain, and its gradient."""

from collections.abc import Iterator

from opsmith.analysis.products import find_product
from opsmith.catalogue import CompiledOp, compile_backward
from opsmith.commands.fates import TRAITS, Fates
from opsmith.commands.loops import Key, Loop, loops_of
from opsmith.derive.paths import NotDerivable
from opsmith.emit.by_hand import kernel_text
from opsmith.emit.describe import call_errors, check_text
from opsmith.ir.nodes import For
from opsmith.ir.walk import find
from opsmith.kernel import Kernel
from opsmith.load.code import locate
from opsmith.model import Op
from opsmith.project import Project
from opsmith.schedule.cpu import schedule_for_cpu
from opsmith.schedule.gpu.passes import schedule_for_gpu
from opsmith.schedule.threads import mark_independent

_DEVICES = {"cpu": ("CPU", schedule_for_cpu), "cuda": ("GPU", schedule_for_gpu)}


def explain(project: Project, compiled: CompiledOp) -> Iterator[str]:
    op, kernel = compiled.op, compiled.kernel
    yield f"{op.name}, from {op.spec_path}"
    if not kernel:
        yield "It has inference only."
        return
    is_by_hand = kernel_text(project, op) is not None
    if is_by_hand:
        yield f"Its CPU kernel is written by hand, in {project.kernels_folder}/{op.id}.c."
    if not kernel.scheduled:
        yield 'The project sets `schedule = "serial"`, so loops run as they are written.'
    devices = {
        name: Fates(schedule(kernel.body, scheduled=kernel.scheduled))
        for target, (name, schedule) in _DEVICES.items()
        if target in project.targets and not (target == "cpu" and is_by_hand)
    }
    loops, depths = loops_of(op, kernel), _product_depths(kernel)
    yield from ("", "Loops" if loops else "There are no loops.")
    for loop in loops:
        margin = "  " * (loop.depth + 1)
        place = "" if isinstance(loop.key, str) else f"  # line {locate(loop.key).line}"
        yield f"{margin}{loop.text}{place}"
        yield f"{margin}| {loop.verdict}"
        for name, fates in devices.items():
            yield f"{margin}| {name}: {_fate(loop, fates, loop.key in depths)}"

    yield from ("", "Checked by inference, before the kernel runs", "  dtypes and shapes")
    yield from (f"  {rule} ({error})" for rule, error, _ in call_errors(op))
    yield from _kernel_checks(devices, {loop.key: loop.text for loop in loops})
    yield from ("", "Gradient", *(f"  {line}" for line in _gradient(project, op)))


def _gradient(project: Project, op: Op) -> list[str]:
    if "grad" in op.data:
        given = [f"{', '.join(names)}: {call.text}" for names, call in op.grads.items()]
        return given or ["none: `grad` is empty"]
    try:
        derived, _ = compile_backward(project, op)
    except NotDerivable as reason:
        return [f"none is derived: {reason}", "`grad` can name an op that computes it"]
    return ["derived from `compute`:", *(f"| {s}" for s in derived.op.data["compute"].splitlines())]


def _kernel_checks(devices: dict[str, Fates], texts: dict[Key, str]) -> Iterator[str]:
    found = dict.fromkeys(check for fates in devices.values() for check in fates.checks)
    # These name messages of the runtime, which checks every broadcast on either device.
    checks = [(error, text) for error, text in found if not text.startswith("OPS_")]
    yield from ("", "Checked in the kernel" if checks else "The kernel checks nothing more.")
    for error, text in checks:
        places = {name: _places(each.checks[error, text], texts) for name, each in devices.items()}
        rule = f"  {check_text(text)} ({error})"
        if len(alike := set(places.values())) == 1:
            yield f"{rule}, {alike.pop()}"
        else:
            yield from (rule, *(f"  | {name}: {place}" for name, place in places.items()))


def _product_depths(kernel: Kernel) -> set[Key | None]:
    """The loops that a matrix product would sum over. They leave no variable behind."""
    products = filter(None, map(find_product, find(For, *mark_independent(kernel.body))))
    return {loop.var.origin for product in products for loop in product.depth}


def _fate(loop: Loop, fates: Fates, is_depth: bool) -> str:
    traits = set(fates.traits.get(loop.key, ()))
    for name in loop.row_totals:
        traits |= fates.row_reductions.get(name, set())
    if is_depth and fates.product:
        traits.add(fates.product)
    return ", ".join(trait for trait in TRAITS if trait in traits) or "in order, within one thread"


def _places(places: set[tuple[Key | None, bool]], texts: dict[Key, str]) -> str:
    def words(loop: Key | None, is_repeated: bool) -> str:
        if loop in texts:
            return f"in each iteration of `{texts[loop]}`"
        return "for each element" if is_repeated else "once"

    return "; ".join(sorted({words(*place) for place in places})) or "not needed"
