"""Remembers finished files, with everything that they were made from."""

import contextlib
import copy
import dataclasses
import functools
import hashlib
import importlib.metadata
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opsmith.emit.origin import TEMPLATES
from opsmith.emit.tree import write_atomically
from opsmith.project import Project, files_under

_TOOLS = ("black", "clang-format", "jinja2", "jsonschema", "pyyaml")


@dataclass(frozen=True)
class Summary:
    """All that the files which ops share may know of one. Most fields are as in `Op`."""

    name: str
    namespace: tuple[str, ...]
    function: str
    id: str
    function_path: str
    class_name: str
    has_kernel: bool
    spec_path: str
    headline: str
    main_dtypes: tuple[str, ...]
    has_backward: bool = False
    one_thread: tuple[str, ...] = ()
    """Why some of its work runs on one GPU thread, if any does."""


@dataclass(frozen=True)
class Record:
    """One op's files, or those that all share."""

    key: str
    """A digest of what the files depend on."""
    files: dict[str, str]
    drafts: dict[str, str]
    """A digest of each file before it was formatted: a draft that recurs needs no formatter."""
    summary: Summary | None = None
    sources: tuple[str, ...] = ()
    """An op's spec and bases."""
    callees: tuple[str, ...] = ()
    """The names of the ops that its gradients may call."""
    checked: tuple[str, ...] = ()
    """Among the shared files: a digest for each op whose gradients fit their callees."""

    @property
    def op(self) -> Summary:
        assert self.summary
        return self.summary

    def formatted(self) -> dict[str, str]:
        return {draft: self.files[path] for path, draft in self.drafts.items()}


class Cache:
    """It goes by content alone, never by times, and holds only data. Damage is merely a miss."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = project.cache / "records"
        self.fresh: dict[str, Record] = {}
        settings = dataclasses.replace(project, root=Path(), generated_folder="")
        own = project.own_templates(), project.own_kernels()
        self.generator = _generator_digest()
        self.setting = digest(self.generator, repr(settings), json.dumps(own))

    def without_fresh(self) -> Cache:
        other = copy.copy(self)
        other.fresh = {}
        return other

    def key(self, *parts: str) -> str:
        return digest(self.setting, *parts)

    def op_key(self, sources: dict[str, str]) -> str:
        """`sources` has the `source_digest` of a spec and of each base."""
        return self.key(*sources, *sources.values())

    def is_current(self, record: Record) -> bool:
        sources = {name: source_digest(self.project, name) for name in record.sources}
        return record.key == self.op_key(sources)

    def read(self, name: str) -> Record | None:
        """The last record of that name, which may be out of date."""
        try:
            check, _, text = (self.folder / digest(name)).read_text("ascii").partition("\n")
            if check != digest(text):
                return None
            fields = json.loads(text)
            summary = fields.pop("summary")
            return Record(**_tuples(fields), summary=summary and Summary(**_tuples(summary)))
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def save(self, keep_only: set[str] | None = None) -> None:
        """A cache that cannot be written is no error."""
        if self.fresh and _generator_digest() != self.generator:
            return  # It was edited meanwhile, so which version made these files is unknown.
        with contextlib.suppress(OSError):
            if self.fresh and not self.folder.exists():
                write_atomically(self.project.cache / ".gitignore", "*\n")
            for name, record in self.fresh.items():
                text = json.dumps(dataclasses.asdict(record))
                write_atomically(self.folder / digest(name), f"{digest(text)}\n{text}")
            if keep_only is not None:
                for entry in set(os.listdir(self.folder)) - set(map(digest, keep_only)):
                    (self.folder / entry).unlink()


def digest(*parts: str | bytes) -> str:
    state = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogateescape") if isinstance(part, str) else part
        state.update(len(data).to_bytes(8) + data)
    return state.hexdigest()[:32]


def source_digest(project: Project, name: str) -> str:
    path = os.path.join(project.root, name)
    try:
        with open(path, "rb") as file:
            # Where a link leads decides where the bases of its file are looked for.
            return digest(file.read(), os.readlink(path) if os.path.islink(path) else "")
    except OSError:
        return ""


@functools.cache
def tool_versions() -> str:
    return repr([sys.version_info[:2], *map(importlib.metadata.version, _TOOLS)])


def _generator_digest() -> str:
    """The runtime is no part of it: that is copied afresh on every run."""
    code = files_under(Path(__file__).parent)
    templates = {name: path for name, path in files_under(TEMPLATES).items() if ".j2" in name}
    files = {n: p for n, p in code.items() if not n.startswith("templates/")} | templates
    return digest(tool_versions(), *files, *(path.read_bytes() for path in files.values()))


def _tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in fields.items()}
