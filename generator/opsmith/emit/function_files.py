"""An op's Python function and its type stub."""

import textwrap
from collections.abc import Iterable

from opsmith.emit import describe
from opsmith.emit.render import Render
from opsmith.emit.text import python_literal
from opsmith.model import Attr, Op, Tensor

_WIDTH = 92


def function_files(op: Op, library: str, render: Render) -> dict[str, str]:
    path = f"{library}/_functions/{op.id}"
    doc = _doc(op)
    return {
        f"{path}.py": render("python/function.py.j2", signature=describe.signature(op), doc=doc),
        f"{path}.pyi": render("python/function.pyi.j2", overloads=_overloads(op)),
    }


def _doc(op: Op) -> str:
    arguments = [_entry(t.name, describe.tensor_facts(t), t.doc) for t in op.inputs]
    arguments += [_entry(a.name, describe.attr_facts(a), a.doc) for a in op.attrs]
    if op.takes_out:
        arguments.append("out: Arrays to write the results into, grouped as they are returned.")
    if any(tensor.optional for tensor in op.results):
        arguments.append("outputs: The names of the outputs to return, as a tuple in that order.")
    sections = {
        "Args": arguments,
        "Returns": [_entry(t.name, describe.tensor_facts(t), t.doc) for t in op.results],
        "Dtypes": [describe.row_facts(row) for row in op.dtype_rows if row.choices],
    }
    lines = (op.doc or f"The op {op.name}.").split("\n")
    parts = ["\n".join(_wrap(line, "", "") for line in lines)]
    parts += [_section(title, entries) for title, entries in sections.items() if entries]
    return "\n\n".join(parts)


def _entry(name: str, facts: str, doc: str) -> str:
    return f"{name}: {facts}. {' '.join(doc.split())}"


def _section(title: str, entries: Iterable[str]) -> str:
    return "\n".join([f"{title}:", *(_wrap(entry, " " * 4, " " * 8) for entry in entries)])


def _wrap(line: str, first: str, rest: str) -> str:
    wrapper = textwrap.TextWrapper(_WIDTH, first, rest)
    wrapper.break_long_words = wrapper.break_on_hyphens = False
    return wrapper.fill(line)


def _overloads(op: Op) -> list[tuple[str, str]]:
    """The parameters and the result's type, without `outputs=` and then with it."""
    written = [
        f"{parameter.name}: {_annotation(parameter)}" + (" = ..." if default else "")
        for parameter, default in describe.parameters(op)
    ]
    inputs, keywords = written[: len(op.inputs)], written[len(op.inputs) :]
    if op.takes_out:
        keywords.append("out: _t.Out = ...")
    results = ["_t.Arrays" if t.variadic else "_t.Array" for t in op.results if not t.optional]
    result = f"_t.Tuple[{', '.join(results)}]" if len(results) > 1 else (*results, "None")[0]
    overloads = [(keywords, result)]
    if any(tensor.optional for tensor in op.results):
        names = ", ".join(python_literal(tensor.name) for tensor in op.results)
        chosen = f"outputs: _t.Sequence[Literal[{names}]]"
        several = "_t.Any" if any(tensor.variadic for tensor in op.results) else "_t.Arrays"
        overloads = [
            ([*keywords, "outputs: None = ..."], result),
            ([*keywords, chosen], several),
        ]
    return [(", ".join(inputs + (["*", *k] if k else [])), returns) for k, returns in overloads]


def _annotation(parameter: Tensor | Attr) -> str:
    """Types come through one module, so that no op's name can hide them."""
    if isinstance(parameter, Tensor):
        kind = "_t.Array" if parameter.mutable else "_t.ArrayLike"
        kind = f"_t.Sequence[{kind}]" if parameter.variadic else kind
    elif parameter.type == "enum":
        kind = f"Literal[{', '.join(map(python_literal, parameter.values))}]"
    else:
        kind = f"_t.{parameter.type.capitalize()}"
    return f"{kind} | None" if parameter.optional else kind
