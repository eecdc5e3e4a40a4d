/* Room for what the rules build. */
#include "infer/arena.h"

#include <string.h>

#include "infer/message.h"

opsi_value opsi_tuple_of(opsi_value *items, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    if (!opsi_is_int(items[i]))
      return opsi_pointer(OPSI_ITEMS, count, items);
  for (int64_t i = 0; i < count; i++)
    memcpy((char *)items + i * sizeof(int64_t), &items[i].integer, sizeof(int64_t));
  return opsi_pointer(OPSI_INTS, count, items);
}

void *opsi_out_of_room(ops_frame *f, int64_t count) {
  /* A caller that doubles its scratch until the rules fit must be told when to give up. */
  if (count > OPSI_MAX_BUILT)
    OPSI_FAIL(f, OPS_MEMORY_ERROR, "a tuple of {} items is too long to build", opsi_int(count));
  else
    opsi_fail(f, OPS_MORE_SCRATCH, "inference needs a larger scratch", NULL);
  return NULL;
}
