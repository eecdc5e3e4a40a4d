"""Prints the loop IR's statements. A device's printer adds those that are its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from opsmith.analysis.effects import assigned
from opsmith.ir import build
from opsmith.ir.nodes import (
    Accumulate,
    Assign,
    Block,
    Buffer,
    Call,
    Check,
    Comment,
    Effect,
    Exit,
    Expr,
    For,
    Forever,
    If,
    Label,
    Let,
    Load,
    Scope,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import BOOL, TENSOR, is_number
from opsmith.ir.walk import find
from opsmith.kernel import Kernel
from opsmith.printers.c_text import CNames, c_comment, c_string
from opsmith.printers.kernel_expressions import SUM, Expressions

_STATUSES = {
    "IndexError": "OPS_INDEX_ERROR",
    "ValueError": "OPS_VALUE_ERROR",
    "ZeroDivisionError": "OPS_ZERO_DIVISION",
}


class Statements:
    def __init__(self, kernel: Kernel, body: Block) -> None:
        self.expr = Expressions(kernel)
        self.type = self.expr.type
        self.lines: list[str] = []
        self.visible: set[str] = set()
        self.changing = set(assigned(*body))
        self.changing.update(
            e.call.args[0] for e in find(Effect, *body) if isinstance(e.call.args[0], Var)
        )
        self.jumps: dict[Label, str] = {}
        """How to leave each scope from here without a `goto`: by `break` or `continue`."""
        self.labels: dict[Label, str] = {}
        self.label_names = CNames()
        self._loop_ends: dict[int, Label] = {}

    def line(self, *lines: str) -> None:
        self.lines += lines

    @contextmanager
    def braces(self, heading: str, closing: str = "}") -> Iterator[None]:
        visible = set(self.visible)
        self.line(f"{heading} {{")
        yield
        self.line(closing)
        self.visible = visible

    def name(self, var: Var) -> str:
        """Spells a new variable, so that it hides nothing."""
        spelling = self.fresh(var.name)
        self.expr.spellings[var] = spelling
        return spelling

    def fresh(self, stem: str) -> str:
        stem = f"{stem}_" if stem.startswith("Mixed") else stem
        names = CNames(self.visible | self.type.names.taken)
        spelling = names.numbered(f"{stem}_") if stem in self.visible else names.fresh(stem)
        self.visible.add(spelling)
        return spelling

    def c_type(self, var: Var) -> str:
        type = self.type(var.type)
        if var.form in ("total", "totals"):
            type = f"ops_total({type})"
        if isinstance(var, Buffer):
            return f"{type} *" if var.memory.writable else f"const {type} *"
        return type

    def declaration(self, var: Var) -> str:
        is_pointer = isinstance(var, Buffer) or var.type == TENSOR
        qualifier = "" if is_pointer or var in self.changing else "const "
        return f"{qualifier}{self.c_type(var)} {self.name(var)}"

    def block(self, body: Block) -> None:
        for statement in body:
            self.statement(statement)

    def statement(self, statement: Stmt) -> None:
        expr = self.expr
        match statement:
            case Comment():
                self.line(c_comment(statement.text))
            case Let():
                value = self.initial(statement.var, statement.value)
                self.line(f"{self.declaration(statement.var)} = {value};")
            case Assign():
                self.line(f"{expr(statement.var)} = {expr(statement.value)};")
            case Store():
                self.store(statement)
            case Accumulate():
                self.accumulate(statement)
            case Effect():
                self.line(f"{expr(statement.call)};")
            case If():
                self.branch(statement)
            case For() | Forever():
                self.loop(statement)
            case Scope():
                self.scope(statement)
            case Exit():
                self.exit(statement.label)
            case Check():
                shown = [expr(each) for each in (*statement.shown, build.ZERO, build.ZERO)[:2]]
                with self.braces(f"if ({expr(build.negate(statement.ok))})"):
                    self.fail(_STATUSES[statement.error], c_string(statement.text), *shown)
            case _:
                raise AssertionError(f"this device has no {type(statement).__name__}")

    def fail(self, status: str, text: str, first: str, second: str) -> None:
        self.line(f"return ops_fail(kernel, {status}, {text}, {first}, {second});")

    def initial(self, var: Var, value: Expr) -> str:
        is_empty = isinstance(value, Call) and value.name == "empty"
        if is_empty and (var.form in ("total", "totals") or not is_number(var.type)):
            return "OPS_EMPTY"
        return self.expr(value)

    def store(self, store: Store) -> None:
        value = self.expr(store.value)
        if store.target.buffer.form == "totals":
            value = f"ops_no_total({self.type(store.target.type)})"
        self.line(f"{self.expr(store.target)} = {value};")

    def accumulate(self, step: Accumulate) -> None:
        var = step.target.buffer if isinstance(step.target, Load) else step.target
        target, value = self.expr(step.target), self.expr(step.value)
        if var.form in ("total", "totals"):
            self.line(f"{target} = ops_total_add({self.type(var.type)}, {target}, {value});")
        elif step.op in ("any", "all") or var.type == BOOL:
            self.line(f"{target} {'&' if step.op in ('all', 'min') else '|'}= {value};")
        elif step.op == "sum" and "bool" not in var.type:
            self.line(f"{target} += {value};")
        else:
            combined = build.accumulated(step.op, step.target, step.value)
            self.line(f"{target} = {self.expr(combined)};")

    def branch(self, branch: If, keyword: str = "if") -> None:
        with self.braces(f"{keyword} ({self.expr(branch.condition)})"):
            self.block(branch.then)
        if len(branch.otherwise) == 1 and isinstance(branch.otherwise[0], If):
            self.branch(branch.otherwise[0], "else if")
        elif branch.otherwise:
            with self.braces("else"):
                self.block(branch.otherwise)

    def heading(self, loop: For) -> str:
        start, stop = self.expr(loop.start), self.expr(loop.stop, SUM)
        name = self.name(loop.var)
        return f"for (i64 {name} = {start}; {name} < {stop}; {name}++)"

    def loop(self, loop: For | Forever) -> None:
        jumps, visible, body = self.jumps, set(self.visible), loop.body
        self.jumps = {label: "break" for at, label in self._loop_ends.items() if at == id(loop)}
        if body and isinstance(last := body[-1], Scope):
            self.jumps[last.label] = "continue"
        with self.braces(self.heading(loop) if isinstance(loop, For) else "for (;;)"):
            self.block(body)
        self.jumps, self.visible = jumps, visible

    def scope(self, scope: Scope) -> None:
        if scope.body and isinstance(scope.body[-1], For | Forever):
            self._loop_ends[id(scope.body[-1])] = scope.label
        start, visible = len(self.lines), set(self.visible)
        self.block(scope.body)
        self._loop_ends = {at: end for at, end in self._loop_ends.items() if end is not scope.label}
        if name := self.labels.pop(scope.label, None):
            # C++ lets a jump pass a declaration only by leaving its block.
            self.lines.insert(start, "{")
            self.line("}", f"{name}:;")
            self.visible = visible

    def exit(self, label: Label) -> None:
        if label in self.jumps:
            return self.line(f"{self.jumps[label]};")
        if label not in self.labels:
            self.labels[label] = self.label_names.numbered(f"after_{label.name}_")
        return self.line(f"goto {self.labels[label]};")
