"""The CPU runtime's calls, maps, reductions, threads and memory. The checks themselves are in C."""

import functools
import os
import shutil
import sys

import pytest
from c_builds import BEST_ISA, DRIVERS, ISAS, require, run

PATH = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
SANITIZE = "-g1 -fno-sanitize-recover=all -fsanitize="
BUILDS = {
    "plain": ["-DCMAKE_C_FLAGS=-O2"],
    "address": [f"-DCMAKE_C_FLAGS={SANITIZE}address,undefined", f"-DOPS_ISAS={BEST_ISA}"],
    "thread": [f"-DCMAKE_C_FLAGS={SANITIZE}thread", "-DOPS_ISAS=baseline"],
    "aarch64": [
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
        "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
        "-DCMAKE_EXE_LINKER_FLAGS=-static",
    ],
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    @functools.cache
    def build(name):
        folder, env = tmp_path_factory.mktemp(name), {"PATH": PATH}
        options = list(BUILDS[name])
        if name in ("address", "thread"):
            # Instrumented vector code takes minutes to compile. Only a launcher has the last word.
            launcher = folder / "quickly.sh"
            launcher.write_text('exec "$@" -Og\n')
            options.append(f"-DCMAKE_C_COMPILER_LAUNCHER=sh;{launcher}")
        run("cmake", "-GNinja", "-S", DRIVERS / "cpu_runtime", "-B", folder, *options, env=env)
        run("cmake", "--build", folder, "--parallel", os.cpu_count(), env=env)
        return folder / "checks"

    return build


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("group", ["maps", "large_maps", "accuracy", "reductions"])
def test_each_instruction_set(program, isa, group):
    require(isa)
    settings = run(program("plain"), group, 1000, env={"OPS_MAX_ISA": isa}).stdout
    assert settings.split()[0] == isa


@pytest.mark.parametrize("group", ["calls", "overlaps", "threads", "fork", "memory"])
def test_the_rest(program, group):
    run(program("plain"), group, 300)


@pytest.mark.parametrize("group", ["calls", "overlaps", "maps", "reductions", "threads", "memory"])
def test_no_stray_access_leak_or_undefined_behaviour(program, group):
    run(program("address"), group, 200)


@pytest.mark.parametrize("group", ["threads", "maps"])
def test_no_data_race(program, group):
    run(program("thread"), group, 100)


@pytest.mark.parametrize("group", ["calls", "maps", "reductions"])
def test_on_aarch64(program, group):
    if not (shutil.which("aarch64-linux-gnu-gcc") and shutil.which("qemu-aarch64")):
        pytest.skip("there is no aarch64 compiler and emulator")
    run("qemu-aarch64", program("aarch64"), group, 30)


@pytest.mark.parametrize("text, threads", [("3", 3), ("100000", 256), ("", None), ("-1", None)])
def test_defaults_and_the_environment(program, text, threads):
    env = {"OPS_NUM_THREADS": text, "OPS_MAX_ISA": ""}
    expected = [BEST_ISA, str(threads or min(256, len(os.sched_getaffinity(0))))]
    assert run(program("plain"), "settings", env=env).stdout.split() == expected
