"""Which files an op has, and which all ops share, before they are formatted."""

from collections.abc import Sequence

from opsmith.cache import Summary
from opsmith.catalogue import CompiledOp
from opsmith.emit.doc_files import doc_files
from opsmith.emit.function_files import function_files
from opsmith.emit.inference_files import inference_files, inference_registry_files
from opsmith.emit.kernel_files import kernel_files
from opsmith.emit.library_files import library_files
from opsmith.emit.pytest_files import pytest_files
from opsmith.emit.render import renderer
from opsmith.project import Project
from opsmith.targets import only_chosen


def op_files(project: Project, compiled: CompiledOp) -> dict[str, str]:
    op, library = compiled.op, project.library
    render = renderer(project, op)
    files = inference_files(op, compiled.program, library, render)
    if compiled.kernel:
        files |= kernel_files(op, compiled.kernel, render) | function_files(op, library, render)
    files |= pytest_files(op, render) | doc_files(op, render)
    return only_chosen(files, project.targets, library)


def shared_files(project: Project, ops: Sequence[Summary]) -> dict[str, str]:
    ops, library = sorted(ops, key=lambda op: op.name), project.library
    render = renderer(project)
    files = library_files(ops, library, render) | inference_registry_files(ops, library, render)
    return only_chosen(files, project.targets, library)
