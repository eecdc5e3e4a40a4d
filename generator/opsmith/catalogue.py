"""Loads and compiles all of a project's ops, and gathers every mistake in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from opsmith.errors import Location, Source, SpecError, SpecErrors
from opsmith.kernel import Kernel, compile_kernel
from opsmith.load.grads import check_grads
from opsmith.load.spec import load_op
from opsmith.model import Op
from opsmith.project import Project
from opsmith.shapes.program import Program
from opsmith.shapes.rules import lower_rules

# What the generated package holds beside its ops.
PACKAGE_NAMES = (
    "get_num_threads",
    "infer",
    "instruction_set",
    "release_buffers",
    "set_num_threads",
    "testing",
    "torch",
)


@dataclass(frozen=True)
class CompiledOp:
    op: Op
    program: Program
    kernel: Kernel | None


def compile_project(project: Project) -> list[CompiledOp]:
    """The ops in the order of their names."""
    mistakes: list[SpecError] = []
    ops = []
    paths = project.spec_files()
    for path in paths:
        with _gathering(mistakes, path.relative_to(project.root).as_posix()):
            ops.append(load_op(path, project.specs, project.root))
    mistakes += _clashes(ops)

    catalogue = {op.name: op for op in ops}
    compiled = []
    for op in sorted(ops, key=lambda op: op.name):
        with _gathering(mistakes, op.spec_path):
            rules = lower_rules(op)
            kernel = compile_kernel(op, rules, scheduled=project.scheduled)
            compiled.append(CompiledOp(op, rules.program(kernel.exports if kernel else ()), kernel))
        # An op that failed to load would look like one that does not exist.
        if len(ops) == len(paths):
            with _gathering(mistakes, op.spec_path):
                check_grads(op, catalogue)
    if mistakes:
        raise SpecErrors(sorted(mistakes, key=lambda e: (e.at.source.path, e.at.line, e.at.column)))
    return compiled


@contextmanager
def _gathering(mistakes: list[SpecError], spec: str) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        mistakes.append(error)
    except SpecErrors as several:
        mistakes += several.errors
    except RecursionError:
        top = Location(Source(spec, ()), 1, 1)
        mistakes.append(
            SpecError(top, "the spec nests too deeply, or its lets form too long a chain")
        )
    except Exception as bug:
        bug.add_note(f"This is a bug in opsmith, met while compiling {spec}.")
        raise


def _clashes(ops: list[Op]) -> Iterator[SpecError]:
    """Two ops, or an op and a namespace or the package, that would share a name."""
    namespaces = {op.namespace[:n] for op in ops for n in range(1, len(op.namespace) + 1)}
    by_name: dict[str, Op] = {}
    by_id: dict[str, Op] = {}
    for op in ops:
        path = (*op.namespace, op.function)
        top = Location(op.at.source, 1, 1)
        if path[0] in PACKAGE_NAMES:
            what = "folder" if op.namespace else "file"
            message = f"the generated package has its own `{path[0]}`"
            yield SpecError(top, message, f"rename the {what} to `{path[0]}_`")
        elif path in namespaces:
            message = f"`{op.function_path}` is both this op's function and a folder of specs"
            yield SpecError(top, message, "rename one of them")
        elif (other := by_id.setdefault(op.id, op)) is not op:
            message = (
                f"this op and {other.spec_path} would both be `{op.id}` in C and in file names"
            )
            yield SpecError(top, message, "rename one of the files")
        elif (other := by_name.setdefault(op.name, op)) is not op:
            yield SpecError(op.at, f"`{op.name}` is already the name of the op at {other.at}")
