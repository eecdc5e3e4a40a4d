"""Files that are written once, and then belong to the user."""

import importlib.metadata
import json
import keyword
import os
import re
from pathlib import Path

from opsmith.catalogue import find_op
from opsmith.emit.formatting import format_python
from opsmith.emit.layout import SCHEMA
from opsmith.emit.render import renderer
from opsmith.errors import UserError
from opsmith.model import Op
from opsmith.project import CONFIGURATION, PACKAGE_NAMES, Project, library_name_problem

PROJECT_TEMPLATES = {
    CONFIGURATION: "init/opsmith.toml.j2",
    "Makefile": "init/Makefile.j2",
    ".gitignore": "init/gitignore.j2",
    ".gitattributes": "init/gitattributes.j2",
    ".github/workflows/opsmith.yml": "init/workflow.yml.j2",
    ".pre-commit-config.yaml": "init/pre-commit-config.yaml.j2",
    ".vscode/settings.json": "init/settings.json.j2",
}

Written = dict[Path, bool]
"""For each file, whether it was written or was there already."""


def init_project(root: Path, library: str) -> Written:
    if problem := library_name_problem(library):
        raise UserError(problem)
    if (root / CONFIGURATION).exists():
        raise UserError(f"{root} is already a project: it has an {CONFIGURATION}")
    project = Project(root, library)
    render, requirement = renderer(project), _own_requirement()
    written: Written = {}
    for name, template in PROJECT_TEMPLATES.items():
        text = render(template, requirement=requirement, opsmith="opsmith")
        written |= _write_once(root / name, text)
    return written | _starter(
        project, project.specs / "scaled_add.yaml", "ScaledAdd", "elementwise"
    )


def _own_requirement() -> str:
    """What installs this very opsmith on another machine, as far as it can tell."""
    own = importlib.metadata.distribution("opsmith")
    origin = json.loads(own.read_text("direct_url.json") or "{}")
    if not origin:
        return f"opsmith=={own.version}"
    if origin["url"].startswith("file:"):
        return "git+https://example.com/where-you-keep/opsmith.git@COMMIT"
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return str(origin["url"])


def new_spec(project: Project, name: str, like: str) -> Written:
    """`name` may start with a namespace, as in `nn.MyOp`."""
    if not re.fullmatch(r"([a-z][a-z0-9_]*\.)*[A-Z][A-Za-z0-9]*", name):
        raise UserError(f"`{name}` cannot name an op: write it as in `MyOp`, or `nn.MyOp`")
    *namespace, op = name.split(".")
    function = re.sub(
        r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", op
    )
    parts = [*namespace, function.lower()]
    taken = [keyword.iskeyword(p) or (not n and p in PACKAGE_NAMES) for n, p in enumerate(parts)]
    path = project.specs.joinpath(
        *(p + "_" * is_taken for p, is_taken in zip(parts, taken, strict=True))
    )
    for suffix in (".yaml", ".yml"):
        if (other := path.with_suffix(suffix)).exists():
            raise UserError(f"{project.relative(other)} is there already")
    return _starter(project, path.with_suffix(".yaml"), op, like)


def _starter(project: Project, path: Path, name: str, like: str) -> Written:
    schema = Path(os.path.relpath(project.generated / SCHEMA, path.parent)).as_posix()
    # Unquoted, YAML would read these three as something else.
    name = f'"{name}"' if name.lower() in ("true", "false", "null") else name
    text = renderer(project)(f"init/like/{like}.yaml.j2", name=name, schema=schema)
    return _write_once(path, text)


def own_tests(project: Project, op: Op) -> Path:
    return project.root / "tests" / f"test_{op.id}_own.py"


def write_test_stub(project: Project, name: str) -> Written:
    """Starts the file for an author's own cases of the op with that name or function name."""
    op = find_op(project, name)
    text = renderer(project, op)("tests/own_cases.py.j2")
    return _write_once(own_tests(project, op), format_python(text))


def _write_once(path: Path, text: str) -> Written:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        return {path: False}
    return {path: True}
