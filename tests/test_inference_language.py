"""Answers worked out from the spec language's account of dtypes, shapes and unknowns."""

import math
import random

import pytest
from inference_c import Info
from inference_support import Library, allows, hidden

SPECS = {
    "patterns": """
        op: Patterns
        inputs:
          a: {dtype: float32, shape: "(2 * k, n, _, *rest)"}
          b: {dtype: float32, shape: [k, n]}
          c: {dtype: float32, shape: "(*rest, k)[1:]", optional: true}
          d: {dtype: float32, shape: "(m, m)", optional: true}
        outputs:
          y: {dtype: float32, shape: "(n, k, *rest)"}
          like_a: {dtype: float32, shape: a.shape, optional: true}
          side: {dtype: float32, shape: "() if d is None else (m,)", optional: true}
    """,
    "equations": """
        op: Equations
        attrs: {heads: {type: int, default: 2}}
        inputs:
          x: {dtype: float32, shape: "(a, b, c, d)"}
          z: {dtype: float32, shape: "(heads * a + 1, 9 - b, e)"}
          state: {dtype: float32, shape: "(half,)", optional: true}
        let: {half: d // 2}
        checks: [c - 1 == e]
        outputs:
          y: {dtype: float32, shape: "(a, b, c, e, half)"}
    """,
    "axis": """
        op: Axis
        attrs: {axis: {type: int}}
        inputs:
          x: {dtype: float32, shape: "(first, *outer, n, *inner)", axis: axis}
        outputs:
          y: {dtype: float32, shape: "(n, prod(outer), prod(inner), first)"}
    """,
    "two_packs": """
        op: TwoPacks
        inputs:
          x: {dtype: float32, shape: "(*batch, *cell, 2)"}
          mask: {dtype: float32, shape: "(*batch,)"}
          fill: {dtype: float32, shape: cell, optional: true}
        outputs:
          y: {dtype: float32, shape: "(*cell, *batch)"}
    """,
    "tuples": """
        op: Tuples
        attrs: {by: {type: ints}, plus: {type: int, default: 0}}
        inputs: {x: {dtype: float32}}
        let: {unused: 1 // plus, steps: "ceil_div(x.shape, by)"}
        checks:
          - {that: plus != 13, message: first}
          - {that: plus < 13, message: second}
          - plus == 0 or unused <= 1
        outputs:
          y: {dtype: float32, shape: steps * by + plus}
          tests:
            dtype: bool
            shape: (*(x.shape < by), x.shape == by, x.shape != by)
            optional: true
    """,
    "values": """
        op: Values
        dtypes: {I: integer, F: float}
        inputs:
          dims: {dtype: I, value_dependent: true}
          last: {dtype: I, value_dependent: true}
          scale: {dtype: F, value_dependent: true, shape: [], optional: true}
        outputs:
          y: {dtype: F, shape: "(*dims, last if scale is None else floor(last * scale))"}
    """,
    "pick": """
        op: Pick
        inputs:
          x: {dtype: float32}
          flag: {dtype: bool, shape: [], value_dependent: true}
        outputs:
          y: {dtype: float32, shape: "(x.shape[0], 2, 3) if flag else (x.shape[0], 2, x.shape[1])"}
          z: {dtype: float32, shape: "(1,) if flag else (1, 1)", optional: true}
    """,
    "stretch": """
        op: Stretch
        inputs: {xs: {dtype: float32, variadic: true}}
        outputs:
          y: {dtype: float32, shape: "broadcast(*(x.shape for x in xs))"}
    """,
    "pieces": """
        op: Pieces
        inputs:
          xs: {dtype: float32, shape: "(_, n)", variadic: true}
          more: {dtype: float32, shape: "(*_, n + 1)", variadic: true, optional: true}
          sizes: {dtype: int64, shape: [_], value_dependent: true, optional: true}
        outputs:
          same: {dtype: float32, shape: tuple(x.shape for x in xs), variadic: true}
          cut:
            dtype: int8
            shape: () if sizes is None else tuple((size, n) for size in sizes)
            variadic: true
            optional: true
    """,
    "contents": """
        op: Contents
        dtypes: {S: [integer, float], I: integer}
        inputs:
          table: {dtype: float32, shape: [rows]}
          order: {dtype: S, sorted: true}
          picks: {dtype: I, index_into: rows}
        checks: [rows != 7]
        outputs:
          y: {dtype: float32, shape: picks.shape}
    """,
    "rows": """
        op: Rows
        dtypes:
          - {A: [int8, int16], B: A, C: [float64, float16], Out: int64}
          - {A: signed, B: float, C: B, Out: B, infer_only: true}
        attrs:
          to: {type: dtype, values: float, default: float32}
          mode: {type: enum, values: [on, no], default: no}
          rate: {type: float, default: 1e-5}
        inputs:
          a: {dtype: A, shape: []}
          b: {dtype: B}
          c: {dtype: C, optional: true}
          like: {dtype: to, optional: true}
        outputs:
          y: {dtype: Out, shape: "(1 if A == int8 else 2, mode == 'on', int(rate))"}
          z: {dtype: C, shape: []}
          w: {dtype: to, shape: [], optional: true}
    """,
}


