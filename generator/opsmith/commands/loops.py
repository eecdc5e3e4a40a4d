"""The loops of an op's `compute` as its author wrote them, and what ties their iterations."""

import ast
import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

from opsmith.analysis.dependence import Links, links
from opsmith.analysis.effects import is_leaf
from opsmith.ir.nodes import Block, Comment, For, Load, Map, Stmt
from opsmith.ir.walk import blocks, contains
from opsmith.kernel import Kernel
from opsmith.model import Op

Key = ast.AST | str
"""A loop's syntax, or the text of a whole-tensor statement."""

# From the most freedom to the least.
KINDS = ("parallel", "reduction", "sorted scatter", "scatter", "serial")


@dataclass(frozen=True)
class Loop:
    key: Key
    name: str
    text: str
    depth: int
    kind: str
    why: str
    row_totals: tuple[str, ...] = ()
    """What it reduces into, if it is innermost."""

    @property
    def verdict(self) -> str:
        return f"{self.kind}: {self.why}" if self.why else self.kind


def quoted(block: Block, quote: str = "") -> Iterator[tuple[Stmt, str]]:
    """Each statement, with the text in the spec that it comes from."""
    for statement in block:
        quote = statement.text if isinstance(statement, Comment) else quote
        yield statement, quote


def loops_of(op: Op, kernel: Kernel) -> list[Loop]:
    """Outer ones first. Of a loop that lowering copied, the least free copy counts."""
    assert op.compute
    headings: dict[ast.AST, str] = {}
    for node in ast.walk(op.compute.tree):
        for each in [node] if isinstance(node, ast.For) else getattr(node, "generators", []):
            headings[each.iter] = f"for {ast.unparse(each.target)} in {ast.unparse(each.iter)}"
            headings.setdefault(node, headings[each.iter])
    searches = dict(_searches(op.compute.tree))
    found: dict[Key, Loop] = {}
    for loop in _visit(kernel.body, headings, 0, ""):
        if loop.key in searches and loop.kind == "serial":
            loop = dataclasses.replace(loop, kind="reduction", why=searches[loop.key])
        if loop.key not in found or KINDS.index(loop.kind) > KINDS.index(found[loop.key].kind):
            found[loop.key] = loop
    return list(found.values())


def _searches(tree: ast.AST) -> Iterator[tuple[Key, str]]:
    """The loops of `argmax` and `argmin`, whose lowering carries the best so far."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("argmax" | "argmin" as name), [source]):
                yield from ((key, name) for key in (node, source))
                yield from ((each.iter, name) for each in getattr(source, "generators", []))


def _visit(block: Block, headings: dict[ast.AST, str], depth: int, outer: str) -> Iterator[Loop]:
    for statement, quote in quoted(block, outer):
        loop = _describe(statement, quote, headings, depth)
        if loop:
            yield loop
        for inner in blocks(statement):
            yield from _visit(inner, headings, depth + bool(loop), quote)


def _describe(statement: Stmt, quote: str, headings: dict[ast.AST, str], depth: int) -> Loop | None:
    if isinstance(statement, Map):
        summed = [each.memory.name for each in statement.operands if each.role.startswith("add")]
        why = f"sums into {_names(summed)} where broadcast" if summed else ""
        return Loop(quote, "", quote, depth, "reduction" if summed else "parallel", why)
    if not isinstance(statement, For) or not (origin := statement.var.origin):
        return None
    if origin not in headings and not contains(Load, statement):
        return None  # Arithmetic on tuples.
    text = headings.get(origin) or f"the loop within {ast.unparse(origin).splitlines()[0]}"
    found = links(statement)
    totals = tuple(var.name for var in found.reductions if is_leaf(statement))
    return Loop(origin, statement.var.name, text, depth, *_verdict(found), totals)


def _verdict(found: Links) -> tuple[str, str]:
    if found.obstacle:
        return "serial", found.obstacle
    if found.summed:
        names = _names([buffer.memory.name for buffer in found.summed])
        return "scatter", f"several iterations may add to one element of {names}"
    if found.runs_of:
        return "sorted scatter", f"iterations meet only at equal `{found.runs_of.memory.name}`"
    if found.reductions:
        return "reduction", ", ".join(dict.fromkeys(found.reductions.values()))
    return "parallel", ""


def _names(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in dict.fromkeys(names))
