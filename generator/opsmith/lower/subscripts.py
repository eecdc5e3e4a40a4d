"""Reads what stands between square brackets."""

import ast
from typing import TYPE_CHECKING

from opsmith.ir import build
from opsmith.ir.nodes import Comment, Let, Load
from opsmith.ir.walk import contains
from opsmith.lower import fields, per_element, sequences, tensors, tuples, windows
from opsmith.lower.builder import is_stable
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
    if isinstance(owner, Scalar) and (model := _model_of_formula(e, owner, node)):
        entries = _entries(e, node.slice)
        if not any(_holds_tensors(e, each) for each in entries):
            entries = _as_ints(e, entries)
            if index := _element_index(e, model, entries):
                number = fields.at(e.b, owner, lambda source: tensors.load(e.b, source, index))
                return Scalar(number.expr)
        return _of_tensor(e, e.as_tensor(owner, node.value), entries)
    tensor = e.as_tensor(owner, node.value)
    if _is_list(e, tensor) and isinstance(node.slice, ast.Slice):
        return _of_sequence(e, tensors.as_tuple(e.b, tensor), node.slice)
    return _of_tensor(e, tensor, _entries(e, node.slice))


def _model_of_formula(e: Expressions, field: Scalar, node: ast.Subscript) -> Tensor | None:
    """A tensor of the formula's shape, if a loop may compute just the elements that it asks for.

    A formula with a name is stored once instead, and one with a check must raise for any element.
    """
    b = e.b
    if not b.loop_depth or isinstance(node.value, ast.Name):
        return None
    sources, steps = fields.sources(b, field), b.elements_of(field.expr)[1]
    is_plain = all(isinstance(step, Let | Comment) for step in steps) and is_stable(field.expr)
    is_fixed = not contains(Load, *steps) and not any(s.buffer.memory.writable for s in sources)
    is_alike = all(tuples.same(b, sources[0].shape, other.shape) for other in sources)
    return sources[0] if sources and is_plain and is_fixed and is_alike else None


def _of_tensor(e: Expressions, tensor: Tensor, entries: list[windows.Entry]) -> Value:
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
    values = [e.as_field(part) for part in parts if isinstance(part, Tensor | Scalar)]
    return any(value.is_field for value in values)


def _has_dimensions(e: Expressions, entry: windows.Entry) -> bool:
    assert isinstance(entry, Tuple)
    return any(e.has_dimensions(part) for part in entry.parts if not isinstance(part, Run))


def _as_ints(e: Expressions, entries: list[windows.Entry]) -> list[windows.Entry]:
    return [e.as_ints(each) if isinstance(each, Tuple) else each for each in entries]


def _element_index(e: Expressions, tensor: Tensor, entries: list[windows.Entry]) -> Tuple | None:
    """The subscripts, unless they select a view."""
    picks = [each for each in entries if isinstance(each, Tuple)]
    index = Tuple(tuple(part for each in picks for part in each.parts))
    spare = e.b.linear(build.sub(tuples.length(tensor.shape), tuples.length(index)))
    # With an unknown number of dimensions to spare, only a declared pack makes it a view.
    is_short = e.b.at_most(build.ZERO, spare.expr()) and spare.value != 0
    return None if len(picks) < len(entries) or (is_short and index.parts) else index


def _select(e: Expressions, tensor: Tensor, entries: list[windows.Entry]) -> Tensor | Element:
    b, entries = e.b, _as_ints(e, entries)
    if index := _element_index(e, tensor, entries):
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
