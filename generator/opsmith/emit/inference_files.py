"""Each op's inference in C and in Python, and the registry of the Python classes."""

from collections.abc import Iterable, Sequence

from opsmith.cache import Summary
from opsmith.emit.render import Render
from opsmith.model import Attr, Op
from opsmith.printers.shapes_c import print_c_rules
from opsmith.printers.shapes_python import print_python_rules, python_constant
from opsmith.printers.signature_c import signature_tables
from opsmith.shapes.program import Export, Program
from opsmith.shapes.rules import Rules

_HINTS = {
    "bool": "bool",
    "int": "int",
    "float": "float",
    "ints": "Sequence[int]",
    "floats": "Sequence[float]",
    "text": "str",
    "enum": "str",
    "dtype": "str",
}


def inference_files(
    op: Op, lowered: Rules, exports: Iterable[Export], library: str, render: Render
) -> dict[str, str]:
    """Only C hands values to a kernel, so Python binds no name that just the exports read."""
    rules = print_c_rules(op, lowered.program(exports))
    return {
        f"ops/{op.id}/infer.c": render(
            "infer/infer.c.j2", rules=rules, tables=signature_tables(op)
        ),
        f"{library}/infer/_ops/{op.id}.py": _python_class(op, lowered.program(), render),
    }


def inference_registry_files(
    ops: Sequence[Summary], library: str, render: Render
) -> dict[str, str]:
    """The index, and a package for each namespace from which its classes are imported."""
    ops = sorted(ops, key=lambda op: op.name)
    files = {f"{library}/infer/_index.py": render("infer/index.py.j2", ops=ops)}
    namespaces = {(), *(op.namespace[:n] for op in ops for n in range(1, len(op.namespace) + 1))}
    for namespace in sorted(namespaces):
        path = _package_path(namespace)
        files["/".join((library, "infer", *path, "__init__.py"))] = render(
            "infer/package.py.j2",
            namespace=namespace,
            ops=[op for op in ops if op.namespace == namespace],
            children=sorted(_package_path(n)[-1] for n in namespaces if n and n[:-1] == namespace),
        )
    return files


def _package_path(namespace: tuple[str, ...]) -> tuple[str, ...]:
    """A package called `registry` would replace the registry."""
    return ("registry_", *namespace[1:]) if namespace[:1] == ("registry",) else namespace


def _python_class(op: Op, program: Program, render: Render) -> str:
    rules = print_python_rules(op, program)
    # In the class's body, an attr called `int` hides the type from the fields after it.
    hides_a_type = any(attr.name in (*_HINTS.values(), "Sequence") for attr in op.attrs)
    aliases = {f"_{a.type.title()}": _HINTS[a.type] for a in op.attrs if hides_a_type}

    def field(attr: Attr) -> str:
        hint = f"_{attr.type.title()}" if hides_a_type else _HINTS[attr.type]
        default = "" if attr.required else f" = {python_constant(attr.default, rules.module)}"
        return f"{attr.name}: {hint}{' | None' * attr.optional}{default}"

    return render(
        "infer/op.py.j2",
        rules=rules,
        aliases=aliases,
        fields=[(field(attr), attr.doc) for attr in op.attrs],
        has_sequences=any(attr.type in ("ints", "floats") for attr in op.attrs),
        reads_dtypes=any(ref.scope == "dtype" for ref in program.reads()),
    )
