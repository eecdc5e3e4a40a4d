"""Makes, generates, builds and imports small opsmith projects, for tests."""

import atexit
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from opsmith.generate import generate
from opsmith.load.extends import read_merged
from opsmith.load.spec import read_op
from opsmith.project import find_project

ROOT = Path(__file__).resolve().parent.parent
# The environment's own cmake and ninja come first, whether or not it is activated.
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])


def run(*command, cwd=None, env=None):
    """Runs a program and returns what it printed. A failure shows that instead."""
    result = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**os.environ, "PATH": PATH, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == 0, f"{' '.join(result.args)}\n{result.stdout[-8000:]}"
    return result.stdout


def load_op(path, specs, root):
    """Loads the spec at `path`, in the folder `specs` of the project at `root`."""
    return read_op(read_merged(path, root), path, specs)


def without_grad(text):
    """A spec for a project that lacks the ops which its gradients call."""
    return re.sub(r"^grad:\n( .*\n)+", "grad: {}\n", text, flags=re.MULTILINE)


def write_project(root, specs, library="testlib", schedule="auto"):
    """`specs` maps a path under specs/ to its text."""
    root = Path(root)
    (root / "specs").mkdir(parents=True, exist_ok=True)
    (root / "opsmith.toml").write_text(f'library = "{library}"\nschedule = "{schedule}"\n')
    for name, text in specs.items():
        path = root / "specs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return find_project(root)


def generate_project(specs, library, schedule="auto", root=None):
    """Without `root`, the project lives in a temporary folder until the process ends."""
    if root is None:
        root = tempfile.mkdtemp(prefix=f"opsmith-{library}-")
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    project = write_project(root, specs, library, schedule)
    generate(project)
    return project


def build_project(project, isas=None, optimise=None, cmake_options=()):
    """Compiles the extension, warnings as errors, into the package. Returns the build's output.

    `isas="baseline"` and `optimise="-O1"` each make it build sooner.
    """
    build = project.root / "build"
    options = [
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON",
        "-DOPS_PYTHON=ON",
        f"-DPython_EXECUTABLE={sys.executable}",
        f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY={project.generated / project.library}",
        *cmake_options,
    ]
    if isas:
        options.append(f"-DOPS_ISAS={isas}")
    if optimise:
        # The last -O wins, and only a launcher gets to speak after the build's own flags.
        launcher = project.root / "optimise.sh"
        launcher.write_text(f'exec "$@" {optimise}\n')
        options.append(f"-DCMAKE_C_COMPILER_LAUNCHER=sh;{launcher}")
    run("cmake", "-G", "Ninja", "-S", project.generated, "-B", build, *options)
    return run("cmake", "--build", build, "--target", "_native", "--parallel", os.cpu_count())


def import_project(project):
    """Imports the package from generated/. Each library in a process needs its own name."""
    assert project.library not in sys.modules, f"{project.library} is already imported"
    path = project.generated / project.library / "__init__.py"
    spec = importlib.util.spec_from_file_location(project.library, path)
    module = sys.modules[project.library] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build_library(specs, library, schedule="auto", *, root=None, **build_options):
    """Generates, builds and imports a library. The options are those of `build_project`."""
    project = generate_project(specs, library, schedule, root)
    build_project(project, **build_options)
    return import_project(project)


def project_of(library):
    """The project that an imported library came from."""
    return find_project(Path(library.__file__).parent)


def run_generated_tests(library, *arguments):
    """Runs an imported library's generated tests in another process."""
    project = project_of(library)
    pytest = (sys.executable, "-m", "pytest", "-q", "generated/tests", *arguments)
    return run(*pytest, cwd=project.root, env={"PYTHONPATH": str(project.generated)})
