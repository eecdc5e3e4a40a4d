"""`opsmith test`: generates, builds and tests a library of one op, apart from generated/."""

import dataclasses
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from opsmith.commands.scaffold import own_tests
from opsmith.errors import UserError
from opsmith.generate import generate
from opsmith.model import Op
from opsmith.project import Project

# The same for every op, so that the runtime is compiled once.
FOLDER = "build/one-op"


def build_and_test(project: Project, op: Op, python: str, pytest_arguments: Sequence[str]) -> int:
    """`python` has NumPy, ml_dtypes and pytest. Returns pytest's status."""
    program = shutil.which(python)
    if not program:
        raise UserError(f"there is no program `{python}`")
    program = os.path.abspath(program)
    targets = (*{"cpu"}.intersection(project.targets), "python", "tests")
    alone = dataclasses.replace(project, generated_folder=f"{FOLDER}/library", targets=targets)
    generate(alone, only=op.spec_path)

    environment = dict(os.environ)
    for variable, first in (("PATH", Path(program).parent), ("PYTHONPATH", alone.generated)):
        environment[variable] = os.pathsep.join(filter(None, [str(first), os.getenv(variable)]))
    _build(alone, program, environment)
    tests = [alone.generated / "tests" / f"test_{op.id}.py", own_tests(project, op)]
    present = [project.relative(path) for path in tests if path.exists()]
    command = [program, "-m", "pytest", "-q", *present, *pytest_arguments]
    return subprocess.run(command, cwd=project.root, env=environment).returncode


def _build(project: Project, python: str, environment: dict[str, str]) -> None:
    build = project.root / FOLDER / "objects"
    cmake = shutil.which("cmake", path=environment["PATH"])
    if not cmake:
        raise UserError("building needs cmake; `make test OP=...` installs it")
    configure = [
        *("-S", str(project.generated), "-B", str(build)),
        *(["-GNinja"] if shutil.which("ninja", path=environment["PATH"]) else []),
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY={project.generated / project.library}",
        f"-DPython_EXECUTABLE={python}",
        "-DOPS_PYTHON=ON",
        # Compiling the others would test nothing.
        "-DOPS_ISAS=native",
    ]
    compile = ["--build", str(build), "--target", "_native", "--parallel", str(os.cpu_count())]
    for arguments in (configure, compile):
        done = subprocess.run(
            [cmake, *arguments],
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        if done.returncode or "warning:" in done.stdout:
            print(done.stdout, flush=True)
        if done.returncode:
            raise UserError(f"the build in {FOLDER} failed")
