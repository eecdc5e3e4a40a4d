"""The shape program: expressions over values that may be known, a symbol, or unknown."""

from dataclasses import dataclass

START, END = -(1 << 63), (1 << 63) - 1


@dataclass(frozen=True)
class Literal:
    """A number, a bool, the word of an enum or dtype, or None for "unknown"."""

    value: bool | int | float | str | None


@dataclass(frozen=True)
class Plain:
    """An argument that a primitive takes as it is: a name for a message, a count, a flag."""

    value: str | int | bool


@dataclass(frozen=True)
class Ref:
    """A name. `scope` is one of input, attr, dtype, wanted, bound, let and local."""

    scope: str
    name: str


@dataclass(frozen=True)
class Primitive:
    name: str
    args: tuple["Expr", ...]


@dataclass(frozen=True)
class Choose:
    """A lazy conditional. Under an unknown condition both branches are joined."""

    condition: "Expr"
    then: "Expr"
    otherwise: "Expr"


@dataclass(frozen=True)
class Fold:
    """Combines `body` over `sources`, taken side by side, where `when` holds.

    `kind` is one of tuple, chain, sum, prod, min, max, all and any.
    """

    kind: str
    names: tuple[str, ...]
    sources: tuple["Expr", ...]
    body: "Expr"
    when: "Expr | None" = None


Expr = Literal | Plain | Ref | Primitive | Choose | Fold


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
    body: tuple["Step", ...]


@dataclass(frozen=True)
class ForEach:
    """Runs for each tensor of a variadic input."""

    name: str
    input: str
    body: tuple["Step", ...]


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


def call(name: str, *args: Expr) -> Primitive:
    return Primitive(name, args)


def children(node: Expr | Step) -> tuple[Expr | Step, ...]:
    match node:
        case Primitive():
            return node.args
        case Choose():
            return (node.condition, node.then, node.otherwise)
        case Fold():
            return (*node.sources, node.body, *([node.when] if node.when else []))
        case Bind():
            return (node.value,)
        case Do():
            return (node.call,)
        case IfGiven() | ForEach():
            return node.body
    return ()


def refs(*nodes: Expr | Step) -> set[Ref]:
    """Every name that the nodes read."""
    found = {node for node in nodes if isinstance(node, Ref)}
    return found.union(*(refs(*children(node)) for node in nodes))
