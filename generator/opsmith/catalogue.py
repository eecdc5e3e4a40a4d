"""Loads and compiles a project's ops, and finds the mistakes that lie between them."""

import ast
import dataclasses
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from opsmith.cache import Summary
from opsmith.errors import Location, Source, SpecError, SpecErrors, UserError, suggest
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


def load(project: Project, spec: str) -> Op:
    """`spec` is a path from the project's root."""
    op = load_op(project.root / spec, project.specs, project.root)
    if "cpu" in project.targets:
        return op
    data = {key: value for key, value in op.data.items() if key != "compute"}
    return dataclasses.replace(op, compute=None, data=data)


def compile_op(project: Project, op: Op) -> CompiledOp:
    rules = lower_rules(op)
    kernel = compile_kernel(op, rules, scheduled=project.scheduled)
    return CompiledOp(op, rules.program(kernel.exports if kernel else ()), kernel)


def compile_project(project: Project) -> list[CompiledOp]:
    """Every op, without the cache."""
    mistakes: list[SpecError] = []
    compiled = []
    specs = [project.relative(path) for path in project.spec_files()]
    for spec in specs:
        with gathering(mistakes, spec):
            compiled.append(compile_op(project, load(project, spec)))
    ops = {each.op.name: each.op for each in compiled}
    mistakes += clashes(project, [summary(each.op) for each in compiled])
    for op in ops.values() if len(compiled) == len(specs) else ():
        with gathering(mistakes, op.spec_path):
            check_grads(op, ops)
    if mistakes:
        raise SpecErrors(mistakes)
    return compiled


def find_op(project: Project, name: str) -> Op:
    """By its name, its function or its spec's path; the namespace may be left out."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text).lower()

    def loaded(paths: list[Path]) -> Iterator[Op]:
        for path in paths:
            with gathering(mistakes, project.relative(path)):
                yield load(project, project.relative(path))

    mistakes: list[SpecError] = []
    paths = project.spec_files()
    if (given := Path(name).resolve()) in paths:
        return load(project, project.relative(given))
    # The file's name nearly always tells, which saves reading the rest.
    likely = [path for path in paths if letters(name).endswith(letters(path.stem))]
    for candidates in (likely, paths):
        ops = list(loaded(candidates))
        found = [op for op in ops if name in (op.name, op.function_path, op.id)]
        found = found or [op for op in ops if name in (op.name.rpartition(".")[2], op.function)]
        if len(found) > 1:
            raise UserError(f"`{name}` may be {' or '.join(f'`{op.name}`' for op in found)}")
        if found:
            return found[0]
        if mistakes and candidates is likely:
            raise SpecErrors(mistakes)
    advice = suggest(name, (op.name for op in ops))
    unread = (
        f"; `opsmith check` shows why {mistakes[0].at.source.path} is unread" if mistakes else ""
    )
    raise UserError(f"there is no op `{name}`" + (f"; {advice}" if advice else "") + unread)


def summary(op: Op) -> Summary:
    return Summary(*(getattr(op, field.name) for field in dataclasses.fields(Summary)))


def callees(op: Op) -> tuple[str, ...]:
    """Every op name that a call in its gradients may mean."""
    nodes = (node for code in op.grads.values() for node in ast.walk(code.tree))
    written = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    return tuple(sorted(written | {".".join((*op.namespace, name)) for name in written}))


@contextmanager
def gathering(mistakes: list[SpecError], spec: str) -> Iterator[None]:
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
    except UserError:
        raise
    except Exception as bug:
        bug.add_note(f"This is a bug in opsmith, met while compiling {spec}.")
        raise


def clashes(project: Project, ops: Sequence[Summary]) -> Iterator[SpecError]:
    """Two ops, or an op and a namespace or the package, that would share a name."""

    def name_at(op: Summary) -> Location:
        return load(project, op.spec_path).at

    def top(op: Summary) -> Location:
        return Location(name_at(op).source, 1, 1)

    namespaces = {op.namespace[:n] for op in ops for n in range(1, len(op.namespace) + 1)}
    by_name: dict[str, Summary] = {}
    by_id: dict[str, Summary] = {}
    for op in ops:
        path = (*op.namespace, op.function)
        if path[0] in PACKAGE_NAMES:
            what = "folder" if op.namespace else "file"
            message = f"the generated package has its own `{path[0]}`"
            yield SpecError(top(op), message, f"rename the {what} to `{path[0]}_`")
        elif path in namespaces:
            message = f"`{op.function_path}` is both this op's function and a folder of specs"
            yield SpecError(top(op), message, "rename one of them")
        elif (other := by_id.setdefault(op.id, op)) is not op:
            message = (
                f"this op and {other.spec_path} would both be `{op.id}` in C and in file names"
            )
            yield SpecError(top(op), message, "rename one of the files")
        elif (other := by_name.setdefault(op.name, op)) is not op:
            message = f"`{op.name}` is already the name of the op at {name_at(other)}"
            yield SpecError(name_at(op), message)
