"""The files of a project's own targets: each folder targets/NAME/ among its templates."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from opsmith.emit.origin import TEMPLATES
from opsmith.emit.render import Render
from opsmith.errors import Location, Source, SpecError, suggest
from opsmith.model import Op
from opsmith.project import Project, files_under

_PER_OP = "{id}"


def custom_files(project: Project, op: Op | None, render: Render, **context: Any) -> dict[str, str]:
    """Those of one op, or with None those that are written once."""
    files = {}
    for name, text in project.own_templates().items():
        path = name.removeprefix("targets/")
        if path == name or not project.is_custom(path) or (_PER_OP in path) != bool(op):
            continue
        if name.endswith(".j2"):
            text = "" if _is_macro(name) else render(name, **context)
        # So that a template can skip the ops that it has nothing to say about.
        if text.strip() or not name.endswith(".j2"):
            files[path.removesuffix(".j2").replace(_PER_OP, op.id if op else "")] = text
    return files


def stray_templates(project: Project) -> Iterator[SpecError]:
    """A misnamed override would otherwise do nothing, and say nothing."""
    known = [name for name in files_under(TEMPLATES) if name.endswith(".j2")]
    for name in project.own_templates():
        top = Location(Source(f"{project.templates_folder}/{name}", ()), 1, 1)
        if name.startswith("targets/"):
            if len(name.split()) > 1:
                yield SpecError(top, "a generated file's path holds no spaces", "rename it")
        elif name.endswith(".j2") and name not in known and not _is_macro(name):
            advice = suggest(name, known) or "a target of your own belongs in targets/NAME/"
            yield SpecError(top, "opsmith has no template of this name to override", advice)


def _is_macro(name: str) -> bool:
    file = PurePosixPath(name).name
    return file.startswith("_") and not file.startswith("__")