@pytest.fixture(scope="module")
def ops():
    return Library(SPECS)


def floats(*dims):
    return Info("float32", dims)


def vector(values, dtype="int64"):
    return Info(dtype, (len(values),), values)


def scalar(value, dtype="int64"):
    return Info(dtype, (), value)


ANY_RANK = Info("float32", None)


def test_names_are_bound_across_inputs_before_expressions_match(ops):
    assert ops.shape("Patterns", (6, 5, 9, 7, 8), (3, 5), (8, 3)) == (5, 3, 7, 8)
    assert ops.shape("Patterns", (6, 5, 9), (3, 5), None, (4, 4), outputs=["side"]) == (4,)


@pytest.mark.parametrize(
    "inputs, message",
    [
        ([(6, 5), (3, 5)], r"a: expected shape \(2 \* k, n, _, \*rest\), of rank 3 or more"),
        ([(6, 5, 9), (3, 5, 1)], r"b: expected shape \(k, n\), of rank 2, found \(3, 5, 1\)"),
        ([(6, 5, 9), (3, 4)], r"^Patterns: b: expected n to be 5, found 4; given a \(6, 5, 9\)"),
        ([(7, 5, 9), (3, 5)], r"a: expected shape .* to be \(6, 5, \?\), found \(7, 5, 9\)"),
        ([(6, 5, 9, 2), (3, 5), (2,)], r"c: expected shape .* to be \(3,\), found \(2,\)"),
        ([(6, 5, 9), (3, 5), None, (2, 3)], "d: expected m to be 2, found 3"),
        ([(6, 5, *[1] * 7), (3, 5)], "a has rank 9, and the limit is 8"),
    ],
)
def test_a_pattern_that_does_not_match(ops, inputs, message):
    with pytest.raises(ValueError, match=message):
        ops.shape("Patterns", *inputs)


def test_an_unknown_name_takes_what_another_input_binds(ops):
    assert ops.shape("Patterns", (None, None, 9), (3, 5)) == (5, 3)
    assert ops.shape("Patterns", (None, "s0", 9), (3, 5), outputs=["like_a"]) == (6, 5, 9)
    assert ops.shape("Patterns", (6, 5, 9, 4), ANY_RANK) == (5, 3, 4)
    assert ops.shape("Patterns", ANY_RANK, (3, 5)) is None


def test_an_output_learns_from_the_equations_of_patterns_and_checks(ops):
    assert ops.shape("Equations", (3, 4, 6, 8), (7, 5, 5), (4,)) == (3, 4, 6, 5, 4)
    assert ops.shape("Equations", ANY_RANK, (7, 5, 5), ("s0",)) == (3, 4, 6, 5, "s0")
    assert ops.shape("Equations", ("s0", None, 6, None), (7, None, None)) == (3, None, 6, 5, None)
    assert ops.shape("Equations", ANY_RANK, (1, 5, 5), heads=0)[0] is None


