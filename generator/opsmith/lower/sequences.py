"""Iteration, comprehensions, and subscripts of tuples."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from opsmith.ir import build
from opsmith.ir.linear import tidy
from opsmith.ir.nodes import Assign, Call, Expr, If, Var
from opsmith.ir.types import INT, MAX_ITEMS, Type
from opsmith.lower import conditions, nests, tensors, tuples
from opsmith.lower.builder import Builder
from opsmith.lower.frames import Frame, snapshot, snapshot_tuple
from opsmith.lower.hints import Local
from opsmith.lower.values import Run, Scalar, Series, Tensor, Tuple, Value, describe

if TYPE_CHECKING:
    from opsmith.lower.expressions import Expressions

Comprehension = ast.GeneratorExp | ast.ListComp
Visit = Callable[[Value], None]

# A short tuple is unrolled, so that each item is a constant in its own copy of the body.
_MOST_UNROLLED = 4


def length(items: Tuple | Series) -> Expr:
    return items.length if isinstance(items, Series) else tuples.length(items)


def item(b: Builder, items: Tuple | Series, position: Expr) -> Value:
    return items.at(position) if isinstance(items, Series) else tuples.item(b, items, position)


def subscript(b: Builder, items: Tuple | Series, index: Expr) -> Value:
    """As in Python, a negative subscript counts from the end of a tuple."""
    count = length(items)
    position = index = b.settle(index, "index", pure=True)
    if b.at_most(index, build.number(-1)):
        position = tidy(build.add(count, index))
    elif not b.at_most(build.ZERO, index):
        position = build.call("wrap", index, count)
    ok = b.in_range(position, count)
    b.check(ok, "IndexError", "index {} is out of range for a tuple of {}", index, count)
    return item(b, items, position)


def range_length(b: Builder, start: Expr, stop: Expr, step: Expr) -> Expr:
    if build.known(step) in (1, -1):
        span = tidy(build.mul(build.sub(stop, start), step))
        if b.at_most(build.ZERO, span):
            return span
    b.check(build.negate(b.equal(step, build.ZERO)), "ValueError", "a step must not be zero")
    return Call("range_length", (start, stop, step), INT)


def span(
    b: Builder, count: Expr, start: Expr | None, stop: Expr | None, step: Expr
) -> tuple[Expr, Expr, Expr]:
    """The first position, the length and the step of a slice, clamped as in Python."""
    step = b.settle(step, "step")
    is_forward = build.less(build.ZERO, step)

    def edge(given: Expr | None, forward: Expr, backward: Expr) -> Expr:
        if given is None:
            return build.select(is_forward, forward, backward)
        given = b.settle(given, "edge", pure=True)
        if step == build.ONE:
            inside = build.add(count, given) if b.at_most(given, build.number(-1)) else given
            if b.at_most(build.ZERO, inside) and b.at_most(inside, count):
                return tidy(inside)
        return Call("slice_edge", (given, count, step), INT)

    first = edge(start, build.ZERO, build.sub(count, build.ONE))
    return first, range_length(b, first, edge(stop, count, build.number(-1)), step), step


def sliced(
    b: Builder, items: Tuple | Series, start: Expr | None, stop: Expr | None, step: Expr
) -> Tuple | Series:
    first, taken, step = span(b, length(items), start, stop, step)
    if isinstance(items, Series):
        return Series(taken, lambda at: items.at(build.add(first, build.mul(at, step))))
    if step == build.ONE:
        return tuples.cut(b, items, first, taken)
    return tuples.spaced(b, items, first, taken, step)


def range_bounds(e: Expressions, node: ast.Call) -> tuple[Expr, Expr, Expr]:
    if node.keywords or not 1 <= len(node.args) <= 3:
        raise e.b.error("`range` takes 1 to 3 arguments")
    bounds = [e.b.settle(e.integer(argument), "bound", pure=True) for argument in node.args]
    if len(bounds) == 1:
        return build.ZERO, bounds[0], build.ONE
    return bounds[0], bounds[1], bounds[2] if len(bounds) == 3 else build.ONE


def index_space(e: Expressions, node: ast.Call) -> Tuple:
    """The dimensions that `ndindex` was given, as one tuple or one by one."""
    if len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
        return e.shape(node.args[0])
    return snapshot_tuple(e.b, tuples.as_ints(e.b, e.display(node.args)), "size")


def iterate(e: Expressions, target: ast.expr, source: ast.expr, visit: Visit) -> None:
    """Emits the loops of `for target in source`, calling `visit` to fill in the body."""
    b = e.b
    name = target.id if isinstance(target, ast.Name) else "k"
    with b.located(source):
        if isinstance(source, ast.Call) and ast.unparse(source.func) == "range":
            start, stop, step = range_bounds(e, source)
            if step == build.ONE:
                with b.loop(name, start, stop) as var:
                    return visit(Scalar(var))
            # A loop with a negative count is as empty as one with none.
            count = tidy(build.sub(start, stop))
            if build.known(step) != -1:
                count = range_length(b, start, stop, step)
            with b.loop(f"{name}_step", build.ZERO, count) as var:
                return visit(Scalar(b.let(tidy(build.add(start, build.mul(var, step))), name)))
        if isinstance(source, ast.Call) and ast.unparse(source.func) == "ndindex":
            space = index_space(e, source)
            tuples.limit_length(b, space, MAX_ITEMS, "an index")
            return nests.each_index(b, name, space, visit)
        value = e.lower(source)
        items = e.as_sequence(value, source)
    if isinstance(items, Tuple) and tuples.is_fixed(items):
        if len(items.parts) <= _MOST_UNROLLED or not tuples.is_numeric(items):
            for part in snapshot_tuple(b, items, name).parts:
                assert not isinstance(part, Run)
                visit(part)
            return None
    # As in NumPy, a loop over a tensor sees what its body stores there.
    if isinstance(items, Tuple) and not isinstance(value, Tensor):
        items = snapshot_tuple(b, items, name)
    with b.loop(f"{name}_at", build.ZERO, length(items)) as var:
        return visit(snapshot(b, item(b, items, var), name))


def unpack(e: Expressions, targets: list[ast.expr], value: Value) -> list[tuple[ast.expr, Value]]:
    """Pairs the targets of `a, *b = value` with their shares."""
    b = e.b
    items = tensors.as_tuple(b, value) if isinstance(value, Tensor) else value
    if not isinstance(items, Tuple | Series):
        raise b.error(f"{describe(items)} cannot be unpacked")
    stars = [at for at, target in enumerate(targets) if isinstance(target, ast.Starred)]
    if len(stars) > 1:
        raise b.error("only one target may be starred")
    count, fixed = length(items), build.number(len(targets) - len(stars))
    ok = build.call("le", fixed, count) if stars else b.equal(fixed, count)
    if ok == build.FALSE:
        raise b.error(f"this does not unpack into {len(targets)} names")
    if not b.at_most(fixed, count) or not stars:
        b.check(ok, "ValueError", "cannot unpack {} items into {}", count, fixed)
    pairs: list[tuple[ast.expr, Value]] = []
    for at, target in enumerate(targets):
        is_late = stars and at > stars[0]
        position = (
            build.add(count, build.number(at - len(targets))) if is_late else build.number(at)
        )
        if isinstance(target, ast.Starred):
            stop = build.add(count, build.number(at + 1 - len(targets)))
            pairs.append((target.value, sliced(b, items, position, stop, build.ONE)))
        else:
            pairs.append((target, item(b, items, position)))
    return pairs


def _bind(e: Expressions, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        e.frame.names[target.id] = value
    elif isinstance(target, ast.Tuple | ast.List):
        for each, share in unpack(e, target.elts, value):
            _bind(e, each, share)
    else:
        raise e.b.error("a comprehension binds names only")


def comprehend(e: Expressions, node: Comprehension, visit: Callable[[], None]) -> None:
    """Emits the loops and filters, calling `visit` where the element is to be evaluated."""

    def filtered(tests: list[ast.expr], clauses: list[ast.comprehension]) -> None:
        if not tests:
            return nested(clauses)
        condition = conditions.test(e, tests[0])
        if condition != build.FALSE:
            with e.b.block(condition) as body:
                filtered(tests[1:], clauses)
            e.b.emit(*(body if condition == build.TRUE else [If(condition, tuple(body))]))
        return None

    def nested(clauses: list[ast.comprehension]) -> None:
        if not clauses:
            return visit()

        def body(value: Value) -> None:
            with e.within(Frame(e.frame, e.frame.calls, is_comprehension=True)):
                _bind(e, clauses[0].target, value)
                filtered(clauses[0].ifs, clauses[1:])

        return iterate(e, clauses[0].target, clauses[0].iter, body)

    nested(node.generators)


def _element_at(e: Expressions, node: Comprehension, frame: Frame, value: Value) -> Value:
    with e.within(Frame(frame, frame.calls, is_comprehension=True)):
        _bind(e, node.generators[0].target, value)
        result = e.lower(node.elt)
        is_single = isinstance(result, Tensor) and tensors.rank(e.b, result) == 0
        return e.as_number(result) if is_single else result


def _is_simple(node: Comprehension) -> bool:
    return len(node.generators) == 1 and not node.generators[0].ifs


def as_tuple(e: Expressions, node: Comprehension) -> Tuple | Series:
    b, frame = e.b, e.frame
    if not _is_simple(node):
        return tensors.as_tuple(b, as_list(e, node, "items"))
    source = e.sequence(node.generators[0].iter)

    def at(position: Expr) -> Value:
        return _element_at(e, node, frame, item(b, source, position))

    fixed = b.linear(length(source)).value
    if fixed is not None and fixed <= MAX_ITEMS:
        return Tuple(tuple(at(build.number(position)) for position in range(fixed)))
    if run := tuples.formula(b, length(source), at):
        return Tuple((run,))
    with b.block():
        sample = at(Var("d", INT))
    if isinstance(sample, Scalar) and not sample.is_field:
        return tensors.as_tuple(b, as_list(e, node, "items"))
    return Series(length(source), at)


def _list_type(e: Expressions, node: ast.expr, name: str) -> tuple[Local, Type]:
    """As for a local, the widest type that is put in it, now or by a later store."""
    local = (e.frame.calls + (node,), name)
    e.local_types.lists.add(local)
    return local, e.local_types.of_items(local)


def written_list(e: Expressions, node: ast.expr, items: Tuple, name: str) -> Tensor:
    local, dtype = _list_type(e, node, name)
    for part in tuples.numbers(e.b, items):
        e.local_types.of(local, part.item if isinstance(part, Run) else part)
    return tensors.from_tuple(e.b, items, name, dtype, local)


def as_list(e: Expressions, node: Comprehension, name: str) -> Tensor:
    """A row of scratch memory, in the computing type of its elements."""
    b = e.b
    local, dtype = _list_type(e, node, name)

    def fill(row: Tensor, position: Expr, value: Value) -> None:
        with b.located(node.elt):
            if isinstance(value, Tuple | Series) or isinstance(node.elt, ast.ListComp):
                raise b.error("a list holds numbers only", "for a table, use `zeros(shape, dtype)`")
            number = e.as_number(value)
        e.local_types.of(local, number)
        tensors.store(b, row, tuples.of_ints(position), number)

    if _is_simple(node):
        clause = node.generators[0]
        source = e.sequence(clause.iter)
        count = b.settle(length(source), "length", pure=True)
        row = tensors.allocate(b, name, tuples.of_ints(count), dtype, local)
        label = clause.target.id if isinstance(clause.target, ast.Name) else "k"
        with b.loop(label, build.ZERO, count) as k:
            fill(row, k, _element_at(e, node, e.frame, item(b, source, k)))
        return row

    counter = b.variable(build.ZERO, f"{name}_count")
    advance = Assign(counter, build.add(counter, build.ONE))
    comprehend(e, node, lambda: b.emit(advance))
    row = tensors.allocate(b, name, tuples.of_ints(b.let(counter, f"{name}_length")), dtype, local)

    def append() -> None:
        fill(row, counter, e.lower(node.elt))
        b.emit(advance)

    b.emit(Assign(counter, build.ZERO))
    comprehend(e, node, append)
    return row
