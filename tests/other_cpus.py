"""The founding ops under qemu-user: on aarch64, and on an x86-64 with nothing past SSE2.

`make test-portable` runs it. The x86-64 build holds AVX2 kernels too, which must not be chosen.
"""

import math
import os
import subprocess

import numpy as np
import pytest
from inference_c import DTYPE_CODES
from known_cases import array_of, assert_known_outputs, error_of, project_specs, read_cases
from support import ROOT, generate_project, run, without_grad

from harness import Suite
from harness.calls import parts
from harness.dtypes import numpy_dtype

CASES = read_cases("kernels")
OPS = sorted({case["op"] for case in CASES})
FILES = ["_max_min_grad", "maximum_grad", "minimum_grad", "mod", "sparse_segment_sum"]
FILES += ["sigmoid_cross_entropy_with_logits_grad", "sparse_softmax_cross_entropy_with_logits"]
# The compiler, its CMake options and the emulator.
MACHINES = {
    "aarch64": (
        "aarch64-linux-gnu-gcc",
        ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"],
        ["qemu-aarch64"],
    ),
    "x86-64": ("gcc", ["-DOPS_ISAS=baseline,avx2"], ["qemu-x86_64", "-cpu", "Opteron_G1"]),
}
ERRORS = {2: TypeError, 3: ValueError, 4: IndexError, 5: ZeroDivisionError, 6: MemoryError}


def numbers(*values):
    return np.array(values, np.int64).tobytes()


def word(text):
    return numbers(len(text)) + text.encode()


class Server:
    """The other end of c/serve_calls.c."""

    def __init__(self, process):
        self.process = process

    def read(self, dtype, shape):
        size = math.prod(shape) * np.dtype(dtype).itemsize
        return np.frombuffer(self.process.stdout.read(size), dtype).reshape(shape)

    def read_tensor(self):
        code, bits, rank = self.read(np.int64, [3])
        (dtype,) = (name for name, its in DTYPE_CODES.items() if its == (code, bits))
        return self.read(numpy_dtype(dtype), self.read(np.int64, [rank]))

    def __call__(self, op, inputs, attrs):
        count = len(project_specs()[op]["outputs"])
        request = word(op) + numbers(len(inputs))
        for x in inputs:
            request += numbers(*DTYPE_CODES[x.dtype.name], x.ndim, *x.shape) + x.tobytes()
        request += numbers(len(attrs)) + b"".join(word(k) + numbers(v) for k, v in attrs.items())
        self.process.stdin.write(request + numbers(count))
        self.process.stdin.flush()
        if status := int(self.read(np.int64, [])):
            raise ERRORS[status]
        return tuple(self.read_tensor() for _ in range(count))


@pytest.fixture(scope="module")
def generated():
    specs = {f"{name}.yaml": (ROOT / "specs" / f"{name}.yaml").read_text() for name in FILES}
    specs = {
        name: without_grad(text) + "grad: {}\n" * ("grad:" not in text)
        for name, text in specs.items()
    }
    return generate_project(specs, "portable").generated


@pytest.fixture(scope="module", params=MACHINES)
def server(request, generated, tmp_path_factory):
    compiler, options, emulator = MACHINES[request.param]
    build = tmp_path_factory.mktemp("build")
    options = [*options, f"-DCMAKE_C_COMPILER={compiler}", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    run("cmake", "-G", "Ninja", "-S", generated, "-B", build, *options)
    run("cmake", "--build", build, "--target", "portable_cpu")
    sources = ROOT / "tests/c/serve_calls.c", build / "libportable_cpu.a"
    run(compiler, "-static", f"-I{generated}/include", *sources, "-lm", "-o", build / "serve")
    environment = os.environ | {"PORTABLE_NUM_THREADS": "3"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*emulator, build / "serve"], env=environment, **pipes) as process:
        yield Server(process)


def test_recorded_answers(server):
    for case in CASES:
        call = case["op"], list(map(array_of, case["inputs"])), case["attrs"]
        if "error" in case:
            with pytest.raises(error_of(case)):
                server(*call)
        else:
            assert_known_outputs(case, server(*call))


@pytest.mark.parametrize("op", OPS)
def test_against_the_slow_reading(server, op):
    def run_there(arrays, call, cuda_library, out=None):
        results = server(op, arrays, call.attrs)
        for place, result in zip(parts(out), results, strict=False):
            place[...] = result
        return results if len(results) > 1 else results[0]

    suite = Suite("portable", op, project_specs()[op])
    suite.library.run = run_there
    for group in suite.GROUPS:
        if group != "rejections":
            suite.check_kernel(group)
