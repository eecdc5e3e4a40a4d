"""What PyTorch is told of an op: its schemas, and its gradients as Python."""

import ast
import math
from collections.abc import Mapping

from opsmith.derive.spec import Derived
from opsmith.emit.render import Render
from opsmith.load.grads import calls_in
from opsmith.model import Attr, Op

_TYPES = {
    "bool": "bool",
    "int": "SymInt",
    "float": "float",
    "ints": "SymInt[]",
    "floats": "float[]",
    "enum": "str",
    "text": "str",
    "dtype": "ScalarType",
}


def torch_files(op: Op, derived: Derived | None, library: str, render: Render) -> dict[str, str]:
    grads = {names: code.expression for names, code in op.grads.items()}
    entries = [(op, _schemas(op), _formulas(op, _call_of(derived) if derived else grads))]
    if derived:
        entries.append((derived.op, _schemas(derived.op), {}))
    return {f"{library}/torch/_ops/{op.id}.py": render("python/torch.py.j2", entries=entries)}


def _schemas(op: Op) -> tuple[str, str | None]:
    """The usual one, and the one that takes `outputs` if some are optional."""
    inputs = []
    for place, tensor in enumerate(op.inputs):
        kind = f"Tensor(a{place}!)" if tensor.mutable else "Tensor"
        kind += "[]" if tensor.variadic else "?" * tensor.optional
        may_be_left_off = all(t.optional and not t.variadic for t in op.inputs[place:])
        inputs.append(f"{kind} {tensor.name}" + "=None" * may_be_left_off)

    def schema(keywords: list[str], results: str) -> str:
        return f"({', '.join(inputs + (['*', *keywords] if keywords else []))}) -> {results}"

    attrs = list(map(_attr, op.attrs))
    results = ["Tensor[]" if t.variadic else "Tensor" for t in op.results if not t.optional]
    usual = schema(attrs, results[0] if len(results) == 1 else f"({', '.join(results)})")
    has_choice = any(tensor.optional for tensor in op.results)
    return usual, schema([*attrs, "str[] outputs"], "Tensor[]") if has_choice else None


def _attr(attr: Attr) -> str:
    kind, default = _TYPES[attr.type], attr.default
    if attr.required:
        return f"{kind} {attr.name}"
    if isinstance(default, int | float) and math.isfinite(default) and abs(default) < 2**53:
        return f"{kind} {attr.name}={default!r}"
    # None stands for a default that a schema cannot always spell.
    return f"{kind}? {attr.name}=None"


def _call_of(derived: Derived) -> dict[tuple[str, ...], ast.expr]:
    op = derived.op
    arguments = [*(t.name for t in op.inputs), *(f"{a.name}={a.name}" for a in op.attrs)]
    call = f"{op.name.rpartition('.')[2]}({', '.join(arguments)})"
    return {derived.inputs: ast.parse(call, mode="eval").body}


def _formulas(op: Op, grads: Mapping[tuple[str, ...], ast.expr]) -> dict[tuple[str, ...], str]:
    """Each is a lambda of the names that it reads."""
    formulas = {}
    for names, expression in grads.items():
        # Parsed afresh, as the spec's own nodes carry their whole file.
        tree = ast.parse(ast.unparse(expression), mode="eval").body
        for call in calls_in(tree):
            call.args.insert(0, ast.Constant(ast.unparse(call.func)))
            call.func = ast.Name("__call")
        read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        parameters = ["__call", *(name for name in op.grad_names if name in read)]
        formulas[names] = f"lambda {', '.join(parameters)}: {ast.unparse(tree)}"
    return formulas
