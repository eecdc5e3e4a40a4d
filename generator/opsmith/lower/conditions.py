"""Comparisons, `and`, `or` and conditional expressions, which are lazy."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from opsmith.errors import suggest
from opsmith.ir import build, types
from opsmith.ir.nodes import Assign, Call, Const, Expr, If, Stmt
from opsmith.ir.types import BOOL, DIMS, MAX_ITEMS
from opsmith.lower import arithmetic, tensors, tuples
from opsmith.lower.builder import Builder
from opsmith.lower.frames import Cell
from opsmith.lower.hints import Split, learn
from opsmith.lower.values import Absent, Run, Scalar, Tensor, Tuple, Value, Word, describe, is_field
from opsmith.shapes import program
from opsmith.shapes.expressions import OPERATORS

if TYPE_CHECKING:
    from opsmith.lower.expressions import Expressions

Arm = Callable[[], Value]


def _operand(e: Expressions, node: ast.expr) -> Scalar:
    with e.b.located(node):
        value = e.lower(node)
        if isinstance(value, Tuple):
            advice = "use `all(...)`, `any(...)` or `len(...) > 0`"
            raise e.b.error("a tuple cannot be a condition", advice)
        return e.as_field(value)


def truth(e: Expressions, node: ast.expr) -> Expr:
    """Whether it holds, perhaps element by element."""
    return e.b.decide(arithmetic.truth(_operand(e, node)))


def test(e: Expressions, node: ast.expr) -> Expr:
    """Whether it holds, as one bool."""
    with e.b.located(node):
        return e.as_number(Scalar(truth(e, node))).expr


def boolean(e: Expressions, is_and: bool, operands: list[ast.expr]) -> Value:
    first = _operand(e, operands[0])
    if len(operands) == 1:
        return first
    if first.type != BOOL:
        first = Scalar(e.b.settle(first.expr, "value"), first.weak)
    early = Scalar(Const(not is_and, BOOL)) if first.type == BOOL else first
    arms: list[Arm] = [lambda: boolean(e, is_and, operands[1:]), lambda: early]
    return lazily(e, arithmetic.truth(first), *(arms if is_and else reversed(arms)))


def conditional(e: Expressions, node: ast.IfExp) -> Value:
    if node in e.decided:
        return e.lower(node.body if e.decided[node] else node.orelse)
    condition = truth(e, node.test)
    choices = e.open_choices
    # The statement can be forked on it only if it means the same where the statement starts.
    names = e.liveness.reads(node.test)
    is_inner = any((frame := e.frame.owner(name)) and frame.is_comprehension for name in names)
    can_fork = choices is not None and not (is_inner or is_field(condition))
    e.open_choices = [*choices, node] if choices is not None and can_fork else None
    try:
        arms = (lambda: e.lower(node.body)), (lambda: e.lower(node.orelse))
        return lazily(e, condition, *arms, fork=e.open_choices)
    finally:
        e.open_choices = choices


def lazily(
    e: Expressions, condition: Expr, then: Arm, otherwise: Arm, fork: list[ast.IfExp] | None = None
) -> Value:
    """The value of one arm or the other, with only that arm's checks made."""
    b = e.b
    condition = b.decide(condition)
    if isinstance(condition, Const):
        return then() if condition.value else otherwise()
    if is_field(condition):
        return _per_element(e, b.settle(condition, "condition"), then, otherwise)
    values, blocks = [], []
    for arm, given in ((then, condition), (otherwise, build.negate(condition))):
        with b.block(given) as steps:
            value = arm()
            is_single = isinstance(value, Tensor) and tensors.rank(b, value) == 0
            values.append(e.as_number(value) if is_single else value)
        blocks.append(steps)
    if all(isinstance(v, Scalar) and not v.is_field for v in values) or all(
        isinstance(v, Tuple) and tuples.is_numeric(v) for v in values
    ):
        result = _merge(b, condition, values, blocks)
        if any(blocks):
            b.emit(If(condition, tuple(blocks[0]), tuple(blocks[1])))
        return result
    if fork:
        learn(b.hints.forked, fork[0])
    return _copied(e, condition, then, otherwise)


