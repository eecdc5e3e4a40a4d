"""The CPU runtime's elementary functions are accurate and vectorise, on each instruction set."""

import json
import re
from dataclasses import dataclass

import pytest
from c_builds import CC, DRIVERS, FLAGS, IS_X86, ISAS, RUNTIME, is_gcc, macros, require, run

DRIVER = DRIVERS / "maths_accuracy.c"
SAMPLES = 150_000
VECTOR_BYTES = {"avx2": 32, "avx512": 64}


@dataclass
class Measured:
    target: str
    bits: int
    compiler_report: str
    functions: dict[str, dict]

    def where(self, is_wrong) -> dict[str, dict]:
        return {name: row for name, row in self.functions.items() if is_wrong(row)}


@pytest.fixture(
    scope="module",
    params=[(target, bits) for target in ISAS for bits in (32, 64)],
    ids=lambda param: "{}-f{}".format(*param),
)
def measured(request, tmp_path_factory) -> Measured:
    target, bits = request.param
    require(target)
    program = tmp_path_factory.mktemp("maths") / "accuracy"
    flags = ["-std=c11", "-Wpedantic", *FLAGS, *ISAS[target], f"-DBITS={bits}"]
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
    excused = need_fma if measured.target == "baseline" and IS_X86 else set()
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
