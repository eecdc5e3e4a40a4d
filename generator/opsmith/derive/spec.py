"""The spec of an op's derived gradient, which goes through the same pipeline as any other."""

import ast
import copy
import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from opsmith import dtypes
from opsmith.derive.paths import NotDerivable, read_paths
from opsmith.derive.statements import Writer
from opsmith.load.code import Code
from opsmith.load.document import parse_document
from opsmith.load.spec import read_op
from opsmith.model import BACKWARD_ID, BACKWARD_NAME, Op


@dataclass(frozen=True)
class Derived:
    op: Op
    """It takes the forward op's inputs, the gradients of its float outputs, and its attrs."""
    text: str
    inputs: tuple[str, ...]
    """Those whose gradients its outputs are."""


def derive(op: Op) -> Derived:
    """Raises NotDerivable, unless the op is whole-tensor, on floats, and has no `grad`."""
    is_plain = not any(tensor.variadic or tensor.mutable for tensor in op.tensors)
    if "grad" in op.data or not op.has_kernel:
        raise NotDerivable("the spec has `grad`, or no `compute`")
    if op.sizes or op.dtype_attrs or not is_plain:
        raise NotDerivable("it has a variadic or mutable tensor, a dtype attr or `sizes`")
    rows = _float_rows(op)
    floats = {*dtypes.FLOAT, *(v for v in op.type_variables if _may_be_float(op, v))}
    inputs = [t for t in op.inputs if t.dtype in floats]
    outputs = [t for t in op.outputs if t.dtype in floats]
    if not (inputs and outputs and rows):
        raise NotDerivable("it does not take floats to floats")
    targets = {tensor.name: f"grad_{tensor.name}" for tensor in inputs}
    compute = Writer(op, targets, floats).compute(read_paths(op))

    spec: dict[str, Any] = {"op": "Backward"}
    if rows[0]:
        spec["dtypes"] = rows
    for key in ("attrs", "inputs", "let", "checks"):
        if key in op.data:
            spec[key] = copy.deepcopy(op.data[key])
    for entry in (*spec.get("attrs", {}).values(), *spec["inputs"].values()):
        entry.pop("doc", None)
    for tensor in outputs:
        entry = {"dtype": tensor.dtype, "shape": _text(tensor.shape)}
        spec["inputs"][f"grad_{tensor.name}"] = entry | (
            {"optional": True} if tensor.optional else {}
        )
    spec["outputs"] = {
        targets[t.name]: {
            "dtype": t.dtype,
            "shape": f"() if {t.name} is None else " * t.optional + f"{t.name}.shape",
        }
        for t in inputs
    }
    spec |= {"compute": compute, "grad": {}}

    text = yaml.dump(spec, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100)
    path = Path(*op.namespace, f"{op.function}{BACKWARD_ID}.yaml")
    backward = read_op(parse_document(text, op.spec_path), path, Path())
    named = dataclasses.replace(backward, name=op.name + BACKWARD_NAME)
    return Derived(named, text, tuple(targets))


def _text(code: Code | None) -> str:
    assert code
    return ast.unparse(code.expression)


def _may_be_float(op: Op, variable: str) -> bool:
    rows = [row for row in op.dtype_rows if not row.infer_only]
    return any(dtype in dtypes.FLOAT for row in rows for dtype in row.choices[row.leader(variable)])


def _float_rows(op: Op) -> list[dict[str, Any]]:
    """The rows, with every variable that may be a float held to floats."""
    rows = []
    for row in op.dtype_rows:
        kept = {
            name: (
                choice
                if isinstance(choice, str)
                else [d for d in choice if d in dtypes.FLOAT or not _may_be_float(op, name)]
            )
            for name, choice in row.choices.items()
        }
        if all(kept.values()) and not row.infer_only:
            rows.append(kept)
    return rows


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)