def _copied(e: Expressions, condition: Expr, then: Arm, otherwise: Arm) -> Scalar:
    """Each arm fills the same scratch, since the other's tensors may not be there to read."""
    b, blocks = e.b, []
    cell = Cell(b, e.local_types, b.at, ((*e.frame.calls, b.at), "choice"))
    for arm, given in ((then, condition), (otherwise, build.negate(condition))):
        with b.block(given) as steps:
            cell.write(e.as_field(arm()))
        blocks.append(tuple(steps))
    b.emit(If(condition, *blocks))
    return e.as_field(cell.read())


def _per_element(e: Expressions, condition: Expr, then: Arm, otherwise: Arm) -> Scalar:
    b, outer, values = e.b, e.b.element_guard, []
    for arm, given in ((then, condition), (otherwise, build.negate(condition))):
        b.element_guard, facts = build.both(outer, given), dict(b.facts)
        b.assume(given)
        value = e.as_field(arm())
        values.append(Scalar(b.settle(value.expr, "value"), value.weak))
        b.element_guard, b.facts = outer, facts
    return _choose(condition, *values)


def _choose(condition: Expr, then: Scalar, otherwise: Scalar) -> Scalar:
    if then.expr == otherwise.expr and is_field(condition):
        return arithmetic.choose(condition, then, otherwise)
    if otherwise.expr == build.FALSE and then.type == BOOL:
        return Scalar(build.both(condition, then.expr))
    if then.expr == build.TRUE and otherwise.type == BOOL:
        return Scalar(build.either(condition, otherwise.expr))
    return arithmetic.choose(condition, then, otherwise)


def _merge(b: Builder, condition: Expr, values: list[Value], blocks: list[list[Stmt]]) -> Value:
    """Joins two numbers or tuples. If the arms ran statements, each ends by assigning."""
    then, otherwise = values
    if isinstance(then, Scalar) and isinstance(otherwise, Scalar):
        if not any(blocks):
            return _choose(condition, then, otherwise)
        type, weak = arithmetic.common(then, otherwise)
        var = b.variable(Call("empty", (), type), "holds" if type == BOOL else "choice")
        for value, block in zip((then, otherwise), blocks, strict=True):
            block.append(Assign(var, build.cast(value.expr, type)))
        if type == BOOL and build.FALSE == otherwise.expr:
            b.implied[var] = build.both(condition, then.expr), True
        elif type == BOOL and build.TRUE == then.expr:
            b.implied[var] = build.either(condition, otherwise.expr), False
        return Scalar(var, weak)
    assert isinstance(then, Tuple) and isinstance(otherwise, Tuple)
    if (
        tuples.is_fixed(then)
        and tuples.is_fixed(otherwise)
        and len(then.parts) == len(otherwise.parts)
    ):
        pairs = zip(then.parts, otherwise.parts, strict=True)
        numbers = ([part for part in pair if isinstance(part, Scalar)] for pair in pairs)
        return Tuple(tuple(_merge(b, condition, list(pair), blocks) for pair in numbers))
    if not any(blocks):
        one, other = tuples.as_run(b, then), tuples.as_run(b, otherwise)
        length = build.select(condition, one.length, other.length)
        return Tuple((Run(length, arithmetic.choose(condition, one.item, other.item)),))
    table = b.variable(Call("empty", (), DIMS), "choice")
    for items, block in zip((then, otherwise), blocks, strict=True):
        with b.block() as steps:
            tuples.limit_length(b, items, MAX_ITEMS, "a tuple that a condition chooses")
            b.emit(Assign(table, tuples.table(b, tuples.as_ints(b, items))))
        block += steps
    return tuples.of_table(table)


def comparison(e: Expressions, node: ast.Compare) -> Value:
    if isinstance(node.ops[0], ast.Is | ast.IsNot) and len(node.ops) == 1:
        given = _is_given(e, node.left, node.comparators[0])
        return Scalar(given if isinstance(node.ops[0], ast.IsNot) else build.negate(given))

    def chain(left: Value, at: int) -> Value:
        right = e.lower(node.comparators[at])
        result = _compare(e, node.ops[at], left, right)
        if at + 1 == len(node.ops):
            return result
        if not isinstance(result, Scalar):
            raise e.b.error("comparisons of tuples cannot be chained", "use `all(...)` on each")
        return lazily(e, result.expr, lambda: chain(right, at + 1), lambda: Scalar(build.FALSE))

    return chain(e.operand(node.left, *node.comparators), 0)


