/* What a generated kernel is given, on either device. */
#ifndef OPS_KERNEL_H
#define OPS_KERNEL_H

#include "infer/signature.h"
#include "kernel/scalar.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A tensor as kernels see it: checked, aligned, with strides in elements. */
typedef struct ops_view {
  void *data;
  ops_type type;
  int64_t ndim, size;
  int64_t shape[OPS_MAX_RANK], strides[OPS_MAX_RANK];
} ops_view;

extern const ops_view ops_absent_view;

/* A short tuple that a kernel builds for itself: a shape, strides or an index. */
#define OPS_MAX_ITEMS 16
typedef struct ops_dims {
  int64_t count;
  int64_t at[OPS_MAX_ITEMS];
} ops_dims;

/* One run of a kernel, as one thread sees it. */
typedef struct ops_kernel ops_kernel;

enum { OPS_TYPE_ANY = OPS_TYPE_COUNT };

typedef struct ops_variant {
  uint8_t types[OPS_MAX_DTYPE_KEYS]; /* The ops_type of each of the signature's keys. */
  ops_status (*run)(ops_kernel *kernel);
} ops_variant;

typedef struct ops_variants {
  const ops_variant *each;
  int count;
  /* A bit for each key whose data is only moved: u8, u16, u32, u64 and c128 stand for all
   * types of their size. */
  unsigned by_size;
  /* A bit for each tensor, inputs first, that may have any strides. The others are made dense. */
  uint64_t strided;
  /* A bit for each tensor that is added to, and so is handed over in f32 if it is a half. */
  uint64_t widened;
  /* The kernel is one map, so an output may be the very same view as an input. */
  bool in_place;
  /* Where to look for a variant that is not among these, or NULL. */
  const struct ops_variants *others;
} ops_variants;

static inline size_t ops_size_of(ops_type type) { return ops_types[type].dtype.bits / 8; }

#ifdef __cplusplus
}
#endif

#define OPS_TRY(call)                                                                              \
  do {                                                                                             \
    ops_status ops_outcome = (call);                                                               \
    if (ops_outcome != OPS_OK)                                                                     \
      return ops_outcome;                                                                          \
  } while (0)

#endif
