"""ONNX Runtime: a session for one node, or for a short graph where ONNX has no such op."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import onnx.parser
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime.capi import _pybind_state, onnxruntime_pybind11_state

from ..call import Call
from ..inputs import Array
from ..model import Case, Unavailable
from .base import Peer

_INPUTS = "abcdefghijk"
_GRAPH_OPSET = 21
_ROUTE = """
    half = Constant<value_float = 0.5>()
    wins = Greater(a, b)
    ties = Equal(a, b)
    won = Cast<to = 1>(wins)
    tied = Cast<to = 1>(ties)
    halved = Mul(tied, half)
    share = Add(won, halved)
    y0 = Mul(c, share)
    rest = Sub(c, y0)
"""
# The inputs are a, b, c and the outputs y0, y1.
_GRAPHS = {
    "mod": "y0 = Mod<fmod = 1>(a, b)",
    "sigmoid_gradient": "s = Sigmoid(a) t = Sub(s, b) y0 = Mul(t, c)",
    "maximum_gradient": _ROUTE + "y1 = Identity(rest)",
    "maximum_gradient_row": _ROUTE
    + "axes = Constant<value_ints = [0]>() y1 = ReduceSum<keepdims = 0>(rest, axes)",
    "loss": "y0 = SoftmaxCrossEntropyLoss(a, b)",
    "loss_gradient": """
        axes = Constant<value_ints = [1]>()
        minus = Constant<value_float = -1.0>()
        rows = Shape(b)
        count = Cast<to = 1>(rows)
        labels = Unsqueeze(b, axes)
        shape = Shape(labels)
        updates = Expand(minus, shape)
        weights = Softmax(a)
        errors = ScatterElements<axis = 1, reduction = "add">(weights, labels, updates)
        y0 = Div(errors, count)
    """,
}


class Runtime(Peer):
    distribution = "onnxruntime"

    def calls(self, case: Case, arrays: Sequence[Array | None]) -> list[Call]:
        names = [name if each else "" for name, each in zip(_INPUTS, case.inputs, strict=False)]
        outputs = [f"y{number}" for number in range(case.outputs)]
        if case.op.startswith("onnx."):
            op = case.op.removeprefix("onnx.")
            attrs = {name: _attribute(value) for name, value in case.attrs.items()}
            nodes, opset = [helper.make_node(op, names, outputs, **attrs)], _opset(op)
        elif case.recipe in _GRAPHS:
            text = f"g () => () {{ {_GRAPHS[case.recipe]} }}"
            nodes, opset = list(onnx.parser.parse_graph(text).node), _GRAPH_OPSET
        else:
            raise Unavailable("has no such op")

        graph = helper.make_graph(
            nodes, case.name, [], [onnx.ValueInfoProto(name=y) for y in outputs]
        )
        feed = {}
        for name, each, array in zip(names, case.inputs, arrays, strict=True):
            if each is None or array is None:
                continue
            if each.role == "data":
                feed[name] = array
                kind = helper.np_dtype_to_tensor_dtype(array.dtype)
                graph.input.append(helper.make_tensor_value_info(name, kind, array.shape))
            else:
                graph.initializer.append(numpy_helper.from_array(array, name))
        model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", opset)])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.settings.threads
        options.log_severity_level = 4
        try:
            session = onnxruntime.InferenceSession(
                model.SerializeToString(), options, ["CPUExecutionProvider"]
            )
        except onnxruntime_pybind11_state.NotImplemented:
            raise Unavailable("has no kernel for it") from None
        return [Call(session.run, [outputs, feed])]


def _attribute(value: Any) -> Any:
    if isinstance(value, np.dtype):
        return helper.np_dtype_to_tensor_dtype(value)
    return numpy_helper.from_array(value) if isinstance(value, np.ndarray) else value


def _opset(op: str) -> int:
    """The newest with a kernel for the op. At another, a slower function body might stand in."""
    kernels = [kernel for kernel in _pybind_state.get_all_opkernel_def() if not kernel.domain]
    if versions := [kernel.version_range[0] for kernel in kernels if kernel.op_name == op]:
        return int(max(7, *versions))
    newest: int = max(kernel.version_range[0] for kernel in kernels)
    if onnx.defs.has(op, newest):
        schema: Any = onnx.defs.get_schema(op, newest)
        if schema.has_function or schema.has_context_dependent_function:
            return int(max(schema.since_version, _GRAPH_OPSET))
    raise Unavailable("has no such op")