def test_symbols_survive_copying_and_never_conflict(ops):
    assert ops.shape("Patterns", ("s0", "s1", 9, "s2"), ("s3", "s4")) == ("s1", "s3", "s2")


@pytest.mark.parametrize(
    "axis, shape", [(1, (3, 1, 20, 2)), (2, (4, 3, 5, 2)), (-1, (5, 12, 1, 2)), (-3, (3, 1, 20, 2))]
)
def test_axis_says_where_the_first_pack_ends(ops, axis, shape):
    assert ops.shape("Axis", (2, 3, 4, 5), axis=axis) == shape
    assert ops.shape("Axis", ANY_RANK, axis=axis)[0] is None


@pytest.mark.parametrize("axis", [0, 4, -4, -5, 2**63 - 1, -(2**63)])
def test_an_axis_out_of_range(ops, axis):
    with pytest.raises(ValueError, match=f"x: axis {axis} is out of range"):
        ops.shape("Axis", (2, 3, 4, 5), axis=axis)


def test_another_input_binds_one_of_two_packs(ops):
    assert ops.shape("TwoPacks", (3, 4, 5, 2), (3,)) == (4, 5, 3)
    assert ops.shape("TwoPacks", (None, 4, 2), (3, None)) == (3, 4)
    assert ops.shape("TwoPacks", (3, 4, 2), ANY_RANK) is None
    assert ops.shape("TwoPacks", ANY_RANK, (3,), (4, 5)) == (4, 5, 3)
    for shapes in ([(3, 2), (3, 2)], [(3, 4, 2), (4,)], [(3, 4, 3), (3,)]):
        with pytest.raises(ValueError, match="x: expected"):
            ops.shape("TwoPacks", *shapes)


def test_tuples_go_element_by_element(ops):
    assert ops.shape("Tuples", (7, 8), by=(2, 4), plus=1) == (9, 9)
    assert ops.shape("Tuples", (7, 8), by=(8, 8), outputs=["tests"]) == (1, 0, 0, 1)
    assert ops.shape("Tuples", ANY_RANK, by=(2, 4)) == (None, None)
    assert ops.shape("Tuples", ("s0", "s1"), by=(1, 2)) == ("s0", None)


@pytest.mark.parametrize(
    "shape, attrs, message",
    [
        ((7,), dict(by=(2, 4)), r"the tuples \(7,\) and \(2, 4\) differ in length"),
        ((None,), dict(by=(0,)), "divides by zero"),
        ((2**63 - 1,), dict(by=(2,)), "overflows int64"),
        ((1,), dict(by=(1,), plus=-2), r"y has a negative dimension: \(-1,\)"),
        ((7,), dict(by=(0,), plus=13), r"^Tuples: first; given x \(7,\), by=\(0,\), plus=13$"),
        ((7,), dict(by=(0,), plus=14), "second"),
    ],
)
def test_what_is_a_value_error(ops, shape, attrs, message):
    with pytest.raises(ValueError, match=message):
        ops.shape("Tuples", shape, **attrs)


def test_only_what_is_certain_is_raised(ops):
    assert ops.shape("Tuples", (None,), by=(1,), plus=-2) == (None,)