def _is_given(e: Expressions, left: ast.expr, right: ast.expr) -> Expr:
    if not (isinstance(right, ast.Constant) and right.value is None):
        raise e.b.error("`is` compares with None only", "use `==`")
    if isinstance(left, ast.Name) and e.frame.owner(left.id):
        return Const(not isinstance(e.lower(left), Absent), BOOL)
    if not (isinstance(left, ast.Name) and e.interface.is_optional(left.id)):
        raise e.b.error("only an optional input, output or attr can be None")
    return e.interface.is_given(left.id)


def _compare(e: Expressions, test: ast.cmpop, left: Value, right: Value) -> Value:
    if type(test) in OPERATORS:
        return e.apply(OPERATORS[type(test)], left, right)
    if isinstance(test, ast.Eq | ast.NotEq):
        result = _equal(e, left, right)
    elif isinstance(test, ast.In | ast.NotIn):
        result = _contains(e, left, right)
    else:
        raise e.b.error("`is` cannot be chained")
    return Scalar(build.negate(result) if isinstance(test, ast.NotEq | ast.NotIn) else result)


def _equal(e: Expressions, left: Value, right: Value) -> Expr:
    b = e.b
    if (answer := _is_dtype_in(left, [right])) is not None:
        return answer
    if isinstance(left, Word) and isinstance(right, Word):
        return _same_word(e, left, right)
    if not (isinstance(left, Tuple) or isinstance(right, Tuple)):
        return arithmetic.apply(b, "eq", e.as_field(left), e.as_field(right)).expr
    left, right = (tensors.as_tuple(b, v) if isinstance(v, Tensor) else v for v in (left, right))
    if not (isinstance(left, Tuple) and isinstance(right, Tuple)):
        advice = "`==` on tuples gives one bool; for each item, write `all(v == 0 for v in items)`"
        raise b.error(f"this compares {describe(left)} with {describe(right)}", advice)
    return tuples.equal(b, left, right)


def _contains(e: Expressions, needle: Value, items: Value) -> Expr:
    b = e.b
    items = tensors.as_tuple(b, items) if isinstance(items, Tensor) else items
    if not isinstance(items, Tuple):
        raise b.error(f"`in` needs a tuple, and was given {describe(items)}")
    if tuples.is_fixed(items):
        parts = [part for part in items.parts if not isinstance(part, Run)]
        if (answer := _is_dtype_in(needle, parts)) is not None:
            return answer
        return build.either(*(_equal(e, needle, part) for part in parts))
    return tuples.fold(b, "any", tuples.elementwise(b, "eq", [e.as_number(needle), items])).expr


def _is_dtype_in(needle: Value, parts: list[Value]) -> Expr | None:
    """A constant, if all are dtypes or groups: each variant has its own answer."""
    words = [each for p in parts for each in (p.parts if isinstance(p, Tuple) else [p])]
    known = [w.dtype for w in (needle, *words) if isinstance(w, Word) and w.dtype]
    if len(known) <= len(words) or not words:
        return None
    holds = tuple(own in others for own, *others in types.variants(*known))
    if len(set(holds)) > 1:
        raise Split(holds)
    return Const(holds[0], BOOL)


def _same_word(e: Expressions, left: Word, right: Word) -> Expr:
    names = []
    for word, other in ((left, right), (right, left)):
        if not isinstance(word.expr, program.Literal):
            names.append(getattr(word.expr, "name", "word"))
        elif word.expr.value in other.words or isinstance(other.expr, program.Literal):
            names.append(str(word.expr.value))
        else:
            message = f"`{word.expr.value}` is not one of {', '.join(other.words)}"
            raise e.b.error(message, suggest(str(word.expr.value), other.words))
    if isinstance(left.expr, program.Literal) and isinstance(right.expr, program.Literal):
        return Const(left.expr == right.expr, BOOL)
    same = program.call("same_word", left.expr, right.expr)
    return e.interface.export("_is_".join(names), same, BOOL)
