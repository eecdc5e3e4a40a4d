/* The tensors of a whole-tensor statement, and a thread's chunk of each. */
#ifndef OPS_CUDA_OPERANDS_CUH
#define OPS_CUDA_OPERANDS_CUH

#include "cuda/chunk.cuh"

/* One that is OPS_ADD_NEW holds garbage, which counts as zero. */
enum ops_use { OPS_USE_READ, OPS_USE_WRITE, OPS_USE_ADD, OPS_USE_ADD_NEW };

template <ops_type Type, ops_use Use> struct ops_operand : ops_traits<Type> {
  static constexpr ops_type type = Type;
  static constexpr ops_use use = Use;
  static constexpr bool is_added = Use == OPS_USE_ADD || Use == OPS_USE_ADD_NEW;
  const ops_view &view;
};

#define ops_read(T, view) (ops_operand<OPS_TYPE(T), OPS_USE_READ>{{}, view})
#define ops_write(T, view) (ops_operand<OPS_TYPE(T), OPS_USE_WRITE>{{}, view})
#define ops_add(T, view) (ops_operand<OPS_TYPE(T), OPS_USE_ADD>{{}, view})
#define ops_add_new(T, view) (ops_operand<OPS_TYPE(T), OPS_USE_ADD_NEW>{{}, view})

/* The formula is given an element that is read, or a reference to receive a result or a term. */
template <class Operand, class Chunk> struct ops_slot {
  using T = typename Operand::stored;
  using value = std::conditional_t<Operand::is_added, typename Operand::sum, T>;
  static constexpr bool is_read = Operand::use == OPS_USE_READ;

  T *origin;
  i64 along, down;
  std::conditional_t<is_read, ops_loaded<T, Chunk::size>, value[Chunk::size]> items = {};

  __device__ ops_slot(const Chunk &chunk, void *data, i64 offset, i64 along, i64 down)
      : origin((T *)data + offset), along(along), down(down) {
    if constexpr (is_read)
      items = chunk.load(origin, along, down);
  }

  /* For a tensor that has an element for each item, even if it is added to. */
  __device__ void store(const Chunk &chunk) const {
    if constexpr (Operand::is_added) {
      ops_loaded<T, Chunk::size> old = {};
      if constexpr (Operand::use == OPS_USE_ADD)
        old = chunk.load(origin, along, down);
      T sums[Chunk::size];
#pragma unroll
      for (int item = 0; item < Chunk::size; item++)
        sums[item] = Operand::narrow(ops_plus(Operand::widen(old[item]), items[item]));
      chunk.store(origin, along, down, sums);
    } else if constexpr (!is_read) {
      chunk.store(origin, along, down, items);
    }
  }
};

#endif
