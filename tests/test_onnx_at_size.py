"""Products and sliding windows at sizes past one tile, against ONNX Runtime and NumPy."""

from random import Random

import numpy as np
import onnx
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal
from onnx_support import by_onnx_runtime

import oplib

ops = oplib.onnx
make = onnx.helper


def whole(*shape, dtype=np.float32, low=-3, high=4):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng(shape).integers(low, high, shape).astype(dtype)


def fractions(*shape, scale=1):
    return np.random.default_rng(shape).normal(0, scale, shape).astype(np.float32)


def on_any_threads(function):
    """Its result, which must have the same bits on one thread and on three."""
    before, results = oplib.get_num_threads(), []
    try:
        for count in (1, 3):
            oplib.set_num_threads(count)
            results.append(function())
    finally:
        oplib.set_num_threads(before)
    assert results[0].tobytes() == results[1].tobytes()
    return results[0]


def compare(op, *arrays, tolerance=0, opset=22, **attrs):
    feed = {f"x{n}": array for n, array in enumerate(arrays)}
    node = make.make_node(op, feed, ["y"], **attrs)
    typed = [
        make.make_tensor_value_info(name, make.np_dtype_to_tensor_dtype(array.dtype), array.shape)
        for name, array in feed.items()
    ]
    graph = make.make_graph([node], "g", typed, [make.make_empty_tensor_value_info("y")])
    model = make.make_model(graph, opset_imports=[make.make_opsetid("", opset)], ir_version=10)
    (expected,) = by_onnx_runtime(model, feed)
    found = on_any_threads(lambda: ops.backend.run_node(node, arrays)[0])
    assert_allclose(found, expected, tolerance, tolerance, strict=True, err_msg=str(attrs))


def random_window(rng):
    rank = rng.choice([1, 2, 2, 3])
    kernel = [rng.choice([1, 2, 3, 3, 5]) for _ in range(rank)]
    dilations = [rng.choice([1, 1, 2]) for _ in kernel]
    longest = (6000, 70, 12)[rank - 1]
    space = [k * d + rng.randrange(longest) for k, d in zip(kernel, dilations, strict=True)]
    strides = [rng.choice([1, 1, 2, 3]) for _ in kernel]
    pads = [rng.randrange(k) for k in kernel * 2]
    return space, {"kernel_shape": kernel, "dilations": dilations, "strides": strides, "pads": pads}


@pytest.mark.parametrize("seed", range(40))
def test_convolutions(seed):
    rng = Random(seed)
    space, attrs = random_window(rng)
    group, channels, maps = rng.choice([1, 3]), rng.choice([1, 2, 17]), rng.choice([1, 2, 7, 20])
    x = whole(2, group * channels, *space)
    w = whole(group * maps, channels, *attrs["kernel_shape"])
    compare("Conv", x, w, whole(group * maps), group=group, **attrs)
    compare("Conv", fractions(*x.shape), w, group=group, tolerance=1e-3, **attrs)
    halves = ops.conv(x.astype(np.float16), w.astype(np.float16), group=group, **attrs)
    assert_array_equal(halves, ops.conv(x, w, group=group, **attrs).astype(np.float16))
    bytes_ = [whole(*each.shape, dtype=np.uint8, low=0, high=256) for each in (x, w)]
    compare("ConvInteger", *bytes_, np.array(9, np.uint8), group=group, **attrs)
    w = whole(group * channels, maps, *attrs["kernel_shape"])
    compare("ConvTranspose", x, w, whole(group * maps), group=group, **attrs)


@pytest.mark.parametrize("seed", range(40))
def test_pools(seed):
    space, attrs = random_window(Random(seed))
    x = fractions(2, 3, *space)
    compare("MaxPool", x, **attrs)
    compare("AveragePool", x, count_include_pad=seed % 2, tolerance=1e-5, **attrs)
    compare("LpPool", x, p=1 + seed % 3, tolerance=1e-5, **attrs)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize(
    "kernel, strides",
    [
        ((3, 3), (2, 2)),
        ((32, 32), (5, 7)),
        ((33, 2), (1, 1)),
        ((2, 33), (1, 2)),
        ((2, 2), (1, 2100)),
    ],
)
def test_pools_with_wide_windows_and_nan(kernel, strides, dtype):
    x = whole(1, 2, 40, 2300, dtype=dtype)
    x[0, 1, 17, [0, 1030, 2100]] = np.nan
    windows = sliding_window_view(x, kernel, axis=(2, 3))[:, :, :: strides[0], :: strides[1]]
    attrs = {"kernel_shape": kernel, "strides": strides}
    assert_array_equal(ops.max_pool(x, **attrs), windows.max((4, 5)))
    means = windows.mean((4, 5), dtype=np.float64)
    assert_allclose(ops.average_pool(x, **attrs), means, rtol=np.finfo(dtype).eps)


