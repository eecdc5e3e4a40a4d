/* The inner loops of maps, compiled once for each instruction set. */
#ifndef OPS_CPU_ROUTINES_H
#define OPS_CPU_ROUTINES_H

#include "cpu/isa.h"
#include "kernel/kernel.h"

/* Rows of items at any alignment, with steps in bytes. */
typedef struct ops_plane {
  char *data;
  int64_t row_step, step;
} ops_plane;

/* Sums of one type, in which a complex number is two items. Arrays do not overlap. */
typedef struct ops_adder {
  int64_t item_size, total_size;
  /* sums[r] is the sum of dense row r. */
  void (*sum_rows)(void *sums, const void *terms, int64_t rows, int64_t width);
  /* sums[c] gets the sum of column c, for a few rows that start `pitch` items apart. */
  void (*sum_columns)(void *sums, const void *terms, int64_t rows, int64_t pitch, int64_t width);
  void (*add)(void *sums, const void *terms, int64_t count);
  /* Totals are accurate running sums, which start as zero bytes. */
  void (*add_to_totals)(void *totals, const void *terms, int64_t count);
  void (*merge_totals)(void *totals, const void *others, int64_t count);
  void (*round_totals)(void *sums, const void *totals, int64_t count);
} ops_adder;

typedef struct ops_converter {
  void (*widen)(f32 *to, const u16 *from, int64_t count);
  void (*narrow)(u16 *to, const f32 *from, int64_t count);
} ops_converter;

typedef struct ops_routines {
  void (*copy_plane)(ops_plane to, ops_plane from, int64_t rows, int64_t width, int64_t item_size);
  /* A memcpy that bypasses the caches. Other threads see the bytes only after `end_stream`. */
  void (*stream)(char *to, const char *from, size_t size);
  void (*end_stream)(void);
  const ops_converter *converters[OPS_TYPE_COUNT]; /* For the halves. */
  const ops_adder *adders[OPS_TYPE_COUNT];         /* For the computing types. */
} ops_routines;

#endif
