"""Reads attrs and dtype rows."""

from typing import Any

from opsmith import dtypes
from opsmith.errors import Location, SpecError, suggest
from opsmith.load.document import Node
from opsmith.model import Attr, DtypeRow, dtypes_of


def read_dtype_rows(node: Node | None) -> tuple[DtypeRow, ...]:
    if node is None:
        return (DtypeRow({}, infer_only=False),)
    rows: list[DtypeRow] = []
    for row in node.items():
        choices: dict[str, tuple[str, ...] | str] = {}
        for name, choice in row.value.items():
            if name == "infer_only":
                continue
            follows = isinstance(choice.value, str) and choice.value in choices
            choices[name] = choice.value if follows else _dtype_set(choice, list(choices))
        if rows and set(choices) != set(rows[0].choices):
            expected = ", ".join(rows[0].choices)
            raise SpecError(row.at, f"every row must give the same type variables: {expected}")
        rows.append(DtypeRow(choices, row.get("infer_only", False)))
    return tuple(rows)


def _dtype_set(node: Node, variables: list[str]) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for item in node.items():
        if item.value in variables:
            raise SpecError(item.at, "a variable that follows another stands alone, not in a list")
        if item.value not in dtypes.ALL and item.value not in dtypes.GROUPS:
            advice = suggest(item.value, [*dtypes.ALL, *dtypes.GROUPS, *variables])
            raise SpecError(item.at, f"unknown dtype `{item.value}`", advice)
        found |= dict.fromkeys(dtypes.GROUPS.get(item.value, [item.value]))
    return tuple(found)


def read_attr(name: str, at: Location, node: Node, rows: tuple[DtypeRow, ...]) -> Attr:
    kind, listed = node.get("type"), node.value.get("values")
    values: tuple[str, ...] = ()
    if "binds" in node.value:
        values = _bound_dtypes(node, rows)
    elif kind == "dtype":
        values = _dtype_set(listed, []) if listed else dtypes.ALL
    elif kind == "enum":
        if listed is None:
            raise SpecError(at, f"the enum `{name}` needs `values`")
        values = tuple(dict.fromkeys(item.value for item in listed.items()))
    elif listed:
        raise SpecError(node.keys["values"], "only an enum or a dtype attr has `values`")
    given = node.value.get("default")
    default = None if given is None or given.value is None else _default(kind, values, given)
    doc = node.get("doc", "").strip()
    return Attr(name, at, doc, kind, values, given is None, default, node.get("binds"))


def _bound_dtypes(attr: Node, rows: tuple[DtypeRow, ...]) -> tuple[str, ...]:
    variable = attr.value["binds"]
    if attr.get("type") != "dtype":
        raise SpecError(attr.keys["binds"], "only a dtype attr has `binds`")
    if "values" in attr.value:
        raise SpecError(attr.keys["values"], "with `binds`, the values are the type variable's")
    if variable.value not in rows[0].choices:
        advice = suggest(variable.value, rows[0].choices)
        raise SpecError(variable.at, f"`{variable.value}` is not a type variable", advice)
    return dtypes_of(variable.value, rows)


def _default(kind: str, values: tuple[str, ...], node: Node) -> Any:
    value = node.value
    if kind in ("ints", "floats"):
        if not isinstance(value, list):
            raise SpecError(node.at, f"the default of an attr of type {kind} is a list")
        return tuple(_default(kind[:-1], (), item) for item in value)
    if kind == "text":
        if not isinstance(value, str) or "\0" in value:
            raise SpecError(node.at, "the default must be text")
        return value
    if values:
        if value not in values:
            message = f"the default must be one of {', '.join(values)}"
            raise SpecError(node.at, message, suggest(str(node.plain()), values))
        return value
    least, greatest = dtypes.limits("int64")
    whole = type(value) is int and least <= value <= greatest
    if kind == "float" and (whole or type(value) is float or value in ("inf", "-inf", "nan")):
        return float(value)
    if (kind == "int" and whole) or (kind == "bool" and type(value) is bool):
        return value
    wanted = {"bool": "true or false", "int": "a 64-bit whole number", "float": "a number"}
    raise SpecError(node.at, f"the default must be {wanted[kind]}")
