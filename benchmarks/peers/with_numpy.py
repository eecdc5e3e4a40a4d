"""NumPy and SciPy, working in place on temporaries."""

import math
from collections.abc import Sequence
from importlib import metadata
from typing import Any

import numpy as np
import scipy.sparse
import scipy.special

from ..call import Call
from .base import Peer, Recipe
from .routing import routing


def _widened(recipe: Recipe) -> Recipe:
    """NumPy's sums of halves are too inaccurate, so a user computes in float32."""

    def run(*arrays: Any) -> Any:
        wide = (array.astype(np.float32) if array.itemsize == 2 else array for array in arrays)
        return recipe(*wide).astype(arrays[0].dtype)

    return run


def sigmoid_gradient(x: Any, y: Any, dout: Any) -> Any:
    result = np.negative(x)
    np.exp(result, out=result)
    result += 1
    np.reciprocal(result, out=result)
    result -= y
    result *= dout
    return result


def _starts(ids: Any) -> Any:
    return ids.searchsorted(np.arange(ids[-1] + 2))


def segment_sum(x: Any, indices: Any, ids: Any) -> Any:
    return np.add.reduceat(x.take(indices, 0), _starts(ids)[:-1])


def sparse_product(x: Any, indices: Any, ids: Any) -> Any:
    parts = np.ones(len(ids), x.dtype), indices, _starts(ids)
    return scipy.sparse.csr_array(parts, (ids[-1] + 1, len(x))) @ x


def loss(logits: Any, labels: Any) -> Any:
    shifted = logits - logits.max(1, keepdims=True)
    picked = shifted[np.arange(len(labels)), labels]
    return (np.log(np.exp(shifted, out=shifted).sum(1)) - picked).mean()


def softmax(x: Any, total: float = 1) -> Any:
    weights = x - x.max(1, keepdims=True)
    np.exp(weights, out=weights)
    weights *= total / weights.sum(1, keepdims=True)
    return weights


def loss_gradient(logits: Any, labels: Any) -> Any:
    weights = softmax(logits, 1 / len(labels))
    weights[np.arange(len(labels)), labels] -= 1 / len(labels)
    return weights


def norm(x: Any, scale: Any, bias: Any) -> Any:
    result = x - x.mean(1, keepdims=True)
    result *= (np.vecdot(result, result)[:, None] / x.shape[1] + 1e-5) ** -0.5
    result *= scale
    result += bias
    return result


def gelu(x: Any) -> Any:
    result = x * math.sqrt(0.5)
    scipy.special.erf(result, out=result)
    result += 1
    result *= x
    result *= 0.5
    return result


class NumPy(Peer):
    recipes = {
        "add": [np.add],
        "mod": [np.fmod],
        "sigmoid_gradient": [sigmoid_gradient],
        **routing(np),
        "segment_sum": [segment_sum, sparse_product],
        "loss": [loss],
        "loss_gradient": [loss_gradient],
        "softmax": [softmax],
        "norm": [norm],
        "gelu": [gelu],
        "sum_0": [lambda x: np.add.reduce(x, 0), lambda x: np.einsum("ij->j", x)],
        "sum_1": [lambda x: np.add.reduce(x, 1), lambda x: np.einsum("ij...->i...", x)],
        "max_1": [lambda x: np.maximum.reduce(x, 1)],
    }

    def version(self) -> str:
        return f"{np.__version__} with scipy {metadata.version('scipy')}"

    def bind(self, ways: Sequence[Recipe], arguments: list[Any]) -> list[Call]:
        if arguments[0].itemsize == 2:
            ways = [way if isinstance(way, np.ufunc) else _widened(way) for way in ways]
        return super().bind(ways, arguments)
