"""Recognises a sum of products, over two independent loops, as the product of two matrices."""

from dataclasses import dataclass

from opsmith import dtypes
from opsmith.analysis.affine import at, same_value, slope
from opsmith.analysis.dependence import links
from opsmith.analysis.effects import Changes, definitions
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Block,
    Call,
    Check,
    Comment,
    Expr,
    For,
    If,
    Let,
    Load,
    Node,
    Stmt,
    Var,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import contains, declared, find, free, replace, statements, substitute


@dataclass(frozen=True)
class Factor:
    """One matrix: what it takes to compute an element of it."""

    value: Expr
    steps: Block
    """The names and checks that come first, from every level of the nest."""
    condition: Expr
    guarded: Block
    """Those that run only if the condition holds. If it does not, the term is left out."""
    needs_guard: bool = False
    """Whether a check under the other factor's condition may be what makes this one safe."""


@dataclass(frozen=True)
class Product:
    rows: For
    columns: For
    nest: For
    """The loop that sums, as it stands in `columns`."""
    depth: tuple[For, ...]
    total: Var
    preparation: Block
    """The names and checks that the nest relies on."""
    left: Factor
    right: Factor


def find_product(rows: For) -> Product | None:
    for number, columns in enumerate(rows.body):
        if not isinstance(columns, For):
            continue
        for place, nest in enumerate(columns.body):
            before = rows.body[:number] + columns.body[:place]
            if isinstance(nest, For) and (product := _match(rows, columns, before, nest)):
                return product if _are_free(rows, columns) else None
    return None


@dataclass(frozen=True)
class Groups:
    loop: For
    members: For
    is_even: Expr
    """Whether the two loops do what the one did."""


def in_groups(loop: For) -> Groups | None:
    """Splits a loop whose variable is divided by a constant, so the quotient is fixed in each."""
    quotients = [
        call
        for call in find(Call, loop)
        if call.name == "floor_div"
        and call.args[0] is loop.var
        and Changes.of(loop).spares(call.args[1])
    ]
    if not quotients or loop.start != build.ZERO or loop.kind != "independent":
        return None
    size = quotients[0].args[1]
    group, member = (Var(name, INT, origin=loop.var.origin) for name in ("group", "member"))
    whole = build.add(build.mul(group, size), member)
    body = tuple(
        substitute(replace(each, quotients[0], group), {loop.var: whole}) for each in loop.body
    )
    inner = For(member, build.ZERO, size, body, "independent")
    groups = For(group, build.ZERO, Call("pieces", (loop.stop, size), INT), (inner,), "independent")
    is_even = build.call("eq", build.call("mod", loop.stop, size), build.ZERO)
    return Groups(groups, inner, build.both(build.less(build.ZERO, size), is_even))


def in_memory(
    product: Product, factor: Factor, own: For, first: Expr, load: Load
) -> tuple[Expr, ...] | None:
    """The offset at `first` and the two steps, if the factor already lies in memory as a matrix."""
    offset = substitute(load.offset, definitions(factor.steps))
    variables = [own.var, *(loop.var for loop in product.depth)]
    steps = [step for var in variables if (step := slope(offset, var))]
    for var in variables:
        offset = at(offset, var, first if var is own.var else build.ZERO)
    is_fixed = Changes.of(product.rows).spares(offset, *steps) and not contains(
        Load, offset, *steps
    )
    if len(steps) < len(variables) or not is_fixed:
        return None
    for loop, step, outer_step in zip(product.depth[1:], steps[2:], steps[1:], strict=False):
        if not same_value(outer_step, build.mul(step, loop.stop)):
            return None
    return offset, steps[0], steps[-1]


def _are_free(*loops: For) -> bool:
    return all(found.is_independent and not found.reductions for found in map(links, loops))


def _is_preparation(statement: Stmt) -> bool:
    """Whether it only names values and checks them, and so may be repeated elsewhere."""
    parts = list(statements([statement]))
    is_harmless = all(isinstance(part, Let | Check | If | For | Comment) for part in parts)
    return is_harmless and not (isinstance(statement, Let) and statement.var.mutable)


