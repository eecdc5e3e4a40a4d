"""Builds a batch of specs three ways, as cheaply as can still show a wrong schedule."""

import dataclasses
import re
from random import Random
from unittest import mock

import support

from harness.kernel_checks import check_kernel
from harness.library import Library
from opsmith import produce
from opsmith.generate import generate

# `omp simd` does nothing below -O1, and only scheduled CPU kernels have it.
LAUNCHER = """\
case "$*" in *{scheduled}_cpu_baseline*) level=-O1 ;; *) level=-O0 ;; esac
exec "$@" $level
"""
# Reading the runtime's headers takes longer than compiling a small op.
PRECOMPILED = """\
cmake_language(DEFER CALL target_precompile_headers {0}_cpu_baseline PRIVATE runtime/cpu/loops.h)
cmake_language(DEFER CALL target_precompile_headers {0}_rules PRIVATE runtime/infer/rules.h)
"""


class Readings:
    def __init__(self, root, name, specs):
        self.output = ""
        self.names = {schedule: f"{name}_{schedule}" for schedule in ("auto", "serial")}
        self.launcher = root / "launcher.sh"
        self.launcher.write_text(LAUNCHER.format(scheduled=self.names["auto"]))
        self._build(root, specs, "serial", ("cpu", "python"))
        self.emulator = self._build(root, specs, "auto", ("cpu", "python", "cuda"))

    def _build(self, root, specs, schedule, targets):
        project = support.write_project(root / schedule, specs, self.names[schedule], schedule)
        project = dataclasses.replace(project, targets=targets)
        with mock.patch.multiple(produce, draft_names=lambda files: {}, _cpu_count=lambda: 1):
            generate(project)
        options = [f"-DCMAKE_{each}_COMPILER_LAUNCHER=sh;{self.launcher}" for each in ("C", "CXX")]
        (extra := project.root / "precompiled.cmake").write_text(
            PRECOMPILED.format(project.library)
        )
        options += ["-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF", f"-DCMAKE_PROJECT_INCLUDE={extra}"]
        if "cuda" in targets:
            options += ["-DOPS_CUDA_EMULATOR=ON", f"-DOPS_CUDA_GROUPS={len(specs) // 30 + 1}"]
        self.output += support.build_project(project, "baseline", cmake_options=options)
        if "cuda" in targets:
            build = project.root / "build"
            self.output += support.run("cmake", "--build", build, "--target", "cuda_emulated")
        support.import_project(project).set_num_threads(3)
        return project.generated / project.library / "cuda_emulated.so"

    @property
    def warnings(self):
        return sorted(set(re.findall(r"^.*: warning: .*", self.output, re.MULTILINE)))

    def of(self, op):
        """For each way, the library and the stand-in for a GPU."""
        serial, scheduled = (Library(self.names[each], op) for each in ("serial", "auto"))
        return {
            "serial": (serial, None),
            "CPU": (scheduled, None),
            "CUDA": (scheduled, self.emulator),
        }

    def check(self, spec, case):
        """Holds each way against the slow reading."""
        for way, (library, device) in self.of(spec.name).items():
            try:
                check_kernel(library, spec, case.call, case.outcome, device, Random(0))
            except Exception as error:
                error.add_note(f"in the {way} kernel, for:\n{case.call}")
                raise
