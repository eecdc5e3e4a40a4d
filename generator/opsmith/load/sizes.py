"""Reads `sizes`, the dimensions that only `compute` finds, as parts that later stages know.

In the outputs' shapes each becomes a `let`: its bound for a kernel, and unknown for inference.
`compute` gains a last step, which writes the outputs' true shapes to one more output.
"""

import ast
import copy
import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from opsmith.errors import SpecError
from opsmith.load.code import Code, mistake, parse_expression, parse_statements
from opsmith.load.document import Node
from opsmith.model import MAX_RANK, TRUE_SHAPES, Op, Tensor

# No spec can spell it, so only this module calls it.
BOUNDED = "at most"


def bound_name(size: str) -> str:
    return f"most_{size}"


def with_sizes(op: Op, bounds: Mapping[str, Code]) -> Op:
    if not bounds:
        return op
    origin = next(iter(bounds.values())).origin
    if op.compute is None:
        raise SpecError(origin.at, "only `compute` can find a size, and the op has none")
    _check_uses(op, bounds)
    lets = {bound_name(name): _bounded(code) for name, code in bounds.items()}
    outputs = [dataclasses.replace(t, shape=_at_bounds(t.shape, bounds)) for t in op.outputs]
    shape = parse_expression(Node(f"({len(outputs)}, {MAX_RANK})", origin.at))
    tree = copy.copy(op.compute.tree)
    last_step = parse_statements(Node("\n".join(_last_step(op, bounds)), origin.at))
    tree.body = [*tree.body, *last_step.tree.body]
    return dataclasses.replace(
        op,
        sizes=bounds,
        lets={**op.lets, **lets},
        outputs=(*outputs, Tensor(TRUE_SHAPES, origin.at, "", "int64", shape)),
        compute=dataclasses.replace(op.compute, tree=tree),
    )


def _check_uses(op: Op, bounds: Mapping[str, Code]) -> None:
    assert op.compute
    used = set()
    for output in op.outputs:
        assert output.shape
        if output.variadic:
            raise SpecError(output.at, "an op with `sizes` cannot have a variadic output")
        whole = list(_dimensions(output.shape.expression))
        for name in _names(output.shape.tree, bounds):
            if name not in whole:
                message = f"`{name.id}` is not known yet, so it can only be one whole dimension"
                raise mistake(name, message, f"write it as in `(*outer, {name.id})`")
            used.add(name.id)
    others = [*op.shape_code, *bounds.values()]
    for name in (name for code in others for name in _names(code.tree, bounds)):
        raise mistake(name, f"only outputs' shapes and `compute` can use the size `{name.id}`")
    assigned = {n.id for n in _names(op.compute.tree, bounds) if isinstance(n.ctx, ast.Store)}
    for size, code in bounds.items():
        if size not in used:
            raise SpecError(code.origin.at, f"no output's shape has the size `{size}`")
        if size not in assigned:
            raise SpecError(code.origin.at, f"`compute` never assigns the size `{size}`")


def _names(tree: ast.AST, among: Mapping[str, Code]) -> Iterator[ast.Name]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in among)


def _dimensions(shape: ast.expr) -> Iterator[ast.expr]:
    if isinstance(shape, ast.IfExp):
        yield from (*_dimensions(shape.body), *_dimensions(shape.orelse))
    elif isinstance(shape, ast.Tuple | ast.List):
        yield from shape.elts


def _bounded(bound: Code) -> Code:
    call = parse_expression(Node("f(x)", bound.origin.at))
    assert isinstance(call.expression, ast.Call) and isinstance(call.expression.func, ast.Name)
    call.expression.func.id, call.expression.args = BOUNDED, [bound.expression]
    return dataclasses.replace(bound, tree=call.tree)


def _at_bounds(shape: Code | None, bounds: Mapping[str, Code]) -> Code:
    def renamed(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(renamed, node))
        if not isinstance(node, ast.AST):
            return node
        result = copy.copy(node)
        vars(result).update({field: renamed(value) for field, value in ast.iter_fields(node)})
        if isinstance(result, ast.Name) and result.id in bounds:
            result.id = bound_name(result.id)
        return result

    assert shape
    return dataclasses.replace(shape, tree=renamed(shape.tree))


def _last_step(op: Op, bounds: Mapping[str, Code]) -> Iterator[str]:
    for size in bounds:
        yield f'assert 0 <= {size} <= {bound_name(size)}, "`{size}` is outside its bound"'
    for row, output in enumerate(op.outputs):
        assert output.shape
        indent = "  " * output.optional
        if output.optional:
            yield f"if {output.name} is not None:"
        yield f"{indent}for true_axis, true_size in enumerate({ast.unparse(output.shape.expression)}):"
        yield f"{indent}  {TRUE_SHAPES}[{row}, true_axis] = true_size"
