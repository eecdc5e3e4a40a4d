"""Every op of the ONNX namespace, against ONNX Runtime."""

import importlib
from collections.abc import Iterator

from ..inputs import normal
from ..model import Case, Size, Suite, Target
from .onnx_nodes import nodes

_PRODUCTS = ("MatMul", "Gemm", "Conv")


def cases(size: Size, library: str) -> Iterator[Case]:
    """An op with no row in the table gets a float32 matrix for each input that it requires."""
    registry = importlib.import_module(f"{library}.infer").registry
    table = list(nodes(size))
    for op in sorted(name for name in registry if name.startswith("onnx.")):
        if listed := [case for case in table if case.op == op]:
            yield from listed
            continue
        required = [tensor for tensor in registry[op].op_signature.inputs if not tensor.optional]
        count = sum(2 if tensor.variadic else 1 for tensor in required)
        yield Case(op.removeprefix("onnx."), op, [normal(*size.shape)] * count)


SUITE = Suite(
    "every ONNX op, against ONNX Runtime",
    cases,
    ("small", "realistic"),
    ("onnxruntime",),
    (
        Target("geometric mean", "mean", 1.5),
        Target("geometric mean, small", "mean", None, lambda r: r.size == "small"),
        Target("geometric mean, realistic", "mean", None, lambda r: r.size == "realistic"),
        Target("worst case", "least", 0.5),
        Target(", ".join(_PRODUCTS), "least", 0.8, lambda r: r.case.split(",")[0] in _PRODUCTS),
    ),
)
