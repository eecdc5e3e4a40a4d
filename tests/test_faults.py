"""Inputs that users of other libraries reported wrong answers for, put to the built library.

The `test_kernel` ones run on CUDA too. Faults of generating and of reading specs are in
test_generate.py and test_loader.py, and streams in test_dlpack.py.
"""

import math
import os
import subprocess
import sys

import numpy as np
import pytest
from built_ops import is_built
from numpy.testing import assert_allclose, assert_array_equal

import oplib
from oplib.infer import TensorInfo, registry

NAN, INF = np.nan, np.inf
needs_memory = pytest.mark.skipif(not os.environ.get("OPSMITH_HUGE"), reason="see `make test-huge`")


@pytest.fixture
def op(cuda_library):
    def call(name, *inputs, **attrs):
        if not is_built(name):
            pytest.skip("OPS leaves the op out")
        return oplib.testing.function(name, cuda_library)(*inputs, **attrs)

    return call


def f32(*values):
    return np.array(values, np.float32)


def i64(*values):
    return np.array(values, np.int64)


def test_kernel_remainders_of_large_numbers(op):
    assert op("Mod", i64(2**40), i64(7)) == op("Mod", f32(2**40), f32(7)) == 2
    x, y = f32(1e30), f32(1e-30)
    assert op("Mod", x, y) == math.fmod(x[0], y[0])


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("fmod", [False, True])
def test_kernel_remainders_that_trap_in_c(op, dtype, fmod):
    lowest = np.full(67, np.iinfo(dtype).min, dtype)
    assert not op("onnx.Mod", lowest, np.full(67, -1, dtype), fmod=fmod).any()
    with pytest.raises(ZeroDivisionError):
        op("onnx.Mod", dtype([5]), dtype([0]), fmod=fmod)


@pytest.mark.parametrize("fmod", [False, True])
def test_kernel_sign_of_a_zero_remainder(op, fmod):
    (zero,) = op("onnx.Mod", f32(-6), f32(3), fmod=fmod)
    assert zero == 0 and np.signbit(zero) == fmod


def test_kernel_nan_is_the_maximum_wherever_it_stands(op):
    for row in np.where(np.eye(33, dtype=bool), f32(NAN), f32(1)):
        assert np.isnan(op("onnx.ReduceMax", row)).all()


def test_kernel_maximum_of_zeros_has_one_sign(op):
    zeros = np.zeros(67, np.float32)
    signs = np.signbit([op("Maximum", zeros, -zeros), op("Maximum", -zeros, zeros)])
    assert len(set(signs.flat)) == 1


def test_kernel_softmax_of_a_masked_row(op):
    assert_array_equal(op("onnx.Softmax", f32([-INF, -INF], [7, 7])), [[NAN, NAN], [0.5, 0.5]])


def test_kernel_sums_do_not_stall(op):
    assert op("onnx.ReduceSum", np.float16([2048, 1, 1, 1, 1])) == 2052
    x = np.ones((1001, 2), np.float32)
    x[0] = 2**24
    assert_allclose(op("onnx.ReduceSum", x, i64(0)), 2**24 + 1000, rtol=0, atol=256)


def test_kernel_variance_far_from_zero(op):
    y = op("onnx.LayerNormalization", f32(30000, 30001, 30002), f32(1, 1, 1))
    assert_allclose(y, [-1.2247357, 0, 1.2247357], rtol=1e-6)


def test_kernel_cross_entropy_at_the_extremes(op):
    logits, labels = f32(0, -200, -20), f32(0, 1, 0)
    loss = op("SigmoidCrossEntropyWithLogits", logits, labels)
    assert_allclose(loss, [0.6931472, 200, 2.0611536e-9], rtol=1e-6)
    gradient = op("SigmoidCrossEntropyWithLogitsGrad", logits, labels, f32(1, 1, 1))
    assert_allclose(gradient, [0.5, -1, 2.0611536e-9], rtol=1e-6)


def test_subnormals_are_not_flushed():
    oplib.onnx.exp(np.ones(1 << 20, np.float32))
    three = np.uint32([3]).view(np.float32)
    assert (three + three).view(np.uint32) == oplib.onnx.add(three, three).view(np.uint32) == 6


