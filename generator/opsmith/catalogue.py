"""Finds, loads and compiles a project's ops."""

import ast
import dataclasses
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from opsmith.cache import Summary
from opsmith.derive.paths import NotDerivable
from opsmith.derive.spec import Derived, derive
from opsmith.effort import TooMuchWork
from opsmith.errors import Location, Source, SpecError, SpecErrors, UserError, suggest
from opsmith.kernel import Kernel, compile_kernel
from opsmith.load.document import Node
from opsmith.load.extends import read_merged
from opsmith.load.spec import read_op
from opsmith.model import Op
from opsmith.project import Project
from opsmith.recovery import all_mistakes
from opsmith.schedule.gpu.serial import one_thread_reasons
from opsmith.shapes.rules import Rules, lower_rules


@dataclass(frozen=True)
class CompiledOp:
    op: Op
    rules: Rules
    kernel: Kernel | None
    backward: tuple[Derived, CompiledOp] | None = None


def load(project: Project, spec: str) -> Op:
    """`spec` is a path from the project's root."""
    return _read(project, spec, read_merged(project.root / spec, project.root))


def _read(project: Project, spec: str, document: Node) -> Op:
    op = read_op(document, project.root / spec, project.specs)
    if "cpu" in project.targets:
        return op
    data = {key: value for key, value in op.data.items() if key != "compute"}
    return dataclasses.replace(op, compute=None, data=data)


def compile_op(project: Project, op: Op) -> CompiledOp:
    rules = lower_rules(op)
    return CompiledOp(op, rules, compile_kernel(op, rules, scheduled=project.scheduled))


def compile_spec(project: Project, spec: str) -> CompiledOp:
    """Raises all the mistakes that it can find, not just the first."""
    try:
        return compile_op(project, load(project, spec))
    except TooMuchWork:
        raise
    except (SpecError, SpecErrors) as first:
        document = read_merged(project.root / spec, project.root)
        found = all_mistakes(document, partial(_read, project, spec), partial(compile_op, project))
        found += first.errors if isinstance(first, SpecErrors) else [first]
        raise SpecErrors(found) from None


def compile_backward(project: Project, op: Op) -> tuple[Derived, CompiledOp]:
    try:
        derived = derive(op)
        return derived, compile_op(project, derived.op)
    except (SpecError, SpecErrors, RecursionError) as error:
        raise NotDerivable("its derivative cannot be written as a spec") from error


def with_backward(project: Project, compiled: CompiledOp) -> CompiledOp:
    """Adds the derived gradient, if there is one. Only PyTorch calls it."""
    if "python" not in project.targets:
        return compiled
    try:
        backward = compile_backward(project, compiled.op)
    except NotDerivable:
        # It is no mistake to have no gradient: the op says so at backward.
        return compiled
    op = dataclasses.replace(compiled.op, has_backward=True)
    return dataclasses.replace(compiled, op=op, backward=backward)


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


def summary(op: Op, kernel: Kernel | None) -> Summary:
    names = [field.name for field in dataclasses.fields(Summary) if field.name != "one_thread"]
    reasons = one_thread_reasons(kernel.gpu_body) if kernel else ()
    return Summary(**{name: getattr(op, name) for name in names}, one_thread=reasons)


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
