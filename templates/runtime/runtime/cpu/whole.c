/* Finds the space of a whole-tensor statement. */
#include "cpu/loops.h"

ops_status ops_map_whole(ops_kernel *kernel, const ops_operand *operands, int operand_count,
                         double cost, ops_tile_task body, const void *shared) {
  ops_dims space;
  space.count = 0;
  for (int i = 0; i < operand_count; i++)
    if (!ops_take_in(&space, operands[i].view))
      return ops_fail(kernel, OPS_VALUE_ERROR, OPS_DO_NOT_BROADCAST, 0, 0);
  for (int i = 0; i < operand_count; i++)
    if (ops_is_stored(operands[i].role) && !ops_fills(operands[i].view, &space))
      return ops_fail(kernel, OPS_VALUE_ERROR, OPS_DOES_NOT_FIT, 0, 0);
  return ops_map(kernel, &space, operands, operand_count, cost, body, shared);
}
