"""Tuples, kept as formulas: single items, and runs whose length is known only at the call."""

import functools
from collections.abc import Callable, Sequence

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.linear import is_size, tidy
from opsmith.ir.nodes import Call, Check, Const, Expr, For, Let, Load, Var
from opsmith.ir.types import BOOL, FLOATS, INT, MAX_ITEMS
from opsmith.ir.walk import contains, find, substitute
from opsmith.lower import arithmetic
from opsmith.lower.builder import Builder
from opsmith.lower.values import POSITION, Run, Scalar, Tuple, Value, describe


def of_table(table: Expr) -> Tuple:
    item = Scalar(build.item(table, POSITION), weak=table.type == FLOATS)
    return Tuple((Run(build.count(table), item),))


def of_ints(*items: Expr) -> Tuple:
    return Tuple(tuple(map(Scalar, items)))


def part_length(part: Value | Run) -> Expr:
    return part.length if isinstance(part, Run) else build.ONE


def length(items: Tuple) -> Expr:
    return tidy(build.add(*map(part_length, items.parts)))


def is_fixed(items: Tuple) -> bool:
    return not any(isinstance(part, Run) for part in items.parts)


def is_numeric(items: Tuple) -> bool:
    return all(
        isinstance(part, Run) or (isinstance(part, Scalar) and not part.is_field)
        for part in items.parts
    )


def numbers(b: Builder, items: Tuple) -> list[Scalar | Run]:
    for part in items.parts:
        if not is_numeric(Tuple((part,))):
            raise b.error(f"expected a tuple of numbers, but one item is {describe(part)}")
    return [part for part in items.parts if isinstance(part, Scalar | Run)]


def convert(b: Builder, items: Tuple, change: Callable[[Scalar], Expr]) -> Tuple:
    """Applies a formula that cannot fail to each item."""

    def changed(part: Scalar | Run) -> Scalar | Run:
        if isinstance(part, Scalar):
            return Scalar(change(part))
        expr = change(part.item)
        return part if expr == part.item.expr else Run(part.length, Scalar(expr))

    return Tuple(tuple(map(changed, numbers(b, items))))


def as_ints(b: Builder, items: Tuple) -> Tuple:
    return convert(b, items, lambda item: arithmetic.as_index(b, item))


def item(b: Builder, items: Tuple, position: Expr) -> Value:
    """The item at a position that is in range."""
    if not items.parts:
        return Scalar(build.ZERO)
    first, *others = items.parts
    position = tidy(position)
    width = part_length(first)
    here = first.at(position) if isinstance(first, Run) else first
    if not others or b.at_most(build.add(position, build.ONE), width):
        return here
    later = item(b, Tuple(tuple(others)), build.sub(position, width))
    if b.at_most(width, position):
        return later
    if not (isinstance(here, Scalar) and isinstance(later, Scalar)):
        raise b.error("only a constant can pick from a tuple whose items are not all numbers")
    return arithmetic.choose(build.less(position, width), here, later)


def number_at(b: Builder, items: Tuple, position: Expr) -> Scalar:
    found = item(b, Tuple(tuple(numbers(b, items))), position)
    assert isinstance(found, Scalar)
    return found


def cut(b: Builder, items: Tuple, start: Expr, count: Expr) -> Tuple:
    """`count` items from `start`, all in range. It keeps whole parts where it can."""
    edges = [length(Tuple(items.parts[:end])) for end in range(len(items.parts) + 1)]
    for first, edge in enumerate(edges):
        for last in range(first, len(edges)):
            if b.same(edge, start) and b.same(edges[last], build.add(start, count)):
                return Tuple(items.parts[first:last])
    return spaced(b, items, start, count, build.ONE)


