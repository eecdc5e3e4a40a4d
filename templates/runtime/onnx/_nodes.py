"""Reads a node as a call of the op of the same name. Only the op's signature guides it."""

import importlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx

from .._operands import Array
from ..infer import registry
from ..infer._dtypes import NAMES
from ..infer._index import MODULES
from ..infer._signature import Attr, Signature, Tensor
from ._opsets import DEFAULT_DOMAINS

# The attr through which an op with a variadic output learns how many tensors the node wants.
_OUTPUT_COUNT = "num_outputs"
# The words by which a check or an assert refuses a call that ONNX allows.
_REFUSAL = "not implemented"


def dtype_of(number: int, owner: str) -> np.dtype[Any]:
    dtype = onnx.helper.tensor_dtype_to_np_dtype(number)
    if dtype.name not in NAMES:
        name = onnx.TensorProto.DataType.Name(number)
        raise NotImplementedError(f"{owner}: the dtype {name} is not implemented")
    return dtype


def read_tensor(tensor: onnx.TensorProto) -> Array:
    dtype_of(tensor.data_type, tensor.name)
    return onnx.numpy_helper.to_array(tensor)


def constant_of(node: onnx.NodeProto) -> Array | None:
    """The value of a Constant node, and None for any other."""
    if node.op_type != "Constant" or node.domain not in DEFAULT_DOMAINS:
        return None
    (attribute,) = node.attribute
    value = onnx.helper.get_attribute_value(attribute)
    if attribute.type == attribute.TENSOR:
        return read_tensor(value)
    if attribute.type in (attribute.INT, attribute.INTS):
        return np.array(value, np.int64)
    if attribute.type in (attribute.FLOAT, attribute.FLOATS):
        return np.array(value, np.float32)
    raise NotImplementedError(f"{node.op_type}: the attr {attribute.name} is not implemented")


class Call:
    """A node in the op's terms. This much needs nothing compiled."""

    def __init__(self, node: onnx.NodeProto) -> None:
        self.op = f"onnx.{node.op_type}"
        if node.domain not in DEFAULT_DOMAINS or self.op not in registry:
            name = ".".join(filter(None, (node.domain, node.op_type)))
            raise NotImplementedError(f"the op {name} is not implemented")
        signature: Signature = registry[self.op].op_signature
        self.inputs = self._pair(signature.inputs, node.input, "input")
        """For each input of the op that the node has, the name of its value, or a list of them."""
        self.outputs = self._pair(signature.outputs, node.output, "output")
        self.attrs: dict[str, Any] = {}
        self.tensor_attrs: dict[str, Array] = {}
        """ONNX's tensor attrs. To the op they are inputs."""
        for attribute in node.attribute:
            self._read_attribute(attribute, signature)
        if any(attr.name == _OUTPUT_COUNT for attr in signature.attrs):
            self.attrs.setdefault(_OUTPUT_COUNT, len(node.output))

    def arguments(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The op's inputs by name, taken from the graph's values."""
        return {
            name: values[held] if isinstance(held, str) else [values[part] for part in held]
            for name, held in self.inputs.items()
        }

    def name_results(self, results: Sequence[Any]) -> dict[str, Any]:
        """The graph's new values, from a result for each of `outputs`."""
        values = {}
        for (name, held), result in zip(self.outputs.items(), results, strict=True):
            if isinstance(held, str):
                values[held] = result
            elif len(held) == len(result):
                values.update(pair for pair in zip(held, result, strict=True) if pair[0])
            else:
                message = f"the node has {len(held)} outputs, and the op gives {len(result)}"
                raise ValueError(f"{self.op}: {name}: {message}")
        return values

    def _lacks(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"{self.op}: {what} is not implemented")

    def _pair(
        self, declared: Sequence[Tensor], names: Sequence[str], role: str
    ) -> dict[str, str | list[str]]:
        paired: dict[str, str | list[str]] = {}
        for position, name in enumerate(names):
            if position < len(declared) and declared[position].variadic:
                return paired | {declared[position].name: list(names[position:])}
            if name and position >= len(declared):
                raise self._lacks(f"{role} {position} ({name})")
            if name:
                paired[declared[position].name] = name
        return paired

    def _read_attribute(self, attribute: onnx.AttributeProto, signature: Signature) -> None:
        value = onnx.helper.get_attribute_value(attribute)
        # A name that Python reserves takes an underscore.
        spellings = (attribute.name, f"{attribute.name}_")
        is_tensor = attribute.type == attribute.TENSOR
        candidates: Sequence[Tensor | Attr] = signature.inputs if is_tensor else signature.attrs
        match next((each for each in candidates if each.name in spellings), None):
            case Tensor(name=name):
                self.tensor_attrs[name] = read_tensor(value)
            case Attr(type="dtype") if value == onnx.TensorProto.UNDEFINED:
                pass
            case Attr() as attr:
                self.attrs[attr.name] = self._attr_value(attr, value)
            case None:
                schema = onnx.defs.get_schema(self.op.removeprefix("onnx."))
                known = schema.attributes.get(attribute.name)
                # Spelling out a default asks for nothing.
                if known is None or value != onnx.helper.get_attribute_value(known.default_value):
                    raise self._lacks(f"the attr {attribute.name}")

    def _attr_value(self, attr: Attr, value: Any) -> Any:
        if attr.type == "dtype":
            value = dtype_of(value, f"{self.op}: {attr.name}").name
        elif attr.type == "bool":
            value = bool(value)
        elif isinstance(value, bytes):
            value = value.decode()
        if attr.words and value not in attr.words:
            raise self._lacks(f"{attr.name}={value!r}")
        return value


class Step(Call):
    """A call that can be run."""

    def __init__(self, node: onnx.NodeProto) -> None:
        super().__init__(node)
        self.value_names = [name for name in (*node.input, *node.output) if name]
        self._node = node.name or ", ".join(node.output)
        namespace = importlib.import_module(__name__.rpartition(".")[0])
        function = MODULES[self.op].removeprefix("onnx_")
        if not hasattr(namespace, function):
            raise self._lacks("its kernel")
        self._function = getattr(namespace, function)
        signature: Signature = registry[self.op].op_signature
        self._declared = [tensor.name for tensor in signature.outputs]
        absent = {tensor.name: None for tensor in signature.inputs if tensor.optional}
        self._keywords = {**absent, **self.attrs, **self.tensor_attrs}
        if any(tensor.optional for tensor in signature.outputs):
            self._keywords["outputs"] = tuple(self.outputs)

    def run(self, values: Mapping[str, Any]) -> dict[str, Any]:
        try:
            try:
                results = self._function(**self._keywords | self.arguments(values))
            except (TypeError, ValueError) as error:
                # A TypeError is a dtype that ONNX allows and the op does not.
                if isinstance(error, TypeError) or _REFUSAL in str(error):
                    raise NotImplementedError(str(error)) from None
                raise
            if "outputs" not in self._keywords:
                results = results if len(self._declared) > 1 else (results,)
                results = [results[self._declared.index(name)] for name in self.outputs]
            return self.name_results(results)
        except Exception as error:
            error.add_note(f"in the node {self._node}")
            raise