def _match(rows: For, columns: For, before: Block, nest: For) -> Product | None:
    steps = [each for each in before if _is_preparation(each)]
    depth: list[For] = []
    inner: Stmt = nest
    while isinstance(inner, For) and inner.body and all(map(_is_preparation, inner.body[:-1])):
        depth.append(inner)
        steps += inner.body[:-1]
        inner = inner.body[-1]
    condition: Expr = build.TRUE
    guarded: Block = ()
    if isinstance(inner, If) and inner.then and not inner.otherwise:
        condition, guarded, inner = inner.condition, inner.then[:-1], inner.then[-1]
    if not (
        depth
        and isinstance(inner, Accumulate)
        and isinstance(inner.target, Var)
        and inner.op == "sum"
    ):
        return None
    total = inner.target
    if total not in declared(columns) or set(total.type) <= set(dtypes.COMPLEX):
        return None
    changes = Changes.of(rows)
    edges = [edge for loop in (columns, *depth) for edge in (loop.start, loop.stop)]
    if not (all(map(_is_preparation, guarded)) and changes.spares(*edges)):
        return None
    if any(loop.start != build.ZERO for loop in (rows, columns, *depth)):
        return None

    sides = _Sides(rows, columns, depth, (*steps, *guarded))
    term = sides.definitions.get(inner.value, inner.value)
    term = term.args[0] if isinstance(term, Call) and term.name == "cast" else term
    if not (isinstance(term, Call) and term.name == "mul"):
        return None
    # Integers are summed in 64 bits, whatever their width.
    if any(a == "bool" or dtypes.summing(a) != b for a, b in types.variants(term.type, total.type)):
        return None
    values = sorted(term.args, key=lambda value: "row" not in sides.of(value))
    if [sides.of(value) for value in values] != [{"row"}, {"column"}]:
        return None
    checks = [each for each in (*steps, *guarded) if find(Check, each) and each not in before]
    filter_side = "row" if "row" in sides.of(condition) else "column"
    if any(len(sides.of(each)) > 1 or "neither" in sides.of(each) for each in (*checks, condition)):
        return None
    # The other side is computed whatever the condition, so nothing of it may need guarding.
    if any(sides.of(each) - {filter_side} for each in guarded if find(Check, each)):
        return None

    def factor(side: str, value: Expr) -> Factor:
        own, under = (
            tuple(
                each for each in block if sides.of(each) <= {side} and not isinstance(each, Comment)
            )
            for block in (steps, guarded)
        )
        if side == filter_side:
            return Factor(value, own, condition, under)
        lets = [each for each in under if isinstance(each, Let)]
        return Factor(value, (*own, *lets), build.TRUE, (), needs_guard=len(lets) < len(under))

    left, right = factor("row", values[0]), factor("column", values[1])
    preparation = tuple(s for s in steps if s in before and "neither" not in sides.of(s))
    return Product(rows, columns, nest, tuple(depth), total, preparation, left, right)


class _Sides:
    """Whether a value follows the row, the column, or something that is neither's to compute."""

    def __init__(self, rows: For, columns: For, depth: list[For], steps: Block) -> None:
        self.changes = Changes.of(rows)
        self.known: dict[Var, set[str]] = {loop.var: set() for loop in depth}
        self.known |= {rows.var: {"row"}, columns.var: {"column"}}
        self.definitions: dict[Expr, Expr] = {}
        for step in steps:
            if isinstance(step, Let):
                self.known[step.var] = self.of(step.value)
                self.definitions[step.var] = step.value

    def of(self, node: Node) -> set[str]:
        found: set[str] = set()
        for var in free(node):
            found |= self.known.get(var, {"neither"} if var in self.changes.variables else set())
        if any(load.buffer.memory in self.changes.memories for load in find(Load, node)):
            found.add("neither")
        return found


def as_stored(value: Expr, steps: Block) -> Expr:
    """A factor as its tensor holds it, if `steps` only name it and it is only widened."""
    known = {let.var: let.value for let in steps if isinstance(let, Let)}
    value = known.get(value, value) if isinstance(value, Var) else value
    load = value.args[0] if isinstance(value, Call) and value.name == "cast" else value
    return load if isinstance(load, Load) and types.computing(load.type) == value.type else value
