"""The generated library, through its plain functions."""

import importlib
from collections.abc import Sequence
from typing import Any

from ..call import Call
from ..inputs import Array
from ..model import Case, Settings, Unavailable
from .base import Peer


class Ours(Peer):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.library = importlib.import_module(settings.library)

    def version(self) -> str:
        return f"({self.library.instruction_set()})"

    def calls(self, case: Case, arrays: Sequence[Array | None]) -> list[Call]:
        function = self._function(case.op)
        signature = self.library.infer.registry[case.op].op_signature
        arguments: list[Any] = list(arrays)
        for position, tensor in enumerate(signature.inputs):
            if tensor.variadic:
                arguments[position:] = [arguments[position:]]
        keywords = dict(case.attrs)
        if case.outputs > 1 and any(tensor.optional for tensor in signature.outputs):
            keywords["outputs"] = tuple(tensor.name for tensor in signature.outputs[: case.outputs])
        return [Call(function, arguments, keywords)]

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
