"""ONNX's own node tests, and the verdict of a backend on each."""

import warnings
from dataclasses import dataclass

import numpy as np
import onnx
import pytest

PLAIN_DTYPES = {
    *("bool", "float16", "bfloat16", "float32", "float64"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
}


def by_onnx_runtime(model, inputs):
    runtime = pytest.importorskip("onnxruntime", reason="ONNX Runtime has no build for Python 3.15")
    return runtime.InferenceSession(model.SerializeToString()).run(None, inputs)


@dataclass(frozen=True)
class Case:
    name: str
    model: onnx.ModelProto
    inputs: list
    outputs: list
    rtol: float
    atol: float

    @property
    def node(self):
        return self.model.graph.node[0]


def node_cases():
    """The single-node cases of the default domain, on plain tensors."""
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        collected = collect_testcases()
    for case in collected:
        nodes = case.model.graph.node
        if "expanded" in case.name or len(nodes) != 1 or nodes[0].domain not in ("", "ai.onnx"):
            continue
        inputs, outputs = ([_plain(value) for value in values] for values in case.data_sets[0])
        if all(value is not None for value in inputs + outputs):
            yield Case(case.name, case.model, inputs, outputs, case.rtol, case.atol)


def _plain(value):
    if isinstance(value, onnx.TensorProto):
        value = onnx.numpy_helper.to_array(value)
    if isinstance(value, np.ndarray | np.generic) and value.dtype.name in PLAIN_DTYPES:
        return np.asarray(value)
    return None


def verdict(backend, case):
    """`passed`, `refused` or `wrong`, and the reason."""
    try:
        results = backend.prepare(case.model).run(case.inputs)
        for name, found, expected in zip(
            filter(None, case.node.output), results, case.outputs, strict=True
        ):
            assert found.dtype == expected.dtype, f"{name} is {found.dtype}"
            if "float" in expected.dtype.name:
                wide = found.astype(float), expected.astype(float)
                # As onnx's own runner does, since the case's is finer than the dtype.
                rtol = max(case.rtol, 2**-6) if expected.dtype.name == "bfloat16" else case.rtol
                np.testing.assert_allclose(*wide, rtol, case.atol, err_msg=name, strict=True)
            else:
                np.testing.assert_array_equal(found, expected, err_msg=name, strict=True)
    except NotImplementedError as error:
        return "refused", str(error)
    except Exception as error:
        return "wrong", f"{type(error).__name__}: {error}"
    return "passed", ""
