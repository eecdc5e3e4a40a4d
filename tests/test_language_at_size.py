"""At sizes where threads, tiles, strips and split sums run, the schedules change no answer."""

import copy

import numpy as np
import pytest
from language_support import library
from numpy.testing import assert_allclose, assert_array_equal

# Long rows, short rows, and both past one tile.
SHAPES = [(3, 70_001), (70_001, 3), (263, 1031)]


class Data:
    """Small whole numbers, whose sums are exact in any order; or else fractions."""

    def __init__(self, is_exact):
        self.rng, self.is_exact = np.random.default_rng(0), is_exact

    def f(self, *shape, dtype=np.float32):
        values = self.i(*shape) if self.is_exact else self.rng.standard_normal(shape)
        return values.astype(dtype)

    def i(self, *shape, dtype=np.int32):
        return self.rng.integers(-3, 4, shape).astype(dtype)

    def below(self, limit, *shape, dtype=np.int32):
        return self.rng.integers(0, limit, shape).astype(dtype)


def call(*inputs, **attrs):
    return inputs, attrs


def calls(d, m, n):
    """Each op with its arguments, which are made only when needed."""
    size, f, i = m * n, d.f, d.i
    cube = (2, m, n)
    yield "activations", lambda: call(f(m, n, dtype=np.float16))
    yield "adam_step", lambda: call(f(m, n), f(m, n), f(m, n), f(m, n), f())
    for axis in range(3):
        yield "arg_extremes", lambda axis=axis: call(f(*cube), axis=axis)
        yield "axis_statistics", lambda axis=axis: call(f(*cube), axis=axis)
        yield "running_sum", lambda axis=axis: call(f(*cube), axis=axis, reverse=axis == 1)
    yield "batched_product", lambda: call(f(2, 1, m, n, dtype=float), f(2, n, 3, dtype=float))
    yield "branching_calls", lambda: call(i(m, n), i(n), i(5))
    yield "carried", lambda: call(i(size, dtype=np.int64))
    yield "chosen_tensors", lambda: call(i(size), i(size), swap=True)
    yield "combine_many", lambda: call([f(m, 1), f(n), f(m, n)])
    yield "complex_dot", lambda: call(f(m, n) + 1j * f(m, n), f(n) + 1j * f(n))
    yield "csr_product", lambda: call(np.sort(d.below(size, m)), d.below(n, size), f(size), f(n))
    yield "depth_to_space", lambda: call(i(*cube))
    yield "divisions", lambda: call(i(m, n), i(m, 1) | 1)
    yield "edit_distance", lambda: call(i(m, 5, dtype=np.uint8), i(m, 4, dtype=np.uint8))
    yield "filtered", lambda: call(f(m, n, dtype=float))
    yield "first_run", lambda: call(i(m, n, dtype=np.int8))
    yield "flatten_turned", lambda: call(i(m, n, dtype=np.int16), turn=True)
    yield "gated", lambda: call(f(m, n), f(n))
    yield "gated", lambda: call(f(m, n), f(m, 1))
    yield "gather_nd", lambda: call(i(7, n, dtype=np.int16), i(m, 1, dtype=np.int64))
    yield "guarded", lambda: call(i(size), i(size))
    yield "helpers", lambda: call(i(size), i(size))
    yield "histogram", lambda: call(f(m, n), i(m, n))
    yield "index_building", lambda: call(i(m, n), axis=1)
    yield "lists", lambda: call(f(size), i(size, dtype=np.int8))
    yield "logic", lambda: call(i(m, n) > 0, i(m, n) > 0)
    yield "max_pool", lambda: call(f(*cube), window=3, stride=2)
    yield "norm_grad", lambda: call(f(m, n), f(m, n), f(n))
    for mode in ("constant", "edge", "wrap"):
        yield "pad_all", lambda mode=mode: call(f(m, n), before=(1, 2), mode=mode)
    yield "permute", lambda: call(i(*cube) > 0, perm=(2, 0, 1))
    for maker in (f, i):
        yield "products", lambda maker=maker: call(maker(m, n), maker(n, 5))
        yield "products", lambda maker=maker: call(maker(m, 5), maker(5, n))
    yield "recurrence", lambda: call(f(2, m, 3), f(3, 3))
    yield "row_softmax", lambda: call(f(m, n))
    yield "row_views", lambda: call(i(m, n), d.below(m, m, dtype=np.int64))
    yield "running_best", lambda: call(f(m, n))
    for mode in ("store", "add", "max"):
        yield "scatter_rows", lambda mode=mode: call(d.below(50, m), f(m, n), rows=50, mode=mode)
    yield "search_sorted", lambda: call(np.sort(i(100)), i(m, n))
    yield "segment_mean", lambda: call(f(m, n), np.sort(d.below(m // 2 + 1, m)))
    yield "sequence_sum", lambda: call(i(m, n), d.below(n + 1, m), np.int64(3))
    yield "sgd_many", lambda: call([f(m, n), f(n)], [f(m, n), f(n)])
    yield "shift_in_place", lambda: call(i(size))
    yield "slices", lambda: call(i(m, n))
    yield "split_evenly", lambda: call(f(m, 2, n), axis=1)
    yield "stale_temporary", lambda: call(i(m, n), i(m, n))
    yield "stencil", lambda: call(i(m, n), reach=2)
    for shape in ((2, m, n), (m, n, 2), (m, 2, n)):
        yield "strided_sums", lambda shape=shape: call(f(*shape))
    yield "symmetrise", lambda: call(i(600, 600))
    yield "take", lambda: call(f(7, n), i(m, dtype=np.int8), wraps=True)
    yield "top_k", lambda: call(f(m, n), k=2)
    yield "total", lambda: call(f(m, n))
    yield "wavefront", lambda: call(i(m, n))
    yield "windows", lambda: call(f(m, n))


NAMES = list(dict(calls(Data(True), 1, 1)))


def each_call(name, is_exact):
    for shape in SHAPES:
        yield from (make() for op, make in calls(Data(is_exact), *shape) if op == name)


def leaves(value):
    if isinstance(value, list | tuple):
        return [leaf for part in value for leaf in leaves(part)]
    return [] if value is None else [np.asarray(value)]


def run(schedule, name, inputs, attrs):
    """The outputs, and the inputs as the call leaves them."""
    inputs = copy.deepcopy(inputs)
    return leaves([getattr(library(schedule), name)(*inputs, **attrs), inputs])


@pytest.fixture
def set_threads():
    ops = library("auto")
    before = ops.get_num_threads()
    yield ops.set_num_threads
    ops.set_num_threads(before)


@pytest.mark.parametrize("name", NAMES)
def test_the_schedules_agree_with_serial_code(name, set_threads):
    set_threads(4)
    for arguments in each_call(name, is_exact=True):
        results = (run(schedule, name, *arguments) for schedule in ("auto", "serial"))
        for scheduled, serial in zip(*results, strict=True):
            if scheduled.dtype.kind in "fc" and not np.array_equal(scheduled, serial):
                # Only these add up fractions, whose sum depends on the grouping.
                assert name in ("gated", "recurrence", "row_softmax")
                assert_allclose(scheduled, serial, rtol=1e-3, atol=1e-5 * np.abs(serial).max())
            else:
                assert_array_equal(scheduled, serial)


@pytest.mark.parametrize("name", NAMES)
def test_any_number_of_threads_gives_the_same_bits(name, set_threads):
    for arguments in each_call(name, is_exact=False):
        seen = set()
        for count in (1, 2, 3, 8):
            set_threads(count)
            seen.add(b"".join(each.tobytes() for each in run("auto", name, *arguments)))
        assert len(seen) == 1


@pytest.mark.parametrize("m, n", SHAPES)
def test_against_numpy(m, n):
    ops, d = library("auto"), Data(is_exact=True)
    x, y, w, ids = d.f(m, n), d.f(m, n), d.f(n, 5), d.below(50, m)
    scattered = np.zeros((50, n))
    np.add.at(scattered, ids, x)
    pairs = [
        (ops.products(x, w)[:3], [x @ w] * 3),
        (ops.norm_grad(x, y, y[0])[1:], [(x * y).sum(0), y.sum(0)]),
        (ops.axis_statistics(x, axis=0)[:3], [x.sum(0), x.max(0), x.min(0)]),
        (ops.arg_extremes(x)[0], x.argmax(1)),
        (ops.running_sum(x, axis=0), x.cumsum(0)),
        (ops.top_k(x, k=n)[1], x.argsort(1, kind="stable")),
        (ops.scatter_rows(ids, x, rows=50, mode="add"), scattered),
        (ops.pad_all(x, before=(2, 1), mode="wrap"), np.pad(x, ((2, 1), (1, 1)), "wrap")),
    ]
    for actual, expected in pairs:
        assert_array_equal(actual, expected)


def test_an_error_on_any_thread_is_raised(set_threads):
    set_threads(4)
    ops, size = library("auto"), 300_000
    for at in (0, size // 2, size - 1):
        flag = np.arange(size) == at
        with pytest.raises(ZeroDivisionError):
            ops.divisions(np.int32(1), (~flag).astype(np.int32))
        with pytest.raises(IndexError):
            ops.take(np.ones(1, np.float32), flag.astype(np.int8))
        with pytest.raises(ValueError, match="not 77"):
            ops.guarded(*[flag.astype(np.int32) * 77] * 2)
