"""Pairs the arguments of a call with the parameters of a `def`."""

import ast

from opsmith.lower import reductions, tuples
from opsmith.lower.expressions import Expressions
from opsmith.lower.sequences import Comprehension
from opsmith.lower.values import Run, Scalar, Tensor, Value

_TAKE_TENSORS = (
    *("argsort", "broadcast_to", "enumerate", "len", "list", "reshape", "reversed"),
    *("transpose", "tuple", "window", "zip"),
)


def arguments(e: Expressions, node: ast.FunctionDef, call: ast.Call) -> dict[str, Value]:
    spec = node.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = positional + [parameter.arg for parameter in spec.kwonlyargs]
    defaults = dict(zip(reversed(positional), reversed(spec.defaults), strict=False))
    defaults |= {p.arg: d for p, d in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if d}
    values = [value for at in range(len(call.args)) for value in _spread(e, *call.args[at:])]
    given = dict(zip(positional, values, strict=False))
    keywords = {keyword.arg or "": keyword.value for keyword in call.keywords}
    written = defaults | keywords
    if len(values) > len(given) or given.keys() & keywords or {*given, *written} != set(names):
        raise e.b.error(f"these arguments do not fit `{node.name}({', '.join(names)})`")
    return {name: given[name] if name in given else e.lower(written[name]) for name in names}


def _spread(e: Expressions, argument: ast.expr, *later: ast.expr) -> list[Value]:
    if not isinstance(argument, ast.Starred):
        return [e.operand(argument, *later)]
    items = e.flat_tuple(argument.value)
    if not tuples.is_fixed(items):
        raise e.b.error("only a tuple of known length can be spread here", "pass it whole")
    return [part for part in items.parts if not isinstance(part, Run)]


def elementwise(e: Expressions, node: ast.FunctionDef, given: dict[str, Value]) -> list[str]:
    """The parameters that are given whole tensors, and that could as well be numbers."""
    if not any(isinstance(part, ast.Return) and part.value for part in ast.walk(node)):
        return []
    whole = {name for part in ast.walk(node) for name in _used_whole(e, part)}
    return [
        name
        for name, value in given.items()
        if name not in whole and isinstance(value, Tensor | Scalar) and e.as_field(value).is_field
    ]


def _used_whole(e: Expressions, node: ast.AST) -> frozenset[str]:
    match node:
        case ast.Subscript(value=ast.Name() as name) | ast.Attribute(value=ast.Name() as name):
            return e.liveness.reads(name)
        case ast.For(iter=ast.Name() as name) | ast.comprehension(iter=ast.Name() as name):
            return e.liveness.reads(name)
        case ast.Call(func=ast.Name(id=function), args=[first, *others]):
            is_reduction = function in reductions.NAMES and not others
            if function in _TAKE_TENSORS or (is_reduction and not isinstance(first, Comprehension)):
                return e.liveness.reads(first)
    return frozenset()
