"""Builds the model of one op from its spec file."""

import keyword
import re
from pathlib import Path

from opsmith import dtypes
from opsmith.errors import Location, SpecError, suggest
from opsmith.load.attrs import read_attr, read_dtype_rows
from opsmith.load.code import Code, locate
from opsmith.load.document import Node
from opsmith.load.examples import check_example
from opsmith.load.grads import read_grads
from opsmith.load.names import Scope
from opsmith.load.reader import CodeReader
from opsmith.load.schema import check_structure
from opsmith.load.sizes import bound_name, with_sizes
from opsmith.model import TRUE_SHAPES, Check, Op, Tensor

# The runtime keeps one bit for each tensor, and a fixed table of dtypes.
MAX_TENSORS = 64
MAX_DTYPE_KEYS = 16
MAX_ATTRS = 64


def read_op(spec: Node, path: Path, specs: Path) -> Op:
    check_structure(spec)
    *namespace, function = path.relative_to(specs).with_suffix("").parts
    top = Location(spec.at.source, 1, 1)
    _check_file_name([*namespace, function], top)
    if "op" not in spec.value:
        raise SpecError(top, "the spec needs `op`", "a base's file name starts with `_`")
    name = spec.value["op"]
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]*", name.value):
        raise SpecError(name.at, "`op` is a CamelCase name, such as `SegmentSum`")

    rows = read_dtype_rows(spec.value.get("dtypes"))
    scope = _declare_names(spec)
    reader = CodeReader(spec)
    checks = _checks_as_list(spec)
    inputs = tuple(_tensor(reader, *entry) for entry in spec.entries("inputs"))
    bounds = {
        key: reader.expression(node.value["at_most"]) for key, _, node in spec.entries("sizes")
    }
    op = Op(
        name=".".join((*namespace, name.value)),
        namespace=tuple(namespace),
        function=function,
        spec_path=spec.at.source.path,
        at=name.at,
        doc=spec.get("doc", "").strip(),
        dtype_rows=rows,
        attrs=tuple(read_attr(*entry, rows) for entry in spec.entries("attrs")),
        inputs=inputs,
        lets={key: reader.expression(node) for key, _, node in spec.entries("let")},
        checks=tuple(_check(reader, node) for node in checks),
        outputs=tuple(_tensor(reader, *entry) for entry in spec.entries("outputs")),
        compute=reader.statements(spec.value["compute"]) if "compute" in spec.value else None,
        grads=read_grads(spec, inputs),
        functions=reader.functions.text(reader.functions.used),
        data=reader.data(),
    )
    for used in reader.functions.used:
        scope.declare(used.name, locate(used), "a function")
    _check_tensors(op, spec)
    for example in spec.value["examples"].value if "examples" in spec.value else []:
        check_example(op, example)
    return with_sizes(op, bounds)


def _check_file_name(parts: list[str], at: Location) -> None:
    for part in parts:
        if keyword.iskeyword(part):
            raise SpecError(at, f"`{part}` is a Python keyword", f"rename it to `{part}_`")
        if not re.fullmatch(r"[a-z][a-z0-9_]*", part):
            message = f"`{part}` becomes a Python name, so it must be snake_case"
            raise SpecError(at, message, "rename it, using a-z, digits and `_`")


def _declare_names(spec: Node) -> Scope:
    scope = Scope()
    if "dtypes" in spec.value:
        for name, at in spec.value["dtypes"].items()[0].keys.items():
            if name != "infer_only":
                scope.declare(name, at, "a type variable")
    sections = {"attrs": "an attr", "inputs": "an input", "let": "a let", "outputs": "an output"}
    for section, what in sections.items():
        for name, at, _ in spec.entries(section):
            scope.declare(name, at, what)
    for number, (name, at, _) in enumerate(spec.entries("sizes")):
        scope.declare(name, at, "a size")
        scope.declare(bound_name(name), at, "a size's bound")
        if number == 0:
            scope.declare(TRUE_SHAPES, at, "the output that `sizes` adds")
    return scope


