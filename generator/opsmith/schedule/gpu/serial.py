"""Finds the work that a GPU schedule has left to one thread, with at most a block's help in inner loops."""

from opsmith.analysis.dependence import links
from opsmith.ir import build
from opsmith.ir.nodes import Block, Effect, For, Forever, Launch, Load, Stmt
from opsmith.ir.walk import blocks, contains, find
from opsmith.schedule.gpu.terms import ONCE


def one_thread_reasons(scheduled: Block) -> tuple[str, ...]:
    lone = (launch for launch in find(Launch, *scheduled) if launch.var is ONCE)
    return tuple(
        dict.fromkeys(r for launch in lone for step in launch.body for r in _reasons(step))
    )


def _reasons(step: Stmt) -> list[str]:
    if isinstance(step, Effect) and step.call.name == "argsort":
        return ["it sorts"]
    if isinstance(step, For) and step.kind in ("lanes", "chunks"):
        return []
    if isinstance(step, Forever):
        return ["it has a `while` loop"]
    # A loop over a tuple's items, or of a length that the spec fixes, is next to no work.
    if isinstance(step, For) and contains(Load, step) and build.known(step.stop) is None:
        return [
            links(step).obstacle or "its loop shares scratch, or adds to a tensor of unknown size"
        ]
    return [reason for body in blocks(step) for each in body for reason in _reasons(each)]
