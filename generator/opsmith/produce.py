"""Makes the records that the cache lacks, on several processes when they are many."""

import contextlib
import dataclasses
import functools
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

from opsmith import catalogue
from opsmith.cache import Cache, Record, source_digest
from opsmith.emit.formatting import draft_names, format_drafts
from opsmith.emit.layout import op_files, shared_files
from opsmith.errors import SpecError, UserError
from opsmith.load.document import read_document
from opsmith.load.extends import base_names
from opsmith.project import Project

# A batch shares one run of clang-format. Fewer ops than this are not worth another process.
BATCH = 6


@dataclass
class Batch:
    specs: Sequence[str]
    records: dict[str, Record] = field(default_factory=dict)
    mistakes: list[SpecError] = field(default_factory=list)


def produce_ops(cache: Cache, specs: Sequence[str], *, formatted: bool) -> Iterator[Batch]:
    batches = [specs[at : at + BATCH] for at in range(0, len(specs), BATCH)]
    # A copy, or each batch would carry the records of all before it.
    work = functools.partial(_produce_batch, cache.without_fresh(), formatted)
    workers = min(_cpu_count(), len(specs) // BATCH)
    if workers < 2:
        yield from map(work, batches)
        return
    # Ctrl-C is for this process, which then waits only for the batches under way.
    ignore = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=ignore)
    try:
        yield from pool.map(work, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _cpu_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _produce_batch(cache: Cache, formatted: bool, specs: Sequence[str]) -> Batch:
    project, batch = cache.project, Batch(specs)
    for spec in specs:
        with catalogue.gathering(batch.mistakes, spec):
            # First, so that an edit made meanwhile counts as a change.
            sources = source_digests(project, spec)
            compiled = catalogue.with_backward(project, catalogue.compile_spec(project, spec))
            op, files = compiled.op, op_files(project, compiled)
            batch.records[spec] = Record(
                key=cache.op_key(sources),
                files=files,
                drafts=_drafts(project, files),
                summary=catalogue.summary(op, compiled.kernel),
                sources=tuple(sources),
                callees=catalogue.callees(op),
            )
    if formatted:
        batch.records = format_records(cache, batch.records)
    return batch


def source_digests(project: Project, spec: str) -> dict[str, str]:
    """The digests of a spec and its bases. What is wrong with them is for the loader to say."""
    found: dict[str, str] = {}
    root, pending = project.root.resolve(), [spec]
    while pending:
        name = pending.pop()
        path = (root / name).resolve()
        if name in found or not path.is_file() or (found and not path.is_relative_to(root)):
            continue
        found[name] = source_digest(project, name)
        folder = os.path.dirname(name if name == spec else path.relative_to(root))
        with contextlib.suppress(UserError):
            if isinstance(keys := read_document(path, name).value, dict):
                pending += [os.path.join(folder, n.value) for n in base_names(keys.get("extends"))]
    return found


def _drafts(project: Project, files: Mapping[str, str]) -> dict[str, str]:
    """A project's own targets keep the style that their templates give them."""
    return draft_names({path: text for path, text in files.items() if not project.is_custom(path)})


def format_records(cache: Cache, records: Mapping[str, Record]) -> dict[str, Record]:
    earlier = filter(None, map(cache.read, records))
    done = {draft: text for record in earlier for draft, text in record.formatted().items()}
    done |= format_drafts(
        {
            draft: (path, record.files[path])
            for record in records.values()
            for path, draft in record.drafts.items()
            if draft not in done
        }
    )
    return {
        name: dataclasses.replace(r, files=r.files | {p: done[d] for p, d in r.drafts.items()})
        for name, r in records.items()
    }


def produce_shared(project: Project, key: str, ops: Sequence[Record], checked: list[str]) -> Record:
    files = shared_files(project, [record.op for record in ops])
    return Record(key, files, _drafts(project, files), checked=tuple(checked))
