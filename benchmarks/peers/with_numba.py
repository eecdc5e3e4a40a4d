"""Numba: fused loops with fast maths, each compiled for one thread and for several."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit, prange

from ..call import Call
from ..model import Unavailable
from .base import Peer, Recipe

ONE, HALF, ZERO = np.float32(1), np.float32(0.5), np.float32(0)
_OPTIONS = {"fastmath": True, "error_model": "numpy"}


def _inlined(function: Recipe) -> Any:
    return njit(inline="always", **_OPTIONS)(function)


def _compiled(function: Recipe) -> Any:
    return njit(**_OPTIONS)(function)


def _both(function: Recipe) -> list[Recipe]:
    # The cache cannot tell the two apart, so it goes to the one that is slow to compile.
    return [_compiled(function), njit(parallel=True, cache=True, **_OPTIONS)(function)]


@_inlined
def _peak(row: Any) -> Any:
    peak = row[0]
    for j in range(len(row)):
        peak = max(peak, row[j])
    return peak


@_inlined
def _softmax(row: Any, out: Any, scale: Any) -> None:
    peak, total = _peak(row), ZERO
    for j in range(len(row)):
        out[j] = np.exp(row[j] - peak)
        total += out[j]
    scale /= total
    for j in range(len(row)):
        out[j] *= scale


@_inlined
def _sum(row: Any) -> Any:
    total = ZERO
    for j in range(len(row)):
        total += row[j]
    return total


@_inlined
def _share(a: Any, b: Any) -> Any:
    return HALF if a == b else ONE if a > b else ZERO


def add(x: Any, y: Any) -> Any:
    return x + y


def mod(x: Any, y: Any) -> Any:
    out = np.empty_like(x)
    divisors = np.broadcast_to(y, x.shape)
    for i in prange(len(x)):
        row = divisors[i]
        for j in range(x.shape[1]):
            out[i, j] = np.fmod(x[i, j], row[j])
    return out


def integer_mod(x: Any, y: Any) -> Any:
    """Numba's `fmod` is wrong for negative integers. This division vectorises, too."""
    out = np.empty_like(x)
    for i in prange(len(x)):
        for j in range(x.shape[1]):
            out[i, j] = x[i, j] - np.int32(x[i, j] / y[i, j]) * y[i, j]
    return out


def sigmoid_gradient(x: Any, y: Any, dout: Any) -> Any:
    return (ONE / (ONE + np.exp(-x)) - y) * dout


def maximum_gradient(x1: Any, x2: Any, dy: Any) -> Any:
    dx1, dx2 = np.empty_like(x1), np.empty_like(x2)
    for i in prange(len(x1)):
        for j in range(x1.shape[1]):
            part = dy[i, j] * _share(x1[i, j], x2[i, j])
            dx1[i, j], dx2[i, j] = part, dy[i, j] - part
    return dx1, dx2


def maximum_gradient_row(x1: Any, x2: Any, dy: Any) -> Any:
    blocks = 1 + min(len(x1) // 64, 15)
    dx1, sums = np.empty_like(x1), np.zeros((blocks, len(x2)), x2.dtype)
    for block in prange(blocks):
        for i in range(block * len(x1) // blocks, (block + 1) * len(x1) // blocks):
            for j in range(len(x2)):
                part = dy[i, j] * _share(x1[i, j], x2[j])
                dx1[i, j] = part
                sums[block, j] += dy[i, j] - part
    return dx1, _sum_rows(sums, 0, blocks)


@_compiled
def _sum_rows(x: Any, start: int, stop: int) -> Any:
    out = np.zeros(x.shape[1], x.dtype)
    for i in range(start, stop):
        for j in range(len(out)):
            out[j] += x[i, j]
    return out


def segment_sum(x: Any, indices: Any, ids: Any) -> Any:
    out = np.empty((ids[-1] + 1, x.shape[1]), x.dtype)
    starts = np.searchsorted(ids, np.arange(len(out) + 1))
    for segment in prange(len(out)):
        total = out[segment]
        for j in range(len(total)):
            total[j] = 0
        for k in range(starts[segment], starts[segment + 1]):
            row = x[indices[k]]
            for j in range(len(total)):
                total[j] += row[j]
    return out


def loss(logits: Any, labels: Any) -> Any:
    result = 0.0
    for i in prange(len(logits)):
        peak, total = _peak(logits[i]), ZERO
        for j in range(logits.shape[1]):
            total += np.exp(logits[i, j] - peak)
        result += np.log(total) + peak - logits[i, labels[i]]
    return np.full(1, result / len(logits), np.float32)


def loss_gradient(logits: Any, labels: Any) -> Any:
    out, scale = np.empty_like(logits), np.float32(1 / len(logits))
    for i in prange(len(logits)):
        _softmax(logits[i], out[i], scale)
        out[i, labels[i]] -= scale
    return out


def softmax(x: Any) -> Any:
    out = np.empty_like(x)
    for i in prange(len(x)):
        _softmax(x[i], out[i], ONE)
    return out


def norm(x: Any, scale: Any, bias: Any) -> Any:
    out, count = np.empty_like(x), np.float32(x.shape[1])
    for i in prange(len(x)):
        mean, squares = _sum(x[i]) / count, ZERO
        for j in range(x.shape[1]):
            squares += (x[i, j] - mean) * (x[i, j] - mean)
        factor = ONE / np.sqrt(squares / count + np.float32(1e-5))
        for j in range(x.shape[1]):
            out[i, j] = (x[i, j] - mean) * factor * scale[j] + bias[j]
    return out


def gelu(x: Any) -> Any:
    out = np.empty_like(x)
    for i in prange(len(x)):
        for j in range(x.shape[1]):
            out[i, j] = HALF * x[i, j] * (ONE + math.erf(x[i, j] * np.sqrt(HALF)))
    return out


def sum_0(x: Any) -> Any:
    blocks = 1 + min(len(x) // 64, 15)
    sums = np.empty((blocks, x.shape[1]), x.dtype)
    for block in prange(blocks):
        sums[block] = _sum_rows(x, block * len(x) // blocks, (block + 1) * len(x) // blocks)
    return _sum_rows(sums, 0, blocks)


def sum_1(x: Any) -> Any:
    out = np.empty(len(x), x.dtype)
    for i in prange(len(x)):
        out[i] = _sum(x[i])
    return out


class Numba(Peer):
    distribution = "numba"
    recipes = {
        each.__name__: _both(each)
        for each in (
            add,
            mod,
            integer_mod,
            sigmoid_gradient,
            maximum_gradient,
            maximum_gradient_row,
            segment_sum,
            loss,
            loss_gradient,
            softmax,
            norm,
            gelu,
            sum_0,
            sum_1,
        )
    }

    def bind(self, ways: Sequence[Recipe], arguments: list[Any]) -> list[Call]:
        if arguments[0].dtype == np.float16:
            raise Unavailable("has no float16")
        if arguments[0].dtype == np.int32:
            ways = self.recipes["integer_mod"]
        return super().bind(ways, arguments)