def _tensor(reader: CodeReader, name: str, at: Location, node: Node) -> Tensor:
    def code(key: str) -> Code | None:
        return reader.expression(node.value[key]) if key in node.value else None

    return Tensor(
        name=name,
        at=at,
        doc=node.get("doc", "").strip(),
        dtype=node.get("dtype"),
        shape=code("shape"),
        optional=node.get("optional", False),
        variadic=node.get("variadic", False),
        axis=code("axis"),
        index_into=code("index_into"),
        value_dependent=node.get("value_dependent", False),
        sorted=node.get("sorted", False),
        mutable=node.get("mutable", False),
    )


def _checks_as_list(spec: Node) -> list[Node]:
    """Their names, if they have any, serve only `extends`."""
    if "checks" not in spec.value:
        return []
    node: Node = spec.value["checks"]
    if isinstance(node.value, dict):
        node = spec.value["checks"] = Node(list(node.value.values()), node.at)
    return node.items()


def _check(reader: CodeReader, node: Node) -> Check:
    that = reader.expression(node.value["that"] if isinstance(node.value, dict) else node)
    message = node.get("message") if isinstance(node.value, dict) else None
    return Check(that, message.strip() if message else f"expected {that.one_line}")


def _check_tensors(op: Op, spec: Node) -> None:
    if not op.outputs and not any(tensor.mutable for tensor in op.inputs):
        raise SpecError(op.at, "the op needs `outputs`, or a mutable input")
    for count, limit, what in (
        (len(op.tensors) + ("sizes" in spec.value), MAX_TENSORS, "inputs and outputs"),
        (len(op.attrs), MAX_ATTRS, "attrs"),
        (len(op.dtype_keys), MAX_DTYPE_KEYS, "type variables and dtype attrs"),
    ):
        if count > limit:
            raise SpecError(op.at, f"the op has {count} {what}; the limit is {limit}")
    binders: dict[str, str] = {}
    for attr in op.attrs:
        if attr.binds and binders.setdefault(attr.binds, attr.name) != attr.name:
            raise SpecError(attr.at, f"`{binders[attr.binds]}` already binds `{attr.binds}`")
    known = (*op.dtype_keys, *dtypes.ALL)
    may_be_absent = {attr.name for attr in op.dtype_attrs if attr.optional}
    for tensor in op.tensors:
        is_input = tensor in op.inputs
        node = spec.value["inputs" if is_input else "outputs"].value[tensor.name]
        at = node.value["dtype"].at
        if tensor.dtype in dtypes.GROUPS:
            advice = f"declare `T: {tensor.dtype}` under `dtypes`, and write `dtype: T`"
            raise SpecError(at, f"`{tensor.dtype}` is a group, not one dtype", advice)
        if tensor.dtype not in known:
            raise SpecError(at, f"unknown dtype `{tensor.dtype}`", suggest(tensor.dtype, known))
        if tensor.dtype in may_be_absent:
            raise SpecError(at, f"`{tensor.dtype}` may be absent", "give it a default, or none")
        if not is_input and not _is_decided(op, tensor.dtype):
            message = f"no input decides which dtype `{tensor.dtype}` is"
            raise SpecError(at, message, "use an attr of type dtype")
        _check_value_rules(tensor, op.possible_dtypes(tensor), node)


def _is_decided(op: Op, dtype: str) -> bool:
    bound = [tensor.dtype for tensor in op.inputs if tensor.dtype in op.type_variables]
    bound += [attr.binds for attr in op.attrs if attr.binds]
    return dtype not in op.type_variables or all(
        row.leader(dtype) in map(row.leader, bound) or len(row.choices[row.leader(dtype)]) == 1
        for row in op.dtype_rows
    )


def _check_value_rules(tensor: Tensor, possible: tuple[str, ...], node: Node) -> None:
    if tensor.index_into and not set(possible) <= set(dtypes.INTEGER):
        raise SpecError(node.keys["index_into"], "`index_into` needs an integer dtype")
    for key in ("sorted", "value_dependent"):
        if node.get(key) and set(possible) & set(dtypes.COMPLEX):
            raise SpecError(node.keys[key], f"`{key}` needs a dtype that is not complex")
