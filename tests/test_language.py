"""Every spec of the corpus does what the language says, scheduled, serial and as CUDA.

The harness's reading is the judge, except where it could share a misreading with the compiler:
those answers are written out here.
"""

import numpy as np
import pytest
from language_support import NAMES, SCHEDULES, emulator_of, library, load
from ml_dtypes import bfloat16
from numpy.testing import assert_allclose, assert_array_equal

from harness import Suite
from harness.library import Library

NAN, INF = np.nan, np.inf


@pytest.fixture(params=SCHEDULES)
def ops(request):
    return library(request.param)


def f32(*values):
    return np.array(values, np.float32)


def i32(*values):
    return np.array(values, np.int32)


def lists(results):
    return [each.tolist() for each in results]


@pytest.mark.parametrize("name", NAMES)
def test_against_the_harness(name, monkeypatch):
    monkeypatch.setenv("OPS_EMULATOR_ORDER", "alternate")
    op = load(name)
    suite = Suite(library("auto").__name__, op.name, op.data)
    for group in suite.GROUPS:
        suite.check_inference(group)
    # Finding the cases is most of the cost, so all three kernels share them.
    ways = [("serial", None), ("auto", None), ("auto", emulator_of(library("auto")))]
    for schedule, device in ways:
        suite.library = Library(library(schedule).__name__, op.name)
        for number in range(len(suite.spec.examples)):
            suite.check_example(number, device)
        for group in suite.GROUPS:
            suite.check_kernel(group, device)


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
def test_integer_division(ops, dtype):
    low = np.iinfo(dtype).min
    a, b = np.array([-7, 7, low], dtype), np.array([2, -2, -1], dtype)
    floored, modulo, remainder, ratio = lists(ops.divisions(a, b))
    assert (floored, modulo, remainder) == ([-4, -4, low], [1, -1, 0], [-1, 1, 0])
    assert ratio == [-3.5, -3.5, -float(low)]
    with pytest.raises(ZeroDivisionError):
        ops.divisions(a, b - b[0])


def test_wide_integers_are_not_rounded(ops):
    assert ops.divisions(np.int64(2**40), np.int64(7))[1] == 2
    assert ops.by_kind(np.array([2**62 + 2]))[0].tolist() == [2**61 + 1]
    signed, unsigned = np.array([-1, 2**63 - 1]), np.array([2**64 - 1, 2**63], np.uint64)
    less, equal, between, _ = lists(ops.exact_comparisons(signed, unsigned))
    assert (less, equal, between) == ([True, True], [False, False], [False, True])


