"""Lowers the statements of `compute`, and inlines its functions."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from opsmith import effort
from opsmith.ir import build
from opsmith.ir.nodes import Comment, Const, Exit, Expr, Forever, If, Label, Memory, Scope
from opsmith.ir.types import Type
from opsmith.lower import (
    advice,
    assignments,
    conditions,
    fields,
    parameters,
    per_element,
    sequences,
)
from opsmith.lower.builder import Builder
from opsmith.lower.expressions import Expressions
from opsmith.lower.frames import Cell, Frame
from opsmith.lower.hints import learn
from opsmith.lower.liveness import assigned, may_fall_through
from opsmith.lower.values import Absent, Function, Scalar, Tensor, Tuple, Value
from opsmith.shapes.rules import Rules

MAX_CALL_DEPTH = 24

Body = Sequence[ast.stmt]


@dataclass
class Exits:
    """Where `break`, `continue` and `return` lead."""

    out: Label | None = None
    again: Label | None = None
    done: Label | None = None
    result: Cell | None = None


class Statements:
    def __init__(
        self,
        b: Builder,
        rules: Rules,
        key_types: Mapping[str, Type],
        memories: Mapping[str, Memory],
    ) -> None:
        self.b = b
        self.e = Expressions(b, rules, key_types, memories, self.inline)
        self.exits = Exits()
        self.callers: list[Frame] = []
        self.procedure_calls: set[ast.AST] = set()
        """The calls whose value is not used."""
        self.gave_nothing: set[Label] = set()
        """Where a `return` without a value has led."""

    def block(self, body: Body) -> bool:
        """Lowers the statements, and says whether control can reach their end."""
        for at, statement in enumerate(body):
            rest = body[at + 1 :]
            with self.b.located(statement):
                if choice := self._choice_to_fork(statement):
                    if self._rebinds(statement):
                        return self._fork(choice, [statement, *rest])
                    goes_on = self._fork(choice, [statement])
                elif isinstance(statement, ast.If) and statement in self.b.hints.forked:
                    return self._forked_if(statement, rest)
                else:
                    goes_on = self._statement(statement)
            if not goes_on:
                return False
        return True

    def _choice_to_fork(self, node: ast.AST) -> ast.IfExp | None:
        if isinstance(node, ast.IfExp) and node in self.e.decided:
            return self._choice_to_fork(node.body if self.e.decided[node] else node.orelse)
        if isinstance(node, ast.IfExp) and node in self.b.hints.forked:
            return node
        parts = (part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt))
        return next(filter(None, map(self._choice_to_fork, parts)), None)

    def _rebinds(self, statement: ast.stmt) -> bool:
        frame, tensors = self.e.frame, self.e.interface.tensors
        return any(name not in frame.cells and name not in tensors for name in assigned(statement))

    def _fork(self, choice: ast.IfExp, body: Body) -> bool:
        def arm(holds: bool) -> bool:
            self.e.decided[choice] = holds
            try:
                return self.block(body)
            finally:
                self.e.decided.pop(choice, None)

        self.e.open_choices = []
        return self._branch(conditions.test(self.e, choice.test), arm)

    def _forked_if(self, statement: ast.If, rest: Body) -> bool:
        def arm(holds: bool) -> bool:
            return self.block([*(statement.body if holds else statement.orelse), *rest])

        self.e.open_choices = []
        return self._branch(conditions.test(self.e, statement.test), arm)

    def _branch(self, condition: Expr, arm: Callable[[bool], bool]) -> bool:
        b, frame = self.b, self.e.frame
        if isinstance(condition, Const):
            return arm(bool(condition.value))
        names, blocks, goes_on = frame.names, [], []
        for holds in (True, False):
            frame.names = dict(names)
            with b.block(condition if holds else build.negate(condition)) as steps:
                goes_on.append(arm(holds))
            blocks.append(tuple(steps))
        frame.names = names
        b.emit(If(condition, *blocks))
        if goes_on[0] != goes_on[1]:
            b.assume(condition, goes_on[0])
        return any(goes_on)

    def _statement(self, statement: ast.stmt) -> bool:
        b, e = self.b, self.e
        effort.spend(10)
        e.open_choices = []
        if isinstance(statement, ast.If):
            return self._if(statement)
        if isinstance(statement, ast.For | ast.While):
            return self._loop(statement)
        start, writes, known = len(b.statements), len(b.written), len(b.element_steps)
        goes_on = self._simple(statement)
        self._protect_temporaries(statement, set(b.written[writes:]))
        quote = Comment(ast.unparse(statement))
        if isinstance(statement, ast.Assign | ast.AugAssign | ast.Assert):
            if len(b.statements) > start:
                b.statements.insert(start, quote)
            elif len(b.element_steps) > known:
                first = list(b.element_steps)[known]
                b.element_steps[first] = (quote, *b.element_steps[first])
        return goes_on

    def _simple(self, statement: ast.stmt) -> bool:
        b, e = self.b, self.e
        match statement:
            case ast.Assign():
                assignments.assign(e, statement.targets, statement.value)
            case ast.AugAssign():
                assignments.augment(e, statement)
            case ast.Assert():
                self._assert(statement)
            case ast.FunctionDef():
                arguments = statement.args
                if statement.decorator_list or arguments.vararg or arguments.kwarg:
                    raise b.error("a `def` takes plain parameters, and no decorators")
                assignments.bind(e, statement.name, Function(statement, e.frame))
            case ast.Break() | ast.Continue():
                label = self.exits.out if isinstance(statement, ast.Break) else self.exits.again
                if label is None:
                    raise b.error("this is not inside a loop")
                b.emit(Exit(label))
                return False
            case ast.Return():
                if not (self.exits.done and self.exits.result):
                    raise b.error("`return` belongs in a `def`", "assign to the outputs")
                if statement.value:
                    self.exits.result.write(e.lower(statement.value))
                else:
                    self.gave_nothing.add(self.exits.done)
                b.emit(Exit(self.exits.done))
                return False
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if e.frame.owner(name):
                self.procedure_calls.add(statement.value)
                e.lower(statement.value)
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case ast.Expr():
                raise b.error("this value is not used", "assign it to an output")
            case _:
                raise b.error("`compute` cannot use this statement", advice.for_syntax(statement))
        return True

    def _assert(self, statement: ast.Assert) -> None:
        text = f"expected {ast.unparse(statement.test)}"
        if statement.msg:
            if not (
                isinstance(statement.msg, ast.Constant) and isinstance(statement.msg.value, str)
            ):
                with self.b.located(statement.msg):
                    raise self.b.error("an assert's message is a plain string")
            text = statement.msg.value

        def check(ok: Scalar) -> None:
            self.b.check(ok.expr, "ValueError", text.replace("{", "{{"))

        fields.each_element(self.b, Scalar(conditions.truth(self.e, statement.test)), check)

    def _protect_temporaries(self, statement: ast.stmt, written: set[Memory]) -> None:
        """A temporary is a formula, until something that it reads is written before its use."""
        if not any(memory.writable for memory in written):
            return
        live = self.e.liveness.after[statement]
        for frame in (*self.callers, self.e.frame):
            for name, value in frame.names.items():
                if frame is self.e.frame and name not in live:
                    continue
                for part in value.parts if isinstance(value, Tuple) else [value]:
                    if isinstance(part, Scalar) and written & fields.memories(self.b, part):
                        if part is not value:
                            raise self.b.error(f"this changes a tensor that `{name}` still reads")
                        learn(self.b.hints.stored, (frame.calls, name))

    @contextmanager
    def _carrying(self, owner: ast.stmt, live: frozenset[str]) -> Iterator[None]:
        """Gives a variable to each name that the statement assigns and that outlives its block."""
        e, frame = self.e, self.e.frame
        made = []
        for name in assigned(owner):
            if name not in live or name in frame.cells:
                continue
            if name in e.interface.tensors and name not in frame.names:
                continue
            current = frame.names.get(name)
            if current is None and e.interface.knows(name) and not frame.calls:
                use = next(n for n in ast.walk(owner) if isinstance(n, ast.Name) and n.id == name)
                current = e.name(use)
            cell = Cell(self.b, e.local_types, owner, (frame.calls, name))
            if isinstance(current, Tensor) and current.sticky and not cell.holds_tensors:
                frame.pinned.setdefault(name, cell)
                continue
            if current is not None:
                cell.write(current)
            frame.cells[name] = cell
            made.append(name)
        yield
        frame.pinned = {name: c for name, c in frame.pinned.items() if c.owner is not owner}
        for name in made:
            if not (cell := frame.cells.pop(name)).is_empty:
                frame.names[name] = cell.final()

    def _if(self, statement: ast.If) -> bool:
        condition = conditions.test(self.e, statement.test)

        def arm(holds: bool) -> bool:
            return self.block(statement.body if holds else statement.orelse)

        if isinstance(condition, Const):
            return arm(bool(condition.value))
        with self._carrying(statement, self.e.liveness.after[statement]):
            return self._branch(condition, arm)

    def _loop(self, loop: ast.For | ast.While) -> bool:
        b, e, outer = self.b, self.e, self.exits
        out = Label("break")

        def iteration(value: Value | None) -> None:
            names, again = e.frame.names, Label("continue")
            e.frame.names = dict(names)
            self.exits = Exits(out, again, outer.done, outer.result)
            if isinstance(loop, ast.For) and value:
                self._bind_target(loop.target, value)
            with b.block() as steps:
                self.block(loop.body)
            b.emit(Scope(again, tuple(steps)))
            e.frame.names, self.exits = names, outer

        with self._carrying(loop, e.liveness.carried[loop]):
            names = dict(e.frame.names)
            with b.block() as steps:
                if isinstance(loop, ast.For):
                    sequences.iterate(e, loop.target, loop.iter, iteration)
                else:
                    self._while(loop, iteration)
                self.block(loop.orelse)
            e.frame.names = names
            b.emit(Scope(out, tuple(steps)))
        return True

    def _while(self, loop: ast.While, iteration: Callable[[None], None]) -> None:
        b, done = self.b, Label("break")
        b.loop_depth += 1
        with b.block() as steps:
            condition = conditions.test(self.e, loop.test)
            b.emit(If(build.negate(condition), (Exit(done),)))
            b.assume(condition)
            iteration(None)
        b.loop_depth -= 1
        b.emit(Scope(done, (Forever(tuple(steps)),)))

    def _bind_target(self, target: ast.expr, value: Value) -> None:
        with self.b.located(target):
            if isinstance(target, ast.Tuple | ast.List):
                for each, share in sequences.unpack(self.e, target.elts, value):
                    self._bind_target(each, share)
            elif isinstance(target, ast.Name):
                assignments.bind(self.e, target.id, value, is_target=True)
            else:
                raise self.b.error("a loop binds names only")

    def inline(self, function: Function, call: ast.Call) -> Value:
        b, e, node = self.b, self.e, function.node
        if len(e.frame.calls) >= MAX_CALL_DEPTH:
            raise b.error("a `def` is inlined, so it cannot call itself")
        arguments = parameters.arguments(e, node, call)
        varying = parameters.elementwise(e, node, arguments)
        if call in b.hints.per_element and varying:

            def with_elements(numbers: list[Scalar]) -> Value:
                return self._called(
                    function, call, arguments | dict(zip(varying, numbers, strict=True))
                )

            return per_element.run(
                b, [e.as_field(arguments[name]) for name in varying], with_elements
            )
        outer = b.tensor_calls
        b.tensor_calls = [*outer, call] if varying else outer
        try:
            return self._called(function, call, arguments)
        finally:
            b.tensor_calls = outer

    def _called(self, function: Function, call: ast.Call, arguments: dict[str, Value]) -> Value:
        e = self.e
        saved = self.exits, e.open_choices, e.decided
        self.callers.append(e.frame)
        e.decided = {}
        try:
            with e.within(Frame(function.frame, (*e.frame.calls, call))):
                for name, value in arguments.items():
                    assignments.bind(e, name, value, is_target=True)
                return self._function_body(function.node, call)
        finally:
            self.exits, e.open_choices, e.decided = saved
            self.callers.pop()

    def _function_body(self, node: ast.FunctionDef, call: ast.Call) -> Value:
        b, e = self.b, self.e
        parts = list(ast.walk(node))
        returns = [part for part in parts if isinstance(part, ast.Return)]
        if returns == node.body[-1:] and not b.hints.forked.intersection(parts):
            self.exits = Exits()
            self.block(node.body[:-1])
            e.open_choices = []
            return e.lower(returns[0].value) if returns[0].value else Absent()
        done, result = Label("return"), Cell(b, e.local_types, call, (e.frame.calls, node.name))
        self.exits = Exits(done=done, result=result)
        with b.block() as steps:
            falls_off = self.block(node.body) and may_fall_through(node.body)
        b.emit(Scope(done, tuple(steps)))
        if result.is_empty or call in self.procedure_calls:
            return Absent()
        if falls_off or done in self.gave_nothing:
            with b.located(node):
                instead = "end each path with `return` and a value, or with `assert False`"
                raise b.error(f"`{node.name}` does not always return a value", instead)
        return result.read()
