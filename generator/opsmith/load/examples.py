"""Checks that a spec's examples are calls of its op."""

import math
from collections.abc import Mapping

from opsmith import dtypes
from opsmith.errors import SpecError, suggest
from opsmith.load.document import Node
from opsmith.model import Attr, Op, Tensor


def check_example(op: Op, example: Node) -> None:
    if ("outputs" in example.value) == ("error" in example.value):
        raise SpecError(example.at, "an example gives either `outputs` or `error`")
    inputs = {tensor.name: tensor for tensor in op.inputs}
    results = {t.name: t for t in op.tensors if t.mutable or t.name not in inputs}
    _check_names(example, "attrs", {attr.name: attr for attr in op.attrs})
    for section, tensors in (("inputs", inputs), ("outputs", results)):
        _check_names(example, section, tensors)
        for name, _, node in example.entries(section):
            for part in node.items() if tensors[name].variadic else [node]:
                _check_tensor(part)
    if "outputs" in example.value:
        needed = [("inputs", t.name) for t in op.inputs if not t.optional]
        needed += [("attrs", attr.name) for attr in op.attrs if attr.required]
        for section, name in needed:
            if name not in example.get(section, {}):
                raise SpecError(example.at, f"the example's `{section}` lack `{name}`")


def _check_names(example: Node, section: str, known: Mapping[str, Tensor | Attr]) -> None:
    for name, at, _ in example.entries(section):
        if name not in known:
            raise SpecError(at, f"`{name}` is not among the op's {section}", suggest(name, known))


def _check_tensor(node: Node) -> None:
    if node.value is None:
        return
    if not isinstance(node.value, dict):
        _data_shape(node)
        return
    for key, at in node.keys.items():
        if key not in ("dtype", "shape", "data"):
            raise SpecError(at, f"unknown key `{key}`", "the keys here are dtype, shape, data")
    dtype, shape = node.get("dtype", "float32"), node.get("shape")
    if dtype not in dtypes.ALL:
        at = node.value["dtype"].at
        raise SpecError(at, f"unknown dtype `{dtype}`", suggest(str(dtype), dtypes.ALL))
    if shape is not None and not isinstance(shape, list):
        raise SpecError(node.value["shape"].at, "an example's shape is a list: `[2, 3]`")
    if "data" in node.value:
        count = math.prod(_data_shape(node.value["data"]))
        if shape is not None and (
            any(type(d) is not int for d in shape) or math.prod(shape) != count
        ):
            raise SpecError(node.value["shape"].at, f"this shape does not hold {count} values")


def _data_shape(node: Node) -> tuple[int, ...]:
    if isinstance(node.value, list):
        shapes = {_data_shape(item) for item in node.value}
        if len(shapes) > 1:
            raise SpecError(node.at, "the rows of this data differ in length")
        return (len(node.value), *next(iter(shapes), ()))
    try:
        complex(node.value)
    except (TypeError, ValueError, OverflowError):
        raise SpecError(node.at, "expected a number, true, false, nan, inf or -inf") from None
    return ()
