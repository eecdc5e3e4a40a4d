"""opsmith and a user's own library install and work outside this checkout."""

import os
import re
import shutil
import sys
import sysconfig
import venv

import pytest
from cli_support import GIT_IDENTITY, code_blocks
from support import PATH, ROOT, run

# Nothing is downloaded: the dependencies come from the environment that runs the tests.
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of what opsmith's package is built from."""
    folder = tmp_path_factory.mktemp("source")
    ignored = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for name in ("generator", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=ignored)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "opsmith"]):
        run(*git, *command, cwd=folder)
    return folder


def environment_with(requirement, folder, *options):
    """Installs into a new environment, which sees our dependencies but not our editable opsmith."""
    venv.create(folder, symlinks=True)
    packages = sysconfig.get_path("purelib", vars={"base": folder})
    with open(f"{packages}/dependencies.pth", "w") as paths:
        paths.write("\n".join(path for path in sys.path if path.endswith("-packages")))
    python = folder / "bin/python"
    run(python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", *options, requirement)
    return python


def new_project(python, folder):
    opsmith = python.with_name("opsmith")
    where = run(python, "-c", "import opsmith.templates as t; print(t.__file__)", cwd=folder)
    assert where.startswith(str(python.parent.parent))
    run(opsmith, "init", "my project", "--name", "my_ops", cwd=folder)
    run(opsmith, "generate", cwd=folder / "my project")
    # The checkout would generate the same, so the package lacks no template.
    run(sys.executable, "-m", "opsmith", "generate", "--check", cwd=folder / "my project")
    return folder / "my project"


def test_from_a_git_url(source, tmp_path):
    new_project(environment_with(f"git+{source.as_uri()}", tmp_path / "venv"), tmp_path)


@pytest.fixture(scope="module")
def generator(source, tmp_path_factory):
    """The Python of an environment with opsmith's wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source)
    (wheel,) = folder.glob("opsmith-*.whl")
    return environment_with(wheel, folder / "generator")


@pytest.mark.parametrize("page", ["add-an-op.md", "review.md"])
def test_a_tutorial(generator, tmp_path, page):
    """Each command prints, in order, at least the lines that the page shows under it."""
    folder, spec = tmp_path, None
    path = os.pathsep.join([str(generator.parent), PATH])
    for language, text in code_blocks(page):
        if language == "yaml":
            spec.write_text(text)
        for step in re.split(r"^\$ ", text, flags=re.M)[1:] if language == "console" else ():
            command, *shown = step.splitlines()
            if command.startswith("cd "):
                folder /= command[3:]
                # What `make` would otherwise download.
                (folder / ".venv").symlink_to(generator.parent.parent)
                (folder / ".venv/.ready").touch()
                continue
            fails = any(re.search(r"error|run `opsmith", line) for line in shown)
            line = f"! {command}" if fails else command
            printed = run("sh", "-c", line, cwd=folder, env={"PATH": path, **GIT_IDENTITY})
            assert re.search(".*".join(map(re.escape, shown)), printed, re.S), printed
            if command.startswith("opsmith new"):
                spec = folder / printed.split()[1]


def test_from_a_wheel_to_an_installed_library(generator, tmp_path):
    project = new_project(generator, tmp_path)
    run(generator.with_name("opsmith"), "stub", "ScaledAdd", cwd=project)

    baseline = "--config-settings=cmake.define.OPS_ISAS=baseline"
    python = environment_with(project / "generated", tmp_path / "library", baseline)
    run(generator.with_name("opsmith"), "generate", "--check", cwd=project)
    program = (
        "import importlib.util, my_ops; "
        "print(my_ops.scaled_add([1.0, 2.0], 10, alpha=0.5), importlib.util.find_spec('opsmith'))"
    )
    assert run(python, "-c", program, cwd=tmp_path) == "[6. 7.] None\n"
    assert " passed" in run(python, "-m", "pytest", "-q", "generated/tests", "tests", cwd=project)
