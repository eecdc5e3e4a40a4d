"""Compiles an op's `compute` as far as it goes without choosing a device."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

from opsmith.ir.nodes import Block, Buffer, Comment, Exported, Let, Load, Map
from opsmith.ir.types import TENSOR, Type
from opsmith.ir.walk import find
from opsmith.lower.compute import lower_compute
from opsmith.model import Op
from opsmith.schedule.common import common, plain
from opsmith.schedule.gpu.passes import schedule_for_gpu
from opsmith.shapes.program import Export
from opsmith.shapes.rules import Rules
from opsmith.variants import Variant, key_types, merged, only_moved, unused, variants_of


@dataclass(frozen=True)
class Kernel:
    body: Block
    scheduled: bool
    variants: list[Variant]
    key_types: Mapping[str, Type]
    exports: tuple[Export, ...]
    moved: frozenset[str]
    """The dtype keys whose data is only moved, so that one variant serves each size."""
    ignored: frozenset[str]
    """The dtype keys that make no difference to it."""
    widened: frozenset[str]
    """The tensors that it takes in float32 when they are halves."""
    strided: frozenset[str]
    """The tensors that only maps touch, and so may have any strides."""

    @functools.cached_property
    def gpu_body(self) -> Block:
        return schedule_for_gpu(self.body, scheduled=self.scheduled)

    @property
    def is_one_map(self) -> bool:
        work = [each for each in self.body if not isinstance(each, Let | Comment)]
        if len(work) != 1 or not isinstance(work[0], Map) or find(Load, work[0]):
            return False
        return all(o.role in ("read", "write") and o.view.type == TENSOR for o in work[0].operands)


def compile_kernel(op: Op, rules: Rules, *, scheduled: bool = True) -> Kernel | None:
    if not op.has_kernel:
        return None
    variants = variants_of(op)
    lowered = lower_compute(rules, key_types(variants))
    body = plain(lowered.body)
    ignored = unused(body, variants) - lowered.narrowed
    moved = only_moved(body, variants) - ignored - lowered.narrowed
    if moved or ignored:
        variants = merged(variants, moved, ignored)
        lowered = lower_compute(rules, key_types(variants))
        body = plain(lowered.body)
    exports = tuple(dict.fromkeys(each.export for each in find(Exported, *body)))
    body = common(body) if scheduled else body
    dense = {buffer.memory for buffer in find(Buffer, *body)}
    strided = frozenset(name for name, memory in lowered.memories.items() if memory not in dense)
    types = key_types(variants)
    return Kernel(
        body, scheduled, variants, types, exports, moved, ignored, lowered.widened, strided
    )
