"""What an op takes and gives, and the checks of a call that come before its shape rules."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._dtypes import NAMES, dtype_name


@dataclass(frozen=True)
class Tensor:
    name: str
    dtype: str
    """A type variable, an attr of type dtype, or a dtype."""
    optional: bool = False
    variadic: bool = False
    value_dependent: bool = False

    def parts(self, argument: Any) -> Sequence[Any]:
        return () if argument is None else argument if self.variadic else (argument,)


@dataclass(frozen=True)
class Attr:
    name: str
    type: str
    words: tuple[str, ...] = ()
    optional: bool = False
    binds: str | None = None
    """The type variable that it decides, unless it is absent."""

    def read(self, value: Any) -> Any:
        """The value in its normal form, or a ValueError that says what was expected."""
        if value is None and self.optional:
            return None
        if self.words:
            word = dtype_name(value) if self.type == "dtype" else value
            if isinstance(word, str) and word in self.words:
                return str(word)
            expected = f"one of {', '.join(self.words)}"
        elif self.type == "text":
            if isinstance(value, str) and "\0" not in value:
                return str(value)
            expected = "text"
        else:
            try:
                return _read_numbers(self.type, value)
            except (TypeError, OverflowError):
                expected = {"bool": "a bool", "int": "an int", "float": "a float"}.get(
                    self.type, self.type
                )
        raise ValueError(f"{self.name}: expected {expected}, found {value!r}")


def _read_numbers(kind: str, value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if kind in ("ints", "floats"):
        if isinstance(value, str | bytes) or not isinstance(value, Sequence):
            raise TypeError
        return tuple(_read_numbers(kind[:-1], item) for item in value)
    if kind == "bool":
        if operator.index(value) not in (0, 1):
            raise TypeError
        return bool(value)
    if isinstance(value, bool | str | bytes):
        raise TypeError
    if kind == "float":
        return float(value)
    if not -(2**63) <= operator.index(value) < 2**63:
        raise OverflowError
    return int(operator.index(value))


@dataclass(frozen=True)
class Row:
    """For each type variable its dtypes, or the variable that it must equal."""

    choices: Mapping[str, tuple[str, ...] | str]

    def leader(self, variable: str) -> str:
        choice = self.choices[variable]
        return choice if isinstance(choice, str) else variable

    def complete(self, bound: Mapping[str, str]) -> dict[str, str] | None:
        """Every variable's dtype, if the row allows those that are bound."""
        chosen: dict[str, str] = {}
        for variable, dtype in bound.items():
            leader = self.leader(variable)
            if dtype not in self.choices[leader] or chosen.setdefault(leader, dtype) != dtype:
                return None
        leaders = {variable: self.leader(variable) for variable in self.choices}
        return {v: chosen.get(leader, self.choices[leader][0]) for v, leader in leaders.items()}

    def describe(self, inputs: Mapping[str, str]) -> str:
        """`inputs` names an input of each variable that has one."""

        def allowed(variable: str) -> str:
            leader = self.leader(variable)
            if leader != variable and leader in inputs:
                return f"like {inputs[leader]}"
            return "|".join(dtype for dtype in NAMES if dtype in self.choices[leader])

        return ", ".join(f"{inputs[v]} {allowed(v)}" for v in self.choices if v in inputs)


