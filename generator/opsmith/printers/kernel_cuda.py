"""Prints a kernel for CUDA: a host function, in which each launch is a lambda."""

from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Buffer,
    Call,
    Check,
    For,
    If,
    Label,
    Launch,
    Let,
    Scope,
    Stmt,
    Var,
    Zero,
)
from opsmith.ir.types import TENSOR
from opsmith.ir.walk import contains, uses
from opsmith.kernel import Kernel
from opsmith.printers.c_text import c_string
from opsmith.printers.kernel_cuda_expressions import CudaExpressions
from opsmith.printers.kernel_expressions import SUM
from opsmith.printers.kernel_statements import Statements
from opsmith.schedule.gpu_maps import DO_NOT_BROADCAST, DOES_NOT_FIT
from opsmith.schedule.gpu_teams import LEADS, lanes_of
from opsmith.schedule.gpu_terms import ONCE, TEAM, Cell, member

_MACROS = {c_string(name): name for name in (DO_NOT_BROADCAST, DOES_NOT_FIT)}


class CudaPrinter(Statements):
    def __init__(self, kernel: Kernel, body: Block) -> None:
        super().__init__(kernel, body)
        self.expr = CudaExpressions(kernel, body)
        self.type = self.expr.type
        self.expr.spellings[TEAM] = "team"
        self.memories: dict[Buffer, str] = {}
        self.launches = 0
        self.on_device = False
        self.rejoin: Label | None = None
        """Where a lane that fails meets the others, while they go their own ways."""
        self.block(body)
        heading = "static ops_status VARIANT(run)(ops_kernel *kernel) {"
        self.functions = ["\n".join([heading, *self.lines, "return kernel->status;", "}"])]

    def c_type(self, var: Var) -> str:
        if isinstance(var, Cell):
            return f"{self.c_type(var.holds)} *"
        if var.type == TENSOR:
            return "ops_view"
        return var.type[0] if var.type[0].startswith("ops_") else super().c_type(var)

    def statement(self, statement: Stmt) -> None:
        match statement:
            case Launch():
                self.launch(statement)
            case Allocate():
                self.allocate(statement)
            case Zero():
                buffer, count = self.expr(statement.buffer), self.expr(statement.count)
                self.line(f"OPS_TRY(ops_zero(kernel, {buffer}, {count}, sizeof *{buffer}));")
            case Let(var, Call(name="fetch", args=(cell,))):
                self.line(f"{self.c_type(var)} {(name := self.name(var))};")
                self.line(f"OPS_TRY(ops_fetch(kernel, &{name}, {self.expr(cell)}, sizeof {name}));")
            case For(kind="lanes") if not self.rejoin:
                self.apart(statement)
            case If(condition) if condition == LEADS and not self.rejoin:
                self.apart(statement)
            case _:
                super().statement(statement)

    def allocate(self, step: Allocate) -> None:
        buffer, count = step.buffer, self.expr(step.count)
        if not step.again:
            self.memories[buffer] = self.fresh(f"{buffer.name}_memory")
            self.line(f"ops_memory {self.memories[buffer]}(kernel);")
        item = self.c_type(buffer).removesuffix(" *")
        target = self.expr(buffer) if step.again else self.declaration(buffer)
        self.line(f"{target} = {self.memories[buffer]}.take<{item}>({count});")

    def launch(self, launch: Launch) -> None:
        self.launches += 1
        name = self.fresh(f"{'step' if launch.var is ONCE else 'loop'}{self.launches}")
        saved = self.jumps, set(self.visible), dict(self.expr.spellings)
        self.jumps, self.on_device = {}, True
        may_fail = contains(Check, launch)
        team = "team" if may_fail or uses(TEAM, *launch.body) or lanes_of(launch) else ""
        var = self.name(launch.var) if uses(launch.var, *launch.body) else ""
        with self.braces(f"const auto {name} = [=] __device__(ops_team &{team}, i64 {var})", "};"):
            self.block(launch.body)
        self.jumps, self.visible, self.expr.spellings = saved
        self.on_device = False
        if may_fail:
            self.line("OPS_TRY(ops_watch(kernel));")
        self.line(f"OPS_TRY(ops_spawn(kernel, {self.expr(launch.grid)}, {name}));")

    def apart(self, statement: Stmt) -> None:
        self.rejoin = Label("lanes")
        self.scope(Scope(self.rejoin, (statement,)))
        self.rejoin = None
        if contains(Check, statement):
            self.line("if (team.has_failed())", "return;")

    def heading(self, loop: For) -> str:
        if loop.kind != "lanes":
            return super().heading(loop)
        start = self.expr(build.add(loop.start, member(TEAM, "lane")))
        stop, name = self.expr(loop.stop, SUM), self.name(loop.var)
        return f"for (i64 {name} = {start}; {name} < {stop}; {name} += team.width)"

    def fail(self, status: str, text: str, first: str, second: str) -> None:
        text = _MACROS.get(text, text)
        if not self.on_device:
            return super().fail(status, text, first, second)
        self.line(f"team.fail({status}, {text}, {first}, {second});")
        return self.exit(self.rejoin) if self.rejoin else self.line("return;")
