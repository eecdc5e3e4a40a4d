"""Follows each loop of a spec into a scheduled kernel, through the variables that stand for it."""

from collections import defaultdict
from dataclasses import dataclass, replace

from opsmith.commands.loops import Key, quoted
from opsmith.ir.nodes import (
    Accumulate,
    Block,
    Call,
    Check,
    Effect,
    For,
    Launch,
    Let,
    Node,
    Stmt,
    Task,
    Tiles,
    Var,
)
from opsmith.ir.walk import blocks, contains, find
from opsmith.schedule.gpu.terms import FORMULA, ONCE

# In the order in which they are told.
PRODUCT = "tiles of a matrix product"
BLAS = "handed to cuBLAS if it is large"
THREADS = "shared among threads"
VECTOR = "vectorised"
HOST = "runs on the host, and launches"
GRID = "spread over the grid"
LANES = "shared by a team's threads"
TRAITS = (PRODUCT, BLAS, THREADS, VECTOR, HOST, GRID, LANES)

_OF_KIND = {"vector": VECTOR, "lanes": LANES, "chunks": LANES}


@dataclass(frozen=True)
class _Place:
    loops: tuple[Key, ...] = ()
    quote: str = ""
    around: frozenset[str] = frozenset()
    is_repeated: bool = False


class Fates:
    """A loop may have several copies, for different shapes; this holds what any of them got."""

    def __init__(self, scheduled: Block) -> None:
        self.traits: dict[Key, set[str]] = defaultdict(set)
        self.row_reductions: dict[str, set[str]] = defaultdict(set)
        """By the name of the variable, for loops that became one call of the runtime."""
        self.checks: dict[tuple[str, str], set[tuple[Key | None, bool]]] = defaultdict(set)
        """Where each error and text is tested: in which loop, and whether more than once."""
        self.product: str | None = None
        """What became of its sums of products."""
        self._derived: dict[Var, set[str]] = {}
        self._maps: set[str] = set()
        """Statements that the runtime shares out. What follows one may have no quote of its own."""
        self._block(scheduled, _Place())

    def _block(self, block: Block, place: _Place) -> None:
        if any(isinstance(step, Effect) and step.call.name == "multiply" for step in block):
            self.product, place = PRODUCT, replace(place, around=place.around | {PRODUCT})
        for statement, quote in quoted(block, place.quote):
            inside = self._statement(statement, replace(place, quote=quote))
            if isinstance(statement, Let):
                place = replace(inside, quote=place.quote)
            for body in blocks(statement):
                self._block(body, inside)

    def _statement(self, statement: Stmt, place: _Place) -> _Place:
        match statement:
            case Task():
                self._derived |= {statement.begin: {THREADS}, statement.end: {THREADS}}
                return replace(place, around=place.around | {THREADS})
            case Tiles() if THREADS not in place.around:
                self.traits[place.quote].add(THREADS)
            case Let(value=Call(name="products")):
                self.product = BLAS
            case Launch() if statement.var is FORMULA:
                self._maps.add(place.quote)
                self.traits[place.quote].add(GRID)
                return replace(place, is_repeated=True)
            case Launch() if statement.var is not ONCE:
                return self._declare(statement.var, {GRID}, replace(place, is_repeated=True))
            case For():
                traits = self._of(statement.start, statement.stop)
                traits |= {_OF_KIND[statement.kind]} if statement.kind in _OF_KIND else set()
                traits |= place.around & {PRODUCT} if statement.var.origin else set()
                traits |= {HOST} if statement.var.origin and contains(Launch, statement) else set()
                return self._declare(statement.var, traits, replace(place, is_repeated=True))
            case Let():
                return self._declare(statement.var, self._of(statement.value), place)
            case Accumulate(target=Var(name=name), value=Call() as call) if "_over" in call.name:
                self.row_reductions[name] |= {VECTOR} | self._of(*call.args[1:])
            case Check():
                where = place.loops[-1] if place.loops else None
                self.checks[statement.error, statement.text].add((where, place.is_repeated))
        return place

    def _declare(self, var: Var, traits: set[str], place: _Place) -> _Place:
        if not var.origin:
            self._derived[var] = traits
            self.traits[place.quote] |= set() if place.quote in self._maps else traits
            return place
        self.traits[var.origin] |= traits
        return replace(place, loops=(*place.loops, var.origin), quote="")

    def _of(self, *roots: Node) -> set[str]:
        """What one loop's variable got does not pass to a loop whose bounds read it."""
        return {trait for var in find(Var, *roots) for trait in self._derived.get(var, ())}
