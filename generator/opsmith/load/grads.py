"""Reads `grad`: which call gives the gradient of which inputs."""

import ast
from collections.abc import Iterator, Mapping

from opsmith.errors import SpecError, suggest
from opsmith.load.code import Code, mistake, parse_expression
from opsmith.load.document import Node
from opsmith.model import Op, Tensor


def read_grads(spec: Node, inputs: tuple[Tensor, ...]) -> dict[tuple[str, ...], Code]:
    grads = {}
    remaining = [tensor.name for tensor in inputs]
    for key, at, node in spec.entries("grad"):
        names = tuple(name.strip() for name in key.split(","))
        for name in names:
            if name not in remaining:
                message = f"`{name}` is not an input, or already has a gradient"
                raise SpecError(at, message, suggest(name, remaining))
            remaining.remove(name)
        grads[names] = parse_expression(node)
    return grads


def check_grads(op: Op, catalogue: Mapping[str, Op]) -> None:
    """Each gradient must call an op of the project with arguments that it takes."""
    names = {*(t.name for t in op.tensors), *(a.name for a in op.attrs), *op.lets}
    names |= {f"grad_{output.name}" for output in op.outputs}
    for code in op.grads.values():
        for call in _calls(code.expression):
            written = ast.unparse(call.func)
            callee = catalogue.get(".".join((*op.namespace, written))) or catalogue.get(written)
            if callee is None:
                raise mistake(call, f"there is no op `{written}`", suggest(written, catalogue))
            if len(call.args) > len(callee.inputs):
                raise mistake(call, f"`{written}` takes {len(callee.inputs)} inputs")
            accepted = {
                "outputs",
                *(t.name for t in callee.inputs),
                *(a.name for a in callee.attrs),
            }
            for keyword in call.keywords:
                if keyword.arg not in accepted:
                    advice = suggest(keyword.arg or "", accepted)
                    raise mistake(keyword, f"`{written}` has no `{keyword.arg}`", advice)
            for argument in call.args:
                if isinstance(argument, ast.Name) and argument.id not in names:
                    advice = suggest(argument.id, names)
                    raise mistake(argument, f"unknown name `{argument.id}`", advice)


def _calls(node: ast.expr) -> Iterator[ast.Call]:
    match node:
        case ast.Call():
            yield node
        case ast.IfExp():
            yield from _calls(node.body)
            yield from _calls(node.orelse)
        case ast.Constant(value=None):
            pass
        case _:
            raise mistake(node, "a gradient is a call of another op, or None")
