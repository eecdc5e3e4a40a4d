"""The files of an op's kernels: a body for each device, and a file that includes it per dtype."""

from collections.abc import Iterable, Sequence

from opsmith.emit.render import Render
from opsmith.kernel import Kernel
from opsmith.model import Op
from opsmith.printers.kernel_cpu import CpuPrinter
from opsmith.printers.kernel_cuda import CudaPrinter
from opsmith.printers.kernel_types import TypeNames
from opsmith.schedule.cpu import schedule_for_cpu
from opsmith.variants import commonest

# Lines of a kernel's body times its variants. It keeps a catalogue's build to a few minutes.
_LINES_FOR_EACH_ISA = 2600


def kernel_files(op: Op, kernel: Kernel, render: Render) -> dict[str, str]:
    cpu = CpuPrinter(op, kernel, schedule_for_cpu(kernel.body, scheduled=kernel.scheduled))
    cuda = CudaPrinter(kernel, kernel.gpu_body)
    contexts = {
        ("cpu", "c"): _context(op, kernel, cpu.functions, cpu.type) | {"rare": _rare(kernel, cpu)},
        ("cuda", "cu"): _context(op, kernel, cuda.functions, cuda.type),
    }
    files = {}
    for (device, suffix), context in contexts.items():
        files[f"ops/{op.id}/{device}.{suffix}"] = render(f"kernel/{device}.{suffix}.j2", **context)
        files[f"ops/{op.id}/{device}.inc"] = render("kernel/body.inc.j2", **context)
    return files


def _context(op: Op, kernel: Kernel, functions: list[str], types: TypeNames) -> dict[str, object]:
    tensors = [tensor.name for tensor in op.tensors]
    return {
        "functions": functions,
        "instances": types.instances(),
        "per_variant": list(types.per_variant.values()),
        "derived": types.derived,
        "masks": {
            "by_size": _mask(op.dtype_keys, kernel.moved),
            "strided": _mask(tensors, kernel.strided),
            "widened": _mask(tensors, kernel.widened),
        },
        "in_place": kernel.is_one_map,
        "rare": (),
    }


def _rare(kernel: Kernel, cpu: CpuPrinter) -> list[object]:
    """The variants that are not worth compiling for every instruction set."""
    lines = sum(function.count("\n") for function in cpu.functions)
    kept = commonest(kernel.variants, _LINES_FOR_EACH_ISA // lines)
    pairs = zip(kernel.variants, cpu.type.instances(), strict=True)
    return [instance["suffix"] for variant, instance in pairs if variant not in kept]


def _mask(names: Sequence[str], chosen: Iterable[str]) -> tuple[str, str]:
    """A bit for each chosen name, and the names for a comment."""
    picked = [name for name in names if name in chosen]
    return hex(sum(1 << names.index(name) for name in picked)), ", ".join(picked)
