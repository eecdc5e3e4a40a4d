"""The ops that the library was founded on, and the commonest of ONNX's, against every peer."""

from collections.abc import Iterator

import numpy as np

from ..inputs import Array, integers, normal, setting, uniform
from ..measure import BANDWIDTH, NO_REUSE
from ..model import KERNEL_PEERS, Case, Result, Size, Suite, Target

_CROSS_ENTROPY = "SparseSoftmaxCrossEntropyWithLogits"
_FOUNDING = (
    "Mod",
    "MaximumGrad",
    "MinimumGrad, row broadcast",
    "SparseSegmentSum",
    "SoftmaxCrossEntropy, loss",
    "SoftmaxCrossEntropy, gradient",
    "SigmoidCrossEntropyGrad",
)
_SIZES = ("1k", "256k", "16M")


def _cross_entropy(rows: int, classes: int, note: str = "") -> Iterator[Case]:
    inputs = normal(rows, classes), integers(rows, high=classes)
    yield Case(f"SoftmaxCrossEntropy, loss{note}", _CROSS_ENTROPY, inputs, "loss")
    name = f"SoftmaxCrossEntropy, gradient{note}"
    yield Case(name, _CROSS_ENTROPY, inputs, "loss_gradient", {"is_grad": True})


def segment_sum(size: Size) -> Case:
    """Rows of 64, picked at random, about eight to a segment."""

    def without_gaps(ids: Array) -> Array:
        return np.unique(np.sort(ids), return_inverse=True)[1]

    rows = max(8, size.elements // 64)
    ids = integers(rows, high=rows // 8).then(without_gaps)
    inputs = normal(rows, 64), integers(rows, high=rows), ids
    return Case("SparseSegmentSum", "SparseSegmentSum", inputs, "segment_sum")


def _all(size: Size) -> Iterator[Case]:
    shape = size.shape
    x, row, dividend = normal(*shape), normal(size.columns), normal(*shape, scale=100)
    yield Case("Add", "onnx.Add", (x, x), "add")
    yield Case("Mod", "Mod", (dividend, uniform(*shape)), "mod")
    yield Case("Mod, row broadcast", "Mod", (dividend, uniform(size.columns)), "mod")
    whole = integers(*shape, low=-(10**6), high=10**6, dtype="int32")
    yield Case(
        "Mod, int32", "Mod", (whole, integers(*shape, low=1, high=1000, dtype="int32")), "mod"
    )
    op, inputs = "SigmoidCrossEntropyWithLogitsGrad", (x, uniform(*shape, low=0, high=1), x)
    yield Case("SigmoidCrossEntropyGrad", op, inputs, "sigmoid_gradient")
    halves = [each.astype("float16") for each in inputs]
    yield Case("SigmoidCrossEntropyGrad, float16", op, halves, "sigmoid_gradient")
    yield Case("MaximumGrad", "MaximumGrad", (x, x, x), "maximum_gradient", outputs=2)
    for op, recipe in (("MaximumGrad", "maximum_gradient"), ("MinimumGrad", "minimum_gradient")):
        yield Case(f"{op}, row broadcast", op, (x, row, x), f"{recipe}_row", outputs=2)
    yield segment_sum(size)
    yield from _cross_entropy(*shape)
    yield Case("Softmax", "onnx.Softmax", (x,), "softmax")
    yield Case("LayerNormalization", "onnx.LayerNormalization", (x, row.weight, row.weight), "norm")
    yield Case("Gelu", "onnx.Gelu", (x,), "gelu")
    yield Case("ReduceSum, first axis", "onnx.ReduceSum", (x, setting([0])), "sum_0")
    yield Case("ReduceSum, last axis", "onnx.ReduceSum", (x, setting([1])), "sum_1")
    for classes in (13, 32_003):
        if classes <= size.elements:
            yield from _cross_entropy(size.elements // classes, classes, f", {classes} classes")


def founding(size: Size, library: str) -> Iterator[Case]:
    return (case for case in _all(size) if case.name in _FOUNDING)


def core(size: Size, library: str) -> Iterator[Case]:
    return (case for case in _all(size) if case.op != "MinimumGrad")


def _mean(size: str, bound: float | None = None, extra: str | None = None) -> Target:
    def covers(result: Result) -> bool:
        return result.size == size and not result.case.endswith("classes")

    return Target(
        ", ".join(filter(None, ("geometric mean", size, extra))), "mean", bound, covers, extra
    )


def _is_large_segment_sum(result: Result) -> bool:
    return result.case == "SparseSegmentSum" and Size.parse(result.size).is_large


_LARGE = _mean("16M", extra=NO_REUSE), _mean("16M", extra=BANDWIDTH)

FOUNDING = Suite(
    "the founding ops, against NumPy and PyTorch eager",
    founding,
    _SIZES,
    ("numpy", "torch"),
    (*map(_mean, _SIZES), *_LARGE, Target("worst case", "least")),
)
CORE = Suite(
    "sixteen cases, and cross entropy with few and many classes, against every peer",
    core,
    _SIZES,
    KERNEL_PEERS,
    (
        *map(_mean, _SIZES, (3, 2, 2.5)),
        *_LARGE,
        Target("geometric mean, other sizes", "mean", None, lambda r: r.size not in _SIZES),
        Target("worst case", "least", 0.9, lambda r: not _is_large_segment_sum(r)),
        Target("the large segment sum", "least", 0.75, _is_large_segment_sum),
    ),
)
