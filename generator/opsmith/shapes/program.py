"""The shape program: expressions over values that may be known, a symbol, or unknown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

START, END = -(1 << 63), (1 << 63) - 1


@dataclass(frozen=True)
class Literal:
    """A number, a bool, the word of an enum or dtype, or None for "unknown"."""

    value: bool | int | float | str | None = field(compare=False)
    spelling: str = field(init=False, repr=False)
    """What is compared, as Python takes 1, 1.0 and True for equal."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "spelling", repr(self.value))


@dataclass(frozen=True)
class Plain:
    """An argument that a primitive takes as it is: a name for a message, a count, a flag."""

    value: str | int | bool


@dataclass(frozen=True)
class Operation:
    """A primitive on scalars, as the argument of one that applies it to tuples."""

    name: str


@dataclass(frozen=True)
class Ref:
    """A name. `scope` is one of input, attr, dtype, wanted, bound, let and local."""

    scope: str
    name: str


@dataclass(frozen=True)
class Primitive:
    name: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Choose:
    """A lazy conditional. Under an unknown condition both branches are joined."""

    condition: Expr
    then: Expr
    otherwise: Expr
    certain: bool = False
    """The condition is never unknown."""


@dataclass(frozen=True)
class Fold:
    """Combines `body` over `sources`, taken side by side.

    `kind` is one of tuple, chain, broadcast, sum, prod, min, max, all and any. To `min` and `max`
    the empty tuple stands for no item, both as a body and as their result.
    """

    kind: str
    names: tuple[str, ...]
    sources: tuple[Expr, ...]
    body: Expr


Expr = Literal | Plain | Operation | Ref | Primitive | Choose | Fold


@dataclass(frozen=True)
class Bind:
    name: str
    value: Expr


@dataclass(frozen=True)
class Do:
    call: Primitive


@dataclass(frozen=True)
class Note:
    """A comment that quotes the spec."""

    text: str


@dataclass(frozen=True)
class IfGiven:
    """Runs when an optional input is there."""

    input: str
    body: tuple[Step, ...]


@dataclass(frozen=True)
class ForEach:
    """Runs for each tensor of a variadic input."""

    name: str
    input: str
    body: tuple[Step, ...]


Step = Bind | Do | Note | IfGiven | ForEach


@dataclass(frozen=True)
class Export:
    """A value that inference hands to the kernel."""

    name: str
    value: Expr


@dataclass(frozen=True)
class Program:
    lets: tuple[tuple[str, Expr], ...]
    """In an order where each follows those that it uses."""
    steps: tuple[Step, ...]
    outputs: tuple[Expr, ...]
    exports: tuple[Export, ...] = ()

    def reads(self) -> set[Ref]:
        values = [value for _, value in self.lets] + [export.value for export in self.exports]
        return refs(*self.steps, *self.outputs, *values)


def call(name: str, *args: Expr) -> Primitive:
    return Primitive(name, args)


def children(node: Expr | Step) -> tuple[Expr | Step, ...]:
    match node:
        case Primitive():
            return node.args
        case Choose():
            return (node.condition, node.then, node.otherwise)
        case Fold():
            return (*node.sources, node.body)
        case Bind():
            return (node.value,)
        case Do():
            return (node.call,)
        case IfGiven() | ForEach():
            return node.body
    return ()


def walk(*nodes: Expr | Step) -> Iterator[Expr | Step]:
    """The nodes and all below them, each before its children."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def refs(*nodes: Expr | Step) -> set[Ref]:
    """Every name that the nodes read."""
    found = set()
    for node in walk(*nodes):
        if isinstance(node, Ref):
            found.add(node)
        elif isinstance(node, IfGiven | ForEach):
            found.add(Ref("input", node.input))
    return found


def bound_names(steps: tuple[Step, ...]) -> list[str]:
    """The names that the steps bind, in order."""
    return list(dict.fromkeys(node.name for node in walk(*steps) if isinstance(node, Bind)))
