"""The CUDA target, in the host emulator: the language, large inputs, parallelism and waits."""

import ctypes
import os

import numpy as np
import pytest
from cuda_inputs import floats, gradient, ints, segments, several
from language_support import CUDA_SPECS, EMULATOR_OPTIONS, build_target, emulator_of, library
from support import build_library, project_of, run, run_generated_tests


class Counts(ctypes.Structure):
    _fields_ = [
        (name, ctypes.c_int64) for name in ("launches", "threads", "waits", "blocks", "products")
    ]


class Emulated:
    def __init__(self, built):
        self.library, self.project, self.path = built, project_of(built), emulator_of(built)
        self.counts = Counts.in_dll(ctypes.CDLL(str(self.path)), "ops_emulated")

    def on_cpu(self, name, *inputs, **attrs):
        return self.library.testing.function(name)(*inputs, **attrs)

    def __call__(self, name, *inputs, **attrs):
        self.counts.launches = self.counts.threads = self.counts.waits = self.counts.products = 0
        try:
            return self.library.testing.function(name, self.path)(*inputs, **attrs)
        finally:
            assert self.counts.blocks == 0, "device memory was not freed"


@pytest.fixture(scope="module")
def gpu():
    return Emulated(library("auto"))


def test_the_generated_tests_pass(gpu, monkeypatch):
    """test_language.py does the same for the rest of the corpus."""
    monkeypatch.setenv("OPS_EMULATOR_ORDER", "alternate")
    files = " or ".join(f"test_{path.stem}.py" for path in CUDA_SPECS)
    chosen = f"(test_kernel or test_example) and ({files})"
    run_generated_tests(gpu.library, "-k", chosen, "--cuda-library", gpu.path)


def test_the_serial_schedule_takes_one_thread():
    specs = {path.name: path.read_text() for path in CUDA_SPECS}
    # The CPU kernels are only something to compare with.
    built = build_library(
        specs,
        "serialcuda",
        "serial",
        isas="baseline",
        optimise="-O0 -w",
        cmake_options=EMULATOR_OPTIONS,
    )
    build_target(project_of(built).root / "build", "cuda_emulated")
    serial = Emulated(built)
    run_generated_tests(serial.library, "-k", "test_kernel", "--cuda-library", serial.path)
    serial("Best", floats(5000))
    assert serial.counts.threads == 1


