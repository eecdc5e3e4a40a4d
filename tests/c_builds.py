"""Compiles the hand-written C runtime for tests, with the flags that its CMake file uses."""

import functools
import os
import platform
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "templates" / "runtime" / "runtime"
DRIVERS = ROOT / "tests" / "c"

CC = os.environ.get("CC", "cc")
CXX = os.environ.get("CXX", "c++")
FLAGS = [
    *re.search(r"set\(flags (.*)\)", (RUNTIME / "cpu" / "cpu.cmake").read_text())[1].split(),
    *"-Wall -Wextra -Werror".split(),
    f"-I{RUNTIME}",
    f"-I{RUNTIME.parent / 'include'}",
]

IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
X86_ISAS = {
    "baseline": ["-march=x86-64"],
    "avx2": ["-march=x86-64-v3"],
    "avx512": ["-march=x86-64-v4", "-mprefer-vector-width=512"],
}
ISAS = X86_ISAS if IS_X86 else {"baseline": []}
REQUIRED_MACROS = {
    "baseline": set(),
    "avx2": {"__AVX2__", "__FMA__", "__BMI2__"},
    "avx512": {"__AVX512F__", "__AVX512VL__", "__AVX512DQ__", "__AVX512BW__"},
}


def run(*command, env=None) -> subprocess.CompletedProcess:
    words = [str(word) for word in command]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(words, capture_output=True, text=True, env=environment, timeout=600)
    assert done.returncode == 0, (done.stdout + done.stderr)[-8000:]
    return done


@functools.cache
def macros(*arguments) -> set[str]:
    listing = run(CC, "-dM", "-E", "-xc", os.devnull, *arguments).stdout
    return set(re.findall(r"^#define (\w+)", listing, re.MULTILINE))


def is_gcc() -> bool:
    return macros() & {"__GNUC__", "__clang__"} == {"__GNUC__"}


if not is_gcc():
    FLAGS.append("-Wno-pass-failed")


def can_run(isa: str) -> bool:
    return isa == "baseline" or (IS_X86 and REQUIRED_MACROS[isa] <= macros("-march=native"))


BEST_ISA = [isa for isa in ISAS if can_run(isa)][-1]


def require(isa: str) -> None:
    if not can_run(isa):
        pytest.skip(f"this CPU has no {isa}")
