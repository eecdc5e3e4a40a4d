"""Prints a kernel for the CPU: its entry, and a function for each piece of threaded work."""

import dataclasses
from collections.abc import Callable

from opsmith.analysis.effects import assigned
from opsmith.errors import SpecError
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Block,
    Buffer,
    Call,
    Effect,
    Expr,
    For,
    Forever,
    Let,
    Stmt,
    Task,
    Tiles,
    Var,
    Zero,
)
from opsmith.ir.walk import declared, find, free
from opsmith.kernel import Kernel
from opsmith.model import Op
from opsmith.printers.c_text import CNames
from opsmith.printers.kernel_statements import Statements

MAX_SLOTS = 64
_MERGES = {"unfold": "OPS_NO_MERGE"} | {
    f"unfold_{op}": f"OPS_MERGE_{op.upper()}" for op in ("sum", "max", "min")
}


class CpuPrinter(Statements):
    def __init__(self, op: Op, kernel: Kernel, body: Block) -> None:
        super().__init__(kernel, body)
        self.op = op
        self.functions: list[str] = []
        self.function_names = CNames()
        self.slots: dict[Buffer, int] = {}
        self.function("run", lambda: self.block(body))

    def function(self, name: str, write_body: Callable[[], str | None]) -> None:
        """`write_body` returns the parameters that follow the kernel, which it may have named."""
        saved = self.lines, self.visible, self.slots, self.jumps, dict(self.expr.spellings)
        self.lines, self.visible, self.slots, self.jumps = [], set(), {}, {}
        parameters = write_body() or ""
        unused = ["(void)kernel;"] * all("(kernel," not in line for line in self.lines)
        heading = f"static ops_status VARIANT({name})(ops_kernel *kernel{parameters}) {{"
        self.functions.append("\n".join([heading, *unused, *self.lines, "return OPS_OK;", "}"]))
        self.lines, self.visible, self.slots, self.jumps, self.expr.spellings = saved

    def statement(self, statement: Stmt) -> None:
        match statement:
            case Allocate():
                self.allocate(statement)
            case Let(var, Call("unravel", (flat, shape))):
                arguments = f"{self.expr(flat)}, {self.expr.argument(shape)}"
                self.line(f"ops_dims {self.name(var)} = OPS_EMPTY;")
                self.line(f"ops_unravel_into(&{self.expr(var)}, {arguments});")
            case Zero():
                buffer, count = self.expr(statement.buffer), self.expr(statement.count)
                self.line(f"ops_zero(kernel, {buffer}, {count}, sizeof *{buffer});")
            case Effect(call=Call(name="multiply")):
                self.multiply(statement.call.args)
            case Effect(call=Call(name, args)) if name in _MERGES:
                self.unfold(args, _MERGES[name])
            case Effect(call=Call(name="argsort") as call):
                self.line(f"{self.expr(dataclasses.replace(call, name='sorted_order'))};")
            case Task():
                self.task(statement)
            case Tiles():
                self.tiles(statement)
            case _:
                super().statement(statement)

    def loop(self, loop: For | Forever) -> None:
        if isinstance(loop, For) and loop.kind == "vector":
            outer = set(assigned(loop)) - declared(loop)
            ops = {step.target: step.op for step in find(Accumulate, loop) if step.target in outer}
            clauses = [
                f"reduction({'|' if op == 'any' else '&'} : {self.expr(var)})"
                for var, op in ops.items()
            ]
            self.line(" ".join(["#pragma omp simd", *clauses]))
        super().loop(loop)

    def allocate(self, step: Allocate) -> None:
        buffer, count = step.buffer, self.expr(step.count)
        if step.on_stack:
            item = self.c_type(buffer).removesuffix(" *")
            return self.line(f"_Alignas(64) {item} {self.name(buffer)}[{count}];")
        slot = self.slots.setdefault(buffer, len(self.slots))
        if slot >= MAX_SLOTS:
            raise SpecError(self.op.at, f"`compute` needs more than {MAX_SLOTS} pieces of scratch")
        target = self.expr(buffer) if step.again else self.declaration(buffer)
        name = self.expr(buffer)
        self.line(f"{target} = ops_reserve(kernel, {slot}, {count}, sizeof *{name});")
        return self.line(f"if (!{name})", "return OPS_MEMORY_ERROR;")

    def typed(self, buffer: Expr) -> list[str]:
        return [self.expr(buffer), f"OPS_TYPE({self.type(buffer.type)})"]

    def multiply(self, args: tuple[Expr, ...]) -> None:
        def matrix(buffer: Expr, *layout: Expr) -> str:
            fields = [*self.typed(buffer), *map(self.expr, layout), "NULL"][:7]
            return f"(ops_matrix){{{', '.join(fields)}}}"

        sizes, matrices = map(self.expr, args[1:4]), (matrix(*args[4:9]), matrix(*args[9:]))
        arguments = [*reversed(self.typed(args[0])), *sizes, *matrices]
        self.line(f"OPS_TRY(ops_multiply(kernel, {', '.join(arguments)}));")

    def unfold(self, args: tuple[Expr, ...], merge: str) -> None:
        panel, starts, found, first, count, padding = map(self.expr, args[:6])
        channels = ", ".join([*self.typed(args[6]), *map(self.expr, args[7:11])])
        window = ", ".join(map(self.expr.argument, args[11:]))
        self.line(
            f"*{found} = ops_unfold(kernel, {panel}, {starts}, {first}, {count},",
            f"&({self.type(args[0].type)}){{{padding}}}, {merge},",
            f"(ops_channels){{{channels}}}, (ops_window){{{window}}});",
        )

    def outline(self, stem: str, work: Task | Tiles, opening: Callable[[], str]) -> tuple[str, str]:
        """Prints the body as a function. Returns that, and the address of what it captures."""
        name = self.function_names.numbered(stem)
        inside = declared(work)
        captured = [var for var in free(*work.body) if var not in inside]
        members = [self.expr(var) for var in captured]
        struct = f"struct VARIANT({name}_shared)"
        if captured:
            fields = (f"{self.c_type(v)} {m};" for v, m in zip(captured, members, strict=True))
            self.functions.append("\n".join([f"{struct} {{", *fields, "};"]))

        def write_body() -> str:
            self.line(f"const {struct} *captured = shared;" if captured else "(void)shared;")
            for var, member in zip(captured, members, strict=True):
                self.line(f"{self.declaration(var)} = captured->{member};")
            parameters = opening()
            self.block(work.body)
            return f", const void *shared, {parameters}"

        self.function(name, write_body)
        return f"VARIANT({name})", f"&({struct}){{{', '.join(members)}}}" if captured else "NULL"

    def task(self, task: Task) -> None:
        def opening() -> str:
            return f"i64 {self.name(task.begin)}, i64 {self.name(task.end)}"

        function, shared = self.outline("task", task, opening)
        count, cost = self.expr(task.count), self.expr(task.cost)
        self.line(f"OPS_TRY(ops_parallel(kernel, {count}, {cost}, {function}, {shared}));")

    def tiles(self, tiles: Tiles) -> None:
        def opening() -> str:
            count = self.name(tiles.count)
            for at, operand in enumerate(tiles.operands):
                assert isinstance(operand.value, Var)
                if operand.value in find(Var, *tiles.body):
                    self.line(f"{self.declaration(operand.value)} = tiles[{at}];")
            return f"i64 {count}, void *const *tiles"

        function, shared = self.outline("map", tiles, opening) if tiles.body else ("NULL", "NULL")
        name = self.fresh("tensors")
        self.line(f"const ops_operand {name}[] = {{")
        for operand in tiles.operands:
            view, tile = self.expr.argument(operand.view), self.type(operand.value.type)
            self.line(f"{{{view}, OPS_{operand.role.upper()}, OPS_TYPE({tile})}},")
        arguments = f"{name}, {len(tiles.operands)}, {self.expr(tiles.cost)}, {function}, {shared}"
        self.line("};", f"OPS_TRY(ops_map_whole(kernel, {arguments}));")
