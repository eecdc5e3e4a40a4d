"""Outputs with `sizes`. A run fills them at their bounds, and then says how much counts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .calls import Argument, Operand, Unreadable
from .expressions import Scope
from .scalars import Number
from .shape_expressions import ShapeEvaluator
from .spec import Spec


def _shapes(spec: Spec, scope: Scope, sizes: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    inner = Scope(scope)
    inner.update(sizes)
    outputs = [output for output in spec.outputs if output.name in names]
    return {o.name: ShapeEvaluator().value(o.shape, inner) for o in outputs if o.shape}


def as_inferred(spec: Spec, scope: Scope, outputs: dict[str, Argument]) -> dict[str, Argument]:
    """The outputs with None for each size."""
    if not spec.sizes:
        return outputs
    shapes = _shapes(spec, scope, dict.fromkeys(spec.sizes), list(outputs))
    return {n: replace(o, shape=shapes[n]) for n, o in outputs.items() if isinstance(o, Operand)}


def corners(
    spec: Spec, scope: Scope, after_run: Scope, names: list[str]
) -> dict[str, tuple[Any, ...]] | None:
    """The subscript of what counts in each output, or None if a size passed its bound."""
    found = {name: after_run[name] for name in spec.sizes}
    if not all(isinstance(size, Number) for size in found.values()):
        raise Unreadable("a size is not a number")
    sizes = {name: int(size.value) for name, size in found.items()}
    if not all(0 <= size <= scope[name] for name, size in sizes.items()):
        return None
    shapes = _shapes(spec, scope, sizes, names)
    return {name: (*map(slice, shape), ...) for name, shape in shapes.items()}
