"""Builds a batch of specs three ways, as cheaply as can still show a wrong schedule."""

import dataclasses
import os
import re
import traceback
from random import Random
from unittest import mock

import support
from c_builds import BEST_ISA

from harness.kernel_checks import check_kernel
from harness.library import Library
from opsmith import produce
from opsmith.generate import generate

# `omp simd` does nothing below -O1, and only scheduled CPU kernels have it.
# A precompiled header loses its pragmas, among them the one for `unsigned < 0`.
LAUNCHER = """\
case "$*" in *{scheduled}_cpu_{isa}*) level=-O1 ;; *) level=-O0 ;; esac
exec "$@" $level -Wno-type-limits
"""
# Reading the runtime's headers takes longer than compiling a small op.
PRECOMPILED = """\
cmake_language(DEFER CALL target_precompile_headers {0}_cpu_{1} PRIVATE runtime/cpu/loops.h)
cmake_language(DEFER CALL target_precompile_headers {0}_rules PRIVATE runtime/infer/rules.h)
"""


SANITIZE = os.environ.get("OPSMITH_SANITIZE")
if SANITIZE:
    # This process has the sanitizer's runtime by now, and compilers would crawl with it.
    del os.environ["LD_PRELOAD"]
# How the generator's traceback, or a compiler's error, names a spec.
CULPRIT = re.compile(r"met while compiling specs/(\w+)|ops/(\w+)/[\w.]+:\d+:\d+: error")
MOST_UNBUILT = 5


class Readings:
    """`specs` maps each file's stem to its text."""

    def __init__(self, root, name, specs):
        self.root, self.specs, self.output, self.unbuilt = root, specs, "", {}
        self.names = {schedule: f"{name}_{schedule}" for schedule in ("auto", "serial")}
        self.launcher = root / "launcher.sh"
        self.launcher.write_text(LAUNCHER.format(scheduled=self.names["auto"], isa=BEST_ISA))
        scheduled = self._load("auto", ("cpu", "python", "cuda"))
        self.emulator = scheduled.generated / scheduled.library / "cuda_emulated.so"
        self._load("serial", ("cpu", "python"))

    def _load(self, schedule, targets):
        """Leaves out each spec that stops the build, so that the others are still tested."""
        files = {f"{k}.yaml": text for k, text in self.specs.items() if k not in self.unbuilt}
        project = support.write_project(self.root / schedule, files, self.names[schedule], schedule)
        project = dataclasses.replace(project, targets=targets)
        while True:
            try:
                self._build(project)
                break
            except Exception:
                found = CULPRIT.search(report := traceback.format_exc())
                if not found or len(self.unbuilt) == MOST_UNBUILT:
                    raise
                self.unbuilt[stem := found[1] or found[2]] = report
                (project.specs / f"{stem}.yaml").unlink()
        support.import_project(project).set_num_threads(3)
        return project

    def _build(self, project):
        with mock.patch.multiple(produce, draft_names=lambda files: {}, _cpu_count=lambda: 1):
            generate(project)
        options = [f"-DCMAKE_{each}_COMPILER_LAUNCHER=sh;{self.launcher}" for each in ("C", "CXX")]
        isa, extra = BEST_ISA if project.scheduled else "baseline", project.root / "extra.cmake"
        extra.write_text(PRECOMPILED.format(project.library, isa))
        options += ["-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF", f"-DCMAKE_PROJECT_INCLUDE={extra}"]
        if SANITIZE:
            options.append(f"-DCMAKE_C_FLAGS=-fsanitize={SANITIZE} -fno-sanitize-recover=all -g1")
            options.append(f"-DOPS_EMULATOR_SANITIZE={'address' * ('address' in SANITIZE)}")
        if "cuda" in project.targets:
            options += ["-DOPS_CUDA_EMULATOR=ON", f"-DOPS_CUDA_GROUPS={len(self.specs) // 30 + 1}"]
        self.output += support.build_project(project, isa, cmake_options=options)
        if "cuda" in project.targets:
            build = project.root / "build"
            self.output += support.run("cmake", "--build", build, "--target", "cuda_emulated")

    def check_no_warnings(self):
        # gcc forgets these pragmas when their header is precompiled, as it is only here.
        header = (support.ROOT / "templates/runtime/runtime/kernel/warnings.h").read_text()
        ignored = tuple(f"[{name}]" for name in re.findall(r'diagnostic ignored "(.*)"', header))
        found = set(re.findall(r"^.*: warning: .*", self.output, re.MULTILINE))
        warnings = sorted(each for each in found if not each.endswith(ignored))
        assert not warnings, "\n".join(warnings)

    def require_built(self, op):
        assert op.lower() not in self.unbuilt, self.unbuilt[op.lower()]

    def of(self, op):
        """For each way, the library and the stand-in for a GPU."""
        self.require_built(op)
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
