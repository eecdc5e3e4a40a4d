"""Shared functions, named checks, sizes, `binds`, text attrs, `item()` and `bitcast`."""

import numpy as np
import pytest
from support import build_library, run_generated_tests, write_project

from opsmith.errors import UserError
from opsmith.generate import check

SPECS = {
    "_helpers.yaml": """
        functions: |
          def without(shape, d):
              if d < 0:
                  return shape
              return tuple(size for axis, size in enumerate(shape) if axis != d)
          def step(v):
              return v
          def twice(v):
              return step(step(v))
        checks:
          ranked: x.ndim > 0
        """,
    "_floats.yaml": "dtypes: {T: [float32, float64]}",
    "shared.yaml": """
        op: Shared
        extends: [_helpers.yaml, _floats.yaml]
        functions: |
          def step(v):
              return v + 1
        attrs:
          axis: {type: int, default: 0}
        inputs:
          x: {dtype: T}
        checks:
          short: x.ndim < 4
        outputs:
          y: {dtype: T, shape: x.shape}
          rest: {dtype: T, shape: "without(x.shape, axis)"}
        compute: |
          y = twice(x)
          rest = 0
        """,
    "positives.yaml": """
        op: Positives
        attrs:
          extra: {type: int, default: 0}
        inputs:
          x: {dtype: int32, shape: [n]}
        sizes:
          count: {at_most: n}
        outputs:
          pairs: {dtype: int32, shape: "(2, count)"}
          places: {dtype: int64, shape: [count], optional: true}
        compute: |
          count = 0
          for k in range(n):
              if x[k] > 0:
                  pairs[0, count], pairs[1, count] = x[k], -x[k]
                  if places is not None:
                      places[count] = k
                  count += 1
          count += extra
        """,
    "spell.yaml": """
        op: Spell
        dtypes: {T: [uint8, int32]}
        attrs:
          word: {type: text, default: ab}
          to: {type: dtype, binds: T, default: null}
        inputs:
          times: {dtype: int64, value_dependent: true}
          like: {dtype: T, optional: true}
        let:
          letters: tuple(c - ord("a") for c in word)
        outputs:
          y: {dtype: T, shape: "(times.item(), len(letters))"}
        compute: |
          for i in range(y.shape[0]):
              for j, letter in enumerate(letters):
                  y[i, j] = letter
        """,
    "exponent.yaml": """
        op: Exponent
        inputs:
          x: {dtype: float32}
        outputs:
          y: {dtype: int32, shape: x.shape}
        compute: y = (bitcast(x, int32) >> 23 & 255) - 127
        """,
}


@pytest.fixture(scope="module")
def lib():
    return build_library(SPECS, "extensionlib", isas="baseline", optimise="-O1")


def test_they_pass_their_generated_tests(lib):
    run_generated_tests(lib)


def test_a_spec_replaces_a_function_that_its_base_calls(lib):
    assert lib.shared([1.0, 5.0])[0].tolist() == [3, 7]


def test_an_argument_is_not_captured_by_the_functions_own_names(lib):
    assert lib.shared(np.ones((2, 3, 4)), axis=1)[1].shape == (2, 4)
    assert lib.shared(np.ones((2, 3, 4)), axis=-1)[1].shape == (2, 3, 4)


@pytest.mark.parametrize("rank", [0, 4])
def test_named_checks_add_up(lib, rank):
    with pytest.raises(ValueError, match="expected x.ndim"):
        lib.shared(np.ones((1,) * rank))


def test_a_size_is_found_by_running(lib):
    pairs, places = lib.positives([3, -1, 4, 0], outputs=("pairs", "places"))
    assert (pairs.tolist(), places.tolist()) == ([[3, 4], [-3, -4]], [0, 2])
    assert pairs.flags.c_contiguous and pairs.flags.owndata
    assert lib.positives([0]).shape == (2, 0)


def test_a_size_is_unknown_to_inference(lib):
    x = lib.infer.TensorInfo("int32", (2,), [1, 1])
    expected = (lib.infer.TensorInfo("int32", (2, None)),)
    assert lib.infer.registry["Positives"]().infer(x) == expected
    assert lib.testing.c_infer("Positives", [x], {}) == expected


def test_what_an_op_with_sizes_refuses(lib):
    for extra in (-3, 1):
        with pytest.raises(ValueError, match="`count` is outside its bound"):
            lib.positives([1, 1], extra=extra)
    with pytest.raises(TypeError, match="takes no out"):
        lib.positives([1], out=np.zeros((2, 1), np.int32))
    with pytest.raises(ValueError, match="no output"):
        lib.positives([1], outputs=("true_shapes",))


def test_an_attr_binds_a_type_variable_as_an_input_does(lib):
    like = np.zeros(1, np.int32)
    assert lib.spell(1).dtype == np.uint8
    assert lib.spell(1, like).dtype == lib.spell(1, to="int32").dtype == np.int32
    info, message = lib.infer.TensorInfo, "like: expected uint8 to match to, found int32"
    with pytest.raises(TypeError, match=message):
        lib.spell(1, like, to="uint8")
    with pytest.raises(TypeError, match=message):
        lib.infer.registry["Spell"](to="uint8").infer(info("int64", ()), info("int32", ()))


def test_text(lib):
    assert lib.spell(1).tolist() == [[0, 1]]
    assert lib.spell(1, word="cab").tolist() == [[2, 0, 1]]
    for word in (3, b"a", "a\0"):
        with pytest.raises(ValueError, match="expected text"):
            lib.spell(1, word=word)


def test_an_item_has_any_rank_and_one_value(lib):
    assert {lib.spell(times).shape for times in (3, [3], [[3]])} == {(3, 2)}
    with pytest.raises(ValueError, match="times must hold one value"):
        lib.spell([3, 3])


def test_bitcast(lib):
    assert lib.exponent([1, 0.25, -1024]).tolist() == [0, -2, 10]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("_helpers", "return shape", "return without(shape, 0)", "calls itself"),
        ("_helpers", "return shape", "assert d", "so it cannot use this"),
        ("_helpers", "return tuple(", "d = tuple(", "does not always return"),
        ("shared", "def step(v):", "if v:", "holds only `def`s"),
        ("shared", "without(x.shape, axis)", "without(x.shape)", "do not fit"),
        ("shared", "rest", "step", "already the name"),
        ("positives", "(2, count)", "(2, count + 1)", "one whole dimension"),
        ("positives", "shape: [n]", "shape: [count]", "can use the size"),
        ("positives", "sizes:", "sizes:\n          m: {at_most: 1}", "no output's shape"),
        ("positives", "optional", "variadic", "cannot have a variadic"),
        ("spell", "binds: T", "binds: U", "not a type variable"),
        ("spell", "type: text", "type: text, binds: T", "only a dtype attr"),
        ("spell", 'ord("a")', 'ord("ab")', "one ASCII character"),
        ("spell", 'ord("a")', "times", "wherever it is read"),
        ("exponent", "bitcast(x, int32)", "bitcast(x, int64)", "size differs"),
        ("exponent", "bitcast(x, int32)", "bitcast(y, int32)", "not mutable"),
    ],
)
def test_mistakes(tmp_path, name, old, new, message):
    specs = SPECS | {f"{name}.yaml": SPECS[f"{name}.yaml"].replace(old, new)}
    with pytest.raises(UserError, match=message):
        check(write_project(tmp_path, specs))
