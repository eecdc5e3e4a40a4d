"""The cases of the `torch` suite, on our ops and on PyTorch's, with autograd on."""

import importlib
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..call import Call
from ..inputs import Array
from ..model import Case, Settings
from ..suites.training import ON_TENSORS
from .base import Peer, Recipe
from .with_torch import segment_sum

_TURNS = 16


def _both_ways(forward: Recipe, inputs: list[Tensor]) -> Call:
    variables = [each.requires_grad_() for each in inputs if each.is_floating_point()]
    incoming = torch.ones_like(forward(*inputs))

    def run(*arguments: Tensor) -> tuple[Tensor, ...]:
        return torch.autograd.grad(forward(*arguments), variables, incoming)

    return Call(run, inputs)


class Autograd(Peer):
    distribution = "torch"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        torch.set_num_threads(settings.threads)
        self.library = importlib.import_module(settings.library)

    def forwards(self) -> dict[str, Recipe]:
        return {
            "add": torch.add,
            "mod": torch.fmod,
            "maximum": torch.maximum,
            "minimum": torch.minimum,
            "sigmoid_loss": lambda x, y: functional.binary_cross_entropy_with_logits(
                x, y, reduction="none"
            ),
            "loss": functional.cross_entropy,
            "segment_sum": segment_sum,
        }

    def turns(self) -> list[Recipe]:
        """All of one library's calls, then all of the other's, so that they hardly meet."""
        return [self.library.onnx.softmax] * _TURNS + [torch.sigmoid] * _TURNS

    def calls(self, case: Case, arrays: Sequence[Array | None]) -> list[Call]:
        inputs = [torch.from_numpy(array).clone() for array in arrays if array is not None]
        recipe, turns = case.recipe.removeprefix(ON_TENSORS), self.turns()

        def take_turns(x: Tensor) -> Any:
            for op in turns:
                result = op(x)
            return result

        if recipe == "alternate":
            return [Call(take_turns, inputs)]
        forward = self.forwards()[recipe]
        return [Call(forward, inputs) if recipe == "add" else _both_ways(forward, inputs)]


class OursOnTensors(Autograd):
    def forwards(self) -> dict[str, Recipe]:
        return {
            "add": self.library.onnx.add,
            "mod": self.library.mod,
            "maximum": self.library.maximum,
            "minimum": self.library.minimum,
            "sigmoid_loss": self.library.sigmoid_cross_entropy_with_logits,
            "loss": self.library.sparse_softmax_cross_entropy_with_logits,
            "segment_sum": self.library.sparse_segment_sum,
        }

    def turns(self) -> list[Recipe]:
        return [self.library.onnx.softmax, torch.sigmoid] * _TURNS
