"""`opsmith check` reports each kind of mistake at its place, with advice, and all in one run."""

import re

import pytest
from cli_support import opsmith
from support import write_project

SPEC = """\
op: Probe
dtypes:
  T: [float32, float64]
attrs:
  mode: {type: enum, values: [edge, zero], default: edge}
  scale: {type: float, default: 2}
inputs:
  x:
    dtype: T
    shape: (rows, width)
  bias:
    dtype: T
    shape: (width,)
    optional: true
  count:
    dtype: int64
    shape: ()
let:
  last: width - 1
checks:
  - last >= 0
  - rows < 1000
outputs:
  y:
    dtype: T
    shape: (rows, width)
  z:
    dtype: T
    shape: (rows,)
compute: |
  for r in range(rows):
      z[r] = sqrt(x[r, last])
      for c in range(width):
          t = x[r, c] * scale
          if mode == "edge" and bias is not None:
              t += bias[c]
          y[r, c] = exp(t)
grad:
  x: Back(x, grad_y, factor=scale)
examples:
  - inputs:
      x: {dtype: float32, data: [[0]]}
      count: {dtype: int64, data: 0}
    outputs: {y: [[1]], z: [0]}
"""
BACK = """\
op: Back
attrs:
  factor: {type: float}
inputs:
  x: {dtype: float32}
  dy: {dtype: float32}
outputs:
  dx: {dtype: float32, shape: x.shape}
"""

# What to replace and with what, § standing before the place of the error; and words of the report.
MISTAKES = {
    "key": ("    optional:", "    §optinal:", "help: did you mean `optional`?"),
    "dtype": ("float64]", "§flaot64]", "help: did you mean `float64`?"),
    "type variable": ("dtype: int64\n    shape", "dtype: §int46\n    shape", "help: did you mean"),
    "default": ("default: edge", "default: §egde", "help: did you mean `edge`?"),
    "default's type": ("default: 2", "default: §two", "must be a number"),
    "name in a let": ("width - 1", "§widht - 1", "help: did you mean `width`?"),
    "name in a check": ("rows < 1000", "§rosw < 1000", "help: did you mean `rows`?"),
    "function in a check": ("rows < 1000", "§prdo(x.shape) < 1000", "help: did you mean `prod`?"),
    "name in a shape": ("(rows,)", "(§row,)", "help: did you mean `rows`?"),
    "name": ("* scale", "* §sacle", "help: did you mean `scale`?"),
    "local": ("sqrt(x[r, last])", "sqrt(x[r, §lats])", "help: did you mean `last`?"),
    "function": ("exp(t)", "§epx(t)", "help: did you mean `exp`?"),
    "enum value": ('mode == "edge"', '§mode == "egde"', "help: did you mean `edge`?"),
    "too many subscripts": ("x[r, c]", "§x[r, c, 0]", "help: "),
    "write to an input": ("z[r] =", "z[r] = §x[r, 0] =", "help: "),
    "never written": ("compute: |", "  §w: {dtype: T, shape: []}\ncompute: |", "help: "),
    "unguarded optional": ("exp(t)", "exp(t) + §bias[c]", "help: test `bias is not None` first"),
    "value read": ("(rows,)", "(§count,)", "value_dependent: true"),
    "value not read": ("  count:\n", "  §count:\n    value_dependent: true\n", "help: remove"),
    "grad of no input": ("  x: Back", "  §xs: Back", "help: did you mean `x`?"),
    "grad by no op": ("Back(", "§Bakc(", "help: did you mean `Back`?"),
    "grad's inputs": ("Back(x, grad_y,", "§Back(x, grad_y, y,", "help: they are x, dy"),
    "grad lacks an attr": ("Back(x, grad_y, factor=scale)", "§Back(x, grad_y)", "needs `factor`"),
    "grad's keyword": ("factor=", "§fatcor=", "help: did you mean `factor`?"),
    "grad's name": ("grad_y,", "§grad_yy,", "help: did you mean `grad_y`?"),
    "grad's results": ("  x: Back", "  x, bias: §Back", "help: name one input for each"),
    "example": ("      count: {", "      §cuont: {", "help: did you mean `count`?"),
}


def reports(folder, *kinds):
    """Checks the spec with those mistakes. Returns each report, by the kind at whose place it is."""
    text = SPEC
    for number, kind in enumerate(kinds):
        old, new, _ = MISTAKES[kind]
        assert text.count(old) == 1, kind
        text = text.replace(old, new.replace("§", chr(0xE000 + number)))
    marks, places = "[\ue000-\ue0ff]", {}
    for mark in re.finditer(marks, text):
        lines = re.sub(marks, "", text[: mark.start()]).split("\n")
        places[f"specs/probe.yaml:{len(lines)}:{len(lines[-1]) + 1}"] = kinds[ord(mark[0]) - 0xE000]
    root = write_project(folder, {"probe.yaml": re.sub(marks, "", text), "back.yaml": BACK}).root
    *found, _ = opsmith(root, "check", status=1).split("\n\n")
    return {places.get(report.partition(": error")[0], report): report for report in found}


def test_the_spec_itself_is_sound(tmp_path):
    root = write_project(tmp_path, {"probe.yaml": SPEC, "back.yaml": BACK}).root
    assert "no mistakes" in opsmith(root, "check")


@pytest.mark.parametrize("kind", MISTAKES)
def test_one_mistake_gives_one_report(tmp_path, kind):
    found = reports(tmp_path, kind)
    assert list(found) == [kind]
    heading, _, caret, *_ = found[kind].split("\n")
    assert caret == "  | " + "^".rjust(int(heading.split(":")[2]))
    assert MISTAKES[kind][2] in found[kind]


@pytest.mark.parametrize(
    "kinds",
    [
        ("key", "dtype", "default", "name in a let", "name in a check", "name", "function"),
        ("example", "grad of no input", "type variable", "enum value", "never written"),
        ("write to an input", "too many subscripts", "default's type"),
        ("write to an input", "unguarded optional", "function in a check"),
        ("value read", "too many subscripts"),
        ("grad's keyword", "grad's name"),
    ],
)
def test_mistakes_in_one_spec_come_together(tmp_path, kinds):
    assert set(reports(tmp_path, *kinds)) == set(kinds)


def test_a_gradient_is_checked_beside_another_spec_s_mistake(tmp_path):
    specs = {"probe.yaml": SPEC.replace("Back(", "Bakc("), "back.yaml": BACK + "dco: a\n"}
    assert "2 mistakes" in opsmith(write_project(tmp_path, specs).root, "check", status=1)
    specs["probe.yaml"] = SPEC
    assert "1 mistake;" in opsmith(write_project(tmp_path, specs).root, "check", status=1)
