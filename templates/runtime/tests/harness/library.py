"""Calls one op of the library under test, and gives back plain data."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .calls import Call, Operand, map_parts


@dataclass(frozen=True)
class Known:
    """What is known of a tensor. A dimension is an int, a symbol or None."""

    dtype: str
    shape: tuple[int | str | None, ...] | None
    value: Any = None

    @classmethod
    def of(cls, tensor: Any) -> "Known":
        return cls(tensor.dtype, None if tensor.shape is None else tuple(tensor.shape))


def known_inputs(call: Call) -> list[Any]:
    def known(operand: Operand) -> Known:
        return Known(operand.dtype, operand.shape, operand.array)

    return [map_parts(known, argument) for argument in call.inputs]


class Library:
    """Imports nothing until it is used, so that tests are collected without a build."""

    def __init__(self, module: str, name: str) -> None:
        self.module = module
        self.name = name

    def _import(self, part: str) -> Any:
        return importlib.import_module(f"{self.module}.{part}")

    @property
    def infer_class(self) -> Any:
        return self._import("infer").registry[self.name]

    def _infos(self, inputs: Sequence[Any]) -> list[Any]:
        info = self._import("infer").TensorInfo
        return [map_parts(lambda k: info(k.dtype, k.shape, k.value), entry) for entry in inputs]

    def python_method(self, method: str, inputs: Sequence[Any], call: Call) -> Any:
        op = self.infer_class(**call.attrs)
        return getattr(op, method)(*self._infos(inputs), outputs=call.outputs)

    def python_infer(self, inputs: Sequence[Any], call: Call) -> list[Any]:
        return [map_parts(Known.of, entry) for entry in self.python_method("infer", inputs, call)]

    def c_infer(self, inputs: Sequence[Any], call: Call) -> list[Any]:
        infer = self._import("testing").c_infer
        results = infer(self.name, self._infos(inputs), call.attrs, outputs=call.outputs)
        return [map_parts(Known.of, entry) for entry in results]

    @property
    def inferences(self) -> dict[str, Callable[[Sequence[Any], Call], list[Any]]]:
        return {"Python inference": self.python_infer, "C inference": self.c_infer}

    def run(self, arrays: Sequence[Any], call: Call, cuda_library: str | None, **out: Any) -> Any:
        function = self._import("testing").function(self.name, cuda_library=cuda_library)
        asked = {} if call.outputs is None else {"outputs": call.outputs}
        return function(*arrays, **call.attrs, **asked, **out)
