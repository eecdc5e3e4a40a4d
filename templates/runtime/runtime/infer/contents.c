/* Checks `sorted` and `index_into`, which read every element on every call of a kernel. */
#include <stdio.h>
#include <string.h>

#include "infer/arena.h"
#include "infer/message.h"
#include "infer/tensors.h"

/* Dense data is tested a block at a time with no early exit, which compilers vectorise. */
#define BLOCK 64

/* An unsigned 64-bit `a < b` in the top bit, as baseline x86-64 has no such vector comparison. */
static inline uint64_t borrow(uint64_t a, uint64_t b) { return (~a & b) | (~(a ^ b) & (a - b)); }

#define SIGN ((uint64_t)1 << 63)
#define LESS(a, b) (a < b ? -1 : 0)
#define LESS_I64(a, b) borrow(a ^ SIGN, b ^ SIGN)

/* Whether a block has a fault. One for `sorted` also reads the element after it. */
typedef bool block_test(const char *data, uint64_t greatest);

#define BLOCK_TEST(name, type, bits, other, fault)                                                 \
  static bool name(const char *data, uint64_t greatest) {                                          \
    uint##bits##_t found = 0;                                                                      \
    for (size_t i = 0; i < BLOCK; i++) {                                                           \
      type item, bound = (type)greatest;                                                           \
      memcpy(&item, data + i * sizeof item, sizeof item);                                          \
      other;                                                                                       \
      found |= (uint##bits##_t)fault(bound, item);                                                 \
    }                                                                                              \
    return found >> (bits - 1);                                                                    \
  }
#define DECREASES(token, type, bits, less)                                                         \
  BLOCK_TEST(decreases_##token, type, bits,                                                        \
             memcpy(&bound, data + (i + 1) * sizeof item, sizeof item), less)
/* Read as unsigned, a negative index is too large. */
#define EXCEEDS(bits, less) BLOCK_TEST(exceeds_##bits, uint##bits##_t, bits, (void)0, less)

DECREASES(i8, int8_t, 8, LESS)
DECREASES(i16, int16_t, 16, LESS)
DECREASES(i32, int32_t, 32, LESS)
DECREASES(i64, uint64_t, 64, LESS_I64)
DECREASES(u8, uint8_t, 8, LESS)
DECREASES(u16, uint16_t, 16, LESS)
DECREASES(u32, uint32_t, 32, LESS)
DECREASES(u64, uint64_t, 64, borrow)
DECREASES(f32, float, 32, LESS)
DECREASES(f64, double, 64, LESS)
EXCEEDS(8, LESS)
EXCEEDS(16, LESS)
EXCEEDS(32, LESS)
EXCEEDS(64, borrow)

static const struct {
  block_test *decreases, *exceeds;
} block_tests[OPS_TYPE_COUNT] = {
    [OPS_TYPE_i8] = {decreases_i8, exceeds_8},    [OPS_TYPE_u8] = {decreases_u8, exceeds_8},
    [OPS_TYPE_i16] = {decreases_i16, exceeds_16}, [OPS_TYPE_u16] = {decreases_u16, exceeds_16},
    [OPS_TYPE_i32] = {decreases_i32, exceeds_32}, [OPS_TYPE_u32] = {decreases_u32, exceeds_32},
    [OPS_TYPE_i64] = {decreases_i64, exceeds_64}, [OPS_TYPE_u64] = {decreases_u64, exceeds_64},
    [OPS_TYPE_f32] = {decreases_f32, NULL},       [OPS_TYPE_f64] = {decreases_f64, NULL},
};

/* One check of one tensor. */
typedef struct scan {
  const ops_tensor *tensor;
  const char *name;
  bool sorted;
  opsi_value limit;
} scan;

static bool is_dense(const ops_tensor *tensor) {
  int64_t size = 1;
  for (int32_t d = tensor->ndim - 1; tensor->strides && d >= 0; size *= tensor->shape[d--])
    if (tensor->shape[d] != 1 && tensor->strides[d] != size)
      return false;
  return true;
}

/* The greatest index that both the dtype and the limit allow. The limit is not below 1. */
static uint64_t greatest_index(const scan *check) {
  ops_dtype dtype = check->tensor->dtype;
  uint64_t most = UINT64_MAX >> (64 - dtype.bits + (dtype.code == OPS_INT));
  uint64_t allowed = (uint64_t)check->limit.integer - 1;
  return opsi_is_int(check->limit) && allowed < most ? allowed : most;
}

/* How many elements of dense data, from the first, the block tests find no fault in. */
static int64_t clean_prefix(const scan *check, const char *data, ops_type type, int64_t size) {
  block_test *test = check->sorted ? block_tests[type].decreases : block_tests[type].exceeds;
  int64_t last = size - BLOCK - check->sorted, width = check->tensor->dtype.bits / 8;
  if (!test || last < 0)
    return 0;
  uint64_t greatest = check->sorted ? 0 : greatest_index(check);
  for (int64_t start = 0; start < last; start += BLOCK)
    if (test(data + start * width, greatest))
      return start;
  return test(data + last * width, greatest) ? last : size;
}

static void report(ops_frame *f, const scan *check, int64_t position, int64_t value) {
  opsi_value name = opsi_word(check->name), at = opsi_int(position);
  if (check->sorted) {
    OPSI_FAIL(f, OPS_VALUE_ERROR, "{} must be sorted, but decreases at position {}", name, at);
    return;
  }
  char digits[24];
  snprintf(digits, sizeof digits, "%llu", (unsigned long long)value);
  opsi_value shown = check->tensor->dtype.code == OPS_UINT ? opsi_word(digits) : opsi_int(value);
  OPSI_FAIL(f, OPS_INDEX_ERROR, "{} must lie in range({}), but holds {} at position {}", name,
            check->limit, shown, at);
}

static bool is_less(opsi_value a, opsi_value b, ops_type type) {
  if (opsi_is_float(a))
    return a.real < b.real;
  return type == OPS_TYPE_u64 ? (uint64_t)a.integer < (uint64_t)b.integer : a.integer < b.integer;
}

/* Goes through any layout in row-major order, after the blocks that are clean. */
static void find_fault(ops_frame *f, const scan *check, const char *data, int64_t size) {
  const ops_tensor *tensor = check->tensor;
  ops_type type = ops_type_of(tensor->dtype);
  bool dense = is_dense(tensor);
  bool none_pass = !check->sorted && opsi_is_int(check->limit) && check->limit.integer <= 0;
  uint64_t greatest = check->sorted ? 0 : greatest_index(check);
  int64_t start = dense && !none_pass ? clean_prefix(check, data, type, size) : 0;
  int64_t index[OPS_MAX_RANK] = {0}, offset = start, width = tensor->dtype.bits / 8;
  opsi_value before = opsi_unknown();
  for (int64_t position = start; position < size; position++) {
    opsi_value item = opsi_load(data + offset * width, type);
    if (check->sorted ? position > start && is_less(item, before, type)
                      : none_pass || (uint64_t)item.integer > greatest) {
      report(f, check, position, item.integer);
      return;
    }
    before = item;
    offset += dense;
    for (int32_t d = tensor->ndim - 1; !dense && d >= 0; d--) {
      if (++index[d] < tensor->shape[d]) {
        offset += tensor->strides[d];
        break;
      }
      offset -= (index[d] - 1) * tensor->strides[d];
      index[d] = 0;
    }
  }
}

static void postpone(ops_frame *f, const scan *check) {
  ops_pending_check *pending = opsi_allocate(f, 1, (sizeof *pending + 7) / 8 * 8);
  if (!pending)
    return;
  opsi_keep(f);
  int input = 0;
  while (strcmp(f->signature->inputs[input].name, check->name) != 0)
    input++;
  int64_t part = check->tensor - f->call->inputs[input].tensors;
  int64_t limit = opsi_is_int(check->limit) ? check->limit.integer : INT64_MAX;
  *pending = (ops_pending_check){NULL, input, part, check->tensor->dtype, check->sorted, limit};
  if (f->pending)
    f->last_pending->next = pending;
  else
    f->pending = pending;
  f->last_pending = pending;
}

static void run(ops_frame *f, const scan *check) {
  f->has_scanned = true;
  if (f->status != OPS_OK)
    return;
  const char *data = opsi_data(check->tensor);
  int64_t size = opsi_size(check->tensor);
  if (size <= check->sorted)
    return;
  if (data)
    find_fault(f, check, data, size);
  else if (f->purpose == OPS_FOR_KERNEL)
    postpone(f, check);
  f->explained = f->status != OPS_OK;
}

void opsi_require_sorted(ops_frame *f, opsi_value tensor, const char *name) {
  run(f, &(scan){tensor.tensor, name, true, opsi_unknown()});
}

void opsi_require_indices(ops_frame *f, opsi_value tensor, opsi_value limit, const char *name) {
  run(f, &(scan){tensor.tensor, name, false, limit});
}

ops_status ops_frame_check_failed(ops_frame *frame, const ops_pending_check *check,
                                  int64_t position, int64_t value) {
  /* The call's own tensor may be long gone, when its status word is read. */
  ops_tensor tensor = {.dtype = check->dtype};
  scan failed = {&tensor, frame->signature->inputs[check->input].name, check->sorted,
                 opsi_int(check->limit)};
  report(frame, &failed, position, value);
  return frame->status;
}
