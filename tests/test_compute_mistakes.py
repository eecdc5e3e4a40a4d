"""A mistake in `compute` is reported where it stands."""

import textwrap

import pytest
from inference_support import load_spec

from opsmith.errors import SpecError
from opsmith.kernel import compile_kernel
from opsmith.shapes.rules import lower_rules

SPEC = """\
op: Wrong
dtypes:
  T: [int32, float32]
attrs:
  count: {type: int, default: null}
  mode: {type: enum, values: [edge, wrap]}
inputs:
  x: {dtype: T, shape: [m, n]}
  v: {dtype: T, shape: [n], mutable: true}
  ids: {dtype: int64, shape: [n]}
  z: {dtype: complex64, shape: [n]}
  bias: {dtype: T, shape: [n], optional: true}
outputs:
  y: {dtype: T, shape: [n]}
  parts: {dtype: T, shape: "((n,), (m,))", variadic: true}
  spare: {dtype: T, shape: [n], optional: true}
compute: |
"""

# `$` stands before the place that the error must point to. The text is in the message or its help.
NAMES = [
    ("y = $biass", "did you mean `bias`?"),
    ("y = v + $bias", "`bias` may be absent"),
    ("y = v * $count", "`count` may be absent"),
    ("$spare = v", "`spare` may be absent"),
    ("if bias is None:\n    y = $bias", "`bias` may be absent"),
    ("if bias is not None or n > 1:\n    y = $bias", "`bias` may be absent"),
    ("y = $v is None", "only an optional"),
    ("y = $bias is v", "compares with None only"),
    ("y = $later\nlater = 1", "`later` is not defined here"),
    ("y = sum(k for k in range(n)) + $k", "`k` is not defined here"),
    ("y = $mode == 'egde'", "did you mean `edge`?"),
    ("y = $v.shaep", "did you mean `shape`?"),
    ("y = $x.T", "transpose(x)"),
]
CALLS = [
    ("y = $sqrtt(v)", "did you mean `sqrt`?"),
    ("y = $np.exp(v)", "write `exp(...)`"),
    ("y = $asin(v)", "arcsin(x)"),
    ("y = $maximum(v)", "was given 1 argument"),
    ("y = $exp(v, base=2)", "cannot take `base`"),
    ("y = $sum(x, axis=0)", "has no `axis`"),
    ("y = $argmax(v, v)", "takes one list or generator"),
    ("y = cast(v, $3)", "expected a dtype"),
    ("for k in $range(1, 2, 3, 4):\n    y = k", "takes 1 to 3 arguments"),
    ("def f(a):\n    return a\ny = $f(v, v)", "do not fit `f(a)`"),
    ("def f(a):\n    return $f(a)\ny = f(v)", "cannot call itself"),
    ("$def f(a):\n    if a > 0:\n        return 1\ny = f(n)", "does not always return a value"),
    ("$def f(a):\n    if a > 0:\n        return\n    return a\ny = f(v)", "does not always return"),
    (
        "$def f(a):\n    while True:\n        if a > 9:\n            break\n        return a\ny = f(n)",
        "does not always return",
    ),
    ("$def f(*a):\n    return 1\ny = f(v)", "plain parameters"),
    ("def f(a):\n    if a > 0:\n        y[0] = 1\n    return a\ny = $f(v)", "for each element"),
]
TYPES = [
    ("y = $v & 1", "`&` is not defined for float32"),
    ("if T in float:\n    y = $v >> 1", "`>>` is not defined for float32"),
    ("y = $z < 1", "`<` is not defined for complex64"),
    ("y = $max(z)", "not defined for complex"),
    ("y[0] = $v[v[0]]", "expected an integer, found float32"),
    ("for k in range($n / 2):\n    y = k", "expected an integer, found float64"),
    ("y = $99999999999999999999", "does not fit in 64 bits"),
    ("y = $v + mode", "expected a number, found a word"),
    ("if $x.shape:\n    y = 1", "a tuple cannot be a condition"),
    ("y = sum($(1,) * n)", "ambiguous"),
    ("y = sum($(1, 2) + (1, 2, 3))", "never have the same length"),
    ("$a, b = 1, 2, 3", "does not unpack into 2 names"),
    ("if $v > 0:\n    y = 1", "`v` is a whole tensor"),
    ("y = [$(k, k) for k in range(n)]", "a list holds numbers only"),
    ("best = None\n$for k in range(n):\n    best = best", "a loop cannot carry `best`"),
    ("for k in $n:\n    y = k", "expected a tuple, found a number"),
]
STORES = [
    ("$x[0, 0] = 1", "unless they say `mutable: true`"),
    ("$ids = 0", "`ids` cannot be written"),
    ("$x[0][1:] = 1", "unless they say `mutable: true`"),
    ("wide = broadcast_to(y, (m, n))\n$wide[0, 0] = 1", "a `broadcast_to` is read-only"),
    ("y[0] = $x[0, 0, 0]", "`x` needs 2 subscripts"),
    ("y = $x[0, :, :]", "fewer dimensions"),
    ("y = $x[..., 0, ...]", "only one `...`"),
    ("$y[0] = v", "`v` is a whole tensor"),
    ("$y[ids] = v", "scatter in a loop"),
    ("y = $x[:, ids]", "beside a slice"),
    ("$parts = v", "several tensors"),
    ("at = (0, 1)\n$at[0] = 1", "a tuple cannot be changed"),
    ("$y.shape = (1,)", "cannot be assigned to"),
    ("pair = (v + 1, 2)\n$v = 0\ny = pair[0]", "`pair` still reads"),
]
STATEMENTS = [
    ("$break", "not inside a loop"),
    ("$return v", "belongs in a `def`"),
    ("$v + 1", "this value is not used"),
    ("$import numpy", "need no import"),
    ("$raise ValueError('no')", "assert condition"),
    ("f = $lambda a: a", "use a `def`"),
    ("y = $x @ v", "matrix product"),
    ("y = ${1: 2}", "cannot use this"),
    ("assert n > 0, $f'{n}'", "a plain string"),
    ("for $y[0] in range(n):\n    pass", "binds names only"),
]


