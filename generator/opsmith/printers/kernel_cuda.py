"""Prints a kernel for CUDA: a host function, in which each launch is a lambda."""

from opsmith.ir import build
from opsmith.ir.nodes import (
    Allocate,
    Assign,
    Block,
    Buffer,
    Call,
    Check,
    Expr,
    For,
    If,
    Label,
    Launch,
    Let,
    Map,
    Scope,
    Stmt,
    Var,
    Zero,
)
from opsmith.ir.types import TENSOR
from opsmith.ir.walk import contains, find, uses
from opsmith.kernel import Kernel
from opsmith.printers.c_text import c_string
from opsmith.printers.kernel_cuda_expressions import ITEM_SUBSCRIPT, CudaExpressions
from opsmith.printers.kernel_expressions import SUM
from opsmith.printers.kernel_statements import Statements
from opsmith.schedule.gpu.maps import DO_NOT_BROADCAST, DOES_NOT_FIT
from opsmith.schedule.gpu.teams import LEADS
from opsmith.schedule.gpu.terms import ITEM, ONCE, TEAM, Cell, Chunk
from opsmith.schedule.gpu.waits import checks_of, is_type_test

_MACROS = {c_string(name): name for name in (DO_NOT_BROADCAST, DOES_NOT_FIT)}


