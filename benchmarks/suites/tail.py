"""How late the slowest calls are when the cores are shared."""

from collections.abc import Iterator

from ..model import Case, Size, Suite, Target
from .core import core

_CASES = ("Add", "Mod", "SigmoidCrossEntropyGrad", "Softmax", "ReduceSum, first axis")


def cases(size: Size, library: str) -> Iterator[Case]:
    return (case for case in core(size, library) if case.name in _CASES)


SUITE = Suite(
    "a call's 99th percentile over its median, beside one busy process",
    cases,
    ("1k", "256k", "4M"),
    ("torch",),
    (Target("99th percentile over median", "most", 10),),
    "tail",
)
