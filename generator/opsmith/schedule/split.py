"""Cuts a reducing loop into parts that can run side by side, then combines their results.

The number of parts depends on the shapes alone, so the bits never depend on the threads.
"""

import dataclasses

from opsmith import dtypes
from opsmith.analysis.dependence import Links
from opsmith.ir import build, types
from opsmith.ir.nodes import (
    Accumulate,
    Allocate,
    Block,
    Buffer,
    Call,
    Expr,
    For,
    Let,
    Load,
    Memory,
    Node,
    Stmt,
    Store,
    Var,
)
from opsmith.ir.types import INT
from opsmith.ir.walk import find, rewrite, substitute


def sizes_of_buffers(block: Block) -> dict[Buffer, Expr]:
    sizes = {each.buffer: each.count for each in find(Allocate, *block) if not each.buffer.mutable}
    for let in find(Let, *block):
        if isinstance(let.var, Buffer) and isinstance(let.value, Call) and let.value.name == "data":
            sizes[let.var] = Call("size", let.value.args, INT)
    return sizes


def split(loop: For, links: Links, parts: Var, sizes: dict[Buffer, Expr]) -> Block:
    """Scratch for the partial results, an independent loop over the parts, and their merging."""
    part = Var("part", INT, is_size=True)
    scratch: list[Stmt] = []
    first: list[Stmt] = []
    last: list[Stmt] = []
    merge: list[Stmt] = []
    for var, op in links.reductions.items():
        own, partials = dataclasses.replace(var), _partials(var.name, var.type)
        is_total = var.form == "total"
        scratch.append(Allocate(partials, parts))
        first.append(
            Let(own, Call("empty", (), var.type) if is_total else build.identity(op, var.type))
        )
        result = build.call("total_value", own) if is_total else own
        last.append(Store(Load(partials, part, (part,)), result))
        each = Var("part", INT)
        merge.append(
            For(each, build.ZERO, parts, (Accumulate(op, var, Load(partials, each, (each,))),))
        )
        loop = substitute(loop, {var: own})
    for buffer in links.summed:
        partials, size = _partials(buffer.name, buffer.type), sizes[buffer]
        scratch.append(Allocate(partials, build.call("size_times", parts, size)))
        at = Var("element", INT)
        zero = Store(_share(partials, part, size, at), build.cast(build.ZERO, buffer.type))
        first.append(For(at, build.ZERO, size, (zero,), "independent"))
        loop = _redirected(loop, buffer, partials, part, size)
        merge.append(_merge_elements(buffer, partials, parts, size))

    count = build.sub(loop.stop, loop.start)
    begin, end = Var("begin", INT), Var("end", INT)
    for edge, number in ((begin, part), (end, build.add(part, build.ONE))):
        first.append(
            Let(edge, build.add(loop.start, Call("part_edge", (number, parts, count), INT)))
        )
    body = (*first, dataclasses.replace(loop, start=begin, stop=end), *last)
    return (*scratch, For(part, build.ZERO, parts, body, "independent"), *merge)


def _partials(name: str, type: types.Type) -> Buffer:
    name = f"{name}_parts"
    return Buffer(name, type, memory=Memory(name, writable=True))


def _share(partials: Buffer, part: Var, size: Expr, offset: Expr) -> Load:
    return Load(partials, build.add(build.mul(part, size), offset), (part, offset))


def _redirected(loop: For, buffer: Buffer, partials: Buffer, part: Var, size: Expr) -> For:
    def rule(node: Node) -> Node:
        if not (isinstance(node, Load) and node.buffer is buffer):
            return node
        offset = _share(partials, part, size, node.offset).offset
        return Load(partials, offset, (part, *node.slots), node.layout)

    return rewrite(loop, rule)


def _merge_elements(buffer: Buffer, partials: Buffer, parts: Var, size: Expr) -> For:
    at, part = Var("element", INT), Var("part", INT)
    total = Var("total", types.derive(dtypes.summing, buffer.type), "total", mutable=True)
    term = build.cast(_share(partials, part, size, at), total.type)
    body = (
        Let(total, Call("empty", (), total.type)),
        For(part, build.ZERO, parts, (Accumulate("sum", total, term),), "independent"),
        Accumulate(
            "sum",
            Load(buffer, at, (at,)),
            build.cast(build.call("total_value", total), buffer.type),
        ),
    )
    return For(at, build.ZERO, size, body, "independent")
