"""Gives a loop nest a copy of its own for when an inner loop has just one iteration.

An `axis` is usually the last, which leaves the pack after it empty; the loop before that pack then
has unit stride, and becomes the one to vectorise.
"""

from opsmith.analysis.effects import Changes, assigned, is_leaf
from opsmith.analysis.products import find_product
from opsmith.ir import build
from opsmith.ir.nodes import Block, Check, Fold, For, If, Let, Load, Stmt, Var
from opsmith.ir.walk import declared, expand, find, map_blocks, substitute, uses
from opsmith.schedule.strips import runs_across_columns

# Saving a short loop's overhead is not worth doubling a kernel that is large already.
_FEW_LOOPS = 2


def specialise_packs(block: Block) -> Block:
    is_small = sum(map(is_leaf, find(For, *block))) <= _FEW_LOOPS
    lets = find(Let, *block)
    pack_sizes = {let.var for let in lets if isinstance(let.value, Fold) and let.value.op == "size"}

    def statement(nest: Stmt) -> Stmt:
        if not isinstance(nest, For):
            return map_blocks(nest, lambda body: map(statement, body))
        if size := _size_to_fix(nest, is_small, pack_sizes):
            return If(build.call("eq", size, build.ONE), _without(nest, size), (nest,))
        return nest

    return tuple(map(statement, block))


def _size_to_fix(nest: For, is_small: bool, pack_sizes: set[Var]) -> Var | None:
    changes = Changes.of(nest)
    for outer in find(For, nest):
        inner = find(For, *outer.body)
        loop = inner[0] if inner else outer
        size = loop.stop
        if loop is outer or not isinstance(size, Var) or loop.start != build.ZERO:
            continue
        if find_product(outer) or not changes.spares(size):
            continue
        is_stride = uses(size, *find(Load, *find(For, *loop.body)))
        is_alone = len(inner) == 1 and is_leaf(loop) and not set(assigned(loop)) - declared(loop)
        is_gather = size in pack_sizes and any(check.guards_memory for check in find(Check, loop))
        if (is_stride and runs_across_columns(loop)) or (
            is_alone and (is_gather or (is_small and loop.kind == "pack"))
        ):
            return size
    return None


def _without(nest: For, size: Var) -> Block:
    def rule(statement: Stmt) -> Block:
        if isinstance(statement, For) and (statement.start, statement.stop) == (
            build.ZERO,
            build.ONE,
        ):
            return tuple(substitute(each, {statement.var: build.ZERO}) for each in statement.body)
        return (statement,)

    return tuple(map(build.refold, expand((substitute(nest, {size: build.ONE}),), rule)))
