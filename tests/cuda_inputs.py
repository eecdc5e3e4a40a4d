"""Random inputs for the tests of the CUDA kernels."""

import numpy as np

rng = np.random.default_rng(0)


def floats(*shape, dtype=np.float32):
    return rng.standard_normal(shape).astype(dtype)


def ints(limit, *shape, dtype=np.int64):
    return rng.integers(0, limit, shape).astype(dtype)


def gradient(first, second, dtype=np.float32):
    shapes = first, second, np.broadcast_shapes(first, second)
    return [floats(*shape, dtype=dtype) for shape in shapes]


def segments(n, count, *columns, dtype=np.float32):
    return [floats(500, *columns, dtype=dtype), ints(500, n), np.sort(ints(count, n))]


def several(results):
    return results if isinstance(results, tuple) else (results,)
