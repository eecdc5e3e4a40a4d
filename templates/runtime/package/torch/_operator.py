"""One op as an operator of PyTorch's dispatcher."""

import functools
import importlib
from collections.abc import Sequence
from typing import Any

import torch

from .._binding import extension
from .._foreign import leaves
from ..infer._dtypes import dtype_name
from ..infer._inference import Inference
from ..infer._signature import Attr, Signature
from ._declared import Declared
from ._host import HOST

_PACKAGE = __name__.rsplit(".", 2)[0]
_library: Any = torch.library
LIBRARY = _library.Library(_PACKAGE.rpartition(".")[2], "DEF")
OPERATORS: dict[str, "Operator"] = {}


class Operator:
    """Nothing else of the op is imported until it is called."""

    def __init__(self, declared: Declared) -> None:
        self.declared = declared
        self.name = declared.name
        self.mutates = "!" in declared.schema

    @functools.cached_property
    def inference(self) -> type[Inference]:
        module = importlib.import_module(f"{_PACKAGE}.infer._ops.{self.declared.id}")
        found: type[Inference] = getattr(module, f"{self.name.rpartition('.')[2]}Infer")
        return found

    @functools.cached_property
    def signature(self) -> Signature:
        return self.inference.op_signature

    @functools.cached_property
    def attr_names(self) -> frozenset[str]:
        return frozenset(attr.name for attr in self.signature.attrs)

    @functools.cached_property
    def is_simple(self) -> bool:
        """Whether it writes no input, and takes and gives no list."""
        tensors = (*self.signature.inputs, *self.signature.outputs)
        return not self.mutates and not any(tensor.variadic for tensor in tensors)

    @functools.cached_property
    def function(self) -> "extension.Function":
        return extension.Function(self.name)

    @functools.cached_property
    def packet(self) -> Any:
        return getattr(getattr(torch.ops, LIBRARY.ns), self.declared.id)

    def overload(self, attrs: dict[str, Any]) -> Any:
        return self.packet.by_name if "outputs" in attrs else self.packet.default

    def written(self, inputs: Sequence[Any]) -> list[torch.Tensor]:
        pairs = zip(self.packet.default._schema.arguments, inputs, strict=False)
        return leaves([entry for argument, entry in pairs if argument.is_write])

    def own_attrs(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """As the library takes them. To the dispatcher, None stands for the default."""
        return {
            name: dtype_name(value) if isinstance(value, torch.dtype) else value
            for name, value in attrs.items()
            if value is not None
        }

    def read_attr(self, attr: Attr, value: Any) -> Any:
        """A symbolic size passes unread, which would fix it."""
        if any(isinstance(item, torch.SymInt) for item in leaves(value)) and "int" in attr.type:
            return value if attr.type == "int" else tuple(value)
        try:
            return attr.read(value)
        except ValueError as error:
            raise ValueError(f"{self.name}: {error}") from None

    def run(self, *inputs: Any, **attrs: Any) -> Any:
        """The kernel, for every device."""
        if attrs:
            attrs = self.own_attrs(attrs)
        try:
            results = self.function._run(HOST, *inputs, **attrs)
        finally:
            if self.mutates:
                torch.autograd.graph.increment_version(self.written(inputs))
        return leaves(results) if "outputs" in attrs else results

    def returned(self, attrs: dict[str, Any]) -> tuple[int, ...]:
        """The numbers of the outputs that a call with these attrs gives."""
        return self.signature.choose_outputs(attrs.get("outputs"))

    def grouped(self, flat: Sequence[Any], attrs: dict[str, Any]) -> list[Any]:
        """An entry for each returned output, from the one list of tensors that `by_name` gives."""
        tensors = [self.signature.outputs[number] for number in self.returned(attrs)]
        variadic = [place for place, tensor in enumerate(tensors) if tensor.variadic]
        if len(variadic) > 1:
            raise TypeError(f"{self.name}: PyTorch can be asked for one variadic output by name")
        if not variadic:
            return list(flat)
        start, end = variadic[0], variadic[0] + len(flat) - len(tensors) + 1
        return [*flat[:start], list(flat[start:end]), *flat[end:]]
