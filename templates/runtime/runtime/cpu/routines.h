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

typedef void ops_summer(void *sums, const void *terms, int64_t rows, int64_t pitch, int64_t width);

/* Sums of one type, in which a complex number is two items. Arrays do not overlap. */
typedef struct ops_adder {
  int64_t item_size, total_size;
  /* sums[r] is the sum of row r. Rows start `pitch` items apart. */
  ops_summer *sum_rows;
  /* sums[c] gets the sum of column c, for a few such rows. */
  ops_summer *sum_columns;
  void (*add)(void *sums, const void *terms, int64_t count);
  void (*add_plane)(ops_plane sums, ops_plane terms, int64_t rows, int64_t width);
  /* Totals are accurate running sums, which start as zero bytes. */
  void (*add_to_totals)(void *totals, const void *terms, int64_t count);
  void (*merge_totals)(void *totals, const void *others, int64_t count);
  void (*round_totals)(void *sums, const void *totals, int64_t count);
} ops_adder;

typedef enum ops_merge { OPS_MERGE_SUM, OPS_MERGE_MAX, OPS_MERGE_MIN, OPS_NO_MERGE } ops_merge;

/* Merges a few rows, item by item. Row r begins at from[starts[r]]. */
typedef void ops_row_merger(void *to, const void *from, const i64 *starts, i64 rows, i64 width);

typedef void ops_widener(f32 *to, const u16 *from, int64_t count);
typedef void ops_narrower(u16 *to, const f32 *from, int64_t count);

/* A memcpy that bypasses the caches. Other threads see the bytes only after `end_stream`. */
typedef void ops_streamer(char *to, const char *from, size_t size);

/* Kernels call these directly, as they are compiled for the same instruction set. */
ops_widener OPS_PER_ISA(ops_widen_all_f16), OPS_PER_ISA(ops_widen_all_bf16);
ops_narrower OPS_PER_ISA(ops_narrow_all_f16), OPS_PER_ISA(ops_narrow_all_bf16);
ops_streamer OPS_PER_ISA(ops_stream);

typedef struct ops_converter {
  ops_widener *widen;
  ops_narrower *narrow;
  ops_summer *sum_rows, *sum_columns; /* As an adder's, from halves into f32. */
} ops_converter;

typedef struct ops_routines {
  void (*copy_plane)(ops_plane to, ops_plane from, int64_t rows, int64_t width, int64_t item_size);
  ops_streamer *stream;
  void (*end_stream)(void);
  const ops_converter *converters[OPS_TYPE_COUNT];           /* For the halves. */
  const ops_adder *adders[OPS_TYPE_COUNT];                   /* For the computing types. */
  ops_row_merger *mergers[OPS_TYPE_COUNT][OPS_NO_MERGE + 1]; /* For f32 and f64. */
} ops_routines;

#endif
