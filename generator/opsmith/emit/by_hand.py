"""A CPU kernel that the project keeps as C, in place of the one that `compute` would give."""

import dataclasses
from collections.abc import Iterator, Sequence

from opsmith.cache import Summary
from opsmith.emit.kernel_files import kernel_files
from opsmith.emit.render import Render
from opsmith.errors import Location, Source, SpecError, suggest
from opsmith.kernel import Kernel
from opsmith.model import Attr, Op
from opsmith.printers.kernel_types import TypeNames
from opsmith.project import Project
from opsmith.shapes.program import Choose, Export, Expr, Literal, Ref, call
from opsmith.variants import key_types, variants_of

_READERS = {"float": "float", "ints": "ints", "floats": "floats", "text": "ints"}


def kernel_text(project: Project, op: Op) -> str | None:
    return project.own_kernels().get(f"{op.id}.c")


def with_attrs(op: Op, kernel: Kernel) -> Kernel:
    """Has inference hand over every attr, whether or not `compute` reads it."""
    exports = (export for attr in op.attrs for export in _exports(attr))
    return dataclasses.replace(kernel, exports=(*kernel.exports, *exports))


def by_hand_files(op: Op, kernel: Kernel, text: str, render: Render) -> dict[str, str]:
    """What schedules made of `compute` has no say: every tensor comes dense, in its own dtype."""
    variants, none = variants_of(op), frozenset[str]()
    blank = dataclasses.replace(kernel, body=(), moved=none, widened=none, strided=none)
    blank = dataclasses.replace(blank, variants=variants, key_types=key_types(variants))
    types = TypeNames(blank)
    macros = {}
    for number, tensor in enumerate(op.tensors):
        macros[f"TYPE_{tensor.name}"] = types(blank.key_types.get(tensor.dtype, (tensor.dtype,)))
        if tensor.variadic:
            macros[f"COUNT_{tensor.name}"] = f"ops_part_count(kernel, {number})"
            macros[f"VIEW_{tensor.name}(part)"] = f"ops_tensor_at(kernel, {number}, part)"
        else:
            macros[f"VIEW_{tensor.name}"] = f"ops_tensor_at(kernel, {number}, 0)"
        if tensor.optional:
            macros[f"HAS_{tensor.name}"] = f"(ops_part_count(kernel, {number}) > 0)"
    for attr in op.attrs:
        for export, kind in zip(_exports(attr), (attr.type, "bool"), strict=False):
            number = kernel.exports.index(export)
            macros[export.name] = f"ops_{_READERS.get(kind, 'int')}_export(kernel, {number})"
    body = render(
        "kernel/by_hand.inc.j2", text=text, macros=macros, per_variant=types.per_variant.values()
    )
    table = f"ops/{op.id}/cpu.c"
    return {table: kernel_files(op, blank, render)[table], f"ops/{op.id}/cpu.inc": body}


def stray_kernels(project: Project, ops: Sequence[Summary]) -> Iterator[SpecError]:
    by_file = {f"{op.id}.c": op for op in ops}
    for name in (name for name in project.own_kernels() if name.endswith(".c")):
        top = Location(Source(f"{project.kernels_folder}/{name}", ()), 1, 1)
        if name not in by_file:
            yield SpecError(top, "no op has this file's name as its id", suggest(name, by_file))
        elif "cpu" in project.targets and not by_file[name].has_kernel:
            advice = "give the spec a `compute`, however slow: the tests compare the two"
            yield SpecError(top, f"`{by_file[name].name}` has no kernel to replace", advice)


def _exports(attr: Attr) -> list[Export]:
    """Its value, with a word as its place among `values`; then, if it may be absent, whether."""
    subject = Ref("attr", attr.name)
    value: Expr = Literal(0) if attr.values else subject
    if attr.type == "text":
        value = call("codes", subject)
    for place, word in enumerate(attr.values[1:], 1):
        value = Choose(call("same_word", subject, Literal(word)), Literal(place), value)
    if not attr.optional:
        return [Export(f"ATTR_{attr.name}", value)]
    given = call("negate", call("absent", subject))
    value = Choose(given, value, Literal(None), certain=True)
    return [Export(f"ATTR_{attr.name}", value), Export(f"HAS_{attr.name}", given)]