@dataclass(frozen=True)
class Signature:
    name: str
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    rows: tuple[Row, ...]
    attrs: tuple[Attr, ...] = ()
    rules_read_dtypes: bool = False

    required_outputs: tuple[int, ...] = field(init=False, repr=False)
    dtype_attrs: tuple[str, ...] = field(init=False, repr=False)
    plain_count: int = field(init=False, repr=False)
    """The number of inputs, or -1 if one is variadic."""
    known_dtypes: dict[tuple[Any, ...], dict[str, str]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )
    """What `match_dtypes` has answered before."""

    def __post_init__(self) -> None:
        vars(self).update(
            required_outputs=tuple(n for n, t in enumerate(self.outputs) if not t.optional),
            dtype_attrs=tuple(attr.name for attr in self.attrs if attr.type == "dtype"),
            plain_count=-1 if any(t.variadic for t in self.inputs) else len(self.inputs),
        )

    def type_error(self, message: str) -> TypeError:
        return TypeError(f"{self.name}: {message}")

    def arrange(self, inputs: tuple[Any, ...], named: Mapping[str, Any]) -> list[Any]:
        """One entry for each declared input: None if it is left out, a tuple if it is variadic."""
        if len(inputs) > len(self.inputs):
            raise self.type_error(
                f"expected at most {len(self.inputs)} inputs, found {len(inputs)}"
            )
        given = {tensor.name: entry for tensor, entry in zip(self.inputs, inputs, strict=False)}
        for name in named:
            if name in given:
                raise self.type_error(f"the input {name} is given twice")
            if all(name != tensor.name for tensor in self.inputs):
                raise self.type_error(f"there is no input {name}")
        given.update(named)
        return [self._entry(tensor, given) for tensor in self.inputs]

    def _entry(self, tensor: Tensor, given: Mapping[str, Any]) -> Any:
        entry = given.get(tensor.name)
        missing = tensor.name not in given
        if tensor.variadic:
            if entry is not None and (isinstance(entry, str) or not isinstance(entry, Iterable)):
                raise self.type_error(f"{tensor.name} takes a sequence of tensors, found {entry!r}")
            entry = None if entry is None else tuple(entry) or None
            missing = entry is None
        if missing and not tensor.optional:
            count = "one tensor or more" if tensor.variadic else "one tensor"
            raise self.type_error(f"{tensor.name} takes {count}, and was given 0")
        return entry

    def choose_outputs(self, names: Sequence[str] | None) -> tuple[int, ...]:
        """The numbers of the outputs to return."""
        if names is None:
            return self.required_outputs
        if not isinstance(names, tuple | list):
            raise self.type_error(f"outputs must be a tuple of names, found {names!r}")
        known = [tensor.name for tensor in self.outputs]
        for name in names:
            if name not in known:
                raise ValueError(f"{self.name}: there is no output {name!r}, only {known}")
            if names.count(name) > 1:
                raise ValueError(f"{self.name}: the output {name!r} is named twice")
        return tuple(map(known.index, names))

    def match_dtypes(self, inputs: Sequence[Any], attrs: Mapping[str, str]) -> dict[str, str]:
        """The dtype that each word in a tensor's `dtype` stands for."""
        variables = self.rows[0].choices
        binders = {a.binds: a.name for a in self.attrs if a.binds and attrs[a.name]}
        bound = {variable: attrs[name] for variable, name in binders.items()}
        fixed = {name: name for name in NAMES} | dict(attrs)
        pairs = list(zip(self.inputs, inputs, strict=True))
        for tensor, entry in pairs:
            if tensor.dtype in variables and entry is not None:
                binders.setdefault(tensor.dtype, tensor.name)
                expected = bound.setdefault(tensor.dtype, tensor.parts(entry)[0].dtype)
                self._require_dtype(tensor, entry, expected, binders[tensor.dtype])
            elif tensor.dtype not in variables and tensor.dtype not in attrs:
                self._require_dtype(tensor, entry, tensor.dtype, None)
        chosen = next((c for row in self.rows if (c := row.complete(bound)) is not None), None)
        if chosen is None:
            found = ", ".join(f"{binders[v]} {bound[v]}" for v in variables if v in bound)
            allowed = "; or ".join(row.describe(binders) for row in self.rows)
            raise self.type_error(f"unsupported dtypes: {found}; expected {allowed}")
        for tensor, entry in pairs:
            if tensor.dtype in attrs:
                self._require_dtype(tensor, entry, attrs[tensor.dtype], tensor.dtype)
        return fixed | chosen

    def _require_dtype(self, tensor: Tensor, entry: Any, expected: str, source: str | None) -> None:
        for part in tensor.parts(entry):
            if part.dtype != expected:
                why = f" to match {source}" if source else ""
                raise self.type_error(
                    f"{tensor.name}: expected {expected}{why}, found {part.dtype}"
                )
