/* What generated CPU kernels call. They are compiled once for each instruction set. */
#ifndef OPS_CPU_H
#define OPS_CPU_H

#include "cpu/isa.h"
#include "cpu/reduce.h"
#include "cpu/state.h"
#include "kernel/arguments.h"

/* Tuples that inference hands over. They last as long as the call. */
typedef struct ops_ints {
  int64_t count;
  const int64_t *at;
} ops_ints;

typedef struct ops_floats {
  int64_t count;
  const double *at;
} ops_floats;

static inline ops_ints ops_ints_export(const ops_kernel *kernel, int number) {
  return (ops_ints){kernel->exports[number].count, kernel->exports[number].integers};
}

static inline ops_floats ops_floats_export(const ops_kernel *kernel, int number) {
  return (ops_floats){kernel->exports[number].count, kernel->exports[number].reals};
}

/* Records an error and returns its status. The first two `{}` in `text` show `a` and `b`, and `{{`
 * shows a brace. Any thread may call it. */
__attribute__((cold)) ops_status ops_fail(ops_kernel *kernel, ops_status status, const char *text,
                                          int64_t a, int64_t b);

/* Room for `count` items, 64-byte aligned and not cleared, or NULL with the error recorded. It
 * replaces what this thread last had in that slot, and lasts until the task or kernel ends. */
void *ops_reserve(ops_kernel *kernel, int slot, int64_t count, size_t item_size);

/* Sets `count` items to zero, on several threads if there are many. */
void ops_zero(ops_kernel *kernel, void *data, int64_t count, size_t item_size);

/* Covers 0 to `count` with calls of `task`, on as many threads as the work is worth. `cost` is the
 * work of one iteration, in vectorised element operations. Within a task it stays on one thread. */
typedef ops_status (*ops_task)(ops_kernel *kernel, const void *shared, int64_t begin, int64_t end);
ops_status ops_parallel(ops_kernel *kernel, int64_t count, double cost, ops_task task,
                        const void *shared);

typedef enum ops_role {
  OPS_READ,    /* Broadcast to the space. */
  OPS_WRITE,   /* Of the space's shape. It may be the very same view as one that is read. */
  OPS_UPDATE,  /* The same, and the body reads its tile before it writes there. */
  OPS_ADD,     /* The body writes terms, which are summed over the dimensions that it lacks. */
  OPS_ADD_NEW, /* The same, for a tensor that holds garbage and counts as zero. */
} ops_role;

static inline bool ops_is_stored(ops_role role) { return role == OPS_WRITE || role == OPS_UPDATE; }

typedef struct ops_operand {
  const ops_view *view;
  ops_role role;
  ops_type tile_type; /* The view's type, or f32 for f16 and bf16 (always, when added to). */
} ops_operand;

/* Runs `body` over `space` in tiles: one unit-stride array for each operand, none overlapping one
 * that is written, and of any length above 0. Every operand broadcasts to the space; an
 * absent one reads as zeros, and what is written to it is dropped. `cost` is as above, for one
 * element.
 *
 * With two operands of one tile type, of which one is read, `body` may be NULL: the values then
 * pass straight through, as a copy or a sum. Sums give the same bits on any number of threads. */
typedef ops_status (*ops_tile_task)(ops_kernel *kernel, const void *shared, int64_t count,
                                    void *const *tiles);
ops_status ops_map(ops_kernel *kernel, const ops_dims *space, const ops_operand *operands,
                   int operand_count, double cost, ops_tile_task body, const void *shared);

/* A map with no body, from a view that broadcasts to the other. They have one type, or are f32
 * and a half. */
ops_status ops_copy(ops_kernel *kernel, const ops_view *to, const ops_view *from);

#endif
