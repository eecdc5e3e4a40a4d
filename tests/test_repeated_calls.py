"""A small call like an earlier one skips inference. Nothing that differs may be missed."""

import sys
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import oplib

ops = oplib.onnx
rng = np.random.default_rng(0)


def numbers(*shape, dtype=np.float32):
    return rng.integers(1, 50, shape).astype(dtype)


def misaligned(array):
    result = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    result[...] = array
    return result


FORMS = [
    lambda x: x,
    lambda x: x.T,
    lambda x: x[::-1],
    lambda x: x[:1],
    lambda x: x[0],
    lambda x: x[None],
    lambda x: np.broadcast_to(x[0], x.shape),
    lambda x: x.astype(x.dtype.newbyteorder()),
    misaligned,
]


@pytest.mark.parametrize("dtype", ["float32", "int32", "float16", "float64"])
def test_each_call_reads_its_own_data_and_layout(dtype):
    for one in FORMS:
        for other in FORMS:
            for form in (one, one, other, one):
                x, y = form(numbers(6, 6, dtype=dtype)), numbers(6, 6, dtype=dtype).T
                assert_array_equal(ops.add(x, y), x + y, strict=True)


def test_results_are_new_arrays():
    x = numbers(5)
    results = [ops.add(x, x), ops.add(x, x)]
    x[0] = 0
    assert ops.add(x, x)[0] == 0 and results[1][0] > 0
    assert not np.shares_memory(*results)


def test_an_array_that_changes_in_place():
    x = numbers(2, 3)
    axes = np.array([0])
    for axes[0] in (0, 0, 1, 1, 0):
        assert_array_equal(ops.reduce_sum(x, axes), x.sum(axes[0], keepdims=True), strict=True)
    axes[0] = 2
    with pytest.raises((ValueError, IndexError)):
        ops.reduce_sum(x, axes)


def test_attrs_and_keywords():
    x, y, order = numbers(3, 3, 3), numbers(3, 3, 3), [0, 1, 2]
    for axis in (0, 0, 1, 1, 0):
        assert_allclose(ops.softmax(x, axis=axis).sum(axis), 1, rtol=1e-5)
    for perm in ((0, 2, 1), (0, 2, 1), (2, 1, 0), (0, 2, 1)):
        assert_array_equal(ops.transpose(x, perm=perm), x.transpose(perm))
    for _ in range(3):
        order.reverse()
        assert_array_equal(ops.transpose(x, perm=order), x.transpose(order))
        assert_array_equal(ops.sub(A=x, B=y), x - y)
        assert_array_equal(ops.sub(B=x, A=y), y - x)


def test_several_outputs_and_out():
    for _ in range(3):
        x, scale, out = numbers(4, 3), numbers(3), np.zeros((4, 3), np.float32)
        (mean,) = ops.layer_normalization(x, scale, outputs=("Mean",))
        again, y = ops.layer_normalization(x, scale, outputs=("Mean", "Y"))
        assert_allclose([mean, again], [x.mean(1, keepdims=True)] * 2, rtol=1e-6)
        assert y.shape == x.shape
        assert ops.add(x, x, out=out) is out
        assert_array_equal(out, x + x)


def test_bad_values_are_still_refused():
    x, divisors, labels = numbers(4, dtype=np.int32), numbers(4, dtype=np.int32), np.array([0, 2])
    logits = numbers(2, 3)
    for _ in range(2):
        oplib.mod(x, divisors)
        oplib.sparse_softmax_cross_entropy_with_logits(logits, labels)
    divisors[1], labels[1] = 0, 3
    with pytest.raises(ZeroDivisionError, match="Mod"):
        oplib.mod(x, divisors)
    with pytest.raises(IndexError, match="labels"):
        oplib.sparse_softmax_cross_entropy_with_logits(logits, labels)


def test_no_array_is_kept():
    x = numbers(7)
    before = sys.getrefcount(x)
    results = [ops.add(x, x) for _ in range(3)]
    assert sys.getrefcount(x) == before
    gone = weakref.ref(results.pop())
    assert gone() is None
