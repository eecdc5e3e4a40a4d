"""The passes that turn a kernel into host code that launches work on a GPU, in order."""

from opsmith.ir.nodes import Block
from opsmith.schedule.folds import expand_folds
from opsmith.schedule.gpu.cells import pass_through_cells, share_parts
from opsmith.schedule.gpu.chunks import take_chunks
from opsmith.schedule.gpu.divisors import prepare_divisors
from opsmith.schedule.gpu.maps import loop_over_inner_maps, loop_over_maps
from opsmith.schedule.gpu.placement import place
from opsmith.schedule.gpu.positions import reduce_positions
from opsmith.schedule.gpu.products import multiply_by_blas
from opsmith.schedule.gpu.runs import sum_runs_in_registers
from opsmith.schedule.gpu.sort import sort_scatters
from opsmith.schedule.gpu.tuples import unroll_folds
from opsmith.schedule.tidy import remove_dead_code

BEFORE_PLACING = (loop_over_inner_maps, multiply_by_blas, sort_scatters, reduce_positions)
AFTER_PLACING = (sum_runs_in_registers, take_chunks, remove_dead_code, prepare_divisors)


def schedule_for_gpu(body: Block, *, scheduled: bool) -> Block:
    """Unscheduled, all the work is done in order by one thread."""
    for each in BEFORE_PLACING if scheduled else (loop_over_maps,):
        body = each(body)
    body, on_device = place(remove_dead_code(body), parallel=scheduled)
    body = share_parts(remove_dead_code(pass_through_cells(body, on_device)))
    for each in AFTER_PLACING if scheduled else ():
        body = each(body)
    return unroll_folds(expand_folds(body))
