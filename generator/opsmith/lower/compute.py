"""Lowers an op's whole `compute`, starting again until its guesses hold."""

from collections.abc import Mapping
from dataclasses import dataclass

from opsmith.errors import SpecError
from opsmith.ir.nodes import Block, Memory
from opsmith.ir.types import Type
from opsmith.lower.builder import Builder
from opsmith.lower.hints import Hints, Retry
from opsmith.lower.statements import Statements
from opsmith.shapes.rules import Rules

# Types are first found afresh in each attempt. Should they go in circles, they may only widen.
_FREE_ATTEMPTS = 12


@dataclass(frozen=True)
class Lowered:
    body: Block
    memories: Mapping[str, Memory]
    widened: frozenset[str]
    """The inputs and outputs that the kernel holds in float32 when they are halves."""


def lower_compute(rules: Rules, key_types: Mapping[str, Type]) -> Lowered:
    op, hints, typings = rules.scope.op, Hints(), 0
    assert op.compute
    while True:
        b = Builder(hints, op.compute.tree)
        lowerer = Statements(b, rules, key_types)
        interface, failure = lowerer.e.interface, None
        try:
            interface.clear_outputs()
            lowerer.block(op.compute.tree.body)
        except Retry:
            continue
        except SpecError as error:
            # It may only be that a type was guessed wrong.
            failure = error
        typings += 1
        if lowerer.e.local_types.settle(only_widen=typings > _FREE_ATTEMPTS):
            break
    if failure:
        raise failure
    for output in op.outputs:
        if interface.memories[output.name] not in b.written:
            raise SpecError(output.at, f"`compute` never writes `{output.name}`")
    widened = frozenset(name for name in interface.tensors if name in hints.widened)
    return Lowered((*interface.prologue, *b.statements), interface.memories, widened)
