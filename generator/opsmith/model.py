"""What an op is, once its spec is loaded and checked. Nothing here knows a target language."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from opsmith import dtypes
from opsmith.errors import Location
from opsmith.load.code import Code

MAX_RANK = 8
# The last output of an op with `sizes`. Its kernel writes the others' shapes there, one a row.
TRUE_SHAPES = "true_shapes"
# What a derived gradient adds to the name and the id of its op.
BACKWARD_NAME, BACKWARD_ID = "_backward", "__backward"


@dataclass(frozen=True)
class DtypeRow:
    """One valid assignment of the type variables: each has its dtypes, or follows another."""

    choices: Mapping[str, tuple[str, ...] | str]
    infer_only: bool

    def leader(self, variable: str) -> str:
        """The variable whose choice decides this one's."""
        choice = self.choices[variable]
        return self.leader(choice) if isinstance(choice, str) else variable

    @property
    def assignment_count(self) -> int:
        return math.prod(len(c) for c in self.choices.values() if not isinstance(c, str))

    def assignments(self) -> list[dict[str, str]]:
        free = {name: c for name, c in self.choices.items() if not isinstance(c, str)}
        picks = (dict(zip(free, p, strict=True)) for p in itertools.product(*free.values()))
        return [{name: pick[self.leader(name)] for name in self.choices} for pick in picks]


def dtypes_of(variable: str, rows: tuple[DtypeRow, ...]) -> tuple[str, ...]:
    found = {dtype for row in rows for dtype in row.choices[row.leader(variable)]}
    return tuple(dtype for dtype in dtypes.ALL if dtype in found)


@dataclass(frozen=True)
class Attr:
    name: str
    at: Location
    doc: str
    type: str
    values: tuple[str, ...]
    required: bool
    default: Any
    binds: str | None = None
    """The type variable that a dtype attr decides, as an input would."""

    @property
    def optional(self) -> bool:
        return not self.required and self.default is None


@dataclass(frozen=True)
class Tensor:
    """An input or an output."""

    name: str
    at: Location
    doc: str
    dtype: str
    shape: Code | None
    optional: bool = False
    variadic: bool = False
    axis: Code | None = None
    index_into: Code | None = None
    value_dependent: bool = False
    sorted: bool = False
    mutable: bool = False


@dataclass(frozen=True)
class Check:
    that: Code
    message: str


@dataclass(frozen=True)
class Op:
    name: str
    """The registry's name: `Mod`, or `onnx.Mod` in a namespace."""
    namespace: tuple[str, ...]
    function: str
    spec_path: str
    at: Location
    doc: str
    dtype_rows: tuple[DtypeRow, ...]
    attrs: tuple[Attr, ...]
    inputs: tuple[Tensor, ...]
    lets: Mapping[str, Code]
    checks: tuple[Check, ...]
    outputs: tuple[Tensor, ...]
    functions: str
    """The text of the shared functions that it calls. Its code already has them inside."""
    compute: Code | None
    grads: Mapping[tuple[str, ...], Code]
    data: Mapping[str, Any]
    """The merged spec as plain data, for the generated tests and docs."""
    sizes: Mapping[str, Code] = field(default_factory=dict)
    """The bound of each dimension that only `compute` finds."""
    has_backward: bool = False
    """Whether a gradient was derived for it."""

    @property
    def id(self) -> str:
        """The op's name in file names and C symbols."""
        return "_".join((*self.namespace, self.function))

    @property
    def function_path(self) -> str:
        return ".".join((*self.namespace, self.function))

    @property
    def class_name(self) -> str:
        return self.name.rpartition(".")[2] + "Infer"

    @property
    def headline(self) -> str:
        """The first sentence of its doc."""
        return re.split(r"(?<=\.) ", " ".join(self.doc.split()))[0]

    @property
    def main_dtypes(self) -> tuple[str, ...]:
        """Those of its first tensor."""
        return self.possible_dtypes(self.tensors[0])

    @property
    def has_kernel(self) -> bool:
        return self.compute is not None and not all(row.infer_only for row in self.dtype_rows)

    @property
    def tensors(self) -> tuple[Tensor, ...]:
        return self.inputs + self.outputs

    @property
    def results(self) -> tuple[Tensor, ...]:
        """The outputs that the spec declares, which are those that Python sees."""
        return self.outputs[:-1] if self.sizes else self.outputs

    @property
    def grad_names(self) -> list[str]:
        """What a gradient may read."""
        names = [each.name for each in (*self.inputs, *self.results)]
        names += [attr.name for attr in self.attrs]
        return [*names, *(f"grad_{output.name}" for output in self.results)]

    @property
    def takes_out(self) -> bool:
        return bool(self.outputs) and not self.sizes

    @property
    def shape_code(self) -> list[Code]:
        """Every shape expression but the outputs' shapes."""
        patterns = [code for t in self.inputs for code in (t.shape, t.axis, t.index_into) if code]
        return [*patterns, *self.lets.values(), *(check.that for check in self.checks)]

    @property
    def type_variables(self) -> tuple[str, ...]:
        return tuple(self.dtype_rows[0].choices)

    @property
    def dtype_attrs(self) -> tuple[Attr, ...]:
        return tuple(attr for attr in self.attrs if attr.type == "dtype" and not attr.binds)

    @property
    def dtype_keys(self) -> tuple[str, ...]:
        """Every name that stands for a dtype chosen at the call."""
        return self.type_variables + tuple(attr.name for attr in self.dtype_attrs)

    @property
    def value_depend_indices(self) -> list[int]:
        return [index for index, tensor in enumerate(self.inputs) if tensor.value_dependent]

    def possible_dtypes(self, tensor: Tensor) -> tuple[str, ...]:
        """Every dtype that the tensor has in some row."""
        for attr in self.dtype_attrs:
            if attr.name == tensor.dtype:
                return attr.values
        if tensor.dtype not in self.type_variables:
            return (tensor.dtype,)
        return dtypes_of(tensor.dtype, self.dtype_rows)
