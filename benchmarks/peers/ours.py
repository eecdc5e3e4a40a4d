"""The generated library, through its plain functions."""

import importlib
import os
from collections.abc import Sequence
from typing import Any

from ..call import Call
from ..inputs import Array
from ..model import INFERENCE, Case, Settings, Unavailable
from ..suites.training import ON_TENSORS
from .base import Peer
from .inference import described, stand_in


class Ours(Peer):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.library = importlib.import_module(settings.library)

    def version(self) -> str:
        return f"({self.library.instruction_set()})"

    def calls(self, case: Case, arrays: Sequence[Array | None]) -> list[Call]:
        if case.recipe.startswith(ON_TENSORS):
            # These calls run on PyTorch's threads, which are bound as the peer's are.
            os.environ["OMP_PROC_BIND"] = "true"
            from .on_tensors import OursOnTensors

            return OursOnTensors(self.settings).calls(case, arrays)
        function = self._function(case.op)
        inference = self.library.infer.registry[case.op]
        if case.recipe == INFERENCE:
            info = self.library.infer.TensorInfo
            types = [info(dtype.name, shape) for dtype, shape in described(case, arrays)]
            return [Call(inference().infer, types)]
        signature = inference.op_signature
        arguments: list[Any] = list(arrays)
        for position, tensor in enumerate(signature.inputs):
            if tensor.variadic:
                arguments[position:] = [arguments[position:]]
        keywords = dict(case.attrs)
        if case.outputs > 1 and any(tensor.optional for tensor in signature.outputs):
            keywords["outputs"] = tuple(tensor.name for tensor in signature.outputs[: case.outputs])
        return [Call(function, arguments, keywords)]

    def to_numpy(self, value: Any) -> Array:
        if isinstance(value, self.library.infer.TensorInfo):
            return stand_in(value.dtype, value.shape)
        return super().to_numpy(value)

    def release_buffers(self) -> None:
        self.library.release_buffers()

    def _function(self, op: str) -> Any:
        found: Any = self.library
        for word in op.lower().split("."):
            names = {name.replace("_", ""): name for name in found.__all__}
            if word not in names:
                raise Unavailable(f"has no kernel for {op}")
            found = getattr(found, names[word])
        return found
