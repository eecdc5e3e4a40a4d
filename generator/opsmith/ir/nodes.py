"""The nodes of the loop IR. Expressions have no effects and cannot fail."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from opsmith.ir.types import Type
from opsmith.shapes import program


@dataclass(frozen=True)
class Const:
    value: bool | int | float
    type: Type


@dataclass(frozen=True, eq=False)
class Var:
    """A variable. Its identity counts; the printer makes the names distinct."""

    name: str
    type: Type
    form: str = "scalar"
    """Or `element`, of a whole tensor; `total`, an accurate running sum; `buffer` or `totals`."""
    mutable: bool = False
    is_size: bool = False
    """Whether it, or each item of it, is known not to be negative."""
    origin: ast.AST | None = field(default=None, repr=False, kw_only=True)
    """For a variable that stands for a loop of the spec, that loop's syntax."""


@dataclass(frozen=True, eq=False)
class Memory:
    """What buffers may share: two of different memories never overlap."""

    name: str
    writable: bool
    is_sorted: bool = False


@dataclass(frozen=True, eq=False)
class Buffer(Var):
    """A dense array of elements."""

    form: str = "buffer"
    memory: Memory = Memory("", False)


@dataclass(frozen=True)
class Call:
    """An operator, a cast or a runtime function. `and`, `or` and `select` are lazy."""

    name: str
    args: tuple[Expr, ...]
    type: Type


@dataclass(frozen=True)
class Fold:
    """Combines `body` over the positions of a tuple: a reduction, `size`, or `table` for DIMS."""

    op: str
    position: Var
    length: Expr
    body: Expr
    type: Type


@dataclass(frozen=True)
class Load:
    buffer: Buffer
    offset: Expr
    slots: tuple[Expr, ...] = ()
    """The subscripts, one for each dimension or pack of the view."""
    layout: int = 0
    """Accesses of one layout reach the same element only if all their slots agree."""
    covers: bool = False
    """Whether the slots are loop variables that together run over every element."""

    @property
    def type(self) -> Type:
        return self.buffer.type


@dataclass(frozen=True)
class Exported:
    """A value that inference computes; or, with `failed`, whether it could not."""

    export: program.Export
    type: Type
    failed: bool = False


Expr = Const | Var | Call | Fold | Load | Exported


@dataclass(frozen=True)
class Let:
    var: Var
    value: Expr


@dataclass(frozen=True)
class Assign:
    var: Var
    value: Expr


@dataclass(frozen=True)
class Store:
    target: Load
    value: Expr


@dataclass(frozen=True)
class Accumulate:
    """Combines a value into the target, by sum, prod, max, min, any or all."""

    op: str
    target: Var | Load
    value: Expr


@dataclass(frozen=True)
class For:
    var: Var
    start: Expr
    stop: Expr
    body: Block
    kind: str = "plain"
    """Or `pack`, over all of a pack's dimensions. Schedules mark a loop `independent` if only
    reductions link its iterations, and `vector` if the compiler should run them in lanes;
    they leave a `rare` one as it is. A `fold` runs over a tuple."""
    is_row: bool = False
    """Whether it runs along a row, so that a stride known only at the call is likely to be 1."""


@dataclass(frozen=True)
class Forever:
    body: Block


@dataclass(frozen=True)
class If:
    condition: Expr
    then: Block
    otherwise: Block = ()


@dataclass(frozen=True, eq=False)
class Label:
    name: str


@dataclass(frozen=True)
class Scope:
    """A block that an Exit may leave: what `break`, `continue` and `return` become."""

    label: Label
    body: Block


@dataclass(frozen=True)
class Exit:
    label: Label


@dataclass(frozen=True)
class Check:
    """Raises `error` unless `ok`. Each `{}` in the text shows one of `shown`."""

    ok: Expr
    error: str
    text: str
    shown: tuple[Expr, ...] = ()
    guards_memory: bool = True
    """If not, what follows may run before the check: it merely computes garbage."""


@dataclass(frozen=True)
class Allocate:
    """Declares scratch memory; or with `again` replaces it, losing what it held."""

    buffer: Buffer
    count: Expr
    again: bool = False
    on_stack: bool = False


@dataclass(frozen=True)
class Zero:
    buffer: Buffer
    count: Expr


@dataclass(frozen=True)
class Operand:
    """A tensor in a Map. One that is read defines `value`, a variable; the others receive it."""

    role: str
    """One of read, write, add and add_new (the tensor holds garbage, and counts as zero). Tiles
    also have update, which is read and written."""
    view: Expr
    value: Expr
    memory: Memory
    dtype: Type
    covers: bool
    """Whether the view reaches all of the memory, each element once."""


@dataclass(frozen=True)
class Map:
    """Runs `body` for each element of the operands' broadcast, then stores the results."""

    operands: tuple[Operand, ...]
    body: Block
    space: frozenset[object]
    """Maps with equal values here run over the same shape."""


@dataclass(frozen=True)
class Effect:
    """A runtime function that reads or writes whole buffers."""

    call: Call
    writes: tuple[Buffer, ...] = ()


@dataclass(frozen=True)
class Comment:
    text: str


@dataclass(frozen=True)
class Task:
    """Runs `body` on several threads, for ranges `begin` to `end` that cover 0 to `count`."""

    begin: Var
    end: Var
    count: Expr
    cost: Expr
    body: Block


@dataclass(frozen=True)
class Tiles:
    """A Map for the CPU's iterator: each operand's `value` is a buffer of `count` elements."""

    operands: tuple[Operand, ...]
    count: Var
    cost: Expr
    body: Block


@dataclass(frozen=True)
class Launch:
    """Runs `body` on a GPU, with a `team` of threads for each value of `var` in the grid."""

    var: Var
    team: Var
    grid: Expr
    body: Block
    lengths: tuple[Expr, ...] = ()
    """Of the tuples whose loops are unrolled if all are short."""


Stmt = (
    Let
    | Assign
    | Store
    | Accumulate
    | For
    | Forever
    | If
    | Scope
    | Exit
    | Check
    | Allocate
    | Zero
    | Map
    | Effect
    | Comment
    | Task
    | Tiles
    | Launch
)
Block = tuple[Stmt, ...]
Node = Expr | Stmt | Operand
