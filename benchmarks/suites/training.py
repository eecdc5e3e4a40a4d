"""The library on PyTorch's tensors: a call's fixed cost, autograd, and sharing the cores."""

from collections.abc import Iterator

from ..inputs import Input, integers, normal, uniform
from ..model import Case, Result, Size, Suite, Target
from .core import segment_sum

ON_TENSORS = "on tensors: "
_SIZES = ("1k", "256k", "16M")


def cases(size: Size, library: str) -> Iterator[Case]:
    def case(name: str, recipe: str, *inputs: Input) -> Case:
        return Case(name, "", inputs, ON_TENSORS + recipe)

    x, row = normal(*size.shape), normal(size.columns)
    if size.elements <= 1024:
        yield case("direct call, 4 elements", "add", normal(4), normal(4))
    elif not size.is_large:
        yield case("alternating with PyTorch's ops", "alternate", x)
    yield case("both ways: Mod", "mod", normal(*size.shape, scale=100), uniform(*size.shape))
    yield case("both ways: Maximum", "maximum", x, x)
    yield case("both ways: Minimum, row broadcast", "minimum", x, row)
    yield case(
        "both ways: SigmoidCrossEntropy", "sigmoid_loss", x, uniform(*size.shape, low=0, high=1)
    )
    yield case("both ways: SoftmaxCrossEntropy", "loss", x, integers(size.rows, high=size.columns))
    yield case(
        "both ways: SparseSegmentSum", "segment_sum", *filter(None, segment_sum(size).inputs)
    )


def _target(start: str, label: str, bound: float | None, size: str | None = None) -> Target:
    def covers(result: Result) -> bool:
        return result.case.startswith(start) and size in (None, result.size)

    return Target(label, "mean", bound, covers)


SUITE = Suite(
    "calls on PyTorch's tensors, forward and backward, against PyTorch eager",
    cases,
    _SIZES,
    ("torch.autograd",),
    (
        _target("direct", "a direct call, against torch.add", 1),
        _target("both", "forward and backward, geometric mean", 2),
        *(_target("both", f"forward and backward, {size}", None, size) for size in _SIZES),
        _target("alternating", "alternating, against the same ops in two runs", 0.9),
    ),
)
