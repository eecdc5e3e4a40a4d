/* A few iterations of a loop that one thread takes together. It issues all their loads before it
 * needs any, 16 bytes at a time where the elements are neighbours and aligned. */
#ifndef OPS_CUDA_CHUNK_CUH
#define OPS_CUDA_CHUNK_CUH

#include "cuda/divisor.cuh"
#include "cuda/team.cuh"

constexpr int ops_least(int a, int b) { return a < b ? a : b; }

/* How many elements of the largest of these types make 16 bytes. */
template <class T, class... Others>
constexpr int ops_vector_width = ops_least(ops_vector_width<T>, ops_vector_width<Others...>);
template <class T> constexpr int ops_vector_width<T> = 16 / sizeof(T);

/* `ops_for_each(item, chunk) { ... }`, unrolled so that arrays of items stay in registers. */
#define ops_for_each(item, chunk)                                                                  \
  _Pragma("unroll") for (int item = 0; item < (chunk).size;                                        \
                         item++) if (!(chunk).reaches(item)) break;                                \
  else if ((chunk).has(item))

template <int Count> struct __attribute__((may_alias, aligned(4 * Count))) ops_words {
  u32 at[Count];
};

/* Elements as they came from memory. Unpacking them at once would wait for each load in turn. */
template <class T, int Count> struct ops_loaded {
  u32 words[(Count * sizeof(T) + 3) / 4];

  __device__ T operator[](int item) const {
    if constexpr (sizeof(T) < 4) {
      return (T)(words[item * sizeof(T) / 4] >> item * sizeof(T) % 4 * 8);
    } else {
      T value;
      memcpy((void *)&value, &words[item * sizeof(T) / 4], sizeof value);
      return value;
    }
  }

  /* The item must hold zero. */
  __device__ void put(int item, T value) {
    u32 &word = words[item * sizeof(T) / 4];
    if constexpr (sizeof(T) < 4)
      word |= (u32)(std::make_unsigned_t<T>)value << item * sizeof(T) % 4 * 8;
    else
      memcpy(&word, &value, sizeof value);
  }
};

/* `Vectors` vectors of `Width` items. An item is `step` iterations from the next in its vector, and
 * a vector is `jump` from the next. */
