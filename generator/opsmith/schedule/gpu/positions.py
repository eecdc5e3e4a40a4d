"""Turns the search for the position of an extreme into two reductions, which threads can share."""

import dataclasses

from opsmith.analysis.effects import assigned, escapes, written
from opsmith.ir import build
from opsmith.ir.nodes import Accumulate, Assign, Block, Call, For, If, Let, Var
from opsmith.ir.walk import declared, map_blocks, substitute, uses
from opsmith.schedule.gpu.terms import trips


def reduce_positions(block: Block) -> Block:
    for at, statement in enumerate(block):
        if isinstance(statement, For) and (new := _in_two(block[:at], statement, block[at + 1 :])):
            return reduce_positions(new)
    return tuple(map_blocks(statement, reduce_positions) for statement in block)


def _in_two(before: Block, loop: For, after: Block) -> Block | None:
    """First the extreme, and then the least position of a candidate that it does not beat."""
    match loop.body:
        case (
            *head,
            If(Call(name, (candidate, Var() as best)) as test, (_, Assign(place, Var() as seen))),
            Assign(counter, _),
        ) if (
            name.startswith("beats_") and counter is seen
        ):
            pass
        case _:
            return None
    is_first = [each for each in before if uses(seen, each)] == [Let(seen, build.ZERO)]
    if not is_first or written(*head) or escapes(*head) or set(assigned(*head)) - declared(*head):
        return None
    is_equal = build.negate(dataclasses.replace(test, args=(best, candidate)))
    position = Accumulate("min", place, build.sub(loop.var, loop.start))
    extreme = Accumulate(name.removeprefix("beats_"), best, candidate)
    count = Var(seen.name, seen.type)
    return (
        *before,
        Let(count, trips(loop)),
        dataclasses.replace(loop, body=(*head, extreme)),
        Assign(place, count),
        dataclasses.replace(loop, body=(*head, If(is_equal, (position,)))),
        *(substitute(statement, {seen: count}) for statement in after),
    )
