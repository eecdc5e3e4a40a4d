"""Records a call for autograd, and runs the spec's gradients at backward."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from .._foreign import leaves, map_nested
from ._host import in_forward_mode
from ._operator import OPERATORS, Operator

_KEY = torch._C.DispatchKey
_is_only_device: dict[int, bool] = {}


def is_recorded(*tensors: Any) -> bool:
    return (torch.is_grad_enabled() and torch._C._any_requires_grad(*tensors)) or in_forward_mode()


def autograd_kernel(op: Operator, keys: Any, /, *inputs: Any, **attrs: Any) -> Any:
    if not is_recorded(*inputs):
        return _below_autograd(op, keys, inputs, attrs)
    if op.mutates:
        raise RuntimeError(f"{op.name} writes in place and has no gradient: use torch.no_grad()")
    call = _Call(op, keys, attrs, _outline(inputs))
    flat = _node_type(op).apply(call, *leaves(inputs))
    return _refill(call.results, iter(flat))


def _below_autograd(op: Operator, keys: Any, inputs: Sequence[Any], attrs: dict[str, Any]) -> Any:
    if (is_last := _is_only_device.get(keys.raw_repr())) is None:
        rest = (keys & torch._C._after_autograd_keyset).remove(_KEY.ADInplaceOrView)
        is_last = rest.highestPriorityTypeId() in (_KEY.CPU, _KEY.CUDA)
        _is_only_device[keys.raw_repr()] = is_last
    if is_last:
        # A second trip through the dispatcher would only come back to this.
        return op.run(*inputs, **attrs)
    with torch._C._AutoDispatchBelowAutograd():
        keys &= torch._C._after_autograd_keyset
        return op.overload(attrs).redispatch(keys, *inputs, **attrs)


def _outline(tensors: Any) -> Any:
    """How the tensors are nested, without keeping them."""
    return map_nested(lambda _: True, tensors)


def _refill(outline: Any, tensors: Iterator[Any]) -> Any:
    return map_nested(lambda _: next(tensors), outline)


@dataclass(slots=True)
class _Call:
    op: Operator
    keys: Any
    attrs: dict[str, Any]
    inputs: Any
    results: Any = None

    def name_inputs(self, flat: Sequence[Any]) -> dict[str, Any]:
        entries = _refill(self.inputs, iter(flat))
        names = [tensor.name for tensor in self.op.signature.inputs]
        return dict.fromkeys(names) | dict(zip(names, entries, strict=False))

    def name_outputs(self, flat: Sequence[Any]) -> dict[str, Any]:
        outputs, numbers = self.op.signature.outputs, self.op.returned(self.attrs)
        if "outputs" in self.attrs:
            entries = self.op.grouped(flat, self.attrs)
        else:
            entries = _refill(self.results if len(numbers) > 1 else [self.results], iter(flat))
        named = {outputs[n].name: entry for n, entry in zip(numbers, entries, strict=True)}
        return dict.fromkeys(tensor.name for tensor in outputs) | named


def _needs(formula: Callable[..., Any]) -> tuple[str, ...]:
    return formula.__code__.co_varnames[1 : formula.__code__.co_argcount]


@functools.cache
def _all_needs(op: Operator) -> frozenset[str]:
    return frozenset(name for each in op.declared.gradients.values() for name in _needs(each))


def _forward(ctx: Any, call: _Call, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
    results = _below_autograd(call.op, call.keys, _refill(call.inputs, iter(tensors)), call.attrs)
    call.results, flat = _outline(results), leaves(results)
    named = call.name_inputs(tensors) | call.name_outputs(flat)
    kept = {name: entry for name, entry in named.items() if name in _all_needs(call.op)}
    ctx.call, ctx.kept = call, {name: _outline(entry) for name, entry in kept.items()}
    ctx.save_for_backward(*leaves(list(kept.values())))
    # None then tells an output that the loss does not use, which needs no formula.
    ctx.set_materialize_grads(False)
    ctx.blanks = [(tensor.shape, tensor.dtype, tensor.device) for tensor in flat]
    return tuple(flat)


def _backward(ctx: Any, *incoming: torch.Tensor | None) -> tuple[torch.Tensor | None, ...]:
    call: _Call = ctx.call
    op, saved = call.op, iter(ctx.saved_tensors)
    values = {name: _refill(outline, saved) for name, outline in ctx.kept.items()}
    values |= {a.name: getattr(op.inference, a.name, None) for a in op.signature.attrs}
    values |= op.own_attrs(call.attrs)

    def gradient_or_zeros(place: int) -> torch.Tensor:
        shape, dtype, device = ctx.blanks[place]
        given = incoming[place]
        return torch.zeros(shape, dtype=dtype, device=device) if given is None else given

    used = []
    for name, places in call.name_outputs(range(len(incoming))).items():
        if f"grad_{name}" in _all_needs(op):
            values[f"grad_{name}"] = map_nested(gradient_or_zeros, places)
        if any(incoming[place] is not None for place in leaves(places)):
            used.append(name)

    wanted = ctx.needs_input_grad[1:]
    places = call.name_inputs(range(len(wanted)))
    names = [name for name, own in places.items() if any(wanted[p] for p in leaves(own))]
    found = _gradients(op, names, used, values) if used else {}
    outgoing: list[torch.Tensor | None] = [None] * len(wanted)
    for name, gradient in found.items():
        for place, tensor in zip(leaves(places[name]), leaves(gradient), strict=True):
            outgoing[place] = tensor if wanted[place] else None
    return None, *outgoing


def _gradients(
    op: Operator, wanted: list[str], used: list[str], values: dict[str, Any]
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for names, formula in op.declared.gradients.items():
        if not any(name in wanted for name in names):
            continue
        needs = _needs(formula)
        if lost := [name for name in used if f"grad_{name}" not in _all_needs(op)]:
            raise NotImplementedError(f"{op.name} has no gradient through its output {lost[0]}")
        results = formula(functools.partial(_call_op, op), *[values[name] for name in needs])
        if len(names) == 1:
            results = (results,)
        if results is not None:
            found.update(zip(names, results, strict=True))
    for name in wanted:
        if found.get(name) is None:
            message = f"{op.name} has no gradient for {name}"
            covered = any(name in names for names in op.declared.gradients)
            advice = " with these attrs" if covered else ". Give its spec a `grad`, or detach it"
            raise NotImplementedError(message + advice)
    return {name: found[name] for name in wanted}


def _call_op(caller: Operator, name: str, /, *inputs: Any, **keywords: Any) -> Any:
    """An op of the caller's own namespace comes first."""
    sibling = f"{caller.name.rpartition('.')[0]}.{name}"
    if not (callee := OPERATORS.get(sibling) or OPERATORS.get(name)):
        raise NotImplementedError(f"{caller.name} has no gradient here: {name} has no kernel")
    return callee.function(*inputs, **keywords)


@functools.cache
def _node_type(op: Operator) -> Any:
    """A class for each op, so that a `grad_fn` shows its name."""
    members = {"forward": staticmethod(_forward), "backward": staticmethod(_backward)}
    return type(op.name.replace(".", "_"), (torch.autograd.Function,), members)
