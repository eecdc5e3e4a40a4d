"""Lets a launch unroll its loops over short tuples, whose items then stay in registers."""

import dataclasses

from opsmith.analysis.effects import Changes
from opsmith.ir import build
from opsmith.ir.nodes import Block, Call, Expr, For, Launch, Load, Stmt
from opsmith.ir.walk import contains, expand, find, walk
from opsmith.schedule.gpu.terms import member

# The kernel is compiled twice. In nodes of the IR.
_LARGEST_LAUNCH = 2000


def unroll_folds(block: Block) -> Block:
    return expand(block, lambda step: (_unrolled(step) if isinstance(step, Launch) else step,))


def _unrolled(launch: Launch) -> Launch:
    shapes = [call.args[2] for call in find(Call, launch) if call.name == ".unravel()"]
    if not shapes or len(list(walk(launch))) > _LARGEST_LAUNCH:
        return launch
    changes = Changes.of(launch)
    lengths: list[Expr] = [member(shape, "count") for shape in shapes]

    def rule(step: Stmt) -> Block:
        if not (isinstance(step, For) and step.kind == "fold" and changes.spares(step.stop)):
            return (step,)
        if contains((Load, For), step.stop, *step.body) or build.known(step.stop) is not None:
            return (step,)
        lengths.append(step.stop)
        return (dataclasses.replace(step, kind="positions"),)

    body = expand(launch.body, rule)
    return dataclasses.replace(launch, body=body, lengths=tuple(dict.fromkeys(lengths)))
