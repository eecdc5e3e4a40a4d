/* Sorting by radix, which on a CPU beats merging for all but short arrays. */
#ifndef OPS_CPU_SORT_H
#define OPS_CPU_SORT_H

#include "kernel/kernel.h"

/* What ops_argsort gives. */
#define ops_sorted_order(T, ...) ops_order_of(OPS_TYPE(T), __VA_ARGS__)
void ops_order_of(ops_type type, const void *values, i64 n, i64 *order, i64 *spare);

#endif
