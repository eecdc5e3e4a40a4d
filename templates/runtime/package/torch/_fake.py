"""The fake kernel: an op's own shape rules, run on symbolic sizes."""

import functools
import types
from collections.abc import Sequence
from typing import Any

import torch

from .._foreign import leaves, map_nested
from ..infer import _primitives
from ..infer._dtypes import dtype_name
from ..infer._tensor_info import unchecked
from ._operator import Operator


def fake_kernel(op: Operator, /, *inputs: Any, **attrs: Any) -> Any:
    devices = {tensor.device for tensor in leaves(inputs)} or {torch.device("cpu")}
    if len(devices) > 1:
        raise ValueError(f"{op.name}: expected one device, found {sorted(map(str, devices))}")
    device = devices.pop()
    infos = _infer(op, inputs, op.own_attrs(attrs))

    def empty(info: Any) -> torch.Tensor:
        # A size that the rules cannot know is one that depends on values.
        sizes = [torch.library.get_ctx().new_dynamic_size() if d is None else d for d in info.shape]
        return torch.empty(sizes, dtype=getattr(torch, info.dtype), device=device)

    results = map_nested(empty, infos)
    if "outputs" in attrs:
        return leaves(results)
    results = [list(each) if isinstance(each, tuple) else each for each in results]
    return tuple(results) if len(results) > 1 else (*results, None)[0]


def _infer(op: Operator, inputs: Sequence[Any], attrs: dict[str, Any]) -> tuple[Any, ...]:
    rules: Any = object.__new__(_symbolic_class(op))
    for attr in op.signature.attrs:
        if attr.name in attrs:
            vars(rules)[attr.name] = op.read_attr(attr, attrs[attr.name])

    def describe(is_fixed: bool, tensor: torch.Tensor) -> Any:
        shape = tuple(map(int, tensor.shape) if is_fixed else tensor.shape)
        return unchecked(dtype_name(tensor.dtype), shape)

    # The length of a shape that is given as a tensor decides a rank, so it has to be fixed.
    for fix_lengths in (False, True):
        given = [
            map_nested(functools.partial(describe, fix_lengths and tensor.value_dependent), entry)
            for tensor, entry in zip(op.signature.inputs, inputs, strict=False)
        ]
        infos: tuple[Any, ...] = rules.infer(*given, outputs=attrs.get("outputs"))
        if all(i is not None for i in infos) and all(i.shape is not None for i in leaves(infos)):
            return infos
    raise NotImplementedError(
        f"{op.name}: the rank or number of outputs depends on values, so it cannot be traced"
    )


@functools.cache
def _symbolic_class(op: Operator) -> type:
    """The op's inference class, with the same rules calling other primitives."""
    # Late, since it imports sympy.
    from ._symbolic import PRIMITIVES

    rules = op.inference._shapes
    names = {k: PRIMITIVES if v is _primitives else v for k, v in rules.__globals__.items()}
    return type(op.name, (op.inference,), {"_shapes": types.FunctionType(rules.__code__, names)})
