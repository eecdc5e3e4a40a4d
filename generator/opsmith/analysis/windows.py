"""Recognises a load, under a test that it is in range, as a window sliding over a padded array."""

from dataclasses import dataclass

from opsmith.analysis.affine import at, conjuncts, slope
from opsmith.analysis.effects import Changes, definitions
from opsmith.ir import build
from opsmith.ir.linear import linear, tidy
from opsmith.ir.nodes import Block, Call, Check, Comment, Expr, Fold, For, Let, Load, Var
from opsmith.ir.types import DIMS, INT
from opsmith.ir.walk import contains, find, replace, substitute, uses


@dataclass(frozen=True)
class Window:
    load: Load
    offset: Expr
    """Of the first channel's first element."""
    channel_step: Expr
    tables: tuple[Expr, ...]
    """Places, taps, origin, step, spacing, limit and strides, as the runtime takes them."""
    checks: Block
    """The other checks under the test. They read neither the place nor the tap."""


def find_window(
    places: For, depth: tuple[For, ...], steps: Block, condition: Expr, guarded: Block, load: Load
) -> Window | None:
    """`depth` is the loop over the taps, perhaps inside one over channels."""
    *channels, taps = depth
    indices = [_index_of(loop, steps) for loop in (places, taps)]
    is_plain = all(isinstance(each, Let | Comment) for each in steps)
    if len(channels) > 1 or not is_plain or not (indices[0] and indices[1]):
        return None
    (place, place_dims), (tap, tap_dims) = indices[0], indices[1]
    moving = place, tap, places.var, taps.var
    known = definitions((*steps, *guarded))
    changes = Changes.of(places)

    terms = linear(substitute(load.offset, known))
    folds = [term for term in terms.terms if any(uses(var, term) for var in moving)]
    match folds:
        case [Fold("sum", d, rank, Call("mul", (position, stride))) as fold] if (
            terms.terms[fold] == 1
        ):
            base = tidy(build.sub(terms.expr(), fold))
        case _:
            return None

    def everywhere(name: str, *sides: Expr) -> Fold:
        return Fold("all", d, rank, build.call(name, *sides), condition.type)

    def alike(test: Expr) -> Expr:
        return substitute(test, {test.position: d}) if isinstance(test, Fold) else test

    tests = set(map(alike, conjuncts(substitute(condition, known))))
    limits = [call.args[1] for call in find(Call, *tests) if call.name in ("lt", "in_range")]
    if len(limits) != 1:
        return None
    inside = everywhere("in_range", position, limits[0])
    halves = {everywhere("le", build.ZERO, position), everywhere("lt", position, limits[0])}
    if tests not in ({inside}, halves):
        return None
    others = [substitute(step, known) for step in guarded if not isinstance(step, Let | Comment)]
    if not all(isinstance(step, Check) for step in others):
        return None
    checks = tuple(check for check in find(Check, *others) if alike(check.ok) != inside)

    o, k = Var("o", INT), Var("k", INT)
    position = replace(replace(position, build.item(place, d), o), build.item(tap, d), k)
    step, spacing = slope(position, o), slope(position, k)
    channel_step = slope(base, channels[0].var) if channels else build.ZERO
    if not (step and spacing and channel_step) or uses(k, step):
        return None
    origin = at(at(position, o, build.ZERO), k, build.ZERO)
    columns = (origin, step, spacing, limits[0], stride)
    tables = (place_dims, tap_dims, *(Fold("table", d, rank, each, DIMS) for each in columns))
    offset = at(base, channels[0].var, build.ZERO) if channels else base
    is_fixed = changes.spares(*tables, offset, channel_step, Load(load.buffer, build.ZERO))
    changes.variables -= {loop.var for loop in channels}
    if not (is_fixed and changes.spares(*checks)) or contains(Load, *tables, offset, channel_step):
        return None
    return Window(load, offset, channel_step, tables, checks)


def _index_of(loop: For, steps: Block) -> tuple[Var, Expr] | None:
    """The tuple that the loop's variable is unravelled into, and its shape."""
    for step in steps:
        match step:
            case Let(var, Call("unravel", (flat, dims))) if flat is loop.var:
                return (var, dims) if loop.start == build.ZERO else None
    return None