def mistake_in(tmp_path, spec):
    with pytest.raises(SpecError) as caught:
        op = load_spec(tmp_path, "wrong", spec)
        compile_kernel(op, lower_rules(op))
    return caught.value


@pytest.mark.parametrize("code, text", NAMES + CALLS + TYPES + STORES + STATEMENTS)
def test_mistake(tmp_path, code, text):
    spec = SPEC + textwrap.indent(code, "  ") + "\n"
    before = spec[: spec.index("$")].split("\n")
    error = mistake_in(tmp_path, spec.replace("$", ""))
    assert text in f"{error.message} {error.advice}"
    assert str(error.at) == f"specs/wrong.yaml:{len(before)}:{len(before[-1]) + 1}"


@pytest.mark.parametrize(
    "code",
    [
        "def f(a):\n while True:\n  if a > 9:\n   return a\n  a += 2\ny = f(n)",
        "def f(a):\n for k in range(a):\n  return k\n assert False\ny = f(n)",
        "def f(a):\n for k in range(a):\n  return k\n else:\n  return 0\ny = f(n)",
        "def f(a):\n if T in float:\n  return 1\n if T in integer:\n  return 2\ny = f(n)",
        "def f(a):\n y[0] = 1\n if a > 0:\n  return 1\nf(n)",
    ],
)
def test_a_def_that_never_leaves_its_caller_without_a_value(tmp_path, code):
    error = mistake_in(tmp_path, SPEC + textwrap.indent(code, "  ") + "\n")
    assert error.message == "`compute` never writes `parts`"


def test_an_output_that_is_never_written(tmp_path):
    error = mistake_in(tmp_path, SPEC + "  y = v\n")
    assert error.message == "`compute` never writes `parts`"
    assert SPEC.split("\n")[error.at.line - 1].startswith("  parts:")
