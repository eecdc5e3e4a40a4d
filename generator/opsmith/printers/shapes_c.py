"""Prints a shape program as the C functions of an op's infer.c."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from opsmith.model import Op
from opsmith.printers.c_text import CNames, c_comment, c_double, c_int, c_string
from opsmith.shapes.program import (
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
    refs,
    walk,
)


@dataclass(frozen=True)
class CRules:
    values: list[str]
    """The members of the struct that holds the spec's names."""
    lets: dict[str, tuple[str, list[str]]]
    """For each let's member, the name and the body of its function."""
    body: list[str]


def print_c_rules(op: Op, program: Program) -> CRules:
    return _Printer(op, program).rules()


class _Printer:
    """`f` is the frame. The spec's names are members of `s`, where they can hide nothing."""

    def __init__(self, op: Op, program: Program) -> None:
        self.op = op
        self.program = program
        self.lines: list[str] = []
        self.locals: dict[str, str] = {}
        members = CNames()
        declared = [Ref("input", t.name) for t in op.inputs] + [
            Ref("attr", a.name) for a in op.attrs
        ]
        bound = [Ref("bound", name) for name in bound_names(program.steps)]
        read = program.reads()
        named = [ref for ref in declared if ref in read] + bound
        self.members = {ref: members.fresh(ref.name.replace(".", "_")) for ref in named}
        self.lets = {name: members.fresh(name) for name, _ in program.lets}
        self.functions = {name: f"let_{member}" for name, member in self.lets.items()}
        self.names = CNames()

    def rules(self) -> CRules:
        lets = {}
        for name, value in self.program.lets:
            self.begin_function()
            self.lines.append(c_comment(f"{name}: {self.op.lets[name].one_line}"))
            let = f"s->{self.lets[name]}"
            self.lines.append(f"if ({let}.ready) return {let}.value;")
            result = self.expression(value)
            self.lines.append(f"return opsi_remember(f, &{let}, {result});")
            lets[self.lets[name]] = (self.functions[name], self.lines)
        self.begin_function()
        self.arguments()
        self.steps(self.program.steps)
        self.results()
        return CRules(list(self.members.values()), lets, self.lines)

    def begin_function(self) -> None:
        self.lines = []
        self.names = CNames(["f", "s", "spec", *self.functions.values()])

    def arguments(self) -> None:
        for number, tensor in enumerate(self.op.inputs):
            if member := self.members.get(Ref("input", tensor.name)):
                self.lines.append(f"s->{member} = opsi_input(f, {number});")
        for number, attr in enumerate(self.op.attrs):
            if member := self.members.get(Ref("attr", attr.name)):
                self.lines.append(f"s->{member} = f->attrs[{number}];")

    def results(self) -> None:
        for number, tensor in enumerate(self.op.outputs):
            assert tensor.shape
            self.note(f"{tensor.name}: {tensor.shape.one_line}")
            shape = self.expression(self.program.outputs[number])
            self.lines.append(f"opsi_output(f, {number}, {shape});")
        if exports := self.program.exports:
            self.lines += ["", f"if (!opsi_begin_exports(f, {len(exports)})) return;"]
            for number, export in enumerate(exports):
                value = self.expression(export.value)
                self.lines.append(f"opsi_export(f, {number}, {value}); {c_comment(export.name)}")

    def note(self, text: str) -> None:
        self.lines += ["", c_comment(text)]

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        saved = self.locals, self.names
        self.locals, self.names = dict(self.locals), CNames(self.names.taken)
        self.lines.append(f"{head} {{")
        yield
        self.lines.append("}")
        self.locals, self.names = saved

    def declare(self, name: str, value: str) -> None:
        self.locals[name] = self.names.fresh(name)
        self.lines.append(f"opsi_value {self.locals[name]} = {value};")

    def steps(self, steps: tuple[Step, ...]) -> None:
        for step in steps:
            match step:
                case Note():
                    self.note(step.text)
                case Bind():
                    value = self.expression(step.value)
                    self.lines.append(f"{self.reference(Ref('bound', step.name))} = {value};")
                case Do():
                    call = self.expression(step.call)
                    self.lines.append(f"{call};")
                case IfGiven():
                    with self.block(f"if (!opsi_is_unknown({self.input(step.input)}))"):
                        self.steps(step.body)
                case ForEach():
                    self.for_each(step)

    def input(self, name: str) -> str:
        return self.reference(Ref("input", name))

    def for_each(self, step: ForEach) -> None:
        tensors, index = self.input(step.input), self.names.numbered("i")
        with self.block(f"for (int64_t {index} = 0; {index} < opsi_count({tensors}); {index}++)"):
            # Room can be used again unless a name that outlives the turn may point into it.
            reuses = all("." in name for name in bound_names(step.body))
            mark = self.names.fresh("mark")
            self.lines += [f"char *{mark} = f->top;"] * reuses
            self.declare(step.name, f"opsi_item({tensors}, {index})")
            self.steps(step.body)
            self.lines += [f"opsi_release(f, {mark});"] * reuses

    def expression(self, expr: Expr) -> str:
        """The C expression, after adding the statements that it needs."""
        match expr:
            case Literal():
                return _literal(expr.value)
            case Plain(value=str(text)):
                return c_string(text)
            case Plain():
                return str(expr.value).lower()
            case Operation():
                return f"opsi_{expr.name}"
            case Ref():
                return self.reference(expr)
            case Primitive():
                return self.primitive(expr)
            case Choose():
                return self.branches(expr) if expr.certain else self.choice(expr)
            case Fold():
                return self.fold(expr)

    def reference(self, ref: Ref) -> str:
        match ref.scope:
            case "local":
                return self.locals[ref.name]
            case "let":
                return f"{self.functions[ref.name]}(f, s)"
            case "dtype":
                return f"opsi_dtype(f, {self.op.dtype_keys.index(ref.name)})"
            case "wanted":
                number = [tensor.name for tensor in self.op.outputs].index(ref.name)
                return f"opsi_int(ops_frame_wants(f, {number}))"
        return f"s->{self.members[ref]}"

    def primitive(self, expr: Primitive) -> str:
        if expr.name == "pack" and not expr.args:
            return "opsi_empty()"
        name = f"opsi_{expr.name}"
        arguments = ["f", *map(self.expression, expr.args)]
        return f"{name.upper() if expr.name in ('pack', 'join') else name}({', '.join(arguments)})"

    def branches(self, expr: Choose) -> str:
        condition = f"opsi_true({self.expression(expr.condition)})"
        if not (_has_statements(expr.then) or _has_statements(expr.otherwise)):
            return (
                f"({condition} ? {self.expression(expr.then)} : {self.expression(expr.otherwise)})"
            )
        result = self.names.numbered("chosen")
        self.lines.append(f"opsi_value {result};")
        for head, arm in ((f"if ({condition})", expr.then), ("else", expr.otherwise)):
            with self.block(head):
                value = self.expression(arm)
                self.lines.append(f"{result} = {value};")
        return result

    def choice(self, expr: Choose) -> str:
        condition = self.expression(expr.condition)
        choice = self.names.numbered("choice")
        self.lines.append(f"opsi_choice {choice} = opsi_choose(f, {condition});")
        for side, arm in (("then", expr.then), ("otherwise", expr.otherwise)):
            with self.block(f"if ({choice}.{side})"):
                value = self.expression(arm)
                self.lines.append(f"opsi_branch(f, &{choice}, {value});")
        return f"{choice}.value"

    def fold(self, expr: Fold) -> str:
        sources = [self.held(source) for source in expr.sources]
        count = f"opsi_count({sources[0]})"
        for source in sources[1:]:
            count = f"opsi_shorter({count}, opsi_count({source}))"
        fold = self.names.numbered(expr.kind)
        self.lines.append(f"opsi_fold {fold};")
        self.lines.append(f"opsi_begin(f, &{fold}, OPSI_{expr.kind.upper()}, {count});")
        with self.block(f"while (opsi_next(f, &{fold}))"):
            for name, source in zip(expr.names, sources, strict=True):
                if Ref("local", name) in refs(expr.body):
                    self.declare(name, f"opsi_item({source}, {fold}.index)")
            item = self.expression(expr.body)
            self.lines.append(f"opsi_take(f, &{fold}, {item});")
        return f"{fold}.value"

    def held(self, expr: Expr) -> str:
        """The value, evaluated once."""
        value = self.expression(expr)
        if "(" not in value:
            return value
        name = self.names.numbered("items")
        self.lines.append(f"opsi_value {name} = {value};")
        return name


def _has_statements(expr: Expr) -> bool:
    return any(
        isinstance(node, Fold) or (isinstance(node, Choose) and not node.certain)
        for node in walk(expr)
    )


def _literal(value: bool | int | float | str | None) -> str:
    match value:
        case None:
            return "opsi_unknown()"
        case str():
            return f"opsi_word({c_string(value)})"
        case bool():
            return f"opsi_int({str(value).lower()})"
        case int():
            return f"opsi_int({c_int(value)})"
    return f"opsi_float({c_double(value)})"
