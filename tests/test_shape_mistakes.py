"""A mistake in a shape rule is reported where it stands."""

import pytest
from inference_support import load_spec

from opsmith.errors import SpecError
from opsmith.shapes.rules import lower_rules

SPEC = """\
op: Wrong
attrs:
  k: {{type: int}}
  pads: {{type: ints, default: null}}
  mode: {{type: enum, values: [edge, wrap]}}
inputs:
  x:
    dtype: int64
    shape: {x}
  b:
    dtype: int64
    optional: true
    shape: (m,)
{more}
outputs:
  y:
    dtype: int64
    shape: {y}
"""

# `^` stands before the place that the error must point to.
OUTPUT_SHAPES = [
    ("(n, ^rets)", "unknown name `rets`"),
    ("^n", "a shape is a tuple of ints"),
    ("^(n / 2,)", "a tuple of floats"),
    ("(^x[0],)", "not value-dependent"),
    ("^b.shape", "`b` may be absent"),
    ("(^m,)", "`b` may be absent"),
    ("^pads if pads is None else ()", "`pads` may be absent"),
    ("(^k is None,)", "only an optional"),
    ("(k is ^1,)", "compares with None only"),
    ("^y.shape", "cannot use the output"),
    ("() if ^rest else ()", "cannot be a condition"),
    ("(not ^rest > 0,)", "cannot be a condition"),
    ("^(1,) * n", "ambiguous"),
    ("(^0 < rest < 3,)", "cannot be chained"),
    ("^rest if k else 1", "this mixes"),
    ("(n, ^rest)", "this mixes"),
    ("(mode == ^'egde',)", "not one of edge, wrap"),
    ("(mode in ('edge', ^'warp'),)", "not one of edge, wrap"),
    ("(^mode + 1,)", "needs numbers"),
    ("(^k << 0.5,)", "needs ints"),
    ("(^(x, x) == (x, x),)", "tensors cannot be compared"),
    ("(rest[^0.5],)", "expected an int"),
    ("(*^n,)", "expected a tuple"),
    ("^x.shap", "has no `.shap`"),
    ("^rest.shape", "has no `.shape`"),
    ("^brodcast(rest)", "not a function"),
    ("^broadcast(x, x)", "takes shapes"),
    ("(^wrap(k),)", "takes 2 arguments"),
    ("(sum(rest, ^default=1),)", "has no `default`"),
    ("^zip(*rest)", "takes tuples"),
    ("tuple(a for ^a, c in rest)", "cannot be unpacked"),
    ("tuple(a for ^a, c, d in zip(rest, rest))", "cannot be unpacked"),
    ("(^9223372036854775808,)", "does not fit in int64"),
    ("(^None,)", "cannot use this"),
    ("(^{1},)", "cannot use this"),
]
PATTERNS = [
    ("(*a, *^c)", "where one pack ends"),
    ("(*m2, *^m)", "where one pack ends"),
    ("(n, *^n)", "one dimension in one place and a pack"),
    ("^(_, _, _, _, _, _, _, _, _)", "rank limit"),
    ("(^q + 1,)", "unknown name `q`"),
    ("^dims", "unknown name `dims`"),
    ("(n,)\n    axis: ^k", "needs a pattern with two packs"),
    ("(*a, *c)\n    axis: ^a", "unknown name `a`"),
    ("(*a,)\n    index_into: ^a", "expected an int"),
]
SECTIONS = [
    ("  ^v: {dtype: int64, value_dependent: true}", "no shape expression reads"),
    ("  ^v: {dtype: int64, value_dependent: true, shape: [_, _]}", "rank 0 or 1"),
    ("let:\n  a: c + 1\n  c: 2 * ^a", "in terms of itself"),
    ("let:\n  unused: 1 + ^nothing", "unknown name"),
    ("let:\n  a: len(^pads)\nchecks: [a > 0]", "`pads` may be absent"),
    ("checks:\n  - k > 0 and ^rest", "cannot be a condition"),
    ("checks:\n  - b is None and ^m > 0", "`b` may be absent"),
]
CASES = [("y", *case) for case in OUTPUT_SHAPES] + [("x", *case) for case in PATTERNS]
CASES += [("more", *case) for case in SECTIONS]


@pytest.mark.parametrize("slot, text, message", CASES)
def test_mistake(tmp_path, slot, text, message):
    spec = SPEC.format(**{"x": "(n, *rest)", "y": "()", "more": "", slot: text})
    before = spec[: spec.index("^")].split("\n")
    with pytest.raises(SpecError) as caught:
        lower_rules(load_spec(tmp_path, "wrong", spec.replace("^", "")))
    assert message in caught.value.message
    assert str(caught.value.at) == f"specs/wrong.yaml:{len(before)}:{len(before[-1]) + 1}"
