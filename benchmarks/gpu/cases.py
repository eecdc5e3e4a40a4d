"""What is timed on a GPU, in groups, and what each group must reach."""

from collections.abc import Iterator
from dataclasses import replace

from ..inputs import integers, normal
from ..measure import BANDWIDTH
from ..model import Case, Size, Target
from ..suites import core, fused, layouts

OVER_EAGER, OVER_COMPILED = "eager", "compiled"

_LAYOUTS = (
    "Add, float16",
    "Softmax, bfloat16",
    "LayerNormalization, bfloat16",
    "ReduceSum, last axis, float16",
    "Add, one transposed",
    "Add, row broadcast",
    "ReduceSum, middle axis, then 64",
    "ReduceMax, middle axis, then 64",
    "Softmax, middle axis, then 64",
)


def groups(size: Size) -> dict[str, list[Case]]:
    founding = list(core.founding(size, ""))
    names = {case.name for case in founding}
    common = [case for case in core.core(size, "") if case.name not in names]
    return {
        "founding": founding,
        "common": common,
        "fused": list(fused.cases(size, "")),
        "layouts": [case for case in layouts.cases(size, "") if case.name in _LAYOUTS],
        "others": list(_others(size)),
    }


def _others(size: Size) -> Iterator[Case]:
    x, half = normal(*size.shape), normal(*size.shape).astype("float16")
    yield Case("Transpose", "onnx.Transpose", (x,), "transpose")
    yield Case("Gather, rows", "onnx.Gather", (x, integers(size.rows, high=size.rows)), "gather")
    images = normal(max(1, size.elements // (64 * 128 * 128)), 64, 128, 128)
    pool = {"kernel_shape": [2, 2], "strides": [2, 2]}
    yield Case("MaxPool, 2x2", "onnx.MaxPool", (images,), "max_pool", pool)
    yield Case("Conv, 3x3", "onnx.Conv", (images, normal(64, 64, 3, 3)), "conv", {"pads": [1] * 4})
    product = Case("MatMul", "onnx.MatMul", (x, normal(size.columns, size.columns)), "product")
    yield product
    halves = half, normal(size.columns, size.columns).astype("float16")
    yield replace(product, name="MatMul, float16", inputs=halves)


def is_memory_bound(case: Case) -> bool:
    return case.recipe not in ("conv", "product")


def targets(group: str) -> list[Target]:
    is_founding = group == "founding"

    return [
        Target("mean share of copy bandwidth", "mean", extra=BANDWIDTH),
        Target("least share of copy bandwidth", "least", 0.85, extra=BANDWIDTH),
        Target("mean over eager", "mean", 2 if is_founding else None, extra=OVER_EAGER),
        Target("mean over torch.compile", "mean", extra=OVER_COMPILED),
        Target(
            "least over torch.compile", "least", 1 if is_founding else None, extra=OVER_COMPILED
        ),
    ]
