"""Local names: what each is bound to, and the variables that carry them through control flow."""

import ast
import dataclasses
from dataclasses import dataclass, field

from opsmith import effort
from opsmith.ir import build
from opsmith.ir.nodes import Allocate, Assign, Buffer, Call, Expr, Let, Load, Memory, Stmt, Var
from opsmith.ir.types import DIMS, INT, MAX_ITEMS, Type
from opsmith.ir.walk import contains, find, substitute
from opsmith.lower import fields, tensors, tuples
from opsmith.lower.builder import Builder, is_stable
from opsmith.lower.hints import Local, learn
from opsmith.lower.local_types import LocalTypes
from opsmith.lower.values import Run, Scalar, Tensor, Tuple, Value, describe


@dataclass
class Frame:
    """The locals of `compute`, of one call of a `def`, or of a comprehension."""

    parent: Frame | None
    calls: tuple[ast.AST, ...] = ()
    is_comprehension: bool = False
    names: dict[str, Value] = field(default_factory=dict)
    cells: dict[str, Cell] = field(default_factory=dict)
    pinned: dict[str, Cell] = field(default_factory=dict)
    """Names of tensors that a loop or a branch is expected to store into, not to rebind."""

    def owner(self, name: str) -> Frame | None:
        if name in self.names or name in self.cells:
            return self
        return self.parent and self.parent.owner(name)

    def read(self, name: str) -> Value:
        return self.cells[name].read() if name in self.cells else self.names[name]


def snapshot(b: Builder, value: Value, name: str) -> Value:
    """The value as it is now, unmoved by later assignments and stores."""
    if isinstance(value, Scalar):
        return Scalar(b.settle(value.expr, name), value.weak)
    return snapshot_tuple(b, value, name) if isinstance(value, Tuple) else value


def detached(b: Builder, value: Value, name: str) -> Value:
    """The value, safe from the stores that the same statement goes on to make."""
    if isinstance(value, Scalar) and any(m.writable for m in fields.memories(b, value)):
        return dataclasses.replace(fields.stored(b, value, name), writable=False)
    return snapshot(b, value, name)


def snapshot_tuple(b: Builder, items: Tuple, name: str) -> Tuple:
    effort.spend(len(items.parts))
    parts: list[Value | Run] = []
    for part in items.parts:
        if isinstance(part, Scalar):
            parts.append(Scalar(b.settle(part.expr, name, pure=True), part.weak))
        elif not isinstance(part, Run):
            parts.append(snapshot(b, part, name))
        elif is_stable(part.length) and is_stable(part.item.expr):
            parts.append(part)
        else:
            moving = [var for var in find(Var, part.length, part.item.expr) if var.mutable]
            copies = {var: b.let(var, var.name) for var in dict.fromkeys(moving)}
            item = Scalar(substitute(part.item.expr, copies), part.item.weak)
            run = Tuple((Run(substitute(part.length, copies), item),))
            if contains(Load, item.expr):
                run = tensors.as_tuple(b, tensors.from_tuple(b, run, name))
            parts += run.parts
    return Tuple(tuple(parts))


