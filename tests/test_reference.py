"""The generated tests' slow reading of a spec is itself right."""

import ast
import math

import numpy as np
import pytest
from known_cases import (
    ROOT,
    array_of,
    assert_known_outputs,
    case_id,
    error_of,
    project_specs,
    read_cases,
)

from harness.calls import Call, Operand
from harness.cases import infer_case
from harness.comparison import assert_close
from harness.example_checks import example_cases
from harness.examples import example_call, read_operand
from harness.reference import run_reference
from harness.spec import Spec


def spec_of(name):
    return Spec(name, project_specs()[name])


def run(name, *arrays, **attrs):
    return run_reference(spec_of(name), Call(tuple(map(Operand.of, arrays)), attrs))


def compute(code, x, dtype=None, shape="x.shape"):
    """Runs `code`, which reads `x` and writes `y`."""
    outputs = {"y": {"dtype": dtype or x.dtype.name, "shape": shape}}
    data = {"inputs": {"x": {"dtype": x.dtype.name}}, "outputs": outputs, "compute": code}
    return run_reference(Spec("Op", data), Call((Operand.of(x),)))


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)


def test_the_harness_does_not_import_the_generator():
    for path in (ROOT / "templates" / "runtime" / "tests").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "opsmith" not in ast.unparse(node), path


@pytest.mark.parametrize("case", read_cases("kernels"), ids=case_id)
def test_known_kernel_answer(case):
    outcome = run(case["op"], *map(array_of, case["inputs"]), **case["attrs"])
    if "error" in case:
        assert outcome.errors == (error_of(case),)
    else:
        assert_known_outputs(case, [result.values for result in outcome.results])


def is_concrete(case):
    shapes = [tensor["shape"] for tensor in case["inputs"]]
    lacks_values = case["op"] == "SparseSegmentSum" and "value" not in case["inputs"][-1]
    return not lacks_values and all(shape is not None and None not in shape for shape in shapes)


@pytest.mark.parametrize("case", [*filter(is_concrete, read_cases("inference"))], ids=case_id)
def test_known_inference_answer(case):
    tensors = [t | {"data": t["value"]} if "value" in t else t for t in case["inputs"]]
    inputs = tuple(read_operand(tensor, tensor["dtype"]) for tensor in tensors)
    read = infer_case(spec_of(case["op"]), Call(inputs, case["attrs"]))
    if "error" in case:
        assert read.rejection.errors == (error_of(case),)
    else:
        outputs = [{"dtype": o.dtype, "shape": list(o.shape)} for o in read.outputs.values()]
        assert outputs == case["outputs"]


@pytest.mark.parametrize("name", project_specs())
def test_each_op_has_examples_that_hold(name):
    spec = spec_of(name)
    assert spec.examples
    for example in spec.examples:
        example_cases(spec, example_call(spec, example), example)


