"""Inference in Python beside ONNX's own, and the time that an import takes."""

from collections.abc import Iterator

from ..inputs import normal
from ..model import IMPORT, INFERENCE, Case, Size, Suite, Target


def cases(size: Size, library: str) -> Iterator[Case]:
    inputs = normal(2, size.rows, 1), normal(size.rows, size.columns)
    for note, attrs in (("", {}), (", symbolic batch", {"symbol": "batch"})):
        yield Case(f"infer Add, broadcast{note}", "onnx.Add", inputs, INFERENCE, attrs)
    yield Case("import, over NumPy's", "", (), IMPORT)
    yield Case("import and first op, over NumPy's", "mod", (), IMPORT)


SUITE = Suite(
    "Python inference against onnx.shape_inference, and the cost of importing",
    cases,
    ("small",),
    ("onnx",),
    (
        Target("inference, worst case", "least", 2, lambda r: r.case.startswith("infer")),
        Target("import", "most", 30, lambda r: r.case.startswith("import,")),
        Target("import and first op", "most", None, lambda r: r.case.startswith("import and")),
    ),
    "interface",
)
