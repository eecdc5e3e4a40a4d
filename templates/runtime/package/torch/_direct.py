"""A call of the library's own function on tensors that need more than their memory read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch

from .._foreign import leaves, map_nested
from .._operands import Array
from ._autograd import is_recorded, record
from ._host import HOST, PLAIN_TYPES, is_watched
from ._operator import OPERATORS, Operator

if TYPE_CHECKING:
    from .._native import Function


def adopt(array: Array, partner: torch.Tensor) -> torch.Tensor:
    values = array.astype("float32") if array.dtype.name == "bfloat16" else array
    return torch.tensor(values, dtype=getattr(torch, array.dtype.name), device=partner.device)


def recorded_call(name: str, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Spares the commonest call in training a trip through the dispatcher. Else gives None."""
    op = OPERATORS[name]
    if not (op.is_simple and PLAIN_TYPES.issuperset(map(type, inputs))) or is_watched():
        return None
    if not (keywords.keys() <= op.attr_names and is_recorded(*inputs)):
        return None
    attrs = op.own_attrs(_dispatcher_attrs(op, keywords)) if keywords else keywords
    return record(op, op.function, inputs, attrs)


def call(function: "Function", name: str, inputs: list[Any], keywords: dict[str, Any]) -> Any:
    if (out := keywords.pop("out", None)) is None:
        return dispatch(name, *inputs, **keywords)
    return _call_into(OPERATORS[name], inputs, keywords, out)


def dispatch(name: str, /, *args: Any, outputs: Any = None, **keywords: Any) -> Any:
    """Takes and gives what the library's function does, by way of the dispatcher."""
    op = OPERATORS[name]
    signature = op.signature
    overload, inputs, attrs = arrange(op, args, keywords, outputs)
    results = overload(*inputs, **attrs)
    if "outputs" in attrs:
        results = op.grouped(results, attrs)
    elif outputs is not None:
        every = (results,) if len(signature.outputs) == 1 else results
        results = [every[number] for number in signature.choose_outputs(outputs)]
    if not isinstance(results, list | tuple):
        return results
    return tuple(tuple(each) if isinstance(each, list) else each for each in results)


def arrange(
    op: Operator, args: Sequence[Any], keywords: dict[str, Any], outputs: Any
) -> tuple[Any, list[Any], dict[str, Any]]:
    """The overload for a call of the library's function, with its inputs and attrs."""
    signature = op.signature
    inputs = [*args, *(keywords.pop(t.name, None) for t in signature.inputs[len(args) :])]
    inputs = [
        list(e or ()) if t.variadic else e for t, e in zip(signature.inputs, inputs, strict=True)
    ]
    attrs = _dispatcher_attrs(op, keywords) if signature.attrs or keywords else {}
    if outputs is not None and op.declared.schema_by_name:
        signature.choose_outputs(outputs)
        attrs["outputs"] = list(outputs)
    return op.overload(attrs), inputs, attrs


def _dispatcher_attrs(op: Operator, given: dict[str, Any]) -> dict[str, Any]:
    """Checked first, so that a mistake reads as it does beside NumPy's arrays."""
    if unknown := given.keys() - op.attr_names:
        raise TypeError(f"{op.name}: there is no input or attr {min(unknown)!r}")
    attrs = {}
    for attr in op.signature.attrs:
        if attr.name not in given:
            if not hasattr(op.inference, attr.name):
                raise TypeError(f"{op.name}: the attr {attr.name} is missing")
        elif (value := op.read_attr(attr, given[attr.name])) is not None:
            attrs[attr.name] = getattr(torch, value) if attr.type == "dtype" else value
    return attrs


def _call_into(op: Operator, inputs: list[Any], attrs: dict[str, Any], out: Any) -> Any:
    targets = leaves(out)
    if is_recorded(inputs, targets):
        raise RuntimeError(f"{op.name}: `out` has no gradient, but a tensor requires one")
    if any(
        type(tensor) not in (torch.Tensor, torch.nn.Parameter) for tensor in leaves([inputs, out])
    ):
        raise TypeError(f"{op.name}: `out` works only with plain tensors")
    written = targets + op.written(inputs)
    if any(tensor.is_neg() or tensor.is_conj() for tensor in written):
        raise ValueError(f"{op.name}: a lazily negated or conjugated view cannot be written")
    inputs = map_nested(lambda tensor: tensor.resolve_neg().resolve_conj(), inputs)
    try:
        return op.function._run(HOST, *inputs, **op.own_attrs(attrs), out=out)
    finally:
        torch.autograd.graph.increment_version(written)
