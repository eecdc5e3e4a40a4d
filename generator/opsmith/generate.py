"""Everything that belongs in a project's generated/ folder.

The compiler is imported only when the cache lacks something: importing it takes longer than all the
rest of a run that finds nothing changed.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from opsmith.cache import Cache, Record
from opsmith.emit.runtime_files import runtime_files
from opsmith.emit.tree import Tree
from opsmith.errors import SpecError, SpecErrors
from opsmith.project import Project
from opsmith.targets import only_chosen

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Takes the number of ops to compile, and gives a function to tell of each batch that is done."""

_SHARED = "shared"


@contextmanager
def no_progress(count: int) -> Iterator[Callable[[int], None]]:
    yield lambda done: None


@dataclass(frozen=True)
class Outcome:
    op_count: int
    changed: list[str]
    """The files that were written or removed."""


def generate(
    project: Project, progress: Progress = no_progress, only: str | None = None
) -> Outcome:
    """With `only`, the library has just the op of that spec."""
    cache, specs = Cache(project), [only] if only else _specs(project)
    try:
        ops, shared = _records(cache, specs, progress, is_whole=not only)
    finally:
        # Even after a mistake or Ctrl-C, so that the next run starts where this one stopped.
        cache.save(keep_only=None if only else {*specs, _SHARED})
    return Outcome(len(ops), _tree(project, ops, shared).write())


def find_drift(project: Project, progress: Progress = no_progress) -> dict[str, str]:
    """The diff of each file that generating would change. It writes nothing."""
    return _tree(project, *_records(Cache(project), _specs(project), progress)).diffs()


def check(project: Project, progress: Progress = no_progress) -> int:
    """Raises every mistake, or else returns the number of ops. It writes nothing."""
    return len(_records(Cache(project), _specs(project), progress, formatted=False)[0])


def _specs(project: Project) -> list[str]:
    return [project.relative(path) for path in project.spec_files()]


def op_records(
    cache: Cache, specs: Sequence[str], progress: Progress, *, formatted: bool = True
) -> tuple[list[Record], list[SpecError]]:
    """The records of the specs that are sound, and the mistakes in the others."""
    stored = {spec: cache.read(spec) for spec in specs}
    records = {spec: each for spec, each in stored.items() if each and cache.is_current(each)}
    mistakes: list[SpecError] = []
    if stale := [spec for spec in specs if spec not in records]:
        from opsmith.produce import produce_ops

        with progress(len(stale)) as advance:
            for batch in produce_ops(cache, stale, formatted=formatted):
                cache.fresh |= batch.records
                records |= batch.records
                mistakes += batch.mistakes
                advance(len(batch.specs))
    return [records[spec] for spec in specs if spec in records], mistakes


def _records(
    cache: Cache,
    specs: Sequence[str],
    progress: Progress,
    *,
    formatted: bool = True,
    is_whole: bool = True,
) -> tuple[list[Record], Record]:
    ops, mistakes = op_records(cache, specs, progress, formatted=formatted)
    name = _SHARED if is_whole else f"{_SHARED} by one"
    key, shared = cache.key(*(record.key for record in ops)), cache.read(name)
    if shared and shared.key == key and not mistakes:
        return ops, shared

    from opsmith import across_ops, produce

    checked: list[str] = []
    if is_whole:
        faulty = sorted(set(specs) - {record.op.spec_path for record in ops})
        known = set(shared.checked if shared else ())
        checked, more = across_ops.check_together(cache.project, ops, faulty, known)
        mistakes += more
    if mistakes:
        raise SpecErrors(mistakes)
    shared = produce.produce_shared(cache.project, key, ops, checked)
    if formatted:
        cache.fresh |= produce.format_records(cache, {name: shared})
    return ops, cache.fresh.get(name, shared)


def _tree(project: Project, ops: list[Record], shared: Record) -> Tree:
    with_onnx = any(each.op.namespace == ("onnx",) and each.op.has_kernel for each in ops)
    copied = runtime_files(project.library, with_onnx)
    files = shared.files | only_chosen(copied, project.targets, project.library)
    groups = [[path] for path in sorted(files)]
    for record in sorted(ops, key=lambda record: record.op.name):
        groups.append(sorted(record.files))
        files |= record.files
    return Tree(project.generated, files, groups, shown_as=project.generated_folder)
