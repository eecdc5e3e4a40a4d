"""The founding ops, each as oplib, NumPy and PyTorch would run it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

SIZES = {"1k": 1 << 10, "256k": 1 << 18, "16M": 1 << 24}

Arrays = tuple[Any, ...]
Run = Callable[..., Any]


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[[np.random.Generator, int], Arrays]
    """The inputs, for about that many elements."""
    ways: dict[str, Callable[[Any], Run]]
    """For each contestant, its function, given its module."""


def _matrix(rng: np.random.Generator, size: int) -> Any:
    rows = math.isqrt(size)
    return rng.standard_normal((rows, size // rows), dtype=np.float32)


def _remainders(rng: np.random.Generator, size: int) -> Arrays:
    return _matrix(rng, size) * 100, np.abs(_matrix(rng, size)) + 0.5


def _three(rng: np.random.Generator, size: int) -> Arrays:
    return _matrix(rng, size), _matrix(rng, size), _matrix(rng, size)


def _three_with_a_row(rng: np.random.Generator, size: int) -> Arrays:
    x1, x2, dy = _three(rng, size)
    return x1, x2[0].copy(), dy


def _bags(rng: np.random.Generator, size: int) -> Arrays:
    """Rows of 64, picked at random, about eight to a segment."""
    rows = size // 64
    ids = np.sort(rng.integers(0, rows // 8, rows))
    ids = np.unique(ids, return_inverse=True)[1]
    return rng.standard_normal((rows, 64), dtype=np.float32), rng.integers(0, rows, rows), ids


def _logits(rng: np.random.Generator, size: int) -> Arrays:
    logits = _matrix(rng, size)
    return logits, rng.integers(0, logits.shape[1], len(logits))


def _routing(wins: str) -> Callable[[Any], Run]:
    """The gradient of a maximum or a minimum, with the operations that both peers share."""

    def way(module: Any) -> Run:
        better = getattr(module, wins)

        def run(x1: Any, x2: Any, dy: Any) -> Arrays:
            dx1 = module.where(x1 == x2, dy * 0.5, dy * better(x1, x2))
            dx2 = dy - dx1
            return dx1, dx2 if dx2.shape == x2.shape else dx2.sum(0)

        return run

    return way


def _numpy_segment_sum(x: Any, indices: Any, ids: Any) -> Any:
    return np.add.reduceat(x[indices], np.flatnonzero(np.diff(ids, prepend=-1)))


def _torch_segment_sum(torch: Any) -> Run:
    def run(x: Any, indices: Any, ids: Any) -> Any:
        offsets = torch.searchsorted(ids, torch.arange(int(ids[-1]) + 1))
        return torch.nn.functional.embedding_bag(indices, x, offsets, mode="sum")

    return run


def _numpy_loss(logits: Any, labels: Any) -> Any:
    shifted = logits - logits.max(1, keepdims=True)
    picked = shifted[np.arange(len(labels)), labels]
    return (np.log(np.exp(shifted, out=shifted).sum(1)) - picked).mean()


def _numpy_loss_gradient(logits: Any, labels: Any) -> Any:
    weights = logits - logits.max(1, keepdims=True)
    np.exp(weights, out=weights)
    weights /= weights.sum(1, keepdims=True) * len(labels)
    weights[np.arange(len(labels)), labels] -= 1 / len(labels)
    return weights


def _torch_loss_gradient(torch: Any) -> Run:
    def run(logits: Any, labels: Any) -> Any:
        weights = logits.softmax(1)
        weights.scatter_add_(1, labels[:, None], torch.full((len(labels), 1), -1.0))
        return weights.div_(len(labels))

    return run


def _numpy_sigmoid_gradient(x: Any, y: Any, dout: Any) -> Any:
    result = np.negative(x)
    np.exp(result, out=result)
    result += 1
    np.reciprocal(result, out=result)
    result -= y
    result *= dout
    return result


def cases() -> Iterator[Case]:
    fmod = {"numpy": lambda np: np.fmod, "torch": lambda torch: torch.fmod}
    yield Case("Mod", _remainders, {"oplib": lambda oplib: oplib.mod, **fmod})
    larger, smaller = _routing("greater"), _routing("less")
    ways = {"oplib": lambda oplib: oplib.maximum_grad, "numpy": larger, "torch": larger}
    yield Case("MaximumGrad", _three, ways)
    ways = {"oplib": lambda oplib: oplib.minimum_grad, "numpy": smaller, "torch": smaller}
    yield Case("MinimumGrad, row broadcast", _three_with_a_row, ways)
    ways = {
        "oplib": lambda oplib: oplib.sparse_segment_sum,
        "numpy": lambda np: _numpy_segment_sum,
        "torch": _torch_segment_sum,
    }
    yield Case("SparseSegmentSum", _bags, ways)
    ways = {
        "oplib": lambda oplib: oplib.sparse_softmax_cross_entropy_with_logits,
        "numpy": lambda np: _numpy_loss,
        "torch": lambda torch: torch.nn.functional.cross_entropy,
    }
    yield Case("SparseSoftmaxCrossEntropy, loss", _logits, ways)
    ways = {
        "oplib": lambda oplib: partial(
            oplib.sparse_softmax_cross_entropy_with_logits, is_grad=True
        ),
        "numpy": lambda np: _numpy_loss_gradient,
        "torch": _torch_loss_gradient,
    }
    yield Case("SparseSoftmaxCrossEntropy, gradient", _logits, ways)
    ways = {
        "oplib": lambda oplib: oplib.sigmoid_cross_entropy_with_logits_grad,
        "numpy": lambda np: _numpy_sigmoid_gradient,
        "torch": lambda torch: lambda x, y, dout: torch.sigmoid(x).sub_(y).mul_(dout),
    }
    yield Case("SigmoidCrossEntropyGrad", _three, ways)
