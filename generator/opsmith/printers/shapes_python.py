"""Prints a shape program as the body of an inference class's `_shapes`."""

import keyword
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from opsmith.model import Op
from opsmith.printers.names import Names
from opsmith.shapes.program import (
    END,
    START,
    Bind,
    Choose,
    Do,
    Expr,
    Fold,
    ForEach,
    IfGiven,
    Literal,
    Note,
    Operation,
    Plain,
    Primitive,
    Program,
    Ref,
    Step,
    bound_names,
    walk,
)


class PythonNames(Names):
    def is_reserved(self, name: str) -> bool:
        return keyword.iskeyword(name)

    def fresh(self, name: str) -> str:
        # Inside a class, Python rewrites or reserves what starts with two underscores.
        return super().fresh(f"my_{name.lstrip('_')}" if name.startswith("__") else name)


@dataclass(frozen=True)
class PythonRules:
    module: str
    """The name under which the primitives are imported."""
    parameters: list[str]
    body: list[str]
    has_lambda_in_loop: bool


def print_python_rules(op: Op, program: Program) -> PythonRules:
    return _Printer(op, program).rules()


def python_constant(value: object, module: str) -> str:
    """It names no builtin, as a spec's name may hide any."""
    if isinstance(value, tuple):
        return _tuple([python_constant(item, module) for item in value])
    if isinstance(value, float) and not math.isfinite(value):
        return f"{'-' * (value < 0)}{module}.{abs(value)}"
    return repr(value)


def _tuple(items: list[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def _comment(text: str) -> str:
    """Quoted, so that no tool reads `type: ...` or `noqa: ...` as addressed to it."""
    return "# `" + "".join(c if c.isprintable() and c != "#" else " " for c in text) + "`"


class _Printer:
    def __init__(self, op: Op, program: Program) -> None:
        self.op = op
        self.program = program
        self.lines: list[str] = []
        self.margin = ""
        self.names = PythonNames(["self"])
        named = [Ref("input", tensor.name) for tensor in op.inputs]
        named += [Ref("let", name) for name, _ in program.lets]
        named += [Ref("bound", name) for name in bound_names(program.steps)]
        self.spellings = {ref: self.names.fresh(ref.name.replace(".", "_")) for ref in named}
        self.inputs, self.dtypes, self.wanted = map(
            self.names.fresh, ("inputs", "dtypes", "wanted")
        )
        self.names.taken |= {attr.name for attr in op.attrs}
        self.module = self.names.fresh("p")

    def rules(self) -> PythonRules:
        inputs = [self.spellings[Ref("input", tensor.name)] for tensor in self.op.inputs]
        if inputs:
            self.add(f"{', '.join(inputs)}{',' * (len(inputs) == 1)} = {self.inputs}")
        for name, value in self.program.lets:
            self.add("", f"@{self.module}.let")
            with self.block(f"def {self.spellings[Ref('let', name)]}() -> {self.module}.Value"):
                self.add(_comment(self.op.lets[name].one_line), f"return {self.expression(value)}")
        self.steps(self.program.steps)
        shapes = []
        for tensor, shape in zip(self.op.outputs, self.program.outputs, strict=True):
            assert tensor.shape
            shapes.append(self.names.fresh(f"{tensor.name}_shape"))
            self.add("", _comment(f"{tensor.name}: {tensor.shape.one_line}"))
            checked = f"{self.module}.output{'s' * tensor.variadic}"
            self.add(f"{shapes[-1]} = {checked}({self.expression(shape)}, {tensor.name!r})")
        self.add(f"return {_tuple(shapes)}")
        loops = [node for node in walk(*self.program.steps) if isinstance(node, ForEach)]
        has_lambda = any(isinstance(node, Fold | Choose) for node in walk(*loops))
        parameters = [self.inputs, self.dtypes, self.wanted]
        return PythonRules(self.module, parameters, self.lines, has_lambda)

    def add(self, *lines: str) -> None:
        self.lines += [self.margin + line if line else "" for line in lines]

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.add(f"{head}:")
        self.margin += "    "
        yield
        self.margin = self.margin[4:]

    @contextmanager
    def declared(self, *names: str) -> Iterator[str]:
        """A scope with these loop variables, whose spellings it gives."""
        saved = self.spellings, self.names
        self.names = PythonNames(self.names.taken)
        fresh = {Ref("local", name): self.names.fresh(name) for name in names}
        self.spellings = self.spellings | fresh
        yield ", ".join(fresh.values())
        self.spellings, self.names = saved

    def steps(self, steps: tuple[Step, ...]) -> None:
        for step in steps:
            match step:
                case Note():
                    self.add("", _comment(step.text))
                case Bind():
                    hint = f": {self.module}.Value" if step.value == Literal(None) else ""
                    target = self.spellings[Ref("bound", step.name)]
                    self.add(f"{target}{hint} = {self.expression(step.value)}")
                case Do():
                    self.add(self.expression(step.call))
                case IfGiven():
                    with self.block(f"if {self.spellings[Ref('input', step.input)]} is not None"):
                        self.steps(step.body)
                case ForEach():
                    tensors = self.spellings[Ref("input", step.input)]
                    with self.declared(step.name) as part, self.block(f"for {part} in {tensors}"):
                        self.steps(step.body)

    def expression(self, expr: Expr) -> str:
        match expr:
            case Literal(value=int(bound)) if bound in (START, END):
                return f"{self.module}.INT64_{'MIN' if bound == START else 'MAX'}"
            case Literal() | Plain():
                return python_constant(expr.value, self.module)
            case Operation():
                return f"{self.module}.{expr.name}"
            case Ref():
                return self.reference(expr)
            case Primitive("pack"):
                return _tuple([self.expression(item) for item in expr.args])
            case Primitive("absent", (subject,)):
                return f"{self.expression(subject)} is None"
            case Primitive("negate", (Primitive("absent", (subject,)),)):
                return f"{self.expression(subject)} is not None"
            case Primitive():
                return f"{self.module}.{expr.name}({', '.join(map(self.expression, expr.args))})"
            case Choose():
                return self.choice(expr)
            case Fold():
                return self.fold(expr)

    def reference(self, ref: Ref) -> str:
        match ref.scope:
            case "attr":
                return f"self.{ref.name}"
            case "let":
                return f"{self.spellings[ref]}()"
            case "dtype":
                return f"{self.dtypes}.get({ref.name!r})"
            case "wanted":
                return f"{ref.name!r} in {self.wanted}"
        return self.spellings[ref]

    def choice(self, expr: Choose) -> str:
        if expr.certain:
            condition, then = self.operand(expr.condition), self.operand(expr.then)
            return f"{then} if {condition} else {self.expression(expr.otherwise)}"
        arms = ", ".join(f"lambda: {self.expression(arm)}" for arm in (expr.then, expr.otherwise))
        return f"{self.module}.choose({self.expression(expr.condition)}, {arms})"

    def operand(self, expr: Expr) -> str:
        text = self.expression(expr)
        return f"({text})" if isinstance(expr, Choose) and expr.certain else text

    def fold(self, expr: Fold) -> str:
        sources = ", ".join(map(self.expression, expr.sources))
        if len(expr.names) == 1 and expr.body == Ref("local", expr.names[0]):
            return f"{self.module}.fold_{expr.kind}({sources})"
        with self.declared(*expr.names) as names:
            body = f"lambda {names}: {self.expression(expr.body)}"
        return f"{self.module}.fold_{expr.kind}({sources}, each={body})"