template <int Width, int Vectors = 1> struct ops_chunk {
  static constexpr int size = Width * Vectors;
  static constexpr int widest_team = Width < 4 ? 512 : 1024; /* Wide items need more registers. */
  static_assert(size <= 32, "each item has a bit");
  static constexpr u32 all = (u32)(((u64)1 << size) - 1);
  i64 first, step;
  int jump;
  u32 present;
  bool is_gapless; /* `step` is 1, and each vector has all its items or none. */

  __device__ bool has(int item) const { return present >> item & 1; }
  __device__ bool reaches(int item) const { return item % Width || has(item); }
  __device__ i64 at(int item) const { return first + item / Width * jump + item % Width * step; }

  /* `origin` is the first item's element, and `stride` is how far an iteration moves it. */
  template <class T> __device__ ops_loaded<T, size> load(const T *origin, i64 stride) const {
    return load(origin, stride, stride);
  }

  template <class T> __device__ void store(T *origin, i64 stride, const T (&items)[size]) const {
    store(origin, stride, stride, items);
  }

  /* The same, where steps and jumps go along different dimensions. */
  template <class T>
  __device__ ops_loaded<T, size> load(const T *origin, i64 along, i64 down) const {
    ops_loaded<T, size> items = {};
    if (is_packed(origin, along, down)) {
      walk_packed(origin, down, [&](int word, const ops_words<piece<T>> *words) {
        const ops_words<piece<T>> copy = *words;
        for (int at = 0; at < piece<T>; at++)
          items.words[word + at] = copy.at[at];
      });
      return items;
    }
    walk(origin, along, down, [&](int item, const T *element) { items.put(item, *element); });
    return items;
  }

  template <class T>
  __device__ void store(T *origin, i64 along, i64 down, const T (&items)[size]) const {
    if (!is_packed(origin, along, down))
      return walk(origin, along, down, [&](int item, T *element) { *element = items[item]; });
    ops_loaded<T, size> packed = {};
#pragma unroll
    for (int item = 0; item < size; item++)
      packed.put(item, items[item]);
    walk_packed(origin, down, [&](int word, ops_words<piece<T>> *words) {
      ops_words<piece<T>> copy;
      for (int at = 0; at < piece<T>; at++)
        copy.at[at] = packed.words[word + at];
      *words = copy;
    });
  }

  /* A lane's first share of the iterations from `start` to `stop`. Where rows cannot all be
   * aligned, its items lie a team apart, so that each narrow load is still coalesced. */
  static __device__ ops_chunk of_lane(const ops_team &team, i64 start, i64 stop) {
    const bool is_even = (u32)(start | stop) % Width == 0;
    ops_chunk chunk = {ops_plus<i64>(start, team.lane * (is_even ? Width : 1)),
                       is_even ? 1 : team.width, Width << team.shift, 0, is_even};
    chunk.mark(team, stop < start ? start : stop);
    return chunk;
  }

  __device__ void advance(const ops_team &team, i64 stop) {
    first = ops_plus<i64>(first, Vectors * jump);
    mark(team, stop);
  }

private:
  template <class T> static constexpr int words_in = Width * sizeof(T) / 4;
  template <class T> static constexpr int piece = words_in<T> ? ops_least(words_in<T>, 4) : 1;

  template <class T> __device__ bool is_packed(const T *origin, i64 along, i64 down) const {
    const u32 places =
        (u32)(uintptr_t)origin | (Vectors > 1 ? (u32)jump * (u32)down * (u32)sizeof(T) : 0);
    return words_in<T> > 0 && (is_gapless & (along == 1) & (places % (4 * piece<T>) == 0));
  }

  template <class T, class Visit>
  __device__ void walk_packed(T *vector, i64 down, const Visit &visit) const {
    using Plain = std::remove_const_t<T>;
#pragma unroll
    for (int number = 0; number < Vectors; number++, vector += jump * down) {
#pragma unroll
      for (int at = 0; at < words_in<Plain> / piece<Plain>; at++)
        if (has(number * Width))
          visit(number * words_in<Plain> + at * piece<Plain>,
                (ops_words<piece<Plain>> *)vector + at);
    }
  }

  template <class T, class Visit>
  __device__ void walk(T *element, i64 along, i64 down, const Visit &visit) const {
#ifdef __CUDA_ARCH__
    /* Or the compiler works out every item's offset ahead of the loops, and runs out of registers.
     */
    asm volatile("" : "+l"(along), "+l"(down));
#endif
    const i64 to_next = step * along, to_next_vector = jump * down - (Width - 1) * to_next;
#pragma unroll
    for (int item = 0; item < size; item++) {
      if (!reaches(item))
        break;
      if (has(item))
        visit(item, element);
      element += item % Width == Width - 1 ? to_next_vector : to_next;
    }
  }

  __device__ void mark(const ops_team &team, i64 stop) {
    const i64 left = (i64)((u64)stop - (u64)first);
    const u32 count = ((u32)left + team.width - 1) >> team.shift;
    const u32 whole = is_gapless ? (count + Width - 1) / Width * Width : count;
    present = left <= 0 ? 0 : left >= size << team.shift ? all : all >> (size - whole);
  }
};

template <class... T> using ops_vector_chunk = ops_chunk<ops_vector_width<T...>>;

/* Up to four vectors, and `most` items. Wide items get fewer, as their arithmetic needs registers.
 */
constexpr int ops_vectors_for(int most, int width) {
  return ops_least((most - 1) / (width < 4 ? 8 : width) + 1, 4);
}

template <int Most, class... T>
using ops_row_chunk = ops_chunk<ops_least(ops_vector_width<T...>, Most),
                                ops_vectors_for(Most, ops_vector_width<T...>)>;

/* Rows of that length, cut into chunks for neighbouring threads. */
struct ops_cut {
  i64 length, count;
  ops_divisor chunks;
  bool is_even; /* Or a chunk's items lie apart, as in `of_lane`. */

  /* The chunks are numbered through all rows. */
  __device__ i64 row(i64 number) const { return chunks.quotient(number); }

  template <int Width> __device__ ops_chunk<Width> chunk(i64 number) const {
    return in_row<Width>(chunks.remainder(number));
  }

  template <int Width> __device__ ops_chunk<Width> in_row(i64 number) const {
    ops_chunk<Width> chunk = {is_even ? number * Width : number, is_even ? 1 : chunks.value, 0,
                              ops_chunk<Width>::all, is_even};
    if (chunk.at(Width - 1) >= length) {
      chunk.is_gapless = false;
      chunk.present = 0;
#pragma unroll 1
      for (i64 at = chunk.first; at < length; at += chunk.step)
        chunk.present = chunk.present << 1 | 1;
    }
    return chunk;
  }
};

static inline ops_cut ops_cut_of(i64 elements, i64 length, i64 width) {
  const i64 chunks = ops_pieces(length, width), rows = length > 0 ? elements / length : 0;
  return {length, rows * chunks, ops_divisor_of(chunks), rows == 1 || length % width == 0};
}

#endif
