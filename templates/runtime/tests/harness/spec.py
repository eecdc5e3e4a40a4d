"""A spec's plain data, parsed."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import dtypes


def parse_expression(source: Any) -> ast.expr:
    if isinstance(source, list | tuple):
        source = "".join(f"{ast.unparse(_parse_item(item))}," for item in source)
    return ast.parse(f"({source}\n)", mode="eval").body


def _parse_item(source: Any) -> ast.expr:
    if isinstance(source, str) and source.lstrip().startswith("*"):
        return ast.Starred(parse_expression(source.lstrip()[1:]), ast.Load())
    return parse_expression(source)


@dataclass(frozen=True)
class Attr:
    name: str
    type: str
    values: tuple[str, ...]
    required: bool
    default: Any
    binds: str | None = None


@dataclass(frozen=True)
class TensorSpec:
    """An input or an output."""

    name: str
    dtype: str
    shape: ast.expr | None
    axis: ast.expr | None
    index_into: ast.expr | None
    value_dependent: bool
    sorted: bool
    optional: bool
    variadic: bool
    mutable: bool

    @property
    def inference_reads_values(self) -> bool:
        return self.value_dependent or self.sorted or self.index_into is not None


@dataclass(frozen=True)
class DtypeRow:
    """Each variable's choices, which are dtypes or earlier variables."""

    variables: dict[str, tuple[str, ...]]
    infer_only: bool

    def assignments(self, given: Mapping[str, str]) -> Iterator[dict[str, str]]:
        """Every way to give all variables a dtype that agrees with `given`, in order."""
        names = list(self.variables)

        def extend(chosen: dict[str, str]) -> Iterator[dict[str, str]]:
            if len(chosen) == len(names):
                yield chosen
                return
            name = names[len(chosen)]
            for dtype in dict.fromkeys(chosen.get(word, word) for word in self.variables[name]):
                if given.get(name, dtype) == dtype:
                    yield from extend({**chosen, name: dtype})

        return extend({})


class Spec:
    def __init__(self, name: str, data: Mapping[str, Any]) -> None:
        self.name = name
        rows = data.get("dtypes") or {}
        self.rows = [_row(row) for row in (rows if isinstance(rows, list) else [rows])]
        self.attrs = {key: _attr(key, value, self.rows) for key, value in _section(data, "attrs")}
        self.inputs = [_tensor(key, value) for key, value in _section(data, "inputs")]
        self.outputs = [_tensor(key, value) for key, value in _section(data, "outputs")]
        self.lets = {key: parse_expression(value) for key, value in _section(data, "let")}
        self.sizes = {key: parse_expression(v["at_most"]) for key, v in _section(data, "sizes")}
        self.checks = [
            parse_expression(check["that"] if isinstance(check, dict) else check)
            for check in data.get("checks") or ()
        ]
        self.compute = ast.parse(data["compute"]).body if data.get("compute") else None
        self.examples: list[dict[str, Any]] = list(data.get("examples") or ())
        self.declared = {*self.attrs, *self.lets, *(tensor.name for tensor in self.inputs)}

    @property
    def has_kernel(self) -> bool:
        return self.compute is not None and not all(row.infer_only for row in self.rows)

    def words(self, attrs: Mapping[str, Any]) -> dict[str, Any]:
        """The value of each enum and dtype attr, and of each type variable that one decides."""
        given = [(a, attrs.get(a.name, a.default)) for a in self.attrs.values() if a.values]
        bound = {a.binds: word for a, word in given if a.binds and word in a.values}
        return {a.name: word for a, word in given} | bound

    def shape_expressions(self) -> list[ast.expr]:
        tensors = [*self.inputs, *self.outputs]
        written = [node for t in tensors for node in (t.shape, t.axis, t.index_into) if node]
        return [*written, *self.lets.values(), *self.sizes.values(), *self.checks]

    def names_behind(self, node: ast.expr | None) -> set[str]:
        """The names that an expression reads, through `let`s and the inputs' patterns."""
        written = {
            **self.lets,
            **self.sizes,
            **{tensor.name: tensor.shape for tensor in self.inputs},
        }
        found: set[str] = set()
        waiting = [node]
        while waiting:
            if (expression := waiting.pop()) is not None:
                names = {n.id for n in ast.walk(expression) if isinstance(n, ast.Name)} - found
                found |= names
                waiting += [written.get(name) for name in names]
        return found

    @cached_property
    def singles(self) -> set[str]:
        """The inputs that the shape rules read with `.item()`."""
        nodes = [node for root in self.shape_expressions() for node in ast.walk(root)]
        return {
            ast.unparse(n.value) for n in nodes if isinstance(n, ast.Attribute) and n.attr == "item"
        }

    @cached_property
    def constants(self) -> list[int | float]:
        """The numbers written in the shape rules."""
        nodes = [node for root in self.shape_expressions() for node in ast.walk(root)]
        values = [node.value for node in nodes if isinstance(node, ast.Constant)]
        return [v for v in values if isinstance(v, int | float) and not isinstance(v, bool)]

    def asked_outputs(self, names: tuple[str, ...] | None) -> list[TensorSpec]:
        if names is None:
            return [output for output in self.outputs if not output.optional]
        by_name = {output.name: output for output in self.outputs}
        return [by_name[name] for name in names]


def _section(data: Mapping[str, Any], key: str) -> list[tuple[str, Any]]:
    return list((data.get(key) or {}).items())


def _expand_groups(words: Any) -> tuple[str, ...]:
    listed = words if isinstance(words, list) else [words]
    return tuple(dict.fromkeys(d for word in listed for d in dtypes.GROUPS.get(word, (word,))))


def _row(row: Mapping[str, Any]) -> DtypeRow:
    variables = {key: _expand_groups(value) for key, value in row.items() if key != "infer_only"}
    return DtypeRow(variables, bool(row.get("infer_only")))


def _attr(name: str, data: Mapping[str, Any], rows: list[DtypeRow]) -> Attr:
    if binds := data.get("binds"):
        values = tuple({types[binds]: None for row in rows for types in row.assignments({})})
    elif data["type"] == "dtype":
        values = _expand_groups(data.get("values", "any"))
    else:
        values = tuple(str(word) for word in data.get("values", ()))
    return Attr(name, data["type"], values, "default" not in data, data.get("default"), binds)


def _tensor(name: str, data: Mapping[str, Any]) -> TensorSpec:
    def expression(key: str) -> ast.expr | None:
        return None if data.get(key) is None else parse_expression(data[key])

    return TensorSpec(
        name=name,
        dtype=data["dtype"],
        shape=expression("shape"),
        axis=expression("axis"),
        index_into=expression("index_into"),
        value_dependent=bool(data.get("value_dependent")),
        sorted=bool(data.get("sorted")),
        optional=bool(data.get("optional")),
        variadic=bool(data.get("variadic")),
        mutable=bool(data.get("mutable")),
    )
