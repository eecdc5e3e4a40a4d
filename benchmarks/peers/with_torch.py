"""PyTorch, eager and compiled for the very shapes of the case."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..call import Call
from ..inputs import Array, converted
from ..model import Settings
from ..suites.fused import ADAM
from .base import Peer, Recipe
from .routing import routing


def segment_sum(x: Tensor, indices: Tensor, ids: Tensor) -> Tensor:
    offsets = torch.searchsorted(ids, torch.arange(int(ids[-1]) + 1, device=ids.device))
    return functional.embedding_bag(indices, x, offsets, mode="sum")


def loss_gradient(logits: Tensor, labels: Tensor) -> Tensor:
    weights = logits.softmax(1)
    weights.scatter_add_(1, labels[:, None], logits.new_full((len(labels), 1), -1.0))
    return weights.div_(len(labels))


def fusible_loss_gradient(logits: Tensor, labels: Tensor) -> Tensor:
    hits = labels[:, None] == torch.arange(logits.shape[1], device=logits.device)
    return (logits.softmax(1) - hits.to(logits.dtype)) / len(labels)


def swiglu_gradient(gate: Tensor, value: Tensor, dy: Tensor) -> tuple[Tensor, Tensor]:
    opened = torch.sigmoid(gate)
    return dy * value * opened * (1 + gate * (1 - opened)), dy * gate * opened


def cosine_similarity(x: Tensor, y: Tensor) -> Tensor:
    """One pass over the data, where PyTorch's own normalises first."""
    lengths = [(each * each).sum(1).sqrt().clamp_min(1e-8) for each in (x, y)]
    return (x * y).sum(1) / (lengths[0] * lengths[1])


def adam_step(param: Tensor, m: Tensor, v: Tensor, grad: Tensor) -> None:
    beta1, beta2, step = ADAM["beta1"], ADAM["beta2"], ADAM["step"]
    m.lerp_(grad, 1 - beta1)
    v.lerp_(grad * grad, 1 - beta2)
    spread = v.sqrt() * (1 - beta2**step) ** -0.5 + ADAM["epsilon"]
    param.sub_(ADAM["lr"] / (1 - beta1**step) * m / spread)


class Eager(Peer):
    distribution = "torch"
    recipes = {
        "add": [torch.add],
        "mod": [torch.fmod],
        "sigmoid_gradient": [lambda x, y, dout: torch.sigmoid(x).sub_(y).mul_(dout)],
        **routing(torch),
        "segment_sum": [segment_sum],
        "loss": [functional.cross_entropy],
        "loss_gradient": [loss_gradient],
        "softmax": [lambda x: x.softmax(1)],
        "norm": [lambda x, scale, bias: torch.layer_norm(x, scale.shape, scale, bias)],
        "gelu": [functional.gelu],
        "sum_0": [lambda x: x.sum(0)],
        "sum_1": [lambda x: x.sum(1)],
        "max_1": [lambda x: x.amax(1)],
    }

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        torch.set_num_threads(settings.threads)
        self._mode = torch.inference_mode()
        self._mode.__enter__()

    def from_numpy(self, array: Array) -> Tensor:
        if array.dtype.name == "bfloat16":
            return self.from_numpy(array.view(np.int16)).view(torch.bfloat16)
        tensor = torch.from_numpy(array)
        # Its own allocator aligns better than NumPy's. A clone keeps a transpose, but no gaps.
        return tensor.clone() if array.flags.forc else tensor

    def to_numpy(self, value: Tensor) -> Array:
        if value.dtype == torch.bfloat16:
            return converted(value.float().numpy(), "bfloat16")
        return np.asarray(value)


class Compiled(Eager):
    recipes = {
        # An output's shape that depends on data breaks the graph, and leaves eager's own kernel.
        **{name: ways for name, ways in Eager.recipes.items() if name != "segment_sum"},
        "loss_gradient": [fusible_loss_gradient],
        "bias_gelu": [lambda x, bias: functional.gelu(x + bias)],
        "swiglu": [lambda gate, value: functional.silu(gate) * value],
        "swiglu_gradient": [swiglu_gradient],
        "cosine_similarity": [cosine_similarity],
        "adam_step": [adam_step],
    }

    def bind(self, ways: Sequence[Recipe], arguments: list[Any]) -> list[Call]:
        # Otherwise a call would first try the guards of earlier shapes.
        torch.compiler.reset()
        compiled = [torch.compile(way, fullgraph=True, dynamic=False) for way in ways]
        return super().bind(compiled, arguments)
