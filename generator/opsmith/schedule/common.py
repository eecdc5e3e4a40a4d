"""The passes that every device starts with."""

from opsmith.ir.nodes import Block
from opsmith.schedule.checks import hoist_fixed_checks
from opsmith.schedule.choices import flatten_choices
from opsmith.schedule.empty_ranges import close_empty_ranges
from opsmith.schedule.fuse import fuse_maps
from opsmith.schedule.hoist import hoist_formulas
from opsmith.schedule.reductions import find_reductions
from opsmith.schedule.tidy import remove_dead_code, structure_exits
from opsmith.schedule.unswitch import unswitch
from opsmith.schedule.zeros import remove_zeroing

PLAIN = (structure_exits, remove_dead_code)
"""All that the serial lowering gets."""

COMMON = (
    close_empty_ranges,
    hoist_formulas,
    flatten_choices,
    unswitch,
    fuse_maps,
    find_reductions,
    remove_zeroing,
    hoist_fixed_checks,
    remove_dead_code,
)


def plain(body: Block) -> Block:
    for each in PLAIN:
        body = each(body)
    return body


def common(body: Block) -> Block:
    for each in COMMON:
        body = each(body)
    return body