def test_an_infinite_weight_does_not_meet_the_padding():
    x, w = np.ones((1, 1, 40), np.float32), np.array([[[np.inf, 1, 1]]], np.float32)
    assert ops.conv(x, w, pads=(1, 1)).ravel().tolist() == [2] + [np.inf] * 39


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int32", "uint64"])
@pytest.mark.parametrize(
    "m, k, n",
    [(1, 301, 1031), (2, 70, 5), (131, 517, 1), (7, 1, 9), (13, 600, 299), (530, 97, 211)],
)
def test_matrix_products(m, k, n, dtype):
    a, b = whole(m, k, dtype=dtype), whole(k, n, dtype=dtype)
    expected = (a.astype(np.int64) @ b.astype(np.int64)).astype(dtype)
    assert_array_equal(ops.mat_mul(a, b), expected)
    assert_array_equal(ops.gemm(a.T.copy(), b.T.copy(), transA=True, transB=True), expected)


def test_a_large_product_of_fractions():
    compare("MatMul", fractions(300, 411), fractions(411, 700), tolerance=1e-3)


@pytest.mark.parametrize("dtype", ["int32", "int64"])
@pytest.mark.parametrize("left", [200, 8191, 32767, 32768, -32768, (1 << 31) - 1, -(1 << 31)])
@pytest.mark.parametrize("right", [1, -700, 8191])
def test_integer_products_stay_exact_past_what_narrow_sums_hold(left, right, dtype):
    a = left - np.sign(left) * whole(9, 901, dtype=np.int64, low=0)
    b = right - np.sign(right) * whole(901, 33, dtype=np.int64, low=0, high=2)
    a, b = a.astype(dtype), b.astype(dtype)
    assert_array_equal(ops.mat_mul(a, b), a @ b)
    assert_array_equal(ops.mat_mul(b.T, a.T), b.T @ a.T)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("share", [0.1, 0.6])
def test_a_large_result_of_a_found_size_outlives_later_calls(share, axis):
    x, keeps = fractions(900, 900), np.random.default_rng(0).random(900) < share
    found = ops.compress(x, keeps, axis=axis)
    ops.compress(-x, keeps, axis=axis)
    assert found.flags.c_contiguous and found.flags.writeable
    assert_array_equal(found, x.compress(keeps, axis), strict=True)


@pytest.mark.parametrize("columns", [2, 7, 8])
def test_softmax_beside_few_columns(columns):
    compare("Softmax", fractions(5, 1100, columns), axis=1, tolerance=1e-6)


@pytest.mark.parametrize("centred", [0, 1])
def test_suppression_among_many_boxes(centred):
    boxes, scores = np.abs(fractions(2, 700, 4)), fractions(2, 3, 700)
    limits = np.array([90]), np.float32([0.4]), np.float32([-1])
    compare("NonMaxSuppression", boxes, scores, *limits, center_point_box=centred)


@pytest.mark.parametrize("op, gates", [("RNN", 1), ("GRU", 3), ("LSTM", 4)])
def test_recurrent_layers(op, gates):
    w, r, b = (
        fractions(2, *s, scale=0.1) for s in ((gates * 37, 21), (gates * 37, 37), (gates * 74,))
    )
    inputs = fractions(9, 5, 21), w, r, b, np.array([9, 1, 4, 9, 7], np.int32)
    compare(op, *inputs, hidden_size=37, direction="bidirectional", tolerance=1e-5)


def test_deformable_convolution():
    x, w, offsets = fractions(2, 8, 19, 23), fractions(6, 4, 3, 3), fractions(2, 36, 17, 21)
    compare("DeformConv", x, w, offsets, group=2, offset_group=2, tolerance=1e-4)


@pytest.mark.parametrize("n", [1, 97, 360, 512])
def test_fourier_transform(n):
    x = fractions(3, n, 2).astype(np.float64)
    expected = np.fft.fft(x[..., 0] + 1j * x[..., 1])
    assert_allclose(ops.dft(x), np.stack([expected.real, expected.imag], -1), atol=1e-10)


@pytest.mark.parametrize("mode", ["avg", "max"])
def test_pooling_of_boxes(mode):
    corners = np.abs(fractions(6, 2, scale=9)) - 3
    boxes = np.hstack([corners, corners + 11])
    inputs = fractions(2, 19, 20, 23), boxes, np.arange(6) % 2
    compare(
        "RoiAlign", *inputs, opset=16, mode=mode, output_height=3, output_width=4, tolerance=1e-5
    )


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
def test_sampling_on_a_grid(mode):
    inputs = fractions(2, 19, 20, 23), fractions(2, 9, 11, 2, scale=0.7)
    compare("GridSample", *inputs, mode=mode, tolerance=1e-4)