def spaced(b: Builder, items: Tuple, start: Expr, count: Expr, step: Expr) -> Tuple:
    def position(index: Expr) -> Expr:
        return build.add(start, build.mul(index, step))

    fixed = b.linear(count).value
    if fixed is not None and fixed <= MAX_ITEMS:
        return Tuple(tuple(item(b, items, position(build.number(d))) for d in range(fixed)))
    return Tuple((Run(tidy(count), number_at(b, items, position(POSITION))),))


def aligned(b: Builder, items: Tuple, guide: Tuple) -> list[Tuple]:
    """Cuts a tuple at the edges of another's parts. The two have the same length."""
    starts = [length(Tuple(guide.parts[:end])) for end in range(len(guide.parts))]
    return [cut(b, items, s, part_length(p)) for s, p in zip(starts, guide.parts, strict=True)]


def as_run(b: Builder, items: Tuple) -> Run:
    if len(items.parts) == 1 and isinstance(items.parts[0], Run):
        return items.parts[0]
    return Run(length(items), number_at(b, items, POSITION))


def same(b: Builder, left: Tuple, right: Tuple) -> bool:
    """Whether they are certain to be equal."""

    def agree(one: Value | Run, other: Value | Run) -> bool:
        if isinstance(one, Run) and isinstance(other, Run):
            return b.same(one.length, other.length) and agree(one.item, other.item)
        return (
            isinstance(one, Scalar) and isinstance(other, Scalar) and b.same(one.expr, other.expr)
        )

    return len(left.parts) == len(right.parts) and all(
        map(agree, left.parts, right.parts, strict=False)
    )


def fold_run(b: Builder, op: str, count: Expr, body: Callable[[Expr], Expr]) -> Expr:
    result = build.fold(op, count, body)
    # A fold is computed ahead of its expression, where a load might not be safe yet.
    return b.let(result, op) if contains(Load, result) else result


def every(b: Builder, items: Tuple, test: Callable[[Expr], Expr]) -> Expr:
    return fold(b, "all", convert(b, items, lambda each: test(each.expr))).expr


def fold(b: Builder, op: str, items: Tuple) -> Scalar:
    """sum, prod, max, min, any or all of the items."""
    parts = numbers(b, items)
    each = [part.item if isinstance(part, Run) else part for part in parts]
    type = arithmetic.common(*each)[0] if each else INT
    if op in ("any", "all"):
        type = BOOL
    elif op in ("sum", "prod"):
        type = types.derive(dtypes.summing, type)
    elif types.may_be(type, dtypes.COMPLEX):
        raise b.error(f"`{op}` is not defined for complex numbers")
    if op == "prod" and type == INT and all(is_size(one.expr) for one in each):
        return Scalar(size(b, items))

    def term(value: Scalar) -> Expr:
        return arithmetic.truth(value) if op in ("any", "all") else build.cast(value.expr, type)

    def total(part: Scalar | Run) -> Expr:
        if isinstance(part, Scalar):
            return term(part)
        if term(part.item) == build.identity(op, type):
            return build.identity(op, type)
        return fold_run(b, op, part.length, lambda position: term(part.at(position)))

    terms = [total(part) for part in parts] or [build.identity(op, type)]
    return Scalar(functools.reduce(functools.partial(build.combine, op), terms))


def size(b: Builder, shape: Tuple) -> Expr:
    """The number of elements. It saturates, so an absurd shape fails to be allocated."""

    def clamped(dimension: Expr) -> Expr:
        return dimension if is_size(dimension) else build.call("maximum", dimension, build.ZERO)

    def factor(part: Scalar | Run) -> Expr:
        if isinstance(part, Scalar):
            return clamped(part.expr)
        return fold_run(b, "size", part.length, lambda position: clamped(part.at(position).expr))

    factors = (build.ONE, *map(factor, numbers(b, shape)))
    return functools.reduce(functools.partial(build.combine, "size"), factors)