class Cell:
    """A name that a branch or a loop assigns, and that is read outside or an iteration later."""

    def __init__(self, b: Builder, local_types: LocalTypes, owner: ast.AST, local: Local) -> None:
        self.b, self.local_types, self.owner, self.local = b, local_types, owner, local
        self.name = local[1].partition(".")[0]
        self.home: list[Stmt] = b.statements
        self.branch_depth = b.branch_depth
        self.value: Value | None = None
        self.items: list[Cell] | None = None
        self.shape: Var | None = None

    @property
    def is_empty(self) -> bool:
        return self.value is None and self.items is None

    @property
    def holds_tensors(self) -> bool:
        return (self.owner, self.local) in self.b.hints.copied

    def read(self) -> Value:
        if self.items is not None:
            return Tuple(tuple(item.read() for item in self.items))
        if self.value is None:
            type, weak = self.local_types.before_assignment(self.local)
            self.value = Scalar(self._declare(type), weak)
        return self.value

    def final(self) -> Value:
        """Once nothing assigns it, an integer gets a fixed name, about which checks can be proved."""
        value = self.read()
        is_integer = isinstance(value, Scalar) and value.type == INT
        return snapshot(self.b, value, self.name) if is_integer else value

    def write(self, value: Value) -> None:
        is_tensor = isinstance(value, Tensor) or (isinstance(value, Scalar) and value.is_field)
        if isinstance(value, Scalar | Tensor) and self.holds_tensors:
            self._write_tensor(value)
        elif isinstance(value, Scalar) and not is_tensor:
            self._write_number(value)
        elif isinstance(value, Tuple):
            self._write_tuple(value)
        elif isinstance(self.owner, ast.If):
            learn(self.b.hints.forked, self.owner)
        elif is_tensor:
            learn(self.b.hints.copied, (self.owner, self.local))
        else:
            message = f"a loop cannot carry `{self.name}`, which may be {describe(value)}"
            raise self.b.error(message, "start it as a number, and keep a bool beside it")

    def _declare(self, type: Type, name: str | None = None) -> Var:
        var = Var(name or self.name, type, mutable=True)
        self.home.append(Let(var, Call("empty", (), type)))
        return var

    def _assign(self, var: Var, value: Expr) -> None:
        last = self.b.statements[-1] if self.b.statements else None
        is_first = isinstance(last, Let) and last.var is var and not find(Var, value).count(var)
        if is_first:
            self.b.statements.pop()
        self.b.emit(Let(var, value) if is_first else Assign(var, value))

    def _mismatch(self, value: Value) -> Exception:
        if isinstance(self.owner, ast.If):
            learn(self.b.hints.forked, self.owner)
        return self.b.error(f"`{self.name}` is {describe(value)} here, but not elsewhere")

    def _write_number(self, value: Scalar) -> None:
        type, weak = self.local_types.of(self.local, value)
        self.local_types.variables.add(self.local)
        if self.is_empty:
            self.value = Scalar(self._declare(type), weak)
        if not (isinstance(self.value, Scalar) and isinstance(self.value.expr, Var)):
            raise self._mismatch(value)
        self._assign(self.value.expr, build.cast(value.expr, self.value.type))

    def _write_tuple(self, value: Tuple) -> None:
        b, key = self.b, (self.owner, self.local)
        if isinstance(self.value, Scalar | Tensor):
            raise self._mismatch(value)
        if key in b.hints.resized:
            items = tuples.as_ints(b, value)
            tuples.limit_length(b, items, MAX_ITEMS, "a tuple that changes length")
            if self.shape is None:
                self.shape = self._declare(DIMS)
                self.value = tuples.of_table(self.shape)
            return self._assign(self.shape, tuples.table(b, items))
        if self.items is None:
            names = (f"{self.local[1]}.{at}" for at in range(len(value.parts)))
            self.items = [Cell(b, self.local_types, self.owner, (self.local[0], n)) for n in names]
        if not tuples.is_fixed(value) or len(value.parts) != len(self.items):
            learn(b.hints.resized, key)
        for cell, part in zip(self.items, snapshot_tuple(b, value, self.name).parts, strict=True):
            assert not isinstance(part, Run)
            cell.home = self.home
            cell.write(part)
        return None

    def _write_tensor(self, value: Scalar | Tensor) -> None:
        """The name owns its memory, and each assignment copies into it."""
        b = self.b
        if isinstance(value, Tensor) and value.sticky and value.declared is None:
            if isinstance(b.origins[value.buffer.memory], str):
                advice = "subscript the output itself, or bind the view before the loop"
                raise b.error(f"a loop cannot move `{self.name}` from one view to another", advice)
        source = fields.of_tensor(b, value) if isinstance(value, Tensor) else value
        type, _ = self.local_types.of(self.local, source)
        if self.is_empty:
            buffer = Buffer(self.name, type, mutable=True, memory=Memory(self.name, True))
            self.home.append(Allocate(buffer, build.ONE))
            self.shape = self._declare(DIMS, f"{self.name}_shape")
            self.value = Tensor(self.name, buffer, type, tuples.of_table(self.shape), True)
        if not (isinstance(self.value, Tensor) and self.shape):
            raise self._mismatch(value)
        copy = fields.stored(b, source, f"next_{self.name}")
        b.emit(Assign(self.shape, tuples.table(b, copy.shape)))
        b.emit(Allocate(self.value.buffer, tuples.size(b, copy.shape), again=True))
        fields.store(b, dataclasses.replace(self.value, shape=copy.shape), copy)
