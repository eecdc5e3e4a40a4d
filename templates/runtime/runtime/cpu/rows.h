/* Moves rows of tensors between memory and a kernel's loops, a tile at a time. */
#ifndef OPS_CPU_ROWS_H
#define OPS_CPU_ROWS_H

#include "cpu/cpu.h"
#include "cpu/routines.h"

/* The tile at `from`, in OPS_CALC(T): itself, or for halves a copy in `room`. */
#define ops_read_tile(T, from, count, room)                                                        \
  ((const OPS_CALC(T) *)ops_tile_from(OPS_TYPE(T), from, count, room))

/* Where to compute the tile that ops_write_tile then puts at `to`: there, or in `room`. */
#define ops_open_tile(T, kernel, to, count, room)                                                  \
  ((OPS_CALC(T) *)ops_tile_for(kernel, OPS_TYPE(T), to, count, room))

#define ops_write_tile(T, to, count, tile) ops_tile_to(OPS_TYPE(T), to, sizeof(T), count, tile)

/* Asks for the start of a row that a gather will read. The offset may be garbage. */
#define ops_prefetch(T, data, offset, count)                                                       \
  ops_prefetch_bytes((uintptr_t)(data) + (u64)(offset) * sizeof(T),                                \
                     ops_minimum(u64, (u64)(count) * sizeof(T), 1024))

/* Asks for a tile of the next row, so that memory works while this one is computed. */
#define ops_prefetch_tile(T, kernel, data, offset, count)                                          \
  ((kernel)->reads_memory && OPS_KIND(T) != OPS_KIND_HALF                                          \
       ? ops_prefetch_bytes((uintptr_t)(data) + (u64)(offset) * sizeof(T), (count) * sizeof(T))    \
       : (void)0)

OPS_INLINE const void *ops_tile_from(ops_type type, const void *from, i64 count, void *room) {
  if (type == OPS_TYPE_f16)
    OPS_PER_ISA(ops_widen_all_f16)(room, from, count);
  else if (type == OPS_TYPE_bf16)
    OPS_PER_ISA(ops_widen_all_bf16)(room, from, count);
  else
    return from;
  return room;
}

OPS_INLINE void *ops_tile_for(const ops_kernel *kernel, ops_type type, void *to, i64 count,
                              void *room) {
  enum { LEAST_STREAMED = 256 };
  bool streams = kernel->streams && kernel->in_task && count >= LEAST_STREAMED;
  return type == OPS_TYPE_f16 || type == OPS_TYPE_bf16 || streams ? room : to;
}

OPS_INLINE void ops_tile_to(ops_type type, void *to, size_t size, i64 count, const void *tile) {
  if (type == OPS_TYPE_f16)
    OPS_PER_ISA(ops_narrow_all_f16)(to, tile, count);
  else if (type == OPS_TYPE_bf16)
    OPS_PER_ISA(ops_narrow_all_bf16)(to, tile, count);
  else if (tile != to)
    OPS_PER_ISA(ops_stream)(to, tile, (size_t)count * size);
}

OPS_INLINE void ops_prefetch_bytes(uintptr_t address, u64 size) {
  enum { LINE = 64 };
  for (u64 at = 0; at < size + address % LINE; at += LINE)
    __builtin_prefetch((const void *)(address + at));
}

#endif