def limit_length(b: Builder, items: Tuple, most: int, what: str) -> None:
    # A run of sizes is part of some tensor's shape, so it has at most 8 items.
    bound = sum(
        (8 if _is_shape(part) else most + 1) if isinstance(part, Run) else 1 for part in items.parts
    )
    if bound > most:
        count = length(items)
        ok = build.call("le", count, build.number(most))
        b.check(ok, "ValueError", f"{what} is limited to {most} items, and has {{}}", count)


def _is_shape(run: Run) -> bool:
    tables = [var for var in find(Var, run.length) if not types.is_number(var.type)]
    return isinstance(run.length, Call) and run.length.name == "count" and is_size(tables[0])


def table(b: Builder, items: Tuple) -> Expr:
    """A tuple of ints in memory, as DIMS. Its length must have been limited."""
    run = as_run(b, items)
    if isinstance(run.length, Call) and run.length.name == "count":
        source = run.length.args[0]
        if source.type == types.DIMS and run.item.expr == build.item(source, POSITION):
            return source
    return fold_run(b, "table", run.length, lambda position: run.at(position).expr)


def require_same_length(b: Builder, left: Tuple, right: Tuple) -> None:
    one, other = length(left), length(right)
    ok = b.equal(one, other)
    if isinstance(ok, Const) and not ok.value:
        raise b.error("these tuples never have the same length")
    b.check(ok, "ValueError", "tuples of {} and {} items were combined", one, other)


def equal(b: Builder, left: Tuple, right: Tuple) -> Expr:
    lengths = b.equal(length(left), length(right))
    if lengths == build.FALSE:
        return lengths
    count = build.select(lengths, length(left), build.ZERO)

    def agree(position: Expr) -> Expr:
        pair = number_at(b, left, position), number_at(b, right, position)
        return arithmetic.apply(b, "eq", *pair).expr

    if (fixed := build.known(count)) is not None:
        return build.both(*(agree(build.number(position)) for position in range(fixed)))
    return build.both(lengths, fold_run(b, "all", count, agree))


def formula(b: Builder, count: Expr, compute: Callable[[Expr], Value]) -> Run | None:
    """The run of `compute` at each position, if that is a number made without control flow."""
    position = Var("d", INT, is_size=True)
    b.ranges[position] = (build.ZERO, b.resolve(count))
    with b.block() as steps:
        value = compute(position)
    if not isinstance(value, Scalar) or value.is_field:
        return None
    definitions: dict[Var, Expr] = {}
    for step in steps:
        if isinstance(step, Let) and not step.var.mutable:
            definitions[step.var] = substitute(step.value, definitions)
        elif not isinstance(step, Check):
            return None
    if contains(Check, *steps):
        b.emit(For(position, build.ZERO, count, tuple(steps)))
    expr = substitute(substitute(value.expr, definitions), {position: POSITION})
    return Run(count, Scalar(expr, value.weak))


def elementwise(b: Builder, name: str, operands: Sequence[Scalar | Tuple]) -> Tuple:
    """An operator or a function over tuples of one length. A number spreads."""
    guide = max(
        (each for each in operands if isinstance(each, Tuple)),
        key=lambda each: (is_fixed(each), len(each.parts)),
    )
    columns: list[list[Scalar | Tuple]] = []
    for each in operands:
        if isinstance(each, Tuple):
            require_same_length(b, guide, each)
            columns.append(list(aligned(b, each, guide)))
        else:
            columns.append([Scalar(b.settle(each.expr, "factor"), each.weak)] * len(guide.parts))

    def result(pieces: Sequence[Scalar | Tuple], position: Expr) -> Scalar:
        items = [p if isinstance(p, Scalar) else number_at(b, p, position) for p in pieces]
        return arithmetic.apply(b, name, *items)

    parts: list[Scalar | Run] = []
    for part, *pieces in zip(guide.parts, *columns, strict=True):
        if isinstance(part, Run):
            run = formula(b, part.length, functools.partial(result, pieces))
            assert run, "arithmetic has no control flow"
            parts.append(run)
        else:
            parts.append(result(pieces, build.ZERO))
    return Tuple(tuple(parts))
