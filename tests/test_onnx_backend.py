"""How the backend reads graphs, and what it refuses."""

import numpy as np
import onnx
import onnx.parser
import pytest

import oplib

backend = oplib.onnx.backend
NEWEST = onnx.defs.onnx_opset_version()
X = np.array([[1, -2], [3, 4]], np.float32)


def model(graph, opset=NEWEST, functions=""):
    header = f'<ir_version: 10, opset_import: ["": {opset}, "local": 1]>'
    return onnx.parser.parse_model(f"{header}\ng {graph}\n{functions}")


SCALED = """(float[2, 2] x, float scale) => (float[2, 2] y, int64[2] c) <float scale = {2}> {
    c = Constant<value_ints = [4, 5]>()
    t = Mul(x, scale)
    y = Add(t, t)
}"""


def test_inputs_by_position_or_name():
    prepared = backend.prepare(model(SCALED))
    for inputs in ([X], X, {"x": X}, {"x": X.tolist()}):
        results = prepared.run(inputs)
        np.testing.assert_array_equal(results[0], 4 * X, strict=True)
        assert results["c"].tolist() == [4, 5]
    np.testing.assert_array_equal(prepared.run({"x": X, "scale": 1})["y"], 2 * X)


def test_a_result_is_the_callers_own():
    prepared = backend.prepare(model(SCALED))
    prepared.run([X])["c"][:] = 0
    assert prepared.run([X])["c"].tolist() == [4, 5]


@pytest.mark.parametrize("inputs", [[], [X, X], {"z": X}, {"x": X, "z": X}, [X.astype(float)]])
def test_inputs_that_do_not_fit(inputs):
    with pytest.raises(TypeError, match="expected"):
        backend.prepare(model(SCALED)).run(inputs)


def test_an_older_opset_keeps_its_meaning():
    # Before opset 13, Softmax spanned every dimension from its axis on.
    graph = "(float[2, 2] x) => (float[2, 2] y) { y = Softmax<axis = 0>(x) }"
    (y,) = backend.run_model(model(graph, opset=11), [X])
    np.testing.assert_allclose(y, np.exp(X) / np.exp(X).sum(), rtol=1e-6)


def test_a_local_function():
    function = (
        f'<domain: "local", opset_import: ["": {NEWEST}]> Twice (a) => (b) {{ b = Add(a, a) }}'
    )
    graph = "(float[2, 2] x) => (float[2, 2] y) { y = local.Twice(x) }"
    np.testing.assert_array_equal(
        backend.run_model(model(graph, functions=function), [X])[0], 2 * X
    )


def test_one_node_with_gaps_in_its_inputs():
    node = onnx.helper.make_node("Clip", ["x", "", "high"], ["y"])
    (y,) = backend.run_node(node, [X, np.float32(2)])
    np.testing.assert_array_equal(y, np.minimum(X, 2))


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("y = RandomUniformLike(x)", "RandomUniformLike"),
        ("y = Unheard(x)", "Unheard"),
        ("y = Relu<slope = 2>(x)", "slope"),
        ("y = local.Relu(x)", "local.Relu"),
        ("y = Cast<to = 17>(x)", "FLOAT8E4M3FN"),
        ('y = Constant<value_string = "a">()', "value_string"),
        ('y = Gelu<approximate = "sigmoid">(x)', "approximate='sigmoid'"),
        ("y = Range<stash_type = 11>(x, x, x)", "stash_type"),
    ],
)
def test_what_is_lacking_is_refused_by_name(line, named):
    lacking = model(f"(float[2, 2] x) => (float[2, 2] y) {{ {line} }}")
    assert not backend.is_compatible(lacking)
    with pytest.raises(NotImplementedError, match=named):
        backend.prepare(lacking)


def test_other_devices_are_refused():
    assert backend.supports_device("CPU") and not backend.supports_device("CUDA")
    with pytest.raises(NotImplementedError, match="CUDA"):
        backend.prepare(model(SCALED), "CUDA")


def test_an_error_says_which_node():
    graph = "(float[2, 2] x) => (float[3] y) <int64[1] s = {3}> { y = Reshape(x, s) }"
    with pytest.raises(ValueError, match="Reshape") as raised:
        backend.run_model(model(graph), [X])
    assert raised.value.__notes__ == ["in the node y"]


def test_a_malformed_graph():
    with pytest.raises(ValueError, match="uses t before"):
        backend.prepare(model("(float x) => (float y) { y = Relu(t) t = Relu(x) }"))
    with pytest.raises(onnx.checker.ValidationError, match="axis"):
        backend.prepare(model("(float[1] x) => (float[1] y) { y = Concat(x) }"))
