"""The loops of `ndindex`."""

from collections.abc import Callable

from opsmith.ir import build
from opsmith.ir.nodes import Call, Expr, Var
from opsmith.ir.types import DIMS
from opsmith.lower import tuples
from opsmith.lower.builder import Builder
from opsmith.lower.values import POSITION, Run, Scalar, Tuple


def index_at(b: Builder, space: Tuple, flat: Expr, name: str) -> Run:
    """The index that is `flat` places into the space, in row-major order."""
    coordinates = b.let(Call("unravel", (flat, tuples.table(b, space)), DIMS), f"{name}_at")
    run = tuples.as_run(b, space)
    counts = (flat, run) if isinstance(flat, Var) else None
    return Run(run.length, Scalar(build.item(coordinates, POSITION)), counts)


def each_index(b: Builder, name: str, space: Tuple, visit: Callable[[Tuple], None]) -> None:
    """One loop for each dimension or pack."""
    parts = tuples.numbers(b, space)

    def nest(*index: Scalar | Run) -> None:
        if len(index) == len(parts):
            return visit(Tuple(index))
        part = parts[len(index)]
        if isinstance(part, Scalar):
            with b.loop(name, build.ZERO, part.expr) as var:
                return nest(*index, Scalar(var))
        pack = Tuple((part,))
        with b.loop(name, build.ZERO, tuples.size(b, pack), "pack") as var:
            return nest(*index, index_at(b, pack, var, name))

    nest()
