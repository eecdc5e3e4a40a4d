/* The header of generated CPU kernels: the runtime, and the small helpers that schedules call. */
#ifndef OPS_CPU_LOOPS_H
#define OPS_CPU_LOOPS_H

#include "cpu/cpu.h"
#include "cpu/products.h"
#include "cpu/rows.h"
#include "cpu/sort.h"
#include "cpu/windows.h"
#include "kernel/tuples.h"
#include "kernel/warnings.h"

#define OPS_IS_COMPLEX(T) (OPS_KIND(T) == OPS_KIND_COMPLEX)

static inline ops_ints ops_shape_of(const ops_view *view) {
  return (ops_ints){view->ndim, view->shape};
}

/* ops_map over the broadcast of the operands, which each that is written must fill. */
ops_status ops_map_whole(ops_kernel *kernel, const ops_operand *operands, int operand_count,
                         double cost, ops_tile_task body, const void *shared);

/* Into how many parts to cut `count` iterations of a reduction, given the cost of one and the
 * number of elements that each part sums into. Threads have no say, so neither do they in the bits.
 */
static inline i64 ops_parts_for(i64 count, double cost, i64 elements) {
  enum { MOST_PARTS = 64, WORK_PER_PART = 16384, MOST_ELEMENTS = 1 << 22 };
  double work = (double)count * cost;
  /* Sums into memory are plain ones, so they are cut for accuracy too, however little the work. */
  double worth = elements ? work / (16.0 * (double)elements) : work / WORK_PER_PART;
  i64 parts = worth < MOST_PARTS ? (i64)worth : MOST_PARTS;
  parts = ops_minimum(i64, parts, ops_minimum(i64, count, MOST_ELEMENTS / (elements + 1)));
  return parts > 1 ? parts : 1;
}

/* Reductions of any stored type: a sum comes in OPS_SUM(T), an extreme in OPS_CALC(T). */
#define ops_sum_over(T, ...) OPS_OF(ops_sum_over_, T)(__VA_ARGS__)
#define ops_max_over(T, ...) OPS_OF(ops_max_over_, T)(__VA_ARGS__)
#define ops_min_over(T, ...) OPS_OF(ops_min_over_, T)(__VA_ARGS__)

/* `condition ? a : b` for floats, with no branch. */
#define ops_blend(T, ...) OPS_OF(ops_blend_, T)(__VA_ARGS__)

/* The first position from `at` on that starts a run of equal keys, or `count`. */
#define ops_run_start(T, ...) OPS_OF(ops_run_start_, T)(__VA_ARGS__)

#define OPS_TEMPLATE "cpu/loops_of_type.h"
#include "kernel/scalar/each_type.h"

#endif
