"""Which files an op has, and which all ops share, before they are formatted."""

from collections.abc import Sequence

from opsmith.cache import Summary
from opsmith.catalogue import CompiledOp
from opsmith.emit import by_hand
from opsmith.emit.custom_files import custom_files
from opsmith.emit.doc_files import doc_files
from opsmith.emit.function_files import function_files
from opsmith.emit.inference_files import inference_files, inference_registry_files
from opsmith.emit.kernel_files import kernel_files
from opsmith.emit.library_files import library_files
from opsmith.emit.origin import banner
from opsmith.emit.pytest_files import pytest_files
from opsmith.emit.render import renderer
from opsmith.emit.torch_files import torch_files
from opsmith.load.schema import SCHEMA_FILE
from opsmith.project import Project
from opsmith.targets import only_chosen

SCHEMA = "spec.schema.json"


def op_files(project: Project, compiled: CompiledOp) -> dict[str, str]:
    op, kernel, library = compiled.op, compiled.kernel, project.library
    render = renderer(project, op)
    files = {}
    if kernel:
        files = kernel_files(op, kernel, render) | function_files(op, library, render)
        if (text := by_hand.kernel_text(project, op)) is not None:
            kernel = by_hand.with_attrs(op, kernel)
            files |= by_hand.by_hand_files(op, kernel, text, render)
    files |= inference_files(op, compiled.rules, kernel.exports if kernel else (), library, render)
    files |= pytest_files(op, render) | doc_files(op, kernel, render)
    if kernel:
        files |= torch_files(op, compiled.backward and compiled.backward[0], library, render)
    files |= _backward_files(project, compiled)
    return only_chosen(files, project.targets, library) | custom_files(project, op, render)


def _backward_files(project: Project, forward: CompiledOp) -> dict[str, str]:
    """A derived gradient has its kernels and inference, but no function, page or tests."""
    if not forward.backward:
        return {}
    derived, compiled = forward.backward
    op, kernel, render = compiled.op, compiled.kernel, renderer(project, compiled.op)
    assert kernel
    files = {f"ops/{op.id}/spec.yaml": f"# {banner(op.spec_path)}\n{derived.text}"}
    files |= kernel_files(op, kernel, render)
    return files | inference_files(op, compiled.rules, kernel.exports, project.library, render)


def shared_files(project: Project, ops: Sequence[Summary]) -> dict[str, str]:
    ops, library = sorted(ops, key=lambda op: op.name), project.library
    render = renderer(project)
    files = library_files(ops, library, render) | inference_registry_files(ops, library, render)
    files[SCHEMA] = _schema()
    custom = custom_files(project, None, render, ops=ops)
    return only_chosen(files, project.targets, library) | custom


def _schema() -> str:
    """For editors. JSON has no comments, so the banner is a key."""
    rest = SCHEMA_FILE.read_text(encoding="utf-8").removeprefix("{")
    return f'{{ "$comment": "{banner("its schema of specs")}",{rest}'