def test_values_are_a_tuple_or_a_number(ops):
    assert ops.shape("Values", vector([2, 3]), scalar(4)) == (2, 3, 4)
    assert ops.shape("Values", vector([], "uint8"), scalar(200, "uint8")) == (200,)
    assert ops.shape("Values", Info("int64", (2,)), scalar(4)) == (None, None, 4)
    assert ops.shape("Values", Info("int64", (None,)), scalar(4)) is None
    assert ops.shape("Values", vector([2]), Info("int64", None)) == (2, None)
    for inputs, message in [
        ((scalar(2), scalar(4)), "dims: expected shape"),
        ((vector([2]), vector([4])), "last: expected shape"),
        ((vector([1] * 8), scalar(4)), "y has rank 9"),
        ((vector([-1]), scalar(4)), r"given dims \(1,\) holding \(-1,\), last \(\) holding 4"),
        ((vector([2**63], "uint64"), scalar(4, "uint64")), "dims holds a value that overflows"),
        ((vector([]), scalar(4), scalar(math.nan, "float32")), "overflows"),
    ]:
        with pytest.raises(ValueError, match=message):
            ops.shape("Values", *inputs)


@pytest.mark.parametrize(
    "dtype, size",
    [("float16", 700195), ("bfloat16", 699218), ("float32", 699999), ("float64", 700000)],
)
def test_float_values_are_those_that_the_dtype_holds(ops, dtype, size):
    assert ops.shape("Values", vector([]), scalar(10**6), scalar(0.7, dtype)) == (size,)


def test_an_unknown_condition_joins_both_branches(ops):
    flag = Info("bool", ())
    assert ops.shape("Pick", ("s0", 3), flag) == ("s0", 2, 3)
    assert ops.shape("Pick", (5, 4), flag) == (5, 2, None)
    assert ops.shape("Pick", (5, 4), flag, outputs=["z"]) is None
    assert ops.shape("Pick", (5, 4), scalar(False, "bool")) == (5, 2, 4)


def test_an_error_under_an_unknown_condition_leaves_the_other_branch(ops):
    assert ops.shape("Pick", (5,), Info("bool", ())) == (5, 2, 3)
    for inputs in ([(5,), scalar(False, "bool")], [(), Info("bool", ())]):
        with pytest.raises(ValueError, match="out of range"):
            ops.shape("Pick", *inputs, same_message=False)


@pytest.mark.parametrize(
    "a, b, result",
    [(None, 3, 3), ("s0", 3, 3), (None, 1, None), ("s0", 1, "s0"), ("s0", "s0", "s0")]
    + [("s0", "s1", None), ("s0", None, None), (0, 1, 0), (None, 0, 0)],
)
def test_broadcast(ops, a, b, result):
    for shapes in ([floats(2, a), floats(b)], [floats(b), floats(2, a)]):
        assert ops.shape("Stretch", shapes) == (2, result)


def test_a_variadic_pattern_applies_to_each(ops):
    xs = [floats(2, None), ANY_RANK, floats(4, 3)]
    assert ops.infer("Pieces", xs, [floats(4), floats(9, 4)]) == (
        (floats(2, 3), floats(None, 3), floats(4, 3)),
    )
    for inputs in ([[floats(2, 3), floats(2, 4)]], [xs, [floats(4), floats(4, 3)]]):
        with pytest.raises(ValueError):
            ops.infer("Pieces", *inputs)
    with pytest.raises(TypeError, match="xs takes one tensor or more"):
        ops.infer("Pieces", [])


def test_a_variadic_output_is_a_tuple_or_unknown(ops):
    def cut(sizes):
        return ops.infer("Pieces", [floats(2, 3)], None, sizes, outputs=["cut"])[0]

    assert cut(vector([1, 2])) == (Info("int8", (1, 3)), Info("int8", (2, 3)))
    assert cut(Info("int64", (1,))) == (Info("int8", (None, 3)),)
    assert cut(None) == ()
    assert cut(Info("int64", ("s0",))) is None
    assert len(cut(vector(range(1000)))) == 1000


def test_sorted_and_index_into_are_checked_when_the_values_are_there(ops):
    good, unsorted = vector([0, 0, 2]), vector([1, 0, 1])
    assert ops.shape("Contents", (3,), good, good) == (3,)
    assert ops.shape("Contents", (None,), Info("int64", (3,)), vector([99])) == (1,)
    with pytest.raises(ValueError, match="order must be sorted, but decreases at position 1$"):
        ops.shape("Contents", (7,), unsorted, vector([99]))
    with pytest.raises(IndexError, match=r"range\(7\), but holds 7 at position 1$"):
        ops.shape("Contents", (7,), good, vector([0, 7]))
    with pytest.raises(IndexError, match="holds -1"):
        ops.shape("Contents", ("s0",), good, vector([-1]))


