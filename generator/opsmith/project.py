"""A project's configuration, and where its files are."""

import itertools
import keyword
import os
import re
import sys
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from opsmith.errors import Location, Source, SpecError, UserError, suggest
from opsmith.targets import BUILT_IN, NEEDS

CONFIGURATION = "opsmith.toml"
SCHEDULES = ("auto", "serial")
FOLDERS = ("specs", "generated", "templates", "kernels")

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
_GENERATED_FOLDERS = ("build", "dist", "docs", "include", "ops", "runtime", "tests")
_IMPORTED_PACKAGES = ("conftest", "harness", "ml_dtypes", "numpy", "opsmith", "pytest", "torch")


@dataclass(frozen=True)
class Project:
    """Folders are given as the configuration has them: relative to the root."""

    root: Path
    library: str
    scheduled: bool = True
    targets: tuple[str, ...] = BUILT_IN
    specs_folder: str = "specs"
    generated_folder: str = "generated"
    templates_folder: str | None = None
    kernels_folder: str | None = None

    @property
    def specs(self) -> Path:
        return self.root / self.specs_folder

    @property
    def generated(self) -> Path:
        return self.root / self.generated_folder

    @property
    def cache(self) -> Path:
        return self.root / ".opsmith-cache"

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def spec_files(self) -> list[Path]:
        """Every op's spec. Files and folders whose names start with `_` or `.` are not ops."""
        if not self.specs.is_dir():
            raise UserError(f"there is no folder {self.specs}")
        found = []
        for folder, folders, files in os.walk(self.specs):
            folders[:] = [name for name in folders if name[0] not in "_."]
            names = [name for name in files if name[0] not in "_."]
            found += [Path(folder, name) for name in names if name.endswith((".yaml", ".yml"))]
        return sorted(found, key=str)

    def is_custom(self, path: str) -> bool:
        """Whether a path in generated/ belongs to a target of the project's own."""
        target = path.partition("/")[0]
        return target in self.targets and target not in BUILT_IN

    def own_templates(self) -> dict[str, str]:
        return read_texts(self.root / self.templates_folder) if self.templates_folder else {}

    def own_kernels(self) -> dict[str, str]:
        return read_texts(self.root / self.kernels_folder) if self.kernels_folder else {}


def files_under(folder: Path) -> dict[str, Path]:
    """By their paths within the folder, in order. Hidden files, backups and bytecode aside."""
    found = {}
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        within = Path(parent).relative_to(folder)
        for name in files:
            if name[0] != "." and name[-1] != "~":
                found[(within / name).as_posix()] = Path(parent, name)
    return dict(sorted(found.items()))


def read_texts(folder: Path) -> dict[str, str]:
    texts = {}
    for name, path in files_under(folder).items():
        try:
            texts[name] = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise UserError(f"{path} is not UTF-8 text") from None
    return texts


def library_name_problem(name: str) -> str | None:
    if not re.fullmatch(r"[a-z]([a-z0-9_]*[a-z0-9])?", name) or keyword.iskeyword(name):
        return f"`{name}` cannot name a Python package: use a-z, digits and `_`, as in `my_ops`"
    if name in (*_GENERATED_FOLDERS, *_IMPORTED_PACKAGES, *sys.stdlib_module_names):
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


_Place = Callable[[str], Location]


def folders_named_in(configuration: Path) -> dict[str, str]:
    """They need not exist."""
    return _folders(*_settings(configuration))


def _settings(configuration: Path) -> tuple[dict[str, Any], _Place]:
    text = configuration.read_text(encoding="utf-8-sig", errors="replace")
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

    return settings, at


def _read(root: Path) -> Project:
    settings, at = _settings(root / CONFIGURATION)
    known = ("library", "schedule", "targets", *FOLDERS)
    for key in settings:
        if key not in known:
            advice = suggest(key, known) or f"the keys are {', '.join(known)}"
            raise SpecError(at(key), f"unknown key `{key}`", advice)
    library, schedule = settings.get("library"), settings.get("schedule", "auto")
    if not isinstance(library, str):
        raise SpecError(at("library"), "the library needs a name", 'write `library = "my_ops"`')
    if name_problem := library_name_problem(library):
        raise SpecError(at("library"), name_problem)
    if schedule not in SCHEDULES:
        raise SpecError(at("schedule"), f"`schedule` must be one of {', '.join(SCHEDULES)}")
    folders = _folders(settings, at)
    for key, folder in folders.items():
        if key in settings and key != "generated" and not (root / folder).is_dir():
            raise SpecError(at(key), f"there is no folder `{folder}`")
    templates = folders.get("templates")
    own = [path.name for path in (root / templates).glob("targets/*/")] if templates else []
    targets = _targets(settings.get("targets", list(BUILT_IN)), own, library, at("targets"))
    named = {f"{key}_folder": folder for key, folder in folders.items()}
    return Project(root, library, schedule != "serial", targets, **named)


def _folders(settings: Mapping[str, Any], at: _Place) -> dict[str, str]:
    folders = {"specs": "specs", "generated": "generated"}
    for key in (key for key in FOLDERS if key in settings):
        if not isinstance(settings[key], str):
            raise SpecError(at(key), f"`{key}` names a folder", f'write `{key} = "{key}"`')
        path = PurePosixPath(settings[key].replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or not path.parts:
            advice = f"move {CONFIGURATION} up to a folder that holds them all"
            raise SpecError(at(key), f"`{key}` must be a folder inside the project", advice)
        folders[key] = str(path)
    for inner, outer in itertools.permutations(folders, 2):
        if "generated" in (inner, outer) and Path(folders[inner]).is_relative_to(folders[outer]):
            message = f"the `{inner}` folder lies within the `{outer}` folder"
            raise SpecError(at(inner if inner in settings else outer), message, "keep them apart")
    return folders


def _targets(chosen: Any, own: list[str], library: str, at: Location) -> tuple[str, ...]:
    if not isinstance(chosen, list) or not all(isinstance(name, str) for name in chosen):
        raise SpecError(at, "`targets` is a list of names", 'write `targets = ["cpu", "python"]`')
    known = (*BUILT_IN, *sorted(own))
    for name in chosen:
        if name not in known:
            advice = suggest(name, known) or (
                f"choose from {', '.join(known)}, or add targets/{name}/ to a `templates` folder"
            )
            raise SpecError(at, f"unknown target `{name}`", advice)
        if name in own and name in (library, *BUILT_IN, *_GENERATED_FOLDERS):
            raise SpecError(at, f"opsmith has its own `{name}`", f"rename targets/{name}/")
        if name in NEEDS and NEEDS[name] not in chosen:
            raise SpecError(at, f"the target `{name}` needs `{NEEDS[name]}` too")
    return tuple(name for name in dict.fromkeys(known) if name in chosen)
