"""The passes that make a kernel fast on the CPU, in order."""

from opsmith.ir.nodes import Block
from opsmith.schedule.blends import blend_fixed_choices
from opsmith.schedule.borrow import borrow_outputs
from opsmith.schedule.checks import hoist_checks
from opsmith.schedule.folds import expand_folds
from opsmith.schedule.hoist import hoist_formulas
from opsmith.schedule.joins import join_sums
from opsmith.schedule.lazy_loads import hoist_lazy_loads
from opsmith.schedule.packs import specialise_packs
from opsmith.schedule.peaks import bound_exponents
from opsmith.schedule.prefetch import prefetch_rows, prefetch_tiles
from opsmith.schedule.products import multiply_matrices
from opsmith.schedule.ranges import cut_ranges
from opsmith.schedule.repeats import drop_repeated_checks
from opsmith.schedule.rows import split_rows
from opsmith.schedule.strips import make_strips
from opsmith.schedule.threads import mark_independent, use_threads
from opsmith.schedule.tidy import remove_dead_code
from opsmith.schedule.tiles import tile_maps
from opsmith.schedule.unswitch import lift_versions
from opsmith.schedule.vector import vectorise
from opsmith.schedule.windows import unfold_windows

SERIAL = (tile_maps, expand_folds)

SCHEDULED = (
    bound_exponents,
    specialise_packs,
    remove_dead_code,
    mark_independent,
    multiply_matrices,
    unfold_windows,
    hoist_formulas,
    lift_versions,
    remove_dead_code,
    split_rows,
    hoist_formulas,
    join_sums,
    make_strips,
    use_threads,
    hoist_formulas,
    cut_ranges,
    remove_dead_code,
    hoist_formulas,
    hoist_checks,
    drop_repeated_checks,
    hoist_lazy_loads,
    prefetch_rows,
    tile_maps,
    borrow_outputs,
    vectorise,
    blend_fixed_choices,
    prefetch_tiles,
    expand_folds,
)


def schedule_for_cpu(body: Block, *, scheduled: bool) -> Block:
    for each in SCHEDULED if scheduled else SERIAL:
        body = each(body)
    return body
