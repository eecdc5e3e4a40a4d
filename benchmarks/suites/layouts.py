"""Other dtypes than float32, inputs that are not contiguous, and reductions over a middle axis."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..inputs import Input, converted, normal, setting
from ..model import Case, Size, Suite, Target
from .core import core

_IN_OTHER_DTYPES = (
    "Add",
    "Softmax",
    "LayerNormalization",
    "Gelu",
    "ReduceSum, first axis",
    "ReduceSum, last axis",
    "SoftmaxCrossEntropy, loss",
)
_IN_OTHER_LAYOUTS = ("Add", "SigmoidCrossEntropyGrad", "Softmax", "ReduceSum, last axis")


def _transposed(each: Input) -> Input:
    return each.then(np.asfortranarray)


def _sliced(each: Input) -> Input:
    return each.then(lambda array: np.pad(array, ((0, 0), (3, 4)))[:, 3:-4])


def _strided(each: Input) -> Input:
    return each.then(lambda array: np.repeat(array, 2, axis=1)[:, ::2])


def _as(dtype: str) -> Callable[[Input], Input]:
    return lambda each: each.then(lambda a: a if a.dtype.kind == "i" else converted(a, dtype))


def _changed(case: Case, note: str, change: Callable[[Input], Input]) -> Case:
    inputs = [change(each) if each and each.role != "setting" else each for each in case.inputs]
    return replace(case, name=f"{case.name}, {note}", inputs=inputs)


def cases(size: Size, library: str) -> Iterator[Case]:
    plain = {case.name: case for case in core(size, library)}
    for dtype in ("float16", "bfloat16", "float64"):
        yield from (_changed(plain[name], dtype, _as(dtype)) for name in _IN_OTHER_DTYPES)
    for note, view in (("transposed", _transposed), ("sliced", _sliced), ("step 2", _strided)):
        yield from (_changed(plain[name], note, view) for name in _IN_OTHER_LAYOUTS)

    rows, columns = size.shape
    x, row, column = normal(rows, columns), normal(columns), normal(rows, 1)
    for note, inputs in {
        "one transposed": (x, _transposed(x)),
        "row broadcast": (x, row),
        "column broadcast": (x, column),
        "outer broadcast": (column, row),
        "scalar broadcast": (x, normal()),
        "broadcast over 3 channels": (normal(size.elements // 3, 3), normal(3)),
    }.items():
        yield replace(plain["Add"], name=f"Add, {note}", inputs=inputs)

    for inner in (64, 3):
        cube = normal(max(1, rows // inner), columns, inner)
        note = f"middle axis, then {inner}"
        yield Case(f"ReduceSum, {note}", "onnx.ReduceSum", (cube, setting([1])), "sum_1")
        yield Case(f"ReduceMax, {note}", "onnx.ReduceMax", (cube, setting([1])), "max_1")
        yield Case(f"Softmax, {note}", "onnx.Softmax", (cube,), "softmax", {"axis": 1})


SUITE = Suite(
    "dtypes, strides, broadcasts and middle axes, against NumPy and PyTorch eager",
    cases,
    ("1k", "256k", "4M"),
    ("numpy", "torch"),
    (Target("geometric mean", "mean"), Target("worst case", "least", 1)),
)
