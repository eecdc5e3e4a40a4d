"""A project's configuration, and where its files are."""

import keyword
import os
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from opsmith.errors import Location, Source, SpecError, UserError, suggest

CONFIGURATION = "opsmith.toml"
SCHEDULES = ("auto", "serial")

# Folders of generated/, and packages that the library or its tests import.
_TAKEN_LIBRARY_NAMES = {
    *("build", "dist", "docs", "include", "ops", "runtime", "tests"),
    *("conftest", "harness", "ml_dtypes", "numpy", "opsmith", "pytest", "torch"),
}


@dataclass(frozen=True)
class Project:
    root: Path
    library: str
    scheduled: bool = True

    @property
    def specs(self) -> Path:
        return self.root / "specs"

    @property
    def generated(self) -> Path:
        return self.root / "generated"

    @property
    def cache(self) -> Path:
        return self.root / ".opsmith-cache"

    def spec_files(self) -> list[Path]:
        """Every op's spec. Files and folders whose names start with `_` or `.` are not ops."""
        if not self.specs.is_dir():
            raise UserError(f"there is no folder {self.specs}")
        found = []
        for folder, folders, files in os.walk(self.specs):
            folders[:] = [name for name in folders if name[0] not in "_."]
            names = [name for name in files if name[0] not in "_."]
            found += [Path(folder, name) for name in names if name.endswith((".yaml", ".yml"))]
        return sorted(found)


def library_name_problem(name: str) -> str | None:
    if not re.fullmatch(r"[a-z]([a-z0-9_]*[a-z0-9])?", name) or keyword.iskeyword(name):
        return f"`{name}` cannot name a Python package: use a-z, digits and `_`, as in `my_ops`"
    if name in _TAKEN_LIBRARY_NAMES or name in sys.stdlib_module_names:
        return f"`{name}` is taken by a package or a folder that the library needs"
    return None


def find_project(start: Path) -> Project:
    """The project that holds the folder `start`."""
    for root in (start, *start.parents):
        if (root / CONFIGURATION).is_file():
            return _read(root)
    raise UserError(
        f"there is no {CONFIGURATION} here or in a folder above; "
        "`opsmith init DIR --name LIBRARY` starts a project"
    )


def _read(root: Path) -> Project:
    text = (root / CONFIGURATION).read_text(encoding="utf-8-sig", errors="replace")
    source = Source(CONFIGURATION, tuple(text.split("\n")))
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).partition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (len(source.lines), 1))
        raise SpecError(Location(source, line, column), f"invalid TOML: {problem}") from None

    def at(key: str) -> Location:
        lines = (n for n, line in enumerate(source.lines, 1) if line.lstrip(" [").startswith(key))
        return Location(source, next(lines, 1), 1)

    known = ("library", "schedule")
    for key in settings:
        if key not in known:
            raise SpecError(at(key), f"unknown key `{key}`", suggest(key, known))
    library, schedule = settings.get("library"), settings.get("schedule", "auto")
    if not isinstance(library, str):
        raise SpecError(at("library"), "the library needs a name", 'write `library = "my_ops"`')
    if name_problem := library_name_problem(library):
        raise SpecError(at("library"), name_problem)
    if schedule not in SCHEDULES:
        raise SpecError(at("schedule"), f"`schedule` must be one of {', '.join(SCHEDULES)}")
    return Project(root, library, scheduled=schedule != "serial")
