"""The onnx package's inference for one node, with the schema, node and types made beforehand."""

from collections.abc import Sequence
from typing import Any

import onnx
from onnx import helper, shape_inference

from ..call import Call
from ..inputs import Array
from ..model import Case
from .base import Peer
from .inference import described, stand_in


class Inference(Peer):
    distribution = "onnx"

    def calls(self, case: Case, arrays: Sequence[Array | None]) -> list[Call]:
        op = case.op.removeprefix("onnx.")
        types = {
            f"x{n}": helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(dtype), shape)
            for n, (dtype, shape) in enumerate(described(case, arrays))
        }
        node = helper.make_node(op, list(types), ["y"])
        return [Call(shape_inference.infer_node_outputs, [onnx.defs.get_schema(op), node, types])]

    def to_numpy(self, value: Any) -> Array:
        tensor = value["y"].tensor_type
        shape = [each.dim_param or each.dim_value for each in tensor.shape.dim]
        return stand_in(helper.tensor_dtype_to_np_dtype(tensor.elem_type), shape)
