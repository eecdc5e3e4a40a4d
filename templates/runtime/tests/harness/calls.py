"""One call of an op, and the ways in which reading it can end early."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .dtypes import Array, widen

Shape = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Operand:
    """A tensor's dtype and shape, with its values where they are known."""

    dtype: str
    shape: Shape
    array: Array | None = None

    @classmethod
    def of(cls, array: Array) -> "Operand":
        return cls(array.dtype.name, array.shape, array)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def values(self) -> tuple[Any, ...]:
        """The values as flat Python numbers."""
        if self.array is None:
            raise Unreadable("the values of an input are needed and not given")
        return tuple(widen(self.array).ravel().tolist())

    def __str__(self) -> str:
        text = f"{self.dtype}{list(self.shape)}"
        if self.array is None:
            return text
        values = " ".join(str(value) for value in self.array.flat[:24])
        return f"{text} = {values}{' ...' if self.size > 24 else ''}"


# An absent optional tensor is None, and a variadic one is a tuple.
Argument = Operand | tuple[Operand, ...] | None


def parts(argument: Any) -> tuple[Any, ...]:
    """The tensors in one argument or result: none, one or several."""
    if argument is None:
        return ()
    return tuple(argument) if isinstance(argument, tuple | list) else (argument,)


def flatten(arguments: Iterable[Any]) -> list[Any]:
    return [part for argument in arguments for part in parts(argument)]


def map_parts(function: Callable[[Any], Any], argument: Any) -> Any:
    """Applies `function` to each tensor of an argument, keeping its structure."""
    if argument is None:
        return None
    if isinstance(argument, tuple | list):
        return tuple(function(part) for part in argument)
    return function(argument)


@dataclass(frozen=True, eq=False)
class Call:
    inputs: tuple[Argument, ...]
    attrs: dict[str, Any] = field(default_factory=dict)
    outputs: tuple[str, ...] | None = None

    def with_input(self, position: int, argument: Argument) -> "Call":
        inputs = (*self.inputs[:position], argument, *self.inputs[position + 1 :])
        return replace(self, inputs=inputs)

    def __str__(self) -> str:
        lines = [
            f"  input {position}: {'; '.join(map(str, parts(argument))) or None}"
            for position, argument in enumerate(self.inputs)
        ]
        return "\n".join([*lines, f"  attrs: {self.attrs}", f"  outputs: {self.outputs}"])


class Rejection(Exception):
    """The spec refuses a call before computing. The library must raise one of `errors`."""

    def __init__(self, rule: str, *errors: type[Exception], progress: int = 0) -> None:
        super().__init__(rule)
        self.rule = rule
        self.errors = errors
        # How many conditions held first. The search climbs this.
        self.progress = progress


class Undecided(Exception):
    """The call is too large or too slow for the reference, or the language leaves its outcome open."""


class Unreadable(Exception):
    """The spec has no meaning for this call, such as a tuple where a number must be."""