def test_integers_wrap_and_shifts_run_out(ops):
    a, b = np.array([-100, 100, 1], np.int8), np.array([8, 100, 7], np.int8)
    left, right, _, wrapped = lists(ops.bits(a, b))
    assert (left, right) == ([0, 0, -128], [-1, 0, 0])
    assert wrapped == (-(a * b + np.int8(100)) // 2).tolist()


def test_a_float_truncates_and_saturates(ops):
    x = f32(1.9, -1.9, 1e20, -INF, NAN)
    assert ops.convert(x, to="int32")[0].tolist() == [1, -1, 2**31 - 1, -(2**31), 0]
    assert ops.convert(x, to="uint8")[1].tolist() == [1, 0, 255, 0, 0]


def test_mixed_types(ops):
    (y,) = ops.mixed_types(np.int8([100]), np.float16([2048]), np.array([True]))
    single = float(np.float32(2048) * np.float32(0.1))
    assert y.tolist() == [-56, 200, 100 * 0.1, single, 100 / 3, 2, 1, 2148, 2048, 0]
    assert ops.mixed_types(np.int8([100]), np.float16([0]), np.array([False]))[0, 9] == 10000


def test_a_local_is_no_wider_than_what_it_is_given(ops):
    y, third = ops.narrow_locals(f32(1, 1))
    assert y.tolist() == [0, float(np.float32(1) / 7)]
    assert third.tolist() == (f32(2, 1, 1) / 3).tolist()


def test_lists_and_counts(ops):
    results = ops.lists(f32(0.5, 1, -3), np.int8([100, 100, -1]))
    assert lists(results) == [[-2.5, 1], [0.25, 0.5, -1.5], [200, 300, 299], 2]


@pytest.mark.parametrize("dtype, large", [(np.float16, 2048), (bfloat16, 256)])
def test_halves_round_when_stored(ops, dtype, large):
    x = np.array([large, 1, 1, 1, 1], dtype)
    stored, added, local, lost = ops.half_rounding(x)
    assert [float(each) for each in (stored, added, local)] == [large, large + 4, large + 4]
    third = x.astype(np.float32) / 3
    assert_array_equal(lost, third - third.astype(dtype).astype(np.float32))
    if dtype is np.float16:
        assert lists(ops.total(x)) == [2052] * 3


def test_remainders_of_floats(ops):
    modulo, remainder, *_ = ops.float_edges(f32(-6, 1e30), f32(3, 1e-30))
    assert modulo[0] == remainder[0] == 0
    assert np.signbit([modulo[0], remainder[0]]).tolist() == [False, True]
    assert remainder[1] == np.fmod(np.float32(1e30), np.float32(1e-30))


def test_an_element_does_not_depend_on_its_position(ops):
    zeros = np.zeros(67, np.float32)
    for pair in ((zeros, -zeros), (-zeros, zeros)):
        signs = np.signbit(ops.float_edges(*pair)[2:4])
        assert (signs == signs[:, :1]).all()
    y = ops.transcendental(zeros + np.float32(0.7))
    assert_array_equal(y, np.broadcast_to(y[0], y.shape))


@pytest.mark.parametrize("axis", [0, 1])
def test_nan_wins_at_each_position(ops, axis):
    x = np.where(np.eye(33, dtype=bool), np.float32(NAN), np.float32(1))
    _, largest, smallest, _, _ = ops.axis_statistics(x, axis=axis)
    assert np.isnan(largest).all() and np.isnan(smallest).all()
    assert lists(ops.arg_extremes(x, axis=axis)) == [list(range(33))] * 2


def test_ties(ops):
    assert lists(ops.arg_extremes(f32(0, 5, 5, 0))) == [1, 3]
    assert lists(ops.arg_extremes(f32(9, NAN, NAN))) == [1, 2]
    assert ops.top_k(f32(2, NAN, 1, 2, 1), k=5)[1].tolist() == [2, 4, 0, 3, 1]


def test_empty_reductions(ops):
    x = np.zeros((2, 0), np.float32)
    assert lists(ops.axis_statistics(x)) == [[v, v] for v in (0, -INF, 7, False, True)]
    with pytest.raises(ValueError):
        ops.arg_extremes(x)


def test_one_row_does_not_harm_another(ops):
    assert_array_equal(ops.row_softmax(f32([-INF, -INF], [3, 3])), [[NAN, NAN], [0.5, 0.5]])


def test_sums_do_not_stall():
    ops, x = library("auto"), np.ones((1001, 2), np.float32)
    x[0] = 2**24
    middle, _, _, _ = ops.strided_sums(x[None])
    for columns in (ops.axis_statistics(x, axis=0)[0], ops.norm_grad(x, x, x[1])[2], middle[0]):
        assert_allclose(columns, 2**24 + 1000, rtol=0, atol=256)
    assert_allclose(ops.total(x[:, 0].copy()), 2**24 + 1000, rtol=0, atol=256)


def test_a_negative_subscript_wraps_only_when_asked(ops):
    x = f32(4, 5, 6)
    assert ops.take(x, np.int8([-1, -3]), wraps=True).tolist() == [6, 4]
    for at, wraps in ((-1, False), (3, False), (-4, True), (3, True)):
        with pytest.raises(IndexError):
            ops.take(x, np.int8([at]), wraps=wraps)
    with pytest.raises(IndexError):
        ops.take(x, np.array([2**64 - 1], np.uint64), wraps=True)


def test_the_last_store_wins_and_the_rest_is_zero(ops):
    out = f32(NAN, NAN, NAN)
    ops.scatter_rows(np.zeros(1000, np.int32), np.arange(1000, dtype=np.float32), out=out)
    assert out.tolist() == [999, 0, 0]


def test_an_output_may_be_the_table_that_is_read(ops):
    table = np.arange(5000)
    ops.table_lookup(table, table[::-1].copy(), out=table)
    assert_array_equal(table, np.arange(5000)[::-1])


def test_temporaries_keep_their_values(ops):
    a, b = i32(1), i32(10)
    assert lists([*ops.stale_temporary(a, b), a, b]) == [[-20], [31], [20], [1]]


def test_operands_are_read_in_order(ops):
    assert lists(ops.in_order(i32(0, 7))) == [[-1, 32], [16, 32]]


def test_an_adam_step(ops):
    var, m, v, g = f32(1, 2), f32(0.5, 0), f32(1, 4), f32(2, -1)
    new_m, new_v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
    expected = var - 0.5 * new_m / (np.sqrt(new_v) + 1e-3), new_m, new_v
    ops.adam_step(var, m, v, g, np.float32(0.5))
    assert_allclose((var, m, v), expected, rtol=1e-5)


def test_a_message_stays_text(ops):
    with pytest.raises(ValueError) as caught:
        ops.guarded(i32(77), i32(77))
    assert 'not 77: */ """ %s {} {{ \\ é' in str(caught.value)


def test_no_kernel_is_a_type_error_before_any_shape_error(ops):
    with pytest.raises(TypeError):
        ops.partly_inferred(np.zeros(3, np.complex64))


def test_views_are_numpys(ops):
    x = np.arange(12, dtype=np.int32).reshape(3, 4)
    y = x[::-1] + x[:, 0][:, None]
    y[1:, :-1] += y[:-1, 1:]
    y[..., ::-3] = 0
    assert_array_equal(ops.slices(x, step=-3)[0], y)
    spaced = np.zeros((7, 9), np.int8)
    spaced[1::2, 1::2] = x
    assert lists(ops.windows(x.astype(np.int8))) == lists([x[::-1, ::-1], spaced])
