"""opsmith and a user's own library install and work outside this checkout."""

import shutil
import site
import sys
import sysconfig
import venv

import pytest
from support import ROOT, run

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
        paths.write("\n".join(site.getsitepackages()))
    python = folder / "bin/python"
    run(python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", *options, requirement)
    return python


def new_project(python, folder):
    opsmith = python.with_name("opsmith")
    where = run(python, "-c", "import opsmith.templates as t; print(t.__file__)", cwd=folder)
    assert where.startswith(str(folder))
    run(opsmith, "init", "my project", "--name", "my_ops", cwd=folder)
    run(opsmith, "generate", cwd=folder / "my project")
    # The checkout would generate the same, so the package lacks no template.
    run(sys.executable, "-m", "opsmith", "generate", "--check", cwd=folder / "my project")
    return folder / "my project"


def test_from_a_git_url(source, tmp_path):
    new_project(environment_with(f"git+{source.as_uri()}", tmp_path / "venv"), tmp_path)


def test_from_a_wheel_to_an_installed_library(source, tmp_path):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("opsmith-*.whl")
    generator = environment_with(wheel, tmp_path / "generator")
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
