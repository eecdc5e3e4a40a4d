"""Reads `grad`: which call gives the gradient of which inputs."""

import ast
from collections.abc import Iterator, Mapping

from opsmith.errors import SpecError, SpecErrors, suggest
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
    names = op.grad_names
    found: list[SpecError] = []
    for inputs, code in op.grads.items():
        answers = list(_calls(code.expression))
        for call in calls_in(code.expression):
            written = ast.unparse(call.func)
            callee = catalogue.get(".".join((*op.namespace, written))) or catalogue.get(written)
            if callee is None:
                advice = suggest(written, catalogue)
                found.append(mistake(call, f"there is no op `{written}`", advice))
            else:
                found += _misfits(call, callee, len(inputs) if call in answers else 1)
        called = {node for call in calls_in(code.expression) for node in ast.walk(call.func)}
        for node in ast.walk(code.tree):
            if isinstance(node, ast.Name) and node not in called and node.id not in names:
                found.append(mistake(node, f"unknown name `{node.id}`", suggest(node.id, names)))
    if found:
        raise SpecErrors(found)


def calls_in(node: ast.expr) -> list[ast.Call]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Call)]


def _misfits(call: ast.Call, callee: Op, wanted: int) -> Iterator[SpecError]:
    written, inputs = ast.unparse(call.func), [tensor.name for tensor in callee.inputs]
    keywords = {keyword.arg or "": keyword for keyword in call.keywords}
    accepted = {"outputs", *inputs, *(attr.name for attr in callee.attrs)}
    for name in (name for name in keywords if name not in accepted):
        yield mistake(keywords[name], f"`{written}` has no `{name}`", suggest(name, accepted))
    needed = [tensor.name for tensor in callee.inputs[len(call.args) :] if not tensor.optional]
    needed += [attr.name for attr in callee.attrs if attr.required]
    if len(call.args) > len(inputs):
        yield mistake(
            call, f"`{written}` takes {len(inputs)} inputs", f"they are {', '.join(inputs)}"
        )
    elif accepted.issuperset(keywords) and (missing := [n for n in needed if n not in keywords]):
        yield mistake(call, f"`{written}` also needs `{missing[0]}`")
    results = [tensor.name for tensor in callee.results if not tensor.optional]
    if "outputs" not in keywords and len(results) != wanted:
        message = (
            f"`{written}` gives {', '.join(results)}: {len(results)}, where {wanted} are wanted"
        )
        yield mistake(call, message, "name one input for each of its outputs, as in `a, b:`")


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