def test_a_threaded_call_finishes_after_a_fork():
    program = """if True:
        import os, signal, numpy, oplib
        oplib.set_num_threads(4)
        x = numpy.ones(1 << 22, "float32")
        total = oplib.onnx.reduce_sum(x)
        if not (child := os.fork()):
            signal.alarm(120)
            os._exit((oplib.onnx.reduce_sum(x) != total).sum())
        assert os.waitpid(child, 0)[1] == 0
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_sum_has_the_same_bits_on_any_number_of_threads():
    x, sums = np.random.default_rng(0).standard_normal(3_000_001, np.float32), set()
    before = oplib.get_num_threads()
    for threads in range(1, 9):
        oplib.set_num_threads(threads)
        sums.add(oplib.onnx.reduce_sum(x).tobytes())
    oplib.set_num_threads(before)
    assert len(sums) == 1


def test_kernel_empty_tensors(op):
    sums = op("onnx.ReduceSum", np.ones((2, 0), np.float32), i64(1), keepdims=False)
    assert sums.tolist() == [0, 0]
    assert op("Mod", np.ones((0, 3)), np.ones((1, 3))).shape == (0, 3)
    infos = TensorInfo("float32", (0, 3)), TensorInfo("float32", (1, 3))
    assert registry["Mod"]().infer_shape(*infos) == ((0, 3),)


def test_kernel_clears_the_rows_that_a_scatter_misses(op):
    out = f32([NAN], [NAN], [NAN], [NAN])
    op("SparseSegmentSum", f32([5], [6]), i64(0, 1), i64(1, 3), out=out)
    assert out.tolist() == [[0], [5], [0], [6]]


def test_kernel_unsqueeze_counts_from_the_results_end(op):
    assert op("onnx.Unsqueeze", np.ones((2, 3)), i64(-1)).shape == (2, 3, 1)


def test_kernel_no_window_starts_in_the_padding(op):
    attrs = {"kernel_shape": [2], "strides": [2], "pads": [1, 1], "ceil_mode": True}
    assert op("onnx.MaxPool", f32([[1, 2, 3]]), **attrs).tolist() == [[[1, 3]]]
    pool = registry["onnx.MaxPool"](**attrs)
    assert pool.infer_shape(TensorInfo("float32", (1, 1, 3))) == ((1, 1, 2),)


def test_kernel_more_rows_than_a_grid_has(op):
    x = np.arange(70_000 * 3, dtype=np.float32).reshape(-1, 3) % 7
    assert_array_equal(op("onnx.ReduceSum", x, i64(1))[:, 0], x.sum(1))
    assert_allclose(op("onnx.Softmax", x), np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)


@needs_memory
def test_kernel_offsets_past_32_bits(op):
    x = np.zeros((2**21 + 1, 1024), np.int8)
    x[-1] = np.arange(1024) % 100 + 1
    assert_array_equal(op("onnx.Gather", x, i64(2**21, 0)), x[[-1, 0]])
    y = op("onnx.Neg", x)
    assert_array_equal(y[-1], -x[-1])
    assert np.count_nonzero(y) == 1024


def test_kernel_refuses_an_absurd_output(op):
    with pytest.raises(MemoryError):
        op("SparseSegmentSum", f32([1], [2]), i64(0, 1), i64(0, 2**40))


@pytest.mark.parametrize("label", [3, -1])
def test_kernel_label_out_of_range(op, label):
    with pytest.raises(IndexError):
        op("SparseSoftmaxCrossEntropyWithLogits", f32([1, 2, 3]), i64(label))


def test_kernel_unsorted_segments(op):
    with pytest.raises(ValueError):
        op("SparseSegmentSum", f32(1, 2, 3), i64(0, 1, 2), i64(1, 0, 1))


def test_kernel_negative_indices(op):
    assert op("onnx.Gather", f32(4, 5, 6), i64(-1, -3)).tolist() == [6, 4]


def test_kernel_the_last_of_duplicate_stores_wins(op):
    places, updates = np.zeros(1000, np.int64), np.arange(1000, dtype=np.float32)
    for _ in range(5):
        assert op("onnx.ScatterElements", f32(-1, -1), places, updates).tolist() == [999, -1]
        assert op("onnx.ScatterND", f32(-1, -1), places[:, None], updates).tolist() == [999, -1]


def read_only(x):
    x.flags.writeable = False
    return x


def unaligned(x):
    return np.frombuffer(bytearray(b"\0" + x.tobytes()), x.dtype, offset=1).reshape(x.shape)


LAYOUTS = {
    "transposed": np.transpose,
    "sliced": lambda x: x[1::2, ::3],
    "reversed": lambda x: x[::-1, ::-1],
    "repeated": lambda x: np.broadcast_to(x[0], x.shape),
    "unaligned": unaligned,
    "read-only": read_only,
    "big-endian": lambda x: x.astype(">f4"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["onnx.Exp", "onnx.Softmax", "onnx.ReduceMax", "onnx.Transpose"])
def test_kernel_layouts(op, name, layout):
    x = LAYOUTS[layout](np.random.default_rng(0).standard_normal((37, 70), np.float32))
    assert_array_equal(op(name, x), op(name, np.array(x, np.float32, order="C")))


@pytest.mark.parametrize("shift", [0, 1, -40])
@pytest.mark.parametrize("name", ["onnx.Neg", "onnx.Softmax", "onnx.Transpose"])
def test_kernel_out_overlaps_its_input(op, name, shift):
    memory = np.random.default_rng(0).standard_normal(1700, np.float32)
    x, out = (memory[start : start + 1600].reshape(40, 40) for start in (50, 50 + shift))
    expected = op(name, x.copy())
    op(name, x, out=out)
    assert_array_equal(out, expected)


@pytest.mark.parametrize(
    "out, error",
    [(read_only(f32(9, 9)), ValueError), (f32(9, 9, 9), ValueError), (i64(9, 9), TypeError)],
)
def test_kernel_leaves_a_bad_out_unwritten(op, out, error):
    with pytest.raises(error):
        op("Mod", f32(4, 5), f32(3), out=out)
    assert (out == 9).all()
