"""What statements read and change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Assign,
    Buffer,
    Effect,
    Exit,
    Expr,
    For,
    Forever,
    Label,
    Let,
    Load,
    Map,
    Memory,
    Node,
    Operand,
    Scope,
    Stmt,
    Store,
    Tiles,
    Var,
    Zero,
)
from opsmith.ir.types import is_whole
from opsmith.ir.walk import beyond_formulas, contains, declared, find, statements, substitute, walk

LOOPS = (For, Forever, Map, Tiles, Zero, Effect)


def is_leaf(loop: For) -> bool:
    return not contains(LOOPS, *loop.body)


def written(*roots: Node) -> set[Memory]:
    found: set[Memory] = set()
    for node in beyond_formulas(*roots):
        if isinstance(node, Store | Accumulate) and isinstance(node.target, Load):
            found.add(node.target.buffer.memory)
        elif isinstance(node, Zero | Allocate):
            found.add(node.buffer.memory)
        elif isinstance(node, Effect):
            found.update(buffer.memory for buffer in node.writes)
        elif isinstance(node, Operand) and node.role != "read":
            found.add(node.memory)
    return found


def accesses(memory: Memory, *roots: Node) -> list[Load | None]:
    """Each read or write of the memory: an element, or None for one of all of it."""
    found: list[Load | None] = []
    for node in beyond_formulas(*roots):
        if isinstance(node, Load) and node.buffer.memory is memory:
            found.append(node)
        elif isinstance(node, Zero | Allocate) and node.buffer.memory is memory:
            found.append(None)
        elif isinstance(node, Operand) and node.memory is memory:
            found.append(None)
        elif isinstance(node, Effect):
            found += [None for a in node.call.args if isinstance(a, Buffer) and a.memory is memory]
    return found


def assigned(*roots: Node) -> list[Var]:
    found: list[Var] = []
    for node in beyond_formulas(*roots):
        if isinstance(node, Assign):
            found.append(node.var)
        elif isinstance(node, Accumulate) and isinstance(node.target, Var):
            found.append(node.target)
        elif isinstance(node, Allocate) and node.again:
            found.append(node.buffer)
    return list(dict.fromkeys(found))


def escapes(*roots: Node) -> set[Label]:
    """The labels outside that an Exit inside leads to."""
    inside = {scope.label for scope in find(Scope, *roots)}
    return {exit.label for exit in find(Exit, *roots)} - inside


def definitions(body: Iterable[Stmt]) -> dict[Var, Expr]:
    """The integers and bools that the block names, in terms of what it does not."""
    found: dict[Var, Expr] = {}
    steps = list(statements(body))
    moving = {step.var for step in steps if isinstance(step, Let | Assign) and step.var.mutable}
    moving.update(
        s.target for s in steps if isinstance(s, Accumulate) and isinstance(s.target, Var)
    )
    for statement in steps:
        if isinstance(statement, Let) and not statement.var.mutable:
            if is_whole(statement.var.type) and not isinstance(statement.var, Buffer):
                value = substitute(statement.value, found)
                is_moving = any(
                    v in moving or (v.mutable and v.form == "buffer") for v in find(Var, value)
                )
                if not is_moving and len(list(walk(value))) < 200:
                    found[statement.var] = value
    return found


def dependents(body: Iterable[Stmt], is_source: Callable[[Node], bool]) -> set[Var]:
    """The variables whose values come, however indirectly, from a node that is a source."""
    flows: list[tuple[Var, list[Node]]] = []
    for statement in statements(body):
        if isinstance(statement, Let | Assign):
            flows.append((statement.var, list(walk(statement.value))))
        elif isinstance(statement, Accumulate) and isinstance(statement.target, Var):
            flows.append((statement.target, list(walk(statement.value))))
    found = {var for var, nodes in flows if any(map(is_source, nodes))}
    reads = [(var, {node for node in nodes if isinstance(node, Var)}) for var, nodes in flows]
    while more := {var for var, sources in reads if sources & found} - found:
        found |= more
    return found


@dataclass
class Changes:
    """What differs from one iteration of a loop to the next."""

    variables: set[Var]
    memories: set[Memory]

    @classmethod
    def of(cls, loop: Stmt) -> Changes:
        return cls(declared(loop).union(assigned(loop)), written(loop))

    def spares(self, *roots: Node) -> bool:
        """Whether these come out the same in every iteration."""
        own = declared(*roots)
        return not any(
            (isinstance(node, Var) and node in self.variables and node not in own)
            or (isinstance(node, Load) and node.buffer.memory in self.memories)
            for node in walk(*roots)
        )
