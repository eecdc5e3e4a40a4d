"""The files that make generated/ one library: its build, its registries and its namespaces."""

import dataclasses
from collections.abc import Sequence

from opsmith.cache import Summary
from opsmith.emit import describe
from opsmith.emit.render import Render
from opsmith.model import BACKWARD_ID, BACKWARD_NAME


def library_files(ops: Sequence[Summary], library: str, render: Render) -> dict[str, str]:
    """`ops` are in the order of their names, which the C registry's search relies on."""
    names = ("CMakeLists.txt", "pyproject.toml", "README.md")
    files = {name: render(f"library/{name}.j2", ops=ops) for name in names}
    files["docs/README.md"] = render("docs/index.md.j2", ops=ops, describe=describe)
    derived = [
        dataclasses.replace(op, name=op.name + BACKWARD_NAME, id=op.id + BACKWARD_ID)
        for op in ops
        if op.has_backward
    ]
    compiled = sorted([*ops, *derived], key=lambda op: op.name)
    files |= {name: render(f"library/{name}.j2", ops=compiled) for name in ("ops.cmake", "ops.def")}
    files[f"include/{library}_ops.h"] = render("library/ops.h.j2")

    functions = sorted((op for op in ops if op.has_kernel), key=lambda op: op.id)
    namespaces = {op.namespace[:n] for op in functions for n in range(1, len(op.namespace) + 1)}
    for namespace in {(), *namespaces}:
        context = {
            "namespace": namespace,
            "ops": [op for op in functions if op.namespace == namespace],
            "children": sorted(other[-1] for other in namespaces if other[:-1] == namespace),
        }
        for suffix in ("py", "pyi"):
            path = "/".join((library, *namespace, f"__init__.{suffix}"))
            files[path] = render(f"python/namespace.{suffix}.j2", **context)
    return files
