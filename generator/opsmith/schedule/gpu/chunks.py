"""Has each thread of a launch take several neighbouring iterations, for wide loads and stores.

In a team's loops, those are the lanes' iterations; in a launch without any, its own. The code grows
with each item of a chunk, so only small bodies get them: large ones do not wait for memory.
"""

import dataclasses

from opsmith.analysis.effects import Changes, is_leaf
from opsmith.ir import build
from opsmith.ir.nodes import (
    Block,
    Call,
    Effect,
    Expr,
    Fold,
    For,
    Forever,
    If,
    Launch,
    Let,
    Scope,
    Stmt,
    Var,
)
from opsmith.ir.types import BOOL, INT
from opsmith.ir.walk import contains, expand, find, replace, uses, walk
from opsmith.schedule.gpu.jam import Jam
from opsmith.schedule.gpu.teams import lanes_of
from opsmith.schedule.gpu.terms import FORMULA, TEAM, Chunk, member, method

# In nodes of the IR.
_LARGEST_BODY, _LARGEST_LAUNCH = 200, 1200
_MOST_LAUNCHES = 8


def take_chunks(block: Block) -> Block:
    if sum(launch.var is not FORMULA for launch in find(Launch, *block)) > _MOST_LAUNCHES:
        return block

    def rule(step: Stmt) -> Block:
        if not isinstance(step, Launch) or step.var is FORMULA or _size(step) > _LARGEST_LAUNCH:
            return (step,)
        return (_of_lanes(step),) if lanes_of(step) else _of_iterations(step)

    return expand(block, rule)


def _size(*body: Stmt) -> int:
    return len(list(walk(*body)))


def _jam(var: Var, body: Block, *, in_rows: bool) -> Jam | None:
    """None if it is not worth the code. The chunk's type depends on what the body turns out to do."""
    trial = Jam(var, body, Var("chunk", INT))
    accessed = [*trial.loads, *(target for target, _ in trial.stores)]
    is_plain = not contains((For, Forever, Scope, Effect, Fold), *trial.by_item)
    if not (accessed and is_plain and _size(*trial.by_item) <= _LARGEST_BODY):
        return None
    if any(call.name in ("spread", "unravel") for call in find(Call, *trial.by_item)):
        return None
    tensors = [each for each in accessed if not each.buffer.memory.writable] or accessed
    # A lane holds all its items in registers.
    most = 32 if len(accessed) == 1 else 16 if len(accessed) == 2 else 8
    elements = tuple(dict.fromkeys(each.type for each in (tensors if in_rows else accessed)))
    chunk = Chunk("chunk", ("ops_chunk",), elements=elements, most=most if in_rows else None)
    stands_for = next((let.var for let in find(Let, *body) if let.value is var), var)
    return Jam(var, body, dataclasses.replace(chunk, origin=var.origin or stands_for.origin))


def _of_lanes(launch: Launch) -> Launch:
    changes, chunks = Changes.of(launch), list[Var]()

    def rule(loop: Stmt) -> Block:
        if not (isinstance(loop, For) and loop.kind == "lanes" and is_leaf(loop)):
            return (loop,)
        even, is_even = _evenly_spread(loop, changes)
        if not (jam := _jam(loop.var, even.body, in_rows=True)):
            return (loop,)
        chunks.append(jam.chunk)
        chunked = For(jam.chunk, loop.start, loop.stop, jam.body, "chunks")
        return (If(is_even, (chunked,), (loop,)),)

    body = expand(launch.body, rule)
    assert isinstance(launch.grid, Call)
    count, width, *scratch = launch.grid.args
    if not chunks or not isinstance(width, Call):
        return launch
    width = Call("chunked_width", (chunks[0], *width.args), INT)
    grid = dataclasses.replace(launch.grid, args=(count, width, *scratch))
    return dataclasses.replace(launch, grid=grid, body=body)


def _evenly_spread(loop: For, changes: Changes) -> tuple[For, Expr]:
    """The loop for when each view that it reads through has one stride, and the test for that."""
    tests: list[Expr] = []
    for call in dict.fromkeys(find(Call, loop)):
        if call.name == "spread" and call.args[0] is loop.var and changes.spares(*call.args[1:]):
            tests.append(Call("is_even", call.args[1:], BOOL))
            loop = replace(loop, call, build.mul(loop.var, Call("even_step", call.args[1:], INT)))
    return loop, build.both(*tests)


def _of_iterations(launch: Launch) -> Block:
    assert isinstance(launch.grid, Call)
    if uses(TEAM, *launch.body):
        return (launch,)
    count, flat = launch.grid.args[0], launch.var
    cut, number = Var("cut", ("ops_cut",)), Var("chunk_number", INT)
    var, length, body = flat, count, launch.body
    # A collapsed nest is cut along its innermost loop.
    for call in find(Call, *body):
        if call.name == "remainder" and call.args[0] is flat:
            var, length = Var("column", INT), call.args[1]
            row = dataclasses.replace(call, name="quotient"), method(cut, "row", number, type=INT)
            body = tuple(replace(replace(each, call, var), *row) for each in body)
            break
    if (var is not flat and uses(flat, *body)) or not Changes.of(launch).spares(length):
        return (launch,)
    jam = _jam(var, body, in_rows=False)
    if not jam or not any(stride == build.ONE for _, stride in jam.stores):
        return (launch,)
    plan = Let(cut, Call("cut_of", (count, length, Call("items_in", (jam.chunk,), INT)), cut.type))
    own = Let(jam.chunk, Call("chunk_of", (cut, number, jam.chunk), jam.chunk.type))
    grid = dataclasses.replace(launch.grid, args=(member(cut, "count"),))
    return plan, Launch(number, TEAM, grid, (own, *jam.body))
