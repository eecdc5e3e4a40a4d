"""The mistakes that no one spec shows: those between ops, and in a project's other folders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from opsmith import catalogue
from opsmith.cache import Record, Summary, digest
from opsmith.emit.by_hand import stray_kernels
from opsmith.emit.custom_files import stray_templates
from opsmith.errors import Location, SpecError
from opsmith.load.document import read_text
from opsmith.load.grads import check_grads
from opsmith.model import Op
from opsmith.project import PACKAGE_NAMES, Project


def check_together(
    project: Project, ops: Sequence[Record], faulty: Sequence[str], known: set[str]
) -> tuple[list[str], list[SpecError]]:
    """Checks the sound `ops`, beside which there are `faulty` specs.

    It also returns a digest for each op with its callees. Those `known` to fit are not read again.
    """
    summaries = [record.op for record in ops]
    mistakes = [*_clashes(project, summaries), *stray_templates(project)]
    if not faulty:
        mistakes += stray_kernels(project, summaries)
    # An op with a mistake would look like one that does not exist.
    unread = "".join(_text(project, spec) for spec in faulty)
    by_name = {record.op.name: record for record in ops}
    checked = []
    for record in ops:
        if not record.callees or any(name.rpartition(".")[2] in unread for name in record.callees):
            continue
        called = (by_name[name].key for name in record.callees if name in by_name)
        checked.append(digest(record.key, *called))
        if checked[-1] not in known:
            with catalogue.gathering(mistakes, record.op.spec_path):
                op = catalogue.load(project, record.op.spec_path)
                check_grads(op, _LazyOps(project, by_name))
    return checked, mistakes


def _text(project: Project, spec: str) -> str:
    try:
        return read_text(project.root / spec, spec)
    except SpecError:
        return ""


@dataclass
class _LazyOps(Mapping[str, Op]):
    project: Project
    records: Mapping[str, Record]

    def __getitem__(self, name: str) -> Op:
        return catalogue.load(self.project, self.records[name].op.spec_path)

    def __iter__(self) -> Iterator[str]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)


def _clashes(project: Project, ops: Sequence[Summary]) -> Iterator[SpecError]:
    """Two ops, or an op and a namespace or the package, that would share a name."""

    def name_at(op: Summary) -> Location:
        return catalogue.load(project, op.spec_path).at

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
