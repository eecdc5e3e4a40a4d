"""Prints the rows of the tables that describe an op to the C runtime."""

from collections.abc import Iterable
from dataclasses import dataclass

from opsmith import dtypes
from opsmith.model import Attr, DtypeRow, Op, Tensor
from opsmith.printers.c_text import TOKENS, c_comment, c_double, c_int, c_string

_FLAGS = ("optional", "variadic", "mutable", "value_dependent")


@dataclass(frozen=True)
class Table:
    field: str
    """The member of `ops_signature` that points to it."""
    item_type: str
    rows: list[str]
    count_field: str


def signature_tables(op: Op) -> list[Table]:
    """Those that have rows, as C has no empty arrays."""
    tables = [
        Table("inputs", "ops_tensor_spec", [_tensor(op, t) for t in op.inputs], "input_count"),
        Table("outputs", "ops_tensor_spec", [_tensor(op, t) for t in op.outputs], "output_count"),
        Table("attrs", "ops_attr_spec", [_attr(attr) for attr in op.attrs], "attr_count"),
        Table("keys", "ops_name", [c_string(key) for key in op.dtype_keys], "key_count"),
        Table("rows", "ops_dtype_row", [_row(op, row) for row in op.dtype_rows], "row_count"),
    ]
    return [table for table in tables if table.rows]


def _braces(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def _type(dtype: str) -> str:
    return f"OPS_TYPE_{TOKENS[dtype]}"


def _tensor(op: Op, tensor: Tensor) -> str:
    flags = " | ".join(f"OPS_{flag.upper()}" for flag in _FLAGS if getattr(tensor, flag))
    if tensor not in (*op.inputs, *op.results):
        flags = "OPS_TRUE_SHAPES"
    keyed = tensor.dtype in op.dtype_keys
    key = str(op.dtype_keys.index(tensor.dtype)) if keyed else "-1"
    fixed = "OPS_TYPE_COUNT" if keyed else _type(tensor.dtype)
    return _braces([c_string(tensor.name), key, fixed, flags or "0"])


def _attr(attr: Attr) -> str:
    kind = "WORD" if attr.values or attr.type == "text" else attr.type.upper()
    fallback = [f".name = {c_string(attr.name)}", f".kind = OPS_ATTR_{kind}", *_default(attr)]
    fields = [f".fallback = {_braces(fallback)}"]
    flags = {"required": attr.required, "optional": attr.optional, "is_dtype": attr.type == "dtype"}
    if attr.values:
        words = _braces([*map(c_string, attr.values), "NULL"])
        fields.append(f".words = (const ops_name[]){words}")
    if attr.binds:
        fields.append(f".binds = {c_string(attr.binds)}")
    return _braces(fields + [f".{flag} = true" for flag, is_set in flags.items() if is_set])


def _default(attr: Attr) -> list[str]:
    value = attr.default
    if value is None or value == ():
        return []
    if isinstance(value, str):
        return [f".word = {c_string(value)}"]
    if attr.type == "ints":
        items = f".integers = (const int64_t[]){_braces(map(c_int, value))}"
    elif attr.type == "floats":
        items = f".reals = (const double[]){_braces(map(c_double, value))}"
    else:
        return [
            f".real = {c_double(value)}" if attr.type == "float" else f".integer = {c_int(value)}"
        ]
    return [items, f".count = {len(value)}"]


def _row(op: Op, row: DtypeRow) -> str:
    fields, said = [], []
    if variables := op.type_variables:
        leaders = [row.leader(variable) for variable in variables]
        choices = [row.choices[leader] for leader in leaders]
        masks = (sum(1 << dtypes.ALL.index(dtype) for dtype in choice) for choice in choices)
        fields = [
            f".allowed = {_braces(f'{mask:#06x}' for mask in masks)}",
            f".leader = {_braces(str(variables.index(leader)) for leader in leaders)}",
            f".first = {_braces(_type(choice[0]) for choice in choices)}",
        ]
        said = [f"{v}: {c if isinstance(c, str) else ' '.join(c)}" for v, c in row.choices.items()]
    values = _braces([*fields, f".infer_only = {str(row.infer_only).lower()}"])
    return f"{c_comment('; '.join(said))}\n{values}" if said else values
