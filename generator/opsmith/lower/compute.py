"""Lowers an op's whole `compute`, starting again until its guesses hold."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass

from opsmith import dtypes, effort
from opsmith.errors import SpecError
from opsmith.ir import types
from opsmith.ir.nodes import Block, If, Memory
from opsmith.ir.types import Type
from opsmith.lower import arithmetic
from opsmith.lower.builder import Builder
from opsmith.lower.hints import Hints, Retry, Split
from opsmith.lower.statements import Statements
from opsmith.shapes.rules import Rules


@dataclass(frozen=True)
class Lowered:
    body: Block
    memories: Mapping[str, Memory]
    widened: frozenset[str]
    """The inputs and outputs that the kernel holds in float32 when they are halves."""
    narrowed: frozenset[str]
    """The dtype keys that a dtype test narrows: the body uses them under other types."""


def lower_compute(rules: Rules, key_types: Mapping[str, Type]) -> Lowered:
    op, whole = rules.scope.op, _Compute(rules)
    known = None
    # The sides of a dtype test take the same tensors, so what one widens holds for all.
    with effort.limited(op.at):
        while known != whole.widened:
            known = set(whole.widened)
            body = whole.by_dtype(key_types)
    for output in op.outputs:
        if whole.memories[output.name] not in whole.written:
            advice = "assign to it, or remove it from `outputs`"
            raise SpecError(output.at, f"`compute` never writes `{output.name}`", advice)
    widened = frozenset(name for name in whole.memories if name in whole.widened)
    return Lowered(body, whole.memories, widened, frozenset(whole.narrowed))


class _Compute:
    def __init__(self, rules: Rules) -> None:
        self.rules, op = rules, rules.scope.op
        self.memories = {
            t.name: Memory(t.name, t.mutable or t in op.outputs, t.sorted and not t.mutable)
            for t in op.tensors
        }
        self.written: set[Memory] = set()
        self.widened: set[object] = set()
        self.narrowed: set[str] = set()

    def by_dtype(self, key_types: Mapping[str, Type]) -> Block:
        try:
            return self._settled(key_types)
        except Split as split:
            holds = split.holds
        marks = tuple("int64" if each else "float64" for each in holds)
        fitting = (t for t in key_types.values() if tuple(map(dtypes.is_whole, t)) == holds)
        sides = [_only(key_types, [each == side for each in holds]) for side in (True, False)]
        self.narrowed.update(key for side in sides for key in side if side[key] != key_types[key])
        test = arithmetic.is_whole(next(fitting, marks))
        return (If(test, *map(self.by_dtype, sides)),)

    def _settled(self, key_types: Mapping[str, Type]) -> Block:
        compute, hints = self.rules.scope.op.compute, Hints(widened=self.widened)
        assert compute
        while True:
            b, calls = Builder(hints, compute.tree), len(hints.per_element)
            lowerer = Statements(b, self.rules, key_types, self.memories)
            interface, failure = lowerer.e.interface, None
            try:
                interface.clear_outputs()
                lowerer.block(compute.tree.body)
            except Retry:
                hints = hints.afresh() if len(hints.per_element) > calls else hints
                continue
            except SpecError as error:
                # It may only be that a type was guessed wrong.
                failure = error
            if lowerer.e.local_types.settle():
                break
        if failure:
            raise failure
        self.written.update(b.written)
        return (*interface.prologue, *b.statements)


def _only(key_types: Mapping[str, Type], reached: list[bool]) -> dict[str, Type]:
    """A variant that never gets here must still compile, so it poses as the nearest that does."""
    rows = list(types.variants(*key_types.values()))
    live = [row for row, ok in zip(rows, reached, strict=True) if ok]

    def nearest(row: tuple[str, ...]) -> tuple[str, ...]:
        return max(live, key=lambda other: sum(map(operator.eq, row, other, strict=False)))

    posed = [row if ok else nearest(row) for row, ok in zip(rows, reached, strict=True)]
    columns = zip(key_types, zip(*posed, strict=True), strict=True)
    return {key: types.derive(str, column) for key, column in columns}
