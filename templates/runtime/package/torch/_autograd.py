"""Records a call for autograd, and runs the spec's gradients at backward."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch

from .._foreign import map_nested
from ._host import in_forward_mode
from ._operator import OPERATORS, Operator

_KEY = torch._C.DispatchKey
_LISTS = frozenset((list, tuple))
_is_only_device: dict[int, bool] = {}

Counts = tuple[int | None, ...]
"""For each input or result, the length of its list, or None if it is not one."""


def is_recorded(*tensors: Any) -> bool:
    return (torch.is_grad_enabled() and torch._C._any_requires_grad(*tensors)) or in_forward_mode()


def autograd_kernel(op: Operator, keys: Any, /, *inputs: Any, **attrs: Any) -> Any:
    if not is_recorded(*inputs):
        return _below_autograd(op, keys, *inputs, **attrs)
    if op.mutates:
        raise RuntimeError(f"{op.name} writes in place and has no gradient: use torch.no_grad()")
    return record(op, functools.partial(_below_autograd, op, keys), inputs, attrs)


def _below_autograd(op: Operator, keys: Any, /, *inputs: Any, **attrs: Any) -> Any:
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


def record(
    op: Operator, run: Callable[..., Any], inputs: Sequence[Any], attrs: dict[str, Any]
) -> Any:
    """Gives `run(*inputs, **attrs)`, with a node for autograd."""
    call = _Call(op, run, inputs, attrs)
    flat = _node_type(op).apply(call, *call.flat_inputs)
    if "outputs" in attrs:
        return list(flat)
    places = call.plan.outputs.values()
    results = [flat[at] if isinstance(at, int) else list(flat[at]) for at in places]
    return results[0] if len(results) == 1 else tuple(results)


def _flattened(entries: Sequence[Any]) -> tuple[Sequence[Any], Counts]:
    """Autograd sees no tensor inside a list."""
    if _LISTS.isdisjoint(map(type, entries)):
        return entries, (None,) * len(entries)
    groups = [entry if type(entry) in _LISTS else None for entry in entries]
    pairs = zip(groups, entries, strict=True)
    flat = [each for group, entry in pairs for each in ([entry] if group is None else group)]
    return flat, tuple(None if group is None else len(group) for group in groups)


def _places(names: list[str], counts: Counts) -> dict[str, int | slice]:
    places: dict[str, int | slice] = {}
    start = 0
    for name, count in zip(names, counts, strict=False):
        places[name] = start if count is None else slice(start, start + count)
        start += 1 if count is None else count
    return places


def _numbers(place: int | slice) -> range:
    return range(place, place + 1) if isinstance(place, int) else range(place.start, place.stop)


class _Plan:
    """Where each name lies among the flat inputs and results. Calls of one form share it."""

    def __init__(
        self, op: Operator, inputs: Counts, returned: tuple[int, ...], outputs: Counts
    ) -> None:
        signature = op.signature
        self.inputs = _places([tensor.name for tensor in signature.inputs], inputs)
        self.outputs = _places([signature.outputs[n].name for n in returned], outputs)
        self.input_names = [name for name, at in self.inputs.items() for _ in _numbers(at)]
        self.output_names = [name for name, at in self.outputs.items() for _ in _numbers(at)]
        self.formulas = [
            (names, formula, formula.__code__.co_varnames[1 : formula.__code__.co_argcount])
            for names, formula in op.declared.gradients.items()
        ]
        self.needs = {name for _, _, needs in self.formulas for name in needs}
        every = self.input_names + self.output_names
        self.saved = [at for at, name in enumerate(every) if name in self.needs]
        kept = {
            name: None if isinstance(place, int) else len(_numbers(place))
            for name, place in (self.inputs | self.outputs).items()
            if name in self.needs
        }
        self.saved_places = _places(list(kept), tuple(kept.values()))
        self.defaults = dict.fromkeys(self.needs) | {
            attr.name: getattr(op.inference, attr.name, None) for attr in signature.attrs
        }
        self.call_op = functools.partial(_call_op, op)


_plan = functools.lru_cache(maxsize=4096)(_Plan)


class _Call:
    __slots__ = ("op", "run", "inputs", "attrs", "flat_inputs", "counts", "plan")
    plan: _Plan

    def __init__(
        self, op: Operator, run: Callable[..., Any], inputs: Sequence[Any], attrs: dict[str, Any]
    ) -> None:
        self.op, self.run, self.inputs, self.attrs = op, run, inputs, attrs
        self.flat_inputs, self.counts = _flattened(inputs)


def _forward(ctx: Any, call: _Call, *inputs: Any) -> tuple[torch.Tensor, ...]:
    op, attrs = call.op, call.attrs
    results, returned = call.run(*call.inputs, **attrs), op.returned(attrs)
    if "outputs" in attrs:
        results = op.grouped(results, attrs)
    elif len(returned) == 1:
        results = (results,)
    flat, counts = _flattened(results)
    plan = call.plan = _plan(op, call.counts, returned, counts)
    every = (*inputs, *flat)
    ctx.save_for_backward(*[every[at] for at in plan.saved])
    # None then tells an output that the loss does not use, which needs no formula.
    ctx.set_materialize_grads(False)
    blanks = [(each.shape, each.dtype, each.device) for each in flat] if len(flat) > 1 else ()
    ctx.call = op, plan, attrs, blanks
    return tuple(flat)


def _backward(ctx: Any, *incoming: torch.Tensor | None) -> tuple[torch.Tensor | None, ...]:
    op, plan, attrs, blanks = ctx.call
    outgoing: list[torch.Tensor | None] = [None] * len(plan.input_names)
    used = [plan.output_names[at] for at, each in enumerate(incoming) if each is not None]
    if not used:
        return None, *outgoing

    saved, values = ctx.saved_tensors, plan.defaults | op.own_attrs(attrs)
    for name, place in plan.saved_places.items():
        values[name] = saved[place]
    for name, place in plan.outputs.items():
        if f"grad_{name}" not in plan.needs:
            continue
        if len(used) == len(incoming):
            values[f"grad_{name}"] = incoming[place]
        else:
            filled = functools.partial(_gradient_or_zeros, incoming, blanks)
            values[f"grad_{name}"] = map_nested(filled, tuple(range(len(incoming)))[place])

    needed = ctx.needs_input_grad[1:]
    wanted = [plan.input_names[at] for at, is_needed in enumerate(needed) if is_needed]
    found = _gradients(op, plan, wanted, used, values)
    for name in wanted:
        outgoing[plan.inputs[name]] = found[name]
    return None, *[each if needed[at] else None for at, each in enumerate(outgoing)]


def _gradient_or_zeros(incoming: Sequence[Any], blanks: Sequence[Any], at: int) -> Any:
    shape, dtype, device = blanks[at]
    return torch.zeros(shape, dtype=dtype, device=device) if incoming[at] is None else incoming[at]


def _gradients(
    op: Operator, plan: _Plan, wanted: list[str], used: list[str], values: dict[str, Any]
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for names, formula, needs in plan.formulas:
        if set(wanted).isdisjoint(names):
            continue
        if lost := [name for name in used if f"grad_{name}" not in plan.needs]:
            raise NotImplementedError(f"{op.name} has no gradient through its output {lost[0]}")
        results = formula(plan.call_op, *[values[name] for name in needs])
        if len(names) == 1:
            found[names[0]] = results
        elif results is not None:
            found.update(zip(names, results, strict=True))
    for name in wanted:
        if found.get(name) is None:
            message = f"{op.name} has no gradient for {name}"
            covered = any(name in names for names in op.declared.gradients)
            advice = " with these attrs" if covered else ". Give its spec a `grad`, or detach it"
            raise NotImplementedError(message + advice)
    return found


def _call_op(caller: Operator, name: str, /, *inputs: Any, **keywords: Any) -> Any:
    return _callee(caller, name).function(*inputs, **keywords)


@functools.cache
def _callee(caller: Operator, name: str) -> Operator:
    """An op of the caller's own namespace comes first."""
    sibling = f"{caller.name.rpartition('.')[0]}.{name}"
    if not (callee := OPERATORS.get(sibling) or OPERATORS.get(name)):
        raise NotImplementedError(f"{caller.name} has no gradient here: {name} has no kernel")
    return callee


@functools.cache
def _node_type(op: Operator) -> Any:
    """A class for each op, so that a `grad_fn` shows its name."""
    members = {"forward": staticmethod(_forward), "backward": staticmethod(_backward)}
    return type(op.name.replace(".", "_"), (torch.autograd.Function,), members)
