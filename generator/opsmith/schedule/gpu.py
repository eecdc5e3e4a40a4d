"""The passes that turn a kernel into host code that launches work on a GPU, in order."""

from opsmith.ir.nodes import Block
from opsmith.schedule.folds import expand_folds
from opsmith.schedule.gpu_cells import pass_through_cells, share_parts
from opsmith.schedule.gpu_maps import loop_over_maps
from opsmith.schedule.gpu_placement import place
from opsmith.schedule.gpu_positions import reduce_positions
from opsmith.schedule.tidy import remove_dead_code


def schedule_for_gpu(body: Block, *, scheduled: bool) -> Block:
    """Unscheduled, all the work is done in order by one thread."""
    body = loop_over_maps(body)
    body = reduce_positions(body) if scheduled else body
    body, on_device = place(remove_dead_code(body), parallel=scheduled)
    body = remove_dead_code(pass_through_cells(body, on_device))
    return expand_folds(share_parts(body))
