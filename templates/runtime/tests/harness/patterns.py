"""Matching the inputs' shapes against their patterns."""

import ast
from dataclasses import dataclass
from functools import cache

from .calls import Operand, Rejection, Shape, parts
from .expressions import Scope, Unbound
from .shape_expressions import ShapeEvaluator
from .spec import Spec, TensorSpec

MAX_RANK = 8


@dataclass(frozen=True)
class Element:
    """One place in a pattern: a name to bind, an expression to match, or neither for `_`."""

    is_pack: bool
    name: str | None = None
    expression: ast.expr | None = None


@cache
def patterns_of(spec: Spec) -> dict[str, list[Element]]:
    """Each input's pattern. One that has none matches as `(*_,)`."""

    def element(node: ast.expr) -> Element:
        inner = node.value if isinstance(node, ast.Starred) else node
        if isinstance(inner, ast.Name) and inner.id not in spec.declared:
            return Element(inner is not node, name=None if inner.id == "_" else inner.id)
        return Element(inner is not node, expression=inner)

    def pattern(node: ast.expr | None) -> list[Element]:
        if node is None:
            return [Element(is_pack=True)]
        if isinstance(node, ast.Tuple | ast.List):
            return [element(item) for item in node.elts]
        return [element(ast.Starred(node, ast.Load()))]

    return {tensor.name: pattern(tensor.shape) for tensor in spec.inputs}


def shape_rule(tensor: TensorSpec) -> str:
    return f"shape of {tensor.name}"


def match_patterns(spec: Spec, scope: Scope, evaluator: ShapeEvaluator) -> None:
    """Binds the patterns' names in `scope`, and then checks their expressions."""
    waiting = [(tensor, part) for tensor in spec.inputs for part in parts(scope[tensor.name])]
    to_match: list[tuple[TensorSpec, ast.expr, int | Shape]] = []
    progress = 0
    while waiting:
        # Where a pattern splits may hang on a name that a later input binds.
        postponed = []
        for tensor, operand in waiting:
            pattern = patterns_of(spec)[tensor.name]
            try:
                pieces = _split(tensor, pattern, operand, scope, evaluator)
                for element, piece in zip(pattern, pieces, strict=True):
                    if element.expression is not None:
                        to_match.append((tensor, element.expression, piece))
                    elif element.name and scope.setdefault(element.name, piece) != piece:
                        raise ValueError(f"`{element.name}` differs")
            except Unbound:
                postponed.append((tensor, operand))
            except ValueError as error:
                raise Rejection(shape_rule(tensor), ValueError, progress=progress) from error
            else:
                progress += 1
        if len(postponed) == len(waiting):
            raise Unbound(f"nothing says where the packs of `{waiting[0][0].name}` end")
        waiting = postponed
    for tensor, expression, piece in to_match:
        progress += 1
        try:
            if evaluator.value(expression, scope) != piece:
                raise ValueError("an expression in the pattern differs")
        except ValueError as error:
            raise Rejection(shape_rule(tensor), ValueError, progress=progress) from error


def _split(
    tensor: TensorSpec,
    pattern: list[Element],
    operand: Operand,
    scope: Scope,
    evaluator: ShapeEvaluator,
) -> list[int | Shape]:
    """Cuts a shape into one piece for each element of its pattern."""
    rank = len(operand.shape)
    lengths: list[int | None] = [None if element.is_pack else 1 for element in pattern]
    if lengths.count(None) > 1 and tensor.axis is not None:
        axis = evaluator.value(tensor.axis, scope)
        if not isinstance(axis, int):
            raise ValueError("the input that gives the axis has the wrong rank")
        first = lengths.index(None)
        lengths[first] = (axis + rank if axis < 0 else axis) - first
    for at, element in enumerate(pattern):
        if lengths[at] is None and lengths.count(None) > 1:
            lengths[at] = _known_length(element, scope, evaluator)
    if lengths.count(None) > 1:
        raise Unbound(tensor.name)
    spare = rank - sum(length or 0 for length in lengths)
    settled = [spare if length is None else length for length in lengths]
    if rank > MAX_RANK or sum(settled) != rank or min(settled, default=0) < 0:
        raise ValueError("the rank does not fit")
    pieces: list[int | Shape] = []
    start = 0
    for element, length in zip(pattern, settled, strict=True):
        run = operand.shape[start : start + length]
        pieces.append(run if element.is_pack else run[0])
        start += length
    return pieces


def _known_length(pack: Element, scope: Scope, evaluator: ShapeEvaluator) -> int | None:
    try:
        if pack.expression is not None:
            return len(evaluator.value(pack.expression, scope))
        return len(scope[pack.name]) if pack.name else None
    except Unbound:
        return None