class CudaPrinter(Statements):
    def __init__(self, kernel: Kernel, body: Block) -> None:
        super().__init__(kernel, body)
        self.expr: CudaExpressions = CudaExpressions(kernel, body)
        self.type = self.expr.type
        self.expr.spellings |= {TEAM: TEAM.name, ITEM: ITEM.name}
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
        if isinstance(var, Chunk):
            return "auto"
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
            case Let(var, Call(name="take", args=(_, count))):
                taken = f"team.take<{self.item_type(var)}>({self.expr(count)})"
                self.line(f"{self.declaration(var)} = {taken};")
            case Let(var, Call(name=".load()") as load):
                self.line(f"const auto {self.name(var)} = {self.expr(load)};")
                self.expr.spellings[var] += ITEM_SUBSCRIPT
            case Let(var, Call(name="for_each_item", args=(chunk,))):
                self.line(f"{self.c_type(var)} {self.name(var)}[{self.expr(chunk)}.size] = {{}};")
                self.expr.spellings[var] += ITEM_SUBSCRIPT
            case For(kind="lanes" | "chunks") if not self.rejoin:
                self.apart(statement)
            case For(kind="positions"):
                visible, count = set(self.visible), self.expr(statement.stop)
                position = self.parameter(statement.var, statement.body, False)
                with self.braces(f"team.each_position({count}, [&]({position})", "});"):
                    self.block(statement.body)
                self.visible = visible
            case For(kind="runs", body=(Let() as last, *rest)):
                self.runs(statement, last, tuple(rest))
            case If(condition) if condition == LEADS and not self.rejoin:
                self.apart(statement)
            case _:
                super().statement(statement)

    def branch(self, branch: If, keyword: str = "if") -> None:
        """Only then does a variant not compile the launches that are for other dtypes."""
        is_constant = not self.on_device and is_type_test(branch.condition)
        super().branch(branch, keyword + " constexpr" * is_constant)

    def item_type(self, buffer: Var) -> str:
        return self.c_type(buffer).removesuffix(" *")

    def allocate(self, step: Allocate) -> None:
        buffer, count = step.buffer, self.expr(step.count)
        if not step.again:
            self.memories[buffer] = self.fresh(f"{buffer.name}_memory")
            self.line(f"ops_memory {self.memories[buffer]}(kernel);")
        item = self.item_type(buffer)
        target = self.expr(buffer) if step.again else self.declaration(buffer)
        self.line(f"{target} = {self.memories[buffer]}.take<{item}>({count});")

    def launch(self, launch: Launch) -> None:
        self.launches += 1
        whole = launch.body[-1] if isinstance(launch.body[-1], Map) else None
        kind = "formula" if whole else "step" if launch.var is ONCE else "loop"
        name = self.fresh(f"{kind}{self.launches}")
        body = (*launch.body[:-1], *whole.body) if whole else launch.body
        saved = self.jumps, set(self.visible), dict(self.expr.spellings)
        self.jumps, self.on_device = {}, True
        is_divided = any(loop.kind in ("lanes", "chunks") for loop in find(For, *body))
        parameters = [
            "ops_team &" + "team" * (is_divided or contains(Check, *body) or uses(TEAM, *body))
        ]
        if whole:
            parameters += (self.parameter(o.value, body, o.role != "read") for o in whole.operands)
        else:
            parameters.append(self.parameter(launch.var, body, False))
        with self.braces(f"const auto {name} = [=] __device__({', '.join(parameters)})", "};"):
            self.block(body)
        self.jumps, self.visible, self.expr.spellings = saved
        self.on_device = False

        on_data, on_shapes = checks_of(launch)
        if whole:
            operands = (
                f"ops_{o.role}({self.type(o.dtype)}, {self.expr(o.view)})" for o in whole.operands
            )
            has_checks = self.expr(build.either(on_data, on_shapes))
            self.line(f"OPS_TRY(ops_map(kernel, {has_checks}, {name}, {', '.join(operands)}));")
            return
        if on_shapes != build.FALSE and on_data != build.TRUE:
            self.line(f"OPS_TRY(ops_watch_shapes(kernel, {self.expr(on_shapes)}));")
        if on_data != build.FALSE:
            self.line(f"OPS_TRY(ops_watch(kernel, {self.expr(on_data)}));")
        arguments = [self.expr(launch.grid), name]
        arguments += [f"{{{', '.join(map(self.expr, launch.lengths))}}}"] * bool(launch.lengths)
        self.line(f"OPS_TRY(ops_spawn(kernel, {', '.join(arguments)}));")

    def parameter(self, var: Expr, body: Block, is_result: bool) -> str:
        assert isinstance(var, Var)
        return f"{self.c_type(var)} {'&' * is_result}{self.name(var) if uses(var, *body) else ''}"

    def runs(self, loop: For, last: Let, rest: Block) -> None:
        """Each iteration starts where the run before it ended."""
        visible = set(self.visible)
        start, stop = self.expr(loop.start), self.expr(loop.stop, SUM)
        first, end = self.name(loop.var), self.name(last.var)
        with self.braces(f"for (i64 {first} = {start}, {end}; {first} < {stop}; {first} = {end})"):
            self.block((Assign(last.var, last.value), *rest))
        self.visible = visible

    def apart(self, statement: Stmt) -> None:
        self.rejoin = Label("lanes")
        self.scope(Scope(self.rejoin, (statement,)))
        self.rejoin = None
        if contains(Check, statement):
            self.line("if (team.has_failed())", "return;")

    def heading(self, loop: For) -> str:
        if loop.kind == "items":
            return f"ops_for_each({ITEM.name}, {self.expr(find(Chunk, loop.stop)[0])})"
        if isinstance(loop.var, Chunk):
            start, stop, name = self.expr(loop.start), self.expr(loop.stop), self.name(loop.var)
            first = f"{self.expr.chunk_type(loop.var)}::of_lane(team, {start}, {stop})"
            return f"for (auto {name} = {first}; {name}.present; {name}.advance(team, {stop}))"
        if loop.kind != "lanes":
            return super().heading(loop)
        start, stop = self.expr(loop.start), self.expr(loop.stop, SUM)
        name = self.name(loop.var)
        if loop.start == build.ZERO:
            return f"for (i64 {name} = team.lane; {name} < {stop}; {name} += team.width)"
        first = f"ops_step({start}, team.lane, {stop})"
        later = f"ops_step({name}, team.width, {stop})"
        return f"for (i64 {name} = {first}; {name} < {stop}; {name} = {later})"

    def fail(self, status: str, text: str, first: str, second: str) -> None:
        text = _MACROS.get(text, text)
        if not self.on_device:
            return super().fail(status, text, first, second)
        self.line(f"team.fail({status}, {text}, {first}, {second});")
        return self.exit(self.rejoin) if self.rejoin else self.line("return;")
