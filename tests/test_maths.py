"""The CPU runtime's elementary functions are accurate and vectorise, on each instruction set."""

import json
import os
import platform
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "templates" / "runtime" / "runtime"
DRIVER = ROOT / "tests" / "c" / "maths_accuracy.c"
SAMPLES = 150_000

CC = os.environ.get("CC", "cc")
FLAGS = (
    "-std=c11 -O2 -fopenmp-simd -fno-trapping-math -fno-math-errno -ffp-contract=off -fwrapv "
    "-Wall -Wextra -Wpedantic -Werror"
).split()

IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
X86_TARGETS = {
    "baseline": ["-march=x86-64"],
    "avx2": ["-march=x86-64-v3"],
    "avx512": ["-march=x86-64-v4", "-mprefer-vector-width=512"],
}
TARGETS = X86_TARGETS if IS_X86 else {"native": []}
VECTOR_BYTES = {"avx2": 32, "avx512": 64}
REQUIRED_MACROS = {
    "avx2": {"__AVX2__", "__FMA__", "__BMI2__"},
    "avx512": {"__AVX512F__", "__AVX512VL__", "__AVX512DQ__", "__AVX512BW__"},
}


@dataclass
class Measured:
    target: str
    bits: int
    compiler_report: str
    functions: dict[str, dict]

    def where(self, is_wrong) -> dict[str, dict]:
        return {name: row for name, row in self.functions.items() if is_wrong(row)}


def run(*command) -> subprocess.CompletedProcess:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def macros(*arguments) -> set[str]:
    listing = run(CC, "-dM", "-E", "-xc", os.devnull, *arguments).stdout
    return set(re.findall(r"^#define (\w+)", listing, re.MULTILINE))


def is_gcc() -> bool:
    return macros() & {"__GNUC__", "__clang__"} == {"__GNUC__"}


@pytest.fixture(
    scope="module",
    params=[(target, bits) for target in TARGETS for bits in (32, 64)],
    ids=lambda param: "{}-f{}".format(*param),
)
def measured(request, tmp_path_factory) -> Measured:
    target, bits = request.param
    if target in REQUIRED_MACROS and not REQUIRED_MACROS[target] <= macros("-march=native"):
        pytest.skip(f"this CPU has no {target}")
    program = tmp_path_factory.mktemp("maths") / "accuracy"
    flags = [*FLAGS, *TARGETS[target], f"-DBITS={bits}", f"-I{RUNTIME}"]
    if is_gcc():
        flags.append("-fopt-info-vec-optimized")
    report = run(CC, *flags, DRIVER, "-o", program, "-lm").stderr
    rows = [json.loads(line) for line in run(program, SAMPLES).stdout.splitlines()]
    return Measured(target, bits, report, {row["name"]: row for row in rows})


def test_every_function_is_within_4_ulp(measured):
    assert not measured.where(lambda row: row["ulps"] > 4)


def test_fmod_is_exact(measured):
    assert measured.functions["fmod"]["ulps"] == 0


def test_whole_results_of_whole_arguments_are_exact(measured):
    assert not measured.where(lambda row: row["inexact"])


def test_vector_loops_and_scalar_calls_give_the_same_bits(measured):
    assert not measured.where(lambda row: row["mismatches"])


def test_fast_forms_take_a_good_share_of_the_samples(measured):
    need_fma = {32: {"power"}, 64: {"power", "fmod"}}[measured.bits]
    excused = need_fma if measured.target == "baseline" else set()
    assert set(measured.where(lambda row: row["easy"] < 0.4)) <= excused


def test_loops_vectorise_at_full_width(measured):
    if measured.target not in VECTOR_BYTES or not is_gcc():
        pytest.skip("promised only by gcc with AVX2 or AVX-512")
    pattern = rf"{DRIVER.name}:(\d+):.*loop vectorized using {VECTOR_BYTES[measured.target]} byte"
    lines = {int(line) for line in re.findall(pattern, measured.compiler_report)}
    assert not measured.where(lambda row: row["line"] not in lines)


def test_only_the_include_guard_outlives_the_header():
    defined = macros(f"-I{RUNTIME}", "-include", "maths/maths.h")
    assert {name for name in defined if name.startswith("OPS_")} == {"OPS_MATHS_H"}
