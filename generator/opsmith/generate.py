"""Everything that belongs in a project's generated/ folder."""

from dataclasses import dataclass

from opsmith.catalogue import CompiledOp, compile_project
from opsmith.emit.doc_files import doc_files
from opsmith.emit.formatting import Formatter
from opsmith.emit.function_files import function_files
from opsmith.emit.inference_files import inference_files, inference_registry_files
from opsmith.emit.kernel_files import kernel_files
from opsmith.emit.library_files import library_files
from opsmith.emit.pytest_files import pytest_files
from opsmith.emit.render import renderer
from opsmith.emit.runtime_files import runtime_files
from opsmith.emit.tree import Tree
from opsmith.project import Project


@dataclass(frozen=True)
class Outcome:
    op_count: int
    changed: list[str]
    """The files that were written or removed."""


def generate(project: Project) -> Outcome:
    formatter = Formatter(project.cache)
    ops = compile_project(project)
    changed = _tree(project, ops, formatter).write()
    formatter.save()
    return Outcome(len(ops), changed)


def find_drift(project: Project) -> dict[str, str]:
    """The diff of each file that generating would change. It writes nothing."""
    return _tree(project, compile_project(project), Formatter(project.cache)).diffs()


def _tree(project: Project, compiled: list[CompiledOp], formatter: Formatter) -> Tree:
    library, ops = project.library, [each.op for each in compiled]
    render = renderer(library)
    rendered = library_files(ops, library, render) | inference_registry_files(ops, library, render)
    copied = runtime_files(library, any(op.namespace == ("onnx",) and op.has_kernel for op in ops))
    groups = [[path] for path in sorted(rendered | copied)]
    for each in compiled:
        own = _op_files(each, library)
        groups.append(sorted(own))
        rendered |= own
    return Tree(project.generated, formatter.format(rendered) | copied, groups)


def _op_files(compiled: CompiledOp, library: str) -> dict[str, str]:
    op = compiled.op
    render = renderer(library, op)
    files = inference_files(op, compiled.program, library, render)
    if compiled.kernel:
        files |= kernel_files(op, compiled.kernel, render) | function_files(op, library, render)
    return files | pytest_files(op, render) | doc_files(op, render)
