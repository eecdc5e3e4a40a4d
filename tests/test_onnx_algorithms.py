"""Ops whose specs spell out an algorithm, against other people's code for the same answer."""

import numpy as np
import onnx
import pytest
from onnx_support import by_onnx_runtime

import oplib

ops = oplib.onnx


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_unique(rng, axis):
    x = rng.integers(0, 2, (9, 2, 7))[..., : 2 if axis == 0 else None]
    found = ops.unique(x, axis=axis, outputs=("Y", "indices", "inverse_indices", "counts"))
    y, *rest = np.unique(x, True, True, True, axis=axis)
    for ours, theirs in zip(found, (y, *map(np.ravel, rest)), strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bhqd,bhkd->bhqk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
        ("...ij, ...jk", [(2, 1, 3, 4), (5, 4, 2)]),
        ("i...i->i...", [(3, 2, 4, 3)]),
        ("aB,c,c", [(2, 3), (4,), (4,)]),
        (",i->", [(), (0,)]),
    ],
)
def test_einsum(rng, equation, shapes):
    factors = [rng.integers(-9, 9, shape) for shape in shapes]
    np.testing.assert_array_equal(
        ops.einsum(factors, equation=equation), np.einsum(equation, *factors), strict=True
    )


@pytest.mark.parametrize("equation", ["i", "ij-", "ij->k", "ij->ii", "i.j", "i1", "ij,j", "ii"])
def test_einsum_refuses(equation):
    with pytest.raises(ValueError, match="Einsum"):
        ops.einsum([np.ones((2, 3))], equation=equation)


@pytest.mark.parametrize("dtype", "int8 uint16 int32 int64 uint64 float16 float32 float64".split())
def test_a_long_sort_is_stable_with_nan_last(rng, dtype):
    x = np.frombuffer(rng.bytes(8000), dtype)[rng.integers(0, 1000, 3000)]
    if x.dtype.kind == "f":
        x[::50] = rng.choice([0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf], 60)
    _, order = ops.top_k(x, np.array([len(x)]), largest=False)
    np.testing.assert_array_equal(order, np.argsort(x, kind="stable"))


def test_a_filter_whose_edges_are_the_extreme_integers():
    # With no sample rate the edges saturate, and a difference of two of them wraps around.
    sizes = np.int64(3), np.int64(33), np.int64(0)
    weights = ops.mel_weight_matrix(*sizes, np.float64(-2), np.float64(1.5))
    assert weights[0].tolist() == [0, -(2.0**63), 2.0**63]


def test_det(rng):
    x = rng.normal(size=(4, 7, 7))
    np.testing.assert_allclose(ops.det(x), np.linalg.det(x))


@pytest.mark.parametrize("n", [5, 8, 13])
def test_dft(rng, n):
    def as_pairs(z):
        return np.stack([z.real, z.imag], -1)

    z = rng.normal(size=(2, 8, 3)) + 1j * rng.normal(size=(2, 8, 3))
    forward = ops.dft(as_pairs(z), n, 1)
    np.testing.assert_allclose(forward, as_pairs(np.fft.fft(z, n, 1)), atol=1e-12)
    back = ops.dft(as_pairs(z), n, 1, inverse=True, onesided=True)
    np.testing.assert_allclose(back[..., 0], np.fft.irfft(z, n, 1), atol=1e-12)


@pytest.mark.parametrize("center_point_box", [0, 1])
def test_non_max_suppression(rng, center_point_box):
    inputs = {
        "boxes": rng.random((2, 60, 4), np.float32),
        "scores": rng.random((2, 3, 60), np.float32),
        "most": np.array([20]),
        "overlap": np.array([0.3], np.float32),
        "least": np.array([0.2], np.float32),
    }
    make = onnx.helper
    node = make.make_node("NonMaxSuppression", inputs, ["y"], center_point_box=center_point_box)
    typed = [
        make.make_tensor_value_info(name, make.np_dtype_to_tensor_dtype(array.dtype), array.shape)
        for name, array in inputs.items()
    ]
    graph = make.make_graph([node], "g", typed, [make.make_empty_tensor_value_info("y")])
    model = make.make_model(graph, opset_imports=[make.make_opsetid("", 11)], ir_version=10)
    (expected,) = by_onnx_runtime(model, inputs)
    np.testing.assert_array_equal(ops.backend.run_node(node, inputs.values())[0], expected)