def softmax(x, axis):
    weights = np.exp(x - x.max(axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def standardise(x):
    centred = x - x.mean(-1, keepdims=True)
    return centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + np.float32(1e-5))


def correlate(x, w):
    windows = np.lib.stride_tricks.sliding_window_view(x, w.shape[2:], (2, 3))
    return np.einsum("bcyxij,mcij->bmyx", windows, w)


X, PICKS, W = normal(2, 3, 4, 5), np.array([[0, -1], [2, 1]]), normal(2, 3, 2, 3)


@pytest.mark.parametrize(
    ("name", "inputs", "attrs", "answer"),
    [
        ("onnx.Softmax", [X], {"axis": 1}, softmax(X, 1)),
        ("onnx.LayerNormalization", [X, np.ones(5, np.float32)], {}, standardise(X)),
        ("onnx.Conv", [X, W], {}, correlate(X, W)),
        ("onnx.Gather", [X, PICKS], {"axis": -2}, X.take(PICKS, -2)),
        ("onnx.ReduceSum", [X, np.array([0, -1])], {"keepdims": False}, X.sum((0, -1))),
        ("onnx.Reshape", [X, np.array([0, -1, 2])], {}, X.reshape(2, -1, 2)),
    ],
)
def test_numpy_in_float32_is_within_a_tolerance_that_is_tight(name, inputs, attrs, answer):
    (expected,) = run(name, *inputs, **attrs).results
    assert_close(answer, expected, name)
    assert expected.tolerance.max() < 2e-5 * np.abs(answer).max()


@pytest.mark.parametrize("name", ["exp", "log", "sqrt", "tanh", "sin", "arccos", "rint", "sign"])
def test_functions_match_numpy(name):
    x = np.float32([*normal(40), 0, -0.0, 1e-40, 100, math.inf, -math.inf, math.nan])
    with np.errstate(all="ignore"):
        answer = getattr(np, name)(x.astype(np.float64)).astype(np.float32)
    assert_close(answer, compute(f"y = {name}(x)", x).results[0], name)


I8, F32 = np.int8([-128, -7, 7]), np.float32([1.5, -2.5, 4])


@pytest.mark.parametrize(
    ("code", "x", "dtype", "answer"),
    [
        ("y = x // -1", I8, None, [-128, 7, -7]),
        ("y = x % 3", I8, None, [1, 2, 1]),
        ("y = fmod(x, 3)", I8, None, [-2, -1, 1]),
        ("y = x >> 9", I8, None, [-1, -1, 0]),
        ("y = x << -1", I8, None, [0, 0, 0]),
        ("y = x / 2", I8, "float64", [-64, -3.5, 3.5]),
        ("y = x + cast(200, uint8)", I8, "int64", [72, 193, 207]),
        ("y = sum(x) - 100", I8, "int64", [-228] * 3),
        ("y = (x > 0) + (x > -8)", I8, "int64", [0, 1, 2]),
        ("y = x * 100", F32, "int8", [127, -128, 127]),
        ("y = 1\ny += x", F32, "int32", [2, -1, 5]),
        ("y = 1\ny -= x", F32, "int32", [0, 3, -3]),
        ("y[...] = x\ny[:] += 1", F32, None, [2.5, -1.5, 5]),
        ("y = x\nt = y + 0\ny = 0\ny += t", F32, None, [1.5, -2.5, 4]),
        ("v = reshape(y, (3, 1))\nv = reshape(x, (3, 1))", F32, None, [1.5, -2.5, 4]),
        ("v = reshape(y, (3,))\nv = zeros((3,), float32)\nv = x", F32, None, [0, 0, 0]),
        ("c = reshape(transpose(y), (3,))\ny = x\ny += c", F32, None, [1.5, -2.5, 4]),
        ("y = 10 // x if x != 0 else 9", np.int8([0, 5, 3]), None, [9, 2, 3]),
        ("y = 2048\nfor k in range(4):\n  y += x", np.float16([1, 0, 2]), None, [2052, 2048, 2056]),
        ("y = 2048\nfor k in range(4):\n  y = y + x", np.float16([1]), None, [2048]),
        ("y = argmax(v for v in x if v < 2 or v > 3)", np.float32([2.5, 1, 4]), "int64", [1] * 3),
        ("y = argsort(x)", np.float32([math.nan, 1, 1, 0]), "int64", [3, 1, 2, 0]),
        ("def f(v):\n  if v > 2:\n    return 0\n  return v\ny = f(x)", F32, None, [1.5, -2.5, 0]),
    ],
)
def test_language_rule(code, x, dtype, answer):
    assert compute(code, x, dtype).results[0].values.tolist() == answer


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("y = x // 0", ZeroDivisionError),
        ("y = x ** -1", ValueError),
        ("y[0] = x[-1]", IndexError),
        ("y[0] = x[0, 0]", IndexError),
        ("y[0] = x[wrap(-4, 3)]", IndexError),
        ("y = zeros((2,), int8)", ValueError),
        ("y = argmax(v for v in x if v > 9)", ValueError),
        ("assert x[0] > 0, 'why'", ValueError),
    ],
)
def test_language_error(code, error):
    assert compute(code, I8).errors == (error,)


def test_exact_work_has_no_tolerance():
    assert not compute("y = sqrt(abs(x)) / 3", normal(20)).results[0].tolerance.any()


def test_tolerance_covers_a_fused_multiply_and_add():
    x = normal(200)
    fused = (x.astype(np.float64) ** 2 - 1).astype(np.float32)
    assert (fused != x * x - 1).any()
    assert_close(fused, compute("y = x * x - 1", x).results[0], "y")


def test_a_branch_that_hangs_on_rounding_is_noticed():
    assert compute("if exp(x[0]) > exp(x[1]):\n  y = 1", np.float32([1, 1])).path_in_doubt
