"""`opsmith diff`: pairs the ops of a git revision with today's, and says what changed."""

import difflib
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from opsmith import catalogue
from opsmith.cache import Cache, Record
from opsmith.commands.changes import Change, loop_changes, op_changes
from opsmith.commands.history import Revision
from opsmith.commands.loops import Loop, loops_of
from opsmith.emit import describe
from opsmith.emit.by_hand import kernel_text
from opsmith.emit.layout import shared_files
from opsmith.emit.tree import MANIFEST
from opsmith.errors import SpecError, SpecErrors
from opsmith.generate import Progress, op_records
from opsmith.model import Op
from opsmith.produce import source_digests
from opsmith.project import Project


@dataclass
class Section:
    title: str
    status: str = ""
    changes: list[Change] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    """The generated files that it accounts for, each with a word on how it changed."""


class _Side:
    """The specs of one revision that the other does not share."""

    def __init__(self, project: Project, specs: list[str], progress: Progress) -> None:
        self.project = project
        records, self.mistakes = op_records(Cache(project), specs, progress)
        self.records = {record.op.spec_path: record for record in records}
        self.unread = [spec for spec in specs if spec not in self.records]

    def op(self, record: Record) -> Op:
        return catalogue.load(self.project, record.op.spec_path)

    def loops(self, op: Op) -> list[Loop]:
        kernel = catalogue.compile_op(self.project, op).kernel
        return loops_of(op, kernel) if kernel else []


def compare(project: Project, ref: str, progress: Progress) -> list[Section]:
    """Both revisions go through today's opsmith, so that only the specs make a difference."""
    revision = Revision(project, ref)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        earlier = revision.checked_out(root)
        sections = [Section("The project", "changed", list(_settings(earlier, project)))]
        before, after = _contents(earlier) if earlier else {}, _contents(project)
        changed = [spec for spec in before | after if before.get(spec) != after.get(spec)]
        new = _Side(project, [spec for spec in changed if spec in after], progress)
        if new.mistakes:
            raise SpecErrors(new.mistakes)
        old = _Side(
            earlier or Project(root, project.library), [s for s in changed if s in before], progress
        )
        sections += sorted(_op_sections(old, new), key=lambda section: section.title)
        sections += _other_files(revision, old, new, sections)
    return [section for section in sections if section.changes or section.files]


def _contents(project: Project) -> dict[str, object]:
    kernels = project.own_kernels()

    def of(path: Path) -> object:
        id = "_".join(path.relative_to(project.specs).with_suffix("").parts)
        return source_digests(project, project.relative(path)), kernels.get(f"{id}.c")

    return {project.relative(path): of(path) for path in project.spec_files()}


def _settings(old: Project | None, new: Project) -> Iterator[Change]:
    if not old:
        return
    if old.library != new.library:
        yield Change("library", f"renamed from `{old.library}` to `{new.library}`", True)
    if old.scheduled != new.scheduled:
        text = f"loops are now {'scheduled' if new.scheduled else 'all serial'}"
        yield Change("schedule", text, is_worse=old.scheduled)
    for target in sorted(set(old.targets) ^ set(new.targets)):
        is_gone = target in old.targets
        is_breaking = is_gone and target not in ("docs", "tests")
        yield Change("targets", f"`{target}` is {'removed' if is_gone else 'added'}", is_breaking)
    before, after = old.own_templates(), new.own_templates()
    for name in (name for name in before | after if before.get(name) != after.get(name)):
        yield Change("templates", f"`{name}` changes")


def _op_sections(old: _Side, new: _Side) -> Iterator[Section]:
    waiting = {record.op.name: record for record in old.records.values()}
    names = {record.op.name for record in new.records.values()}
    for spec, record in new.records.items():
        was = waiting.get(record.op.name) or old.records.get(spec)
        if was and (was.op.name == record.op.name or was.op.name not in names):
            del waiting[was.op.name]
            changes = _changes(old, old.op(was), new, new.op(record))
            yield Section(record.op.name, "changed", changes, _files(new, was.files, record.files))
        elif spec in old.unread:
            yield Section(
                record.op.name, "changed", [_unread(old, spec)], _files(new, {}, record.files)
            )
        else:
            op = new.op(record)
            changes = [Change("op", f"`{op.function_path}({describe.signature(op)})`")]
            changes += loop_changes([], new.loops(op))
            yield Section(op.name, "added", changes, _files(new, {}, record.files))
    removal = Change("op", "it is removed", True)
    for name, record in waiting.items():
        yield Section(name, "removed", [removal], _files(new, record.files, {}))
    for spec in (spec for spec in old.unread if spec not in new.records):
        yield Section(spec, "removed", [removal])


def _changes(old: _Side, before: Op, new: _Side, after: Op) -> list[Change]:
    changes = op_changes(before, after)
    if kernel_text(old.project, before) != kernel_text(new.project, after):
        changes.append(Change("maths", "its hand-written kernel changes"))
    return [*changes, *loop_changes(old.loops(before), new.loops(after))]


def _unread(old: _Side, spec: str) -> Change:
    first: SpecError = next((e for e in old.mistakes if e.at.source.path == spec), old.mistakes[0])
    return Change("op", f"not compared, as it had a mistake: {first.message}", is_worse=True)


def _files(new: _Side, before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    def how(path: str) -> str:
        if path not in before or path not in after:
            return "new" if path in after else "removed"
        lines = difflib.unified_diff(before[path].splitlines(), after[path].splitlines(), n=0)
        signs = [line[0] for line in list(lines)[2:]]
        return f"+{signs.count('+')} -{signs.count('-')}"

    changed = (path for path in sorted({*before, *after}) if before.get(path) != after.get(path))
    return {f"{new.project.generated_folder}/{path}": how(path) for path in changed}


def _other_files(revision: Revision, old: _Side, new: _Side, done: list[Section]) -> list[Section]:
    project = new.project
    listed = [[record.op for record in side.records.values()] for side in (old, new)]
    # The ops that did not change would add the same lines to both.
    registries = set(_files(new, *(shared_files(project, ops) for ops in listed)))
    if any(how in ("new", "removed") for section in done for how in section.files.values()):
        registries.add(f"{project.generated_folder}/{MANIFEST}")
    rest = revision.changed_under(project.generated_folder) - registries
    rest -= {path for section in done for path in section.files}
    titles = {"The lists of all ops": registries, "Changed, and not by any spec": rest}
    return [
        Section(title, files=dict.fromkeys(sorted(paths), "")) for title, paths in titles.items()
    ]
