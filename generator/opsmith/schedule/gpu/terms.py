"""How the loop IR refers to the CUDA runtime's structs."""

from dataclasses import dataclass

from opsmith.ir import build
from opsmith.ir.linear import is_size
from opsmith.ir.nodes import Buffer, Call, Const, Effect, Expr, For, Let, Map, Stmt, Var
from opsmith.ir.types import INT, Type
from opsmith.ir.walk import contains, find

TEAM = Var("team", ("ops_team",))
GRID: Type = ("ops_grid",)
ONCE = Var("once", INT)
"""The variable of a launch that has a single team."""
FORMULA = Var("element", INT)
"""The variable of a launch that ends in a Map, which the runtime shares out itself."""
ITEM = Var("item", INT)
"""The variable of every loop over the items of a chunk."""


@dataclass(frozen=True, eq=False)
class Cell(Buffer):
    """Device memory that carries a variable from one launch to another."""

    holds: Var = TEAM


@dataclass(frozen=True, eq=False)
class Chunk(Var):
    """A few iterations that one thread takes: as many as make 16 bytes of the largest element."""

    elements: tuple[Type, ...] = ()
    most: int | None = None
    """With this, it has several such vectors, up to that many items."""


def is_for_host(statement: Stmt) -> bool:
    """Whether it holds a call of the runtime that makes launches of its own."""
    calls = (effect.call.name for effect in find(Effect, statement))
    return contains(Map, statement) or any(
        name in ("sort", ".add()", ".finish()") for name in calls
    )


def member(struct: Expr, name: str, type: Type = INT) -> Call:
    return Call(f".{name}", (struct,), type)


def method(struct: Expr, name: str, *args: Expr, type: Type) -> Call:
    return Call(f".{name}()", (struct, *args), type)


def grid(count: Expr, width: Expr, *scratch: Expr) -> Call:
    is_plain = width == build.ONE and not scratch
    return Call("grid_for", (count,) if is_plain else (count, width, *scratch), GRID)


def trips(loop: For) -> Expr:
    return not_negative(build.sub(loop.stop, loop.start))


def not_negative(count: Expr) -> Expr:
    return count if _is_count(count) else build.call("maximum", count, build.ZERO)


def _is_count(expr: Expr) -> bool:
    if isinstance(expr, Call) and expr.name in ("maximum", "size_times"):
        return (any if expr.name == "maximum" else all)(map(_is_count, expr.args))
    return is_size(expr) or (isinstance(expr, Call) and expr.name.endswith(".size"))


def named(count: Expr, name: str, out: list[Stmt]) -> Expr:
    """Keeps a long formula for a count from being printed again and again."""
    if isinstance(count, Var | Const):
        return count
    out.append(Let(var := Var(name, INT, is_size=True), count))
    return var