@pytest.mark.skipif(not os.environ.get("CUDA_NVCC"), reason="`make test-cuda` runs this")
def test_nvcc_compiles_the_language_without_a_warning(gpu):
    build = gpu.project.root / "nvcc"
    options = ["-DOPS_CUDA=ON", "-DOPS_CUDA_GROUPS=4", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    run("cmake", "-G", "Ninja", "-S", gpu.project.generated, "-B", build, *options)
    path = build_target(build, "cuda_round_trip")
    try:
        y = gpu.library.testing.function("Overflows", path)(np.int32([1, 2**31 - 1]))
    except RuntimeError as error:
        assert "CUDA" in str(error) or "driver" in str(error), "no card is no reason to crash"
    else:
        assert y.tolist() == [True, False]


def int32s(limit, *shape):
    return ints(limit, *shape, dtype=np.int32)


def scatter(rows, mode):
    return [int32s(rows, 6000), floats(6000, 5)], {"rows": rows, "mode": mode}


CROSS_ENTROPY = "SparseSoftmaxCrossEntropyWithLogits"
SIGMOID = "SigmoidCrossEntropyWithLogitsGrad"
CHOICES = [ints(256, 3000, dtype=np.uint8), [int32s(99, 3000) for _ in range(40)]]

# The op, its inputs and attrs, the fewest threads in its widest launch, and whether it may wait.
LARGE = {
    "map": (SIGMOID, [floats(300, 70) for _ in "xyz"], {}, 21000 // 4, False),
    "capped grid": ("Overflows", [int32s(9, 2**20 + 77)], {}, 2**18, False),
    "checked map": ("Mod", [int32s(99, 90, 1), int32s(9, 70) + 1], {}, 6300 // 4, True),
    "check of integers only": ("Mod", [floats(90, 1), floats(70)], {}, 6300 // 4, False),
    "column sums": ("MaximumGrad", gradient((3000, 40), (40,)), {}, 2000, False),
    "row sums": ("MinimumGrad", gradient((3, 9000), (3, 1)), {}, 700, False),
    "middle sums": ("MinimumGrad", gradient((7, 1, 50), (1, 300, 1)), {}, 4000, False),
    "segments": ("SparseSegmentSum", segments(900, 200, 33), {}, 200 * 8, True),
    "short segments": ("SparseSegmentSum", segments(9000, 4000, 1), {}, 4000, True),
    **{
        f"{name} of {classes}": (
            CROSS_ENTROPY,
            [floats(rows, classes), ints(classes, rows)],
            {"is_grad": name == "gradient"},
            rows * lanes,
            True,
        )
        for name in ("loss", "gradient")
        for rows, classes, lanes in ((70000, 3, 1), (300, 21, 4), (50, 150, 32), (3, 5000, 1024))
    },
    **{
        f"{mode} into {rows}": ("ScatterRows", *scatter(rows, mode), 900, True)
        for rows in (30, 5000)
        for mode in ("store", "add", "max")
    },
    "vector": ("Best", [ints(50, 30000, dtype=np.float32)], {}, 3000, False),
    "fixed checks": ("RowQuotients", [int32s(9, 40, 700) + 1], {}, 40 * 32, True),
    "ragged": ("Ragged", [floats(200, 300), int32s(301, 200)], {}, 200 * 16, True),
    "triangle": ("Triangle", [int32s(99, 150, 120)], {}, 150 * 16, True),
    "while": ("Halving", [ints(256, 90, 80, dtype=np.uint8)], {}, 7200 // 16, True),
    "parts": ("Choose", CHOICES, {"weights": list(range(1000))}, 3000, True),
}


@pytest.mark.parametrize("case", LARGE)
def test_large_inputs_run_in_parallel(gpu, case, monkeypatch):
    name, inputs, attrs, threads, may_wait = LARGE[case]
    forward = several(gpu(name, *inputs, **attrs))
    assert gpu.counts.threads >= threads
    assert gpu.counts.launches < 40
    assert may_wait or gpu.counts.waits == 0
    monkeypatch.setenv("OPS_EMULATOR_ORDER", "reverse")
    backward = several(gpu(name, *inputs, **attrs))
    expected = several(gpu.on_cpu(name, *inputs, **attrs))
    for one, other, wanted in zip(forward, backward, expected, strict=True):
        assert one.tobytes() == other.tobytes()
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(one, wanted, rtol=1e-4, atol=1e-5 * np.abs(wanted).max())
        else:
            np.testing.assert_array_equal(one, wanted)


def test_a_caller_with_a_status_word_waits_only_to_read_it(gpu, monkeypatch):
    monkeypatch.setenv("OPS_ROUND_TRIP_DEFERS", "1")
    inputs = floats(300, 21), ints(21, 300)
    loss = gpu(CROSS_ENTROPY, *inputs)
    assert gpu.counts.waits == 1
    np.testing.assert_allclose(loss, gpu.on_cpu(CROSS_ENTROPY, *inputs), rtol=1e-5)


def test_only_the_ends_of_long_segment_ids_are_fetched(gpu):
    gpu("SparseSegmentSum", *segments(100_000, 50, 1))
    assert gpu.counts.waits == 3


def test_checks_of_shapes_alone_are_awaited_once(gpu):
    waits = []
    for shift in (3, 3, 2):
        gpu("Skewed", floats(40, 50), shift=shift)
        waits.append(gpu.counts.waits)
    assert waits == [1, 0, 1]
    for _ in range(2):
        with pytest.raises(IndexError):
            gpu("Skewed", floats(40, 50), shift=11)


def test_stacks_of_products_go_to_blas_in_batches(gpu):
    a, b = floats(2, 1, 20, 30, dtype=np.float64), floats(5, 30, 10, dtype=np.float64)
    np.testing.assert_allclose(gpu("BatchedProduct", a, b), a @ b, atol=1e-12)
    assert gpu.counts.products == 2


def test_a_sum_does_not_stall(gpu):
    dy = np.ones((1001, 2), np.float32)
    dy[0] = 2**24
    _, total = gpu("MaximumGrad", np.zeros_like(dy), np.ones(2, np.float32), dy)
    assert np.abs(total - 16778216).max() <= 256


def test_halves_are_summed_in_float32(gpu):
    x, zeros = np.float16([2048, 1, 1, 1, 1]), np.zeros(5, np.int32)
    assert gpu("SparseSegmentSum", x, np.arange(5, dtype=np.int32), zeros).tolist() == [2052]


def with_one(array, place, value):
    array[place] = value
    return array


FAULTS = {
    "in a map": ("Mod", int32s(9, 5000), with_one(int32s(9, 5000) + 1, 4321, 0)),
    "in one lane of a warp": ("RowQuotients", with_one(int32s(9, 3000, 20) + 1, (77, 13), 0)),
    "in one lane of a block": ("RowQuotients", with_one(int32s(9, 2, 5000) + 1, (1, 4099), 0)),
    "index": ("Ragged", floats(900, 5), with_one(int32s(6, 900), [555, 777], [6, -1])),
    "strided index": ("Ragged", floats(450, 5), with_one(int32s(6, 900), 555, -3)[::-2]),
    "unsorted": ("SparseSegmentSum", floats(4, 2), np.int32([0, 1, 2]), np.int32([1, 0, 1])),
    "two": ("SparseSegmentSum", floats(4, 2), np.int32([0, 9, 2]), np.int32([1, 0, 1])),
    "too large": ("SparseSegmentSum", floats(4, 2), np.int64([0, 1]), np.int64([0, 2**40])),
}


@pytest.mark.parametrize("through_status_word", [False, True])
@pytest.mark.parametrize("case", FAULTS)
def test_errors_are_those_of_the_cpu(gpu, case, through_status_word, monkeypatch):
    if through_status_word:
        monkeypatch.setenv("OPS_ROUND_TRIP_DEFERS", "1")
    with pytest.raises((ValueError, IndexError, ZeroDivisionError, MemoryError)) as on_cpu:
        gpu.on_cpu(*FAULTS[case])
    with pytest.raises(on_cpu.type) as on_gpu:
        gpu(*FAULTS[case])
    assert str(on_gpu.value) == str(on_cpu.value)


@pytest.mark.parametrize("shift", [0, 1, 500])
def test_out_may_overlap_an_input(gpu, shift):
    memory = floats(2000)
    x, y = memory[:1000], np.float32(0.25)
    expected = np.fmod(x, y)
    gpu("Mod", x, y, out=memory[shift : shift + 1000])
    np.testing.assert_array_equal(memory[shift : shift + 1000], expected)


def test_unaligned_tensors_are_copied(gpu):
    def unaligned(array):
        copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
        copy[...] = array
        return copy

    inputs = segments(50, 9, 3)
    expected = gpu("SparseSegmentSum", *inputs)
    out = unaligned(np.zeros_like(expected))
    gpu("SparseSegmentSum", *map(unaligned, inputs), out=out)
    np.testing.assert_array_equal(out, expected)
