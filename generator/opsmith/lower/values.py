"""What an expression in `compute` can stand for."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from opsmith.ir.nodes import Buffer, Expr, Var
from opsmith.ir.types import INT, Type
from opsmith.ir.walk import find, substitute
from opsmith.shapes import program

if TYPE_CHECKING:
    from opsmith.lower.frames import Frame

POSITION = Var("d", INT, is_size=True)


@dataclass(frozen=True)
class Scalar:
    """A number in its computing type. If it reads elements of whole tensors, it is a field."""

    expr: Expr
    weak: bool = False
    """Whether it is made of literals and float attrs, and so takes its partner's type."""

    @property
    def type(self) -> Type:
        return self.expr.type

    @property
    def is_field(self) -> bool:
        return is_field(self.expr)


def is_field(*exprs: Expr) -> bool:
    return any(var.form == "element" for var in find(Var, *exprs))


@dataclass(frozen=True)
class Run:
    """Items of a tuple whose number is known only at the call, as a formula in POSITION."""

    length: Expr
    item: Scalar
    counts: tuple[Var, Run] | None = None
    """For the index that `ndindex` gives: its flat loop variable, and the dimensions."""

    def at(self, position: Expr) -> Scalar:
        return Scalar(substitute(self.item.expr, {POSITION: position}), self.item.weak)


@dataclass(frozen=True)
class Tuple:
    parts: tuple[Value | Run, ...]


@dataclass(frozen=True)
class Series:
    """A tuple of any length whose items are not numbers: a variadic tensor, or a `zip`."""

    length: Expr
    at: Callable[[Expr], Value]


@dataclass(frozen=True)
class Tensor:
    name: str
    buffer: Buffer
    dtype: Type
    """As the spec sees it. The buffer of a half that is added to holds float32."""
    shape: Tuple
    writable: bool = False
    sticky: bool = False
    """Whether assigning to its name stores into it, as for an output. A list is just rebound."""
    strides: Tuple | None = None
    """None when it is dense and row-major."""
    declared: Var | None = None
    """The caller's own view, if this is all of an input or output."""
    space: frozenset[object] = frozenset()
    """Shapes that broadcast to its own, where the spec says so."""
    limit: Expr | None = None
    """What `index_into` holds its values below."""
    is_window: bool = False
    """Whether it may leave out some of its memory."""
    row_of: tuple[Tensor, Tuple] | None = None
    """The tensor and the leading subscripts that it stands for, if it is `x[i, ...]`."""


@dataclass(frozen=True)
class Word:
    """The value of an enum, or a dtype. Inference compares them."""

    expr: program.Expr
    words: tuple[str, ...]
    dtype: Type | None = None


@dataclass(frozen=True)
class Function:
    node: ast.FunctionDef
    frame: Frame = field(compare=False)


@dataclass(frozen=True)
class Absent:
    """`None`."""


Value = Scalar | Tuple | Series | Tensor | Word | Function | Absent


def describe(value: Value | Run) -> str:
    if isinstance(value, Scalar):
        return "a whole tensor" if value.is_field else "a number"
    names = {Tensor: "a tensor", Word: "a word", Function: "a function", Absent: "None"}
    return names.get(type(value), "a tuple")
