"""Runs ONNX models on this library's ops: `prepare(model).run(inputs)`. It needs `onnx`.

An op, attr, mode, dtype or output that the library lacks is a `NotImplementedError` that names it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx.backend.base import Backend, BackendRep, namedtupledict

from ._nodes import Step, constant_of, dtype_of, read_tensor
from ._opsets import at_newest_opset

__all__ = ["LibraryBackend", "PreparedModel", "is_compatible", "prepare"]
__all__ += ["run_model", "run_node", "supports_device"]


class PreparedModel(BackendRep):
    """A graph whose nodes have each found their op."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        if graph.sparse_initializer:
            name = graph.sparse_initializer[0].values.name
            raise NotImplementedError(f"the sparse initializer {name} is not implemented")
        self._constants = {tensor.name: read_tensor(tensor) for tensor in graph.initializer}
        self._input_dtypes = {value.name: _input_dtype(value) for value in graph.input}
        self._required = [name for name in self._input_dtypes if name not in self._constants]
        self._outputs = [value.name for value in graph.output]
        self._results = namedtupledict("Outputs", self._outputs)
        self._steps: list[Step] = []
        for node in graph.node:
            if (value := constant_of(node)) is not None:
                self._constants[node.output[0]] = value
            else:
                self._steps.append(Step(node))
            # Node by node: `check_model` would also insist on shapes, which nothing here needs.
            onnx.checker.check_node(node)
        _check_order(graph)
        self._spent = _spent_values(self._steps, self._outputs)

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        """`inputs` is a sequence in the graph's order, or a mapping by name.

        The result can be subscripted by an output's position or name.
        """
        values = self._constants | self._read(inputs)
        for step, spent in zip(self._steps, self._spent, strict=True):
            values.update(step.run(values))
            for name in spent:
                del values[name]
        # The caller may write to its results, and the next run must not see that.
        results = [values[n].copy() if n in self._constants else values[n] for n in self._outputs]
        named: tuple[Any, ...] = self._results(*results)
        return named

    def _read(self, inputs: Any) -> dict[str, Any]:
        if not isinstance(inputs, Mapping):
            given = [inputs] if isinstance(inputs, np.ndarray | np.generic) else list(inputs)
            if len(given) != len(self._required):
                raise TypeError(f"expected the inputs {self._required}, found {len(given)}")
            inputs = dict(zip(self._required, given, strict=True))
        if not {*self._required} <= inputs.keys() <= self._input_dtypes.keys():
            raise TypeError(f"expected the inputs {self._required}, found {[*inputs]}")
        arrays = {}
        for name, value in inputs.items():
            expected = self._input_dtypes[name]
            if isinstance(value, onnx.TensorProto):
                value = read_tensor(value)
            arrays[name] = np.asarray(value, None if hasattr(value, "dtype") else expected)
            if arrays[name].dtype != expected:
                raise TypeError(f"{name}: expected {expected}, found {arrays[name].dtype}")
        return arrays


def _input_dtype(value: onnx.ValueInfoProto) -> np.dtype[Any]:
    kind = value.type.WhichOneof("value")
    if kind != "tensor_type":
        raise NotImplementedError(f"{value.name}: an input of {kind} is not implemented")
    return dtype_of(value.type.tensor_type.elem_type, value.name)


def _check_order(graph: onnx.GraphProto) -> None:
    made = {"", *(value.name for value in graph.input), *(t.name for t in graph.initializer)}
    uses = [(list(node.input), list(node.output)) for node in graph.node]
    for needed, given in [*uses, ([value.name for value in graph.output], [])]:
        if missing := sorted(set(needed) - made):
            raise ValueError(f"the graph uses {missing[0]} before any node makes it")
        made.update(given)


def _spent_values(steps: Sequence[Step], kept: Sequence[str]) -> list[list[str]]:
    """For each step, the values that nothing after it needs."""
    last = {name: n for n, step in enumerate(steps) for name in step.value_names}
    spent: list[list[str]] = [[] for _ in steps]
    for name in last.keys() - kept:
        spent[last[name]].append(name)
    return spent


class LibraryBackend(Backend):
    @classmethod
    def supports_device(cls, device: str) -> bool:
        return device.partition(":")[0] == "CPU"

    @classmethod
    def is_compatible(cls, model: onnx.ModelProto, device: str = "CPU", **kwargs: Any) -> bool:
        """Whether `prepare` accepts it. An op may still refuse its dtypes or a mode when run."""
        try:
            cls.prepare(model, device)
        except NotImplementedError:
            return False
        return True

    @classmethod
    def prepare(cls, model: onnx.ModelProto, device: str = "CPU", **kwargs: Any) -> PreparedModel:
        if not cls.supports_device(device):
            raise NotImplementedError(f"the device {device} is not implemented")
        return PreparedModel(at_newest_opset(model).graph)

    @classmethod
    def run_node(
        cls,
        node: onnx.NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Any = None,
        **kwargs: Any,
    ) -> tuple[Any, ...]:
        """`inputs` has an array for each input that the node names. It takes `opset_version`."""
        make = onnx.helper
        arrays = dict(zip(filter(None, node.input), map(np.asarray, inputs), strict=True))
        typed = [
            make.make_tensor_value_info(name, make.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in arrays.items()
        ]
        untyped = [make.make_empty_tensor_value_info(name) for name in node.output if name]
        opset = make.make_opsetid("", kwargs.get("opset_version", onnx.defs.onnx_opset_version()))
        graph = make.make_graph([node], node.op_type, typed, untyped)
        return cls.prepare(make.make_model(graph, opset_imports=[opset]), device).run(arrays)


is_compatible = LibraryBackend.is_compatible
prepare = LibraryBackend.prepare
run_model = LibraryBackend.run_model
run_node = LibraryBackend.run_node
supports_device = LibraryBackend.supports_device