def test_the_first_row_that_matches_applies(ops):
    def dtypes(*given, **options):
        results = ops.infer("Rows", *(d and Info(d, ()) for d in given), **options)
        return [result.dtype for result in results]

    assert dtypes("int8", "int8") == ["int64", "float64"]
    assert dtypes("int8", "int8", "float16") == ["int64", "float16"]
    assert dtypes("int8", "bfloat16") == ["bfloat16", "bfloat16"]
    assert dtypes("int8", "int8", None, "float16", to="float16", outputs=("w", "y"))[0] == "float16"
    for given, message in [
        (("int8", "int16"), "unsupported dtypes: a int8, b int16; expected a int8|int16, b like a"),
        (("int8", "float32", "float64"), "unsupported dtypes"),
        (("int8", "int8", None, "float16"), "like: expected float32 to match to, found float16"),
        (("int8",), "b takes one tensor, and was given 0"),
        (("int8",) * 5, "expected at most 4 inputs, found 5"),
    ]:
        with pytest.raises(TypeError, match=message.replace("|", r"\|")):
            dtypes(*given)


def test_a_dtype_error_comes_before_a_shape_error(ops):
    with pytest.raises(TypeError):
        ops.infer("Rows", Info("int8", (1,) * 9), Info("bool", ()))


def test_attrs_and_dtypes_are_read_by_shape_expressions(ops):
    a, b = Info("int16", ()), Info("int16", ())
    assert ops.shape("Rows", a, b, mode="on", rate=3, outputs=["y"]) == (2, 1, 3)
    assert ops.shape("Rows", Info("int8", ()), Info("int8", ()), outputs=["y"]) == (1, 0, 0)
    for attrs in ({"mode": "off"}, {"to": "int8"}, {"rate": "fast"}, {"rate": (1.0,)}):
        with pytest.raises(ValueError, match=f"^Rows: {next(iter(attrs))}: expected"):
            ops.infer("Rows", a, b, same_message=False, **attrs)
    with pytest.raises(TypeError, match="speed"):
        ops.infer("Rows", a, b, same_message=False, speed=1)
    with pytest.raises(TypeError, match="axis"):
        ops.infer("Axis", floats(2, 3), same_message=False)


@pytest.mark.parametrize(
    "name, inputs, options",
    [
        ("Patterns", [floats(6, 5, 9, 7, 8), floats(3, 5), floats(8, 3), floats(2, 2)], {}),
        ("Axis", [floats(2, 3, 1, 5)], {"axis": -2}),
        ("Axis", [floats(2, 3, 0, 5)], {"axis": 1}),
        ("TwoPacks", [floats(3, 3, 5, 2), floats(3, 3)], {}),
        ("Tuples", [floats(7, 0)], {"by": (1, 4), "plus": 1}),
        ("Values", [vector([2, 3]), scalar(4), scalar(0.5, "float16")], {}),
        ("Pick", [floats(5), scalar(True, "bool")], {}),
        ("Stretch", [[floats(1, 3), floats(2, 1, 1), floats(0, 3)]], {}),
        ("Pieces", [[floats(2, 3), floats(1, 3)], [floats(5, 4)], vector([1, 0])], {}),
    ],
)
def test_never_wrong_with_parts_hidden(ops, name, inputs, options):
    rng, outputs = random.Random(name), [output.name for output in ops.ops[name].outputs]
    truth = ops.infer(name, *inputs, outputs=outputs, **options)
    for _ in range(100):
        vague = [hidden(rng, entry, rng.random()) for entry in inputs]
        assert allows(ops.infer(name, *vague, outputs=outputs, **options), truth), vague
