"""Visits and rewrites IR trees."""

import dataclasses
import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, cast

from opsmith import effort
from opsmith.ir.nodes import (
    Allocate,
    Block,
    Call,
    Const,
    Fold,
    For,
    If,
    Launch,
    Let,
    Node,
    Operand,
    Stmt,
    Task,
    Tiles,
    Var,
)

_BLOCKS = ("body", "then", "otherwise")
_COMMONEST = frozenset([Var, Call, Const])


@functools.cache
def _child_fields(kind: Any) -> tuple[str, ...]:
    if issubclass(kind, Var):
        return ()
    marks = ("Expr", "Var", "Buffer", "Load", "Block", "Operand", "Call")
    fields = dataclasses.fields(kind)
    return tuple(f.name for f in fields if any(mark in str(f.type) for mark in marks))


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for name in _child_fields(cast(Any, type(node))):
        value = getattr(node, name)
        found += value if isinstance(value, tuple) else [value]
    return found


def own_parts(statement: Stmt) -> list[Node]:
    """Its children, apart from the statements that it holds."""
    inner = {id(each) for block in blocks(statement) for each in block}
    return [part for part in children(statement) if id(part) not in inner]


def walk(*roots: Node) -> Iterator[Node]:
    """Every node, parents first, in source order."""
    found: list[Node] = []
    for root in roots:
        found.append(root)
        found += _below(root)
    effort.spend(len(found) // 8)
    return iter(found)


def always_run(node: Node) -> Iterator[Node]:
    """It and its parts, without those that a condition may skip."""
    yield node
    is_choice = isinstance(node, Call) and node.name in ("select", "and", "or")
    for child in children(node)[: 1 if is_choice or isinstance(node, If) else None]:
        yield from always_run(child)


def remembered[N: Node, K](fact: Callable[[N], K]) -> Callable[[N], K]:
    """Nodes never change and passes ask about them again and again, so each keeps the answer."""
    key = f"{fact.__module__}.{fact.__name__}"

    def recall(node: N) -> K:
        kept: dict[str, K] = vars(node)
        if key not in kept:
            kept[key] = fact(node)
        return kept[key]

    return recall


@remembered
def _below(node: Node) -> tuple[Node, ...]:
    return tuple(walk(*children(node)))


def beyond_formulas(*roots: Node) -> list[Node]:
    """What `walk` gives, without the variables, calls and constants that are most of it."""
    found: list[Node] = []
    for root in roots:
        found += _beyond_formulas(root)
    effort.spend(len(found) // 8)
    return found


@remembered
def _beyond_formulas(root: Node) -> tuple[Node, ...]:
    own = () if type(root) in _COMMONEST else (root,)
    return (*own, *beyond_formulas(*children(root)))


def find[K](kind: type[K], *roots: Node) -> list[K]:
    return [node for node in walk(*roots) if isinstance(node, kind)]


def contains(kinds: type | tuple[type, ...], *roots: Node) -> bool:
    return any(issubclass(kind, kinds) for kind in set(map(type, walk(*roots))))


def map_children[N: Node](node: N, change: Callable[[Any], Node], *, in_blocks: bool = True) -> N:
    effort.spend()
    changes: dict[str, Any] = {}
    for name in _child_fields(cast(Any, type(node))):
        old = getattr(node, name)
        if not isinstance(old, tuple):
            if (new := change(old)) is not old:
                changes[name] = new
        elif in_blocks or name not in _BLOCKS:
            items = tuple(map(change, old))
            if any(a is not b for a, b in zip(items, old, strict=True)):
                changes[name] = items
    return cast(N, dataclasses.replace(cast(Any, node), **changes)) if changes else node


def rewrite[N: Node](node: N, rule: Callable[[Node], Node]) -> N:
    """Applies the rule to every node, children first."""
    return cast(N, rule(map_children(node, lambda child: rewrite(child, rule))))


def substitute[N: Node](node: N, replacements: Mapping[Any, Node]) -> N:
    """Replaces variables."""
    return rewrite(node, lambda n: replacements.get(n, n) if isinstance(n, Var) else n)


def replace[N: Node](node: N, old: Node, new: Node) -> N:
    """Replaces each occurrence of a subtree."""
    return cast(N, new) if node == old else map_children(node, lambda n: replace(n, old, new))


def blocks(statement: Stmt) -> list[Block]:
    return [getattr(statement, name) for name in _BLOCKS if hasattr(statement, name)]


def map_blocks(statement: Stmt, change: Callable[[Block], Iterable[Stmt]]) -> Stmt:
    changes: dict[str, Any] = {}
    for name in _BLOCKS:
        if (old := getattr(statement, name, None)) is not None:
            new = tuple(change(old))
            if len(new) != len(old) or any(map(operator.is_not, new, old, strict=False)):
                changes[name] = new
    return dataclasses.replace(statement, **changes) if changes else statement


def expand(block: Block, rule: Callable[[Stmt], Iterable[Stmt]]) -> Block:
    """Replaces every statement by what the rule gives for it, innermost first."""
    inner = (map_blocks(statement, lambda body: expand(body, rule)) for statement in block)
    return tuple(new for statement in inner for new in rule(statement))


def statements(block: Iterable[Stmt]) -> Iterator[Stmt]:
    for statement in block:
        yield statement
        for inner in blocks(statement):
            yield from statements(inner)


def declared(*roots: Node) -> set[Var]:
    found: set[Var] = set()
    for node in beyond_formulas(*roots):
        if isinstance(node, Let | For):
            found.add(node.var)
        elif isinstance(node, Fold):
            found.add(node.position)
        elif isinstance(node, Allocate) and not node.again:
            found.add(node.buffer)
        elif isinstance(node, Task):
            found |= {node.begin, node.end}
        elif isinstance(node, Launch):
            found |= {node.var, node.team}
        elif isinstance(node, Tiles):
            found |= {node.count, *(cast(Var, operand.value) for operand in node.operands)}
        elif isinstance(node, Operand) and node.role == "read":
            found.add(cast(Var, node.value))
    return found


def free(*roots: Node) -> list[Var]:
    """The variables that come from outside, in order of first use."""
    inside = declared(*roots)
    return [var for var in dict.fromkeys(find(Var, *roots)) if var not in inside]


def uses(var: Var, *roots: Node) -> bool:
    return id(var) in map(id, walk(*roots))
