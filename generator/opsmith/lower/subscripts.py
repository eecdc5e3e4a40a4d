"""Reads what stands between square brackets."""

import ast
from typing import TYPE_CHECKING

from opsmith.ir import build
from opsmith.lower import per_element, sequences, tensors, tuples, windows
from opsmith.lower.frames import snapshot_tuple
from opsmith.lower.values import Absent, Run, Scalar, Series, Tensor, Tuple, Value

if TYPE_CHECKING:
    from opsmith.lower.expressions import Expressions

Element = tuple[Tensor, Tuple]
"""A tensor, and a subscript for each of its dimensions."""


def read(e: Expressions, node: ast.Subscript) -> Value:
    with e.b.unguarded():
        owner = e.lower(node.value)
    if not (isinstance(owner, Tensor) or (isinstance(owner, Scalar) and owner.is_field)):
        return _of_sequence(e, e.as_sequence(owner, node.value), node.slice)
    if _is_everything(node.slice):
        return owner
    tensor = e.as_tensor(owner, node.value)
    if _is_list(e, tensor) and isinstance(node.slice, ast.Slice):
        return _of_sequence(e, tensors.as_tuple(e.b, tensor), node.slice)
    entries = _entries(e, node.slice)
    if any(_holds_tensors(e, entry) for entry in entries):
        return _gathered(e, tensor, entries)
    found = _select(e, tensor, entries)
    return found if isinstance(found, Tensor) else tensors.load(e.b, *found)


def target(e: Expressions, node: ast.Subscript) -> Tensor | Element:
    """What an assignment to the subscript stores into."""
    owner = e.lower(node.value)
    if isinstance(owner, Series) or (isinstance(owner, Tuple) and not tuples.is_numeric(owner)):
        return e.as_tensor(_of_sequence(e, owner, node.slice), node)
    if isinstance(owner, Tuple):
        raise e.b.error("a tuple cannot be changed", "make it a list with `list(...)`")
    tensor = e.as_tensor(owner, node.value)
    if _is_everything(node.slice):
        return tensor
    entries = _entries(e, node.slice)
    if any(_holds_tensors(e, entry) and _has_dimensions(e, entry) for entry in entries):
        message = "a store takes single subscripts, not whole tensors of them"
        raise e.b.error(message, "scatter in a loop: `y[at[k]] = x[k]`")
    return _select(e, tensor, entries)


def _is_everything(index: ast.expr) -> bool:
    if isinstance(index, ast.Slice):
        return not (index.lower or index.upper or index.step)
    return isinstance(index, ast.Constant) and index.value is Ellipsis


def _is_list(e: Expressions, tensor: Tensor) -> bool:
    return e.b.origins.get(tensor.buffer.memory) in e.local_types.lists


def _of_sequence(e: Expressions, items: Tuple | Series, index: ast.expr) -> Value:
    if isinstance(index, ast.Slice):
        bounds = _slice(e, index)
        return sequences.sliced(e.b, items, bounds.start, bounds.stop, bounds.step)
    return sequences.subscript(e.b, items, e.integer(index))


def _slice(e: Expressions, node: ast.Slice) -> windows.Slice:
    start, stop, step = (e.integer(n) if n else None for n in (node.lower, node.upper, node.step))
    return windows.Slice(start, stop, step or build.ONE)


def _entries(e: Expressions, index: ast.expr) -> list[windows.Entry]:
    def entry(node: ast.expr) -> windows.Entry:
        if isinstance(node, ast.Slice):
            return _slice(e, node)
        if isinstance(node, ast.Constant) and node.value is Ellipsis:
            return windows.Rest()
        if isinstance(node, ast.Starred):
            return e.flat_tuple(node.value)
        value = e.lower(node)
        if isinstance(value, Absent):
            return windows.NewAxis()
        return value if isinstance(value, Tuple) and node is index else Tuple((value,))

    return list(map(entry, index.elts if isinstance(index, ast.Tuple) else [index]))


def _holds_tensors(e: Expressions, entry: windows.Entry) -> bool:
    parts = entry.parts if isinstance(entry, Tuple) else ()
    fields = [e.as_field(part) for part in parts if isinstance(part, Tensor | Scalar)]
    return any(field.is_field for field in fields)


def _has_dimensions(e: Expressions, entry: windows.Entry) -> bool:
    assert isinstance(entry, Tuple)
    return any(e.has_dimensions(part) for part in entry.parts if not isinstance(part, Run))


def _select(e: Expressions, tensor: Tensor, entries: list[windows.Entry]) -> Tensor | Element:
    b = e.b
    entries = [e.as_ints(each) if isinstance(each, Tuple) else each for each in entries]
    picks = [each for each in entries if isinstance(each, Tuple)]
    if len(picks) == len(entries):
        index = Tuple(tuple(part for each in picks for part in each.parts))
        spare = b.linear(build.sub(tuples.length(tensor.shape), tuples.length(index)))
        # With an unknown number of dimensions to spare, only a declared pack makes it a view.
        is_short = b.at_most(build.ZERO, spare.expr()) and spare.value != 0
        if not (is_short and index.parts):
            return tensor, index
    held = [
        snapshot_tuple(b, each, "index") if isinstance(each, Tuple) else each for each in entries
    ]
    return windows.subscript(b, tensor, held)


def _gathered(e: Expressions, tensor: Tensor, entries: list[windows.Entry]) -> Value:
    """Whole tensors as subscripts: one element for each of their broadcast."""
    parts = [part for each in entries if isinstance(each, Tuple) for part in each.parts]
    if not all(isinstance(each, Tuple) for each in entries):
        raise e.b.error("a whole tensor cannot be a subscript beside a slice", "use a loop")
    operands = [e.as_field(part) for part in parts if not isinstance(part, Run)]

    def load(numbers: list[Scalar]) -> Value:
        index = tuple(part if isinstance(part, Run) else numbers.pop(0) for part in parts)
        return tensors.load(e.b, tensor, e.as_ints(Tuple(index)))

    return per_element.run(e.b, operands, load)
