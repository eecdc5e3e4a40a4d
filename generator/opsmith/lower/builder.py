"""Collects statements, and knows what holds at the point where the next one goes."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from opsmith.errors import SpecError
from opsmith.ir import build
from opsmith.ir.linear import Linear, is_size, linear
from opsmith.ir.nodes import Call, Check, Const, Expr, For, Let, Load, Memory, Stmt, Var
from opsmith.ir.types import BOOL, INT, is_whole
from opsmith.ir.walk import contains, find, substitute, walk
from opsmith.load.code import mistake
from opsmith.lower.hints import Hints
from opsmith.lower.values import Tensor, is_field

# Definitions are inlined to compare subscripts; a chain of doublings must not explode.
_LARGEST_DEFINITION = 60


def is_stable(expr: Expr) -> bool:
    """Whether it has the same value wherever it is evaluated."""
    return not any(
        (isinstance(node, Var) and node.mutable)
        or (isinstance(node, Load) and node.buffer.memory.writable)
        for node in walk(expr)
    )


def is_pure(expr: Expr) -> bool:
    """Whether it is stable, and safe to evaluate anywhere."""
    return is_stable(expr) and not contains(Load, expr) and not is_field(expr)


class Builder:
    def __init__(self, hints: Hints, at: ast.AST) -> None:
        self.hints = hints
        self.at = at
        """The syntax being lowered, for messages."""
        self.statements: list[Stmt] = []
        self.facts: dict[Expr, bool] = {}
        self.implied: dict[Expr, tuple[Expr, bool]] = {}
        """For the flag of a lazy `and` or `or`, what holds when it has the given value."""
        self.definitions: dict[Var, Expr] = {}
        self.ranges: dict[Expr, tuple[Expr, Expr]] = {}
        self.elements: dict[Var, Tensor] = {}
        self.element_steps: dict[Var, tuple[Stmt, ...]] = {}
        """How each per-element variable is computed, in the order of their making."""
        self.element_guard: Expr = build.TRUE
        """For which elements the arm of a conditional that is being lowered is the chosen one."""
        self.lifted_guard: Expr = build.TRUE
        self.loop_depth = self.branch_depth = 0
        self.layouts: list[object] = []
        self.origins: dict[Memory, object] = {}
        """What names each writable memory from one attempt to the next."""
        self.written: list[Memory] = []
        self.summed: set[Memory] = set()
        self.tensor_calls: list[ast.AST] = []
        """The open calls of a `def` that could be made for each element of their arguments."""

    def error(self, message: str, advice: str | None = None) -> SpecError:
        return mistake(self.at, message, advice)

    @contextmanager
    def located(self, node: ast.AST) -> Iterator[None]:
        saved, self.at = self.at, node
        try:
            yield
        finally:
            self.at = saved

    def emit(self, *statements: Stmt) -> None:
        self.statements += statements

    @contextmanager
    def block(self, given: Expr = build.TRUE) -> Iterator[list[Stmt]]:
        saved = self.statements, self.facts, self.branch_depth
        self.statements, self.facts = [], dict(self.facts)
        self.branch_depth += given != build.TRUE
        self.assume(given)
        try:
            yield self.statements
        finally:
            self.statements, self.facts, self.branch_depth = saved

    @contextmanager
    def unguarded(self) -> Iterator[None]:
        """For a value whose elements are not those of the conditional around it.

        A check that took in the guard would broadcast the value with the condition.
        """
        saved = self.element_guard, self.lifted_guard
        self.element_guard, self.lifted_guard = build.TRUE, build.both(*saved)
        try:
            yield
        finally:
            self.element_guard, self.lifted_guard = saved

    def holds_lifted_guard(self, value: Expr) -> bool:
        if self.lifted_guard == build.TRUE:
            return False
        return not set(find(Var, self.lifted_guard)).isdisjoint(
            find(Var, *self.elements_of(value)[1])
        )

    @contextmanager
    def loop(self, name: str, start: Expr, stop: Expr, kind: str = "plain") -> Iterator[Var]:
        start, stop = self.settle(start, "start"), self.settle(stop, f"{name}_stop", pure=True)
        var = Var(name, INT, origin=self.at)
        self.ranges[var] = (self.resolve(start), self.resolve(stop))
        self.loop_depth += 1
        with self.block() as body:
            yield var
        self.loop_depth -= 1
        self.emit(For(var, start, stop, tuple(body), kind))

    def let(self, value: Expr, name: str) -> Var:
        if is_field(value):
            var = Var(name, value.type, "element")
            self.element_steps[var] = (Let(var, value),)
            return var
        var = Var(name, value.type, is_size=is_size(value))
        self.emit(Let(var, value))
        if is_whole(value.type) and is_stable(value):
            meaning = self.resolve(value)
            if sum(1 for _ in walk(meaning)) <= _LARGEST_DEFINITION:
                self.definitions[var] = meaning
        return var

    def settle(self, value: Expr, name: str, *, pure: bool = False) -> Expr:
        """The value as it is now, cheap to repeat. With `pure`, a pure formula may stay one."""
        if isinstance(value, Const) or (isinstance(value, Var) and not value.mutable):
            return value
        return value if pure and is_pure(value) else self.let(value, name)

    def variable(self, value: Expr, name: str, form: str = "scalar") -> Var:
        var = Var(name, value.type, form, mutable=True)
        self.emit(Let(var, value))
        return var

    def check(self, ok: Expr, error: str, text: str, *shown: Expr, soft: bool = False) -> None:
        if self.decide(ok) != build.TRUE:
            self.emit(Check(ok, error, text, shown, guards_memory=not soft))
            self.assume(ok)

    def checked(self, value: Expr, ok: Expr, error: str, text: str, *shown: Expr) -> Expr:
        """A value that is safe to compute even when the check fails. It may be per element."""
        ok = build.either(build.negate(self.element_guard), ok)
        if ok == build.TRUE or not is_field(ok, value):
            self.check(ok, error, text, *shown, soft=error != "IndexError")
            return value
        var = Var("checked", value.type, "element")
        self.element_steps[var] = (Check(ok, error, text, shown, False), Let(var, value))
        return var

    def resolve(self, expr: Expr) -> Expr:
        """The expression in terms of loop variables, sizes and loads: for comparing, not running."""
        return substitute(expr, self.definitions)

    def assume(self, condition: Expr, holds: bool = True) -> None:
        condition = self.resolve(condition)
        if condition in self.implied and self.implied[condition][1] == holds:
            self.assume(*self.implied[condition])
        elif isinstance(condition, Call) and condition.name == "not":
            self.assume(condition.args[0], not holds)
        elif isinstance(condition, Call) and condition.name == ("and" if holds else "or"):
            for part in condition.args:
                self.assume(part, holds)
        elif is_stable(condition) and not is_field(condition):
            self.facts[condition] = holds

    def decide(self, condition: Expr) -> Expr:
        """A constant if the answer is known here, else the condition itself."""
        if is_field(condition):
            return condition  # A constant would not have its shape.
        meaning = self.resolve(condition)
        answer = meaning
        if meaning in self.facts:
            answer = Const(self.facts[meaning], BOOL)
        elif isinstance(meaning, Call) and meaning.name in ("not", "and", "or"):
            parts = [self.decide(part) for part in meaning.args]
            combine = build.both if meaning.name == "and" else build.either
            answer = build.negate(parts[0]) if meaning.name == "not" else combine(*parts)
        return answer if isinstance(answer, Const) else condition

    def linear(self, expr: Expr) -> Linear:
        return linear(self.resolve(expr))

    def same(self, left: Expr, right: Expr) -> bool:
        return self.linear(build.sub(left, right)).value == 0

    def at_most(self, low: Expr, high: Expr) -> bool:
        """Whether `low <= high` follows from the loops' ranges and from sizes being sizes."""
        gap = self.linear(build.sub(high, low))
        # Inner loops go first, since their bounds may name outer ones.
        for atom, (start, stop) in reversed(self.ranges.items()):
            if factor := gap.terms.get(atom):
                worst = start if factor > 0 else build.sub(stop, build.ONE)
                gap = gap.plus(linear(build.sub(worst, atom)), factor)
        return gap.constant >= 0 and all(f > 0 and is_size(a) for a, f in gap.terms.items())

    def in_range(self, index: Expr, limit: Expr) -> Expr:
        if self.at_most(build.ZERO, index) and self.at_most(build.add(index, build.ONE), limit):
            return build.TRUE
        return build.call("in_range", index, limit)

    def equal(self, left: Expr, right: Expr) -> Expr:
        gap = self.linear(build.sub(left, right)).value
        if gap is not None:
            return Const(gap == 0, BOOL)
        one = build.ONE
        if self.at_most(build.add(left, one), right) or self.at_most(build.add(right, one), left):
            return build.FALSE
        return build.call("eq", left, right)

    def elements_of(self, *exprs: Expr) -> tuple[list[Var], list[Stmt]]:
        """The tensor elements that the expressions read, and the steps that come between."""
        needed = set(find(Var, *exprs))
        steps: list[Stmt] = []
        for own in reversed(self.element_steps.values()):
            if any(isinstance(step, Let) and step.var in needed for step in own):
                steps[:0] = own
                needed.update(find(Var, *own))
        return [var for var in self.elements if var in needed], steps
