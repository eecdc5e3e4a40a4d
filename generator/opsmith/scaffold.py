"""Files that are written once, and then belong to the user."""

from pathlib import Path

from opsmith.catalogue import find_op
from opsmith.emit.formatting import format_python
from opsmith.emit.render import renderer
from opsmith.errors import UserError
from opsmith.project import CONFIGURATION, Project, library_name_problem

_PROJECT_TEMPLATES = {
    CONFIGURATION: "init/opsmith.toml.j2",
    "Makefile": "init/Makefile.j2",
    ".gitignore": "init/gitignore.j2",
    ".gitattributes": "init/gitattributes.j2",
    "specs/scaled_add.yaml": "init/scaled_add.yaml.j2",
}


def init_project(root: Path, library: str) -> dict[Path, bool]:
    """Starts a project. For each file, says whether it was written or was there already."""
    if problem := library_name_problem(library):
        raise UserError(problem)
    if (root / CONFIGURATION).exists():
        raise UserError(f"{root} is already a project: it has an {CONFIGURATION}")
    render = renderer(Project(root, library))
    return {
        root / path: _write_once(root / path, render(template))
        for path, template in _PROJECT_TEMPLATES.items()
    }


def write_test_stub(project: Project, name: str) -> dict[Path, bool]:
    """Starts the file for an author's own cases of the op with that name or function name."""
    op = find_op(project, name)
    path = project.root / "tests" / f"test_{op.id}_own.py"
    text = renderer(project, op)("tests/own_cases.py.j2")
    return {path: _write_once(path, format_python(text))}


def _write_once(path: Path, text: str) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
