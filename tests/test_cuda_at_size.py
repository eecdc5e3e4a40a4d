"""The catalogue's CUDA kernels agree with its CPU kernels at sizes that reach every schedule."""

import ml_dtypes
import numpy as np
import pytest
from built_ops import is_built
from cuda_inputs import floats, gradient, ints, segments, several

from oplib import testing

CROSS_ENTROPY = "SparseSoftmaxCrossEntropyWithLogits"


def maps():
    for dtype in (np.float16, np.float32, np.float64):
        x = floats(150, 264, dtype=dtype)
        views = {
            "dense": (x, x[::-1].copy()),
            "odd": (x.ravel()[:39001], x.ravel()[1:39002]),
            "odd rows": (x[:, :263], x[0, :263]),
            "column": (x, x[:, :1]),
            "transposed": (x, np.asfortranarray(x)),
            "turned channels": (x.reshape(4, 3, 3300), x.reshape(4, 3300, 3).transpose(0, 2, 1)),
            "reversed": (x[::-1, ::-2], x[:, ::2]),
        }
        for name, inputs in views.items():
            yield f"{name}, {dtype.__name__}", "Mod", inputs, {}
    yield "bytes", "onnx.Transpose", [ints(256, 33, 70, 48, dtype=np.uint8)], {"perm": [2, 0, 1]}


def sums():
    for first, second in [
        ((300, 128), (300, 128)),
        ((3000, 40), (40,)),
        ((700, 41), (41,)),
        ((40000, 3), (3,)),
        ((3, 20000), (3, 1)),
        ((2000, 7), (2000, 1)),
        ((7, 1, 50), (1, 300, 1)),
        ((30, 6, 49), (6, 1)),
        ((150001,), ()),
    ]:
        for dtype in (np.float16, np.float32):
            inputs = gradient(first, second, dtype)
            yield f"{first} and {second}, {dtype.__name__}", "MaximumGrad", inputs, {}
    for op in ("onnx.ReduceSum", "onnx.ReduceMax"):
        for shape, axes in [((600, 4096), [0]), ((5, 30000), [1]), ((9, 500, 13), [0, 2])]:
            yield f"{shape} over {axes}", op, [floats(*shape), np.int64(axes)], {}
    yield "integers", "onnx.ReduceSum", [ints(2**31, 9000, 5, dtype=np.int32), np.int64([0])], {}


def rows():
    for count, length in [(9000, 3), (300, 21), (50, 768), (3, 4100), (2, 20000), (2, 70001)]:
        for dtype in (ml_dtypes.bfloat16, np.float32):
            name, x = f"{count} of {length}, {dtype.__name__}", floats(count, length, dtype=dtype)
            yield name, "onnx.Softmax", [x], {}
            yield name, "onnx.LayerNormalization", [x, x[0], x[1]], {}
            yield f"loss, {name}", CROSS_ENTROPY, [x, ints(length, count)], {}
            yield f"gradient, {name}", CROSS_ENTROPY, [x, ints(length, count)], {"is_grad": True}
    cube = floats(6, 70, 90)
    yield "middle axis", "onnx.Softmax", [cube], {"axis": 1}
    yield "uneven scale", "onnx.LayerNormalization", [cube, floats(70, 1)], {"axis": 1}
    yield "ties", "onnx.ArgMax", [ints(50, 4, 9000, dtype=np.float32)], {"axis": 1}


def gathers_and_scatters():
    for n, count, columns in [(900, 200, 33), (40000, 4000, 8), (50000, 3, 1), (600, 90000, 4)]:
        yield f"{n} into {count}", "SparseSegmentSum", segments(n, count, columns), {}
    yield "halves", "SparseSegmentSum", segments(900, 9, 24, dtype=np.float16), {}
    for columns in (1, 30, 64):
        yield f"rows of {columns}", "onnx.Gather", [floats(300, columns), ints(300, 700)], {}
    yield "columns", "onnx.CumSum", [floats(50, 402), np.int64(0)], {}
    for rows, picks in [(20, 30000), (50000, 9000)]:
        x, at = floats(rows, 3), ints(rows, picks, 1)
        for reduction in ("none", "add", "max"):
            inputs, attrs = [x, at, floats(picks, 3)], {"reduction": reduction}
            yield f"{picks} into {rows}, {reduction}", "onnx.ScatterND", inputs, attrs


def windows_and_products():
    images = floats(2, 16, 20, 23)
    pool = {"kernel_shape": [3, 2], "strides": [2, 1], "pads": [1, 0, 1, 1]}
    yield "padded", "onnx.MaxPool", [images], pool
    yield "padded", "onnx.AveragePool", [images], pool
    for group in (1, 2, 16):
        inputs, attrs = [images, floats(32, 16 // group, 3, 3)], {"pads": [1] * 4, "group": group}
        yield f"{group} groups", "onnx.Conv", inputs, attrs
    weights = floats(32, 16, 3, 3)
    weights[3, 2, 0, 0] = np.inf
    yield "infinity on padding", "onnx.Conv", [images, weights], {"pads": [1] * 4}
    for dtype in (np.float16, np.float32, np.float64):
        stacks = floats(3, 1, 33, 70, dtype=dtype), floats(4, 70, 41, dtype=dtype)
        yield f"stacks, {dtype.__name__}", "onnx.MatMul", stacks, {}
    yield "integers", "onnx.MatMul", [ints(99, 40, 50), ints(99, 50, 60)], {}
    inputs = floats(70, 60), floats(50, 70), floats(50)
    yield "transposed", "onnx.Gemm", inputs, {"transA": True, "transB": True, "alpha": 0.5}


def cases():
    for group in (maps, sums, rows, gathers_and_scatters, windows_and_products):
        for name, op, inputs, attrs in group():
            if is_built(op):
                yield pytest.param(op, inputs, attrs, id=f"{op}: {name}")


@pytest.mark.parametrize(("op", "inputs", "attrs"), list(cases()))
def test_kernel_at_size(op, inputs, attrs, cuda_library):
    if not cuda_library:
        pytest.skip("this is for `make test-cuda` and `make gpu-test`")
    on_gpu = testing.function(op, cuda_library)
    once, again = several(on_gpu(*inputs, **attrs)), several(on_gpu(*inputs, **attrs))
    expected = several(testing.function(op)(*inputs, **attrs))
    for result, repeated, wanted in zip(once, again, expected, strict=True):
        assert (result.dtype, result.tobytes()) == (wanted.dtype, repeated.tobytes())
        if wanted.dtype.kind in "iu" or op == "Mod":
            np.testing.assert_array_equal(result, wanted)
            continue
        rounding = float(ml_dtypes.finfo(wanted.dtype).eps)
        result, wanted = result.astype(np.float64), wanted.astype(np.float64)
        largest = np.abs(wanted[np.isfinite(wanted)]).max()
        np.testing.assert_allclose(
            result, wanted, rtol=max(2 * rounding, 1e-5), atol=4e-6 * largest
        )
