/* The values that shape rules work on: known, a symbol, or unknown. They fit in two registers. */
#ifndef OPS_VALUE_H
#define OPS_VALUE_H

#include "infer/signature.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum opsi_tag {
  OPSI_UNKNOWN, /* Or absent. It is zero, so that cleared memory holds unknowns. */
  OPSI_INT,     /* A bool too. */
  OPSI_FLOAT,
  OPSI_SYMBOL,
  OPSI_WORD,
  OPSI_TENSOR,
  /* The rest are tuples. Most look at the caller's memory, and so take no room. */
  OPSI_INTS,
  OPSI_DIMS, /* As in a tensor's shape: a negative item is unknown or a symbol. */
  OPSI_ITEMS,
  OPSI_TENSORS,
  OPSI_BLANKS, /* Every item is unknown. */
  OPSI_SERIES,
} opsi_tag;

/* Copies an element to the host from a device. */
typedef struct opsi_reader {
  void (*read)(struct opsi_reader *self, void *to, const char *from, size_t size);
} opsi_reader;

/* Evenly spaced items: the elements at `data + first + i * step` bytes or, with no `data`, the
 * numbers `first + i * step`. The arithmetic is modulo 2^64. */
typedef struct opsi_series {
  const char *data;
  uint64_t first, step;
  ops_type type;
  opsi_reader *reader; /* NULL if `data` is on the host. */
} opsi_series;

typedef struct opsi_value {
  uint64_t head; /* The tag in the low byte, and a tuple's length above it. */
  union {
    int64_t integer;
    double real;
    const char *word;
    const ops_tensor *tensor;
    const int64_t *integers;
    const struct opsi_value *items;
    const opsi_series *series;
    const void *address;
  };
} opsi_value;

#define OPSI_MAX_LENGTH (((int64_t)1 << 56) - 1)

static inline opsi_tag opsi_tag_of(opsi_value value) { return (opsi_tag)(value.head & 0xff); }
static inline bool opsi_is_int(opsi_value value) { return value.head == OPSI_INT; }
static inline bool opsi_is_float(opsi_value value) { return value.head == OPSI_FLOAT; }
static inline bool opsi_is_symbol(opsi_value value) { return value.head == OPSI_SYMBOL; }
static inline bool opsi_is_unknown(opsi_value value) { return value.head == OPSI_UNKNOWN; }
static inline bool opsi_is_tuple(opsi_value value) { return opsi_tag_of(value) >= OPSI_INTS; }
static inline bool opsi_is_ints(opsi_value value) { return opsi_tag_of(value) == OPSI_INTS; }

static inline bool opsi_is_number(opsi_value value) {
  return opsi_is_int(value) || opsi_is_float(value);
}

/* The length of a tuple, or -1 if it is unknown. */
static inline int64_t opsi_count(opsi_value value) {
  return opsi_is_tuple(value) ? (int64_t)(value.head >> 8) : -1;
}

static inline opsi_value opsi_scalar(opsi_tag tag, int64_t integer) {
  opsi_value value;
  value.head = tag;
  value.integer = integer;
  return value;
}

static inline opsi_value opsi_pointer(opsi_tag tag, int64_t count, const void *address) {
  opsi_value value;
  value.head = (uint64_t)count << 8 | tag;
  value.integer = 0; /* A pointer may be narrower. */
  value.address = address;
  return value;
}

static inline opsi_value opsi_unknown(void) { return opsi_scalar(OPSI_UNKNOWN, 0); }
static inline opsi_value opsi_int(int64_t integer) { return opsi_scalar(OPSI_INT, integer); }
static inline opsi_value opsi_word(const char *word) { return opsi_pointer(OPSI_WORD, 0, word); }
static inline opsi_value opsi_empty(void) { return opsi_pointer(OPSI_INTS, 0, NULL); }

static inline opsi_value opsi_float(double real) {
  opsi_value value;
  value.head = OPSI_FLOAT;
  value.real = real;
  return value;
}

static inline double opsi_real(opsi_value number) {
  return opsi_is_float(number) ? number.real : (double)number.integer;
}

/* Whether a value is certainly true, or certainly false. An unknown is neither. */
static inline bool opsi_true(opsi_value value) {
  return opsi_is_int(value) ? value.integer != 0 : opsi_is_float(value) && value.real != 0;
}

static inline bool opsi_false(opsi_value value) {
  return opsi_is_number(value) && !opsi_true(value);
}

/* The same bits: one number, one symbol, or one tuple in one place. */
static inline bool opsi_identical(opsi_value a, opsi_value b) {
  return a.head == b.head && a.integer == b.integer;
}

/* One element of a real dtype, at any alignment. A uint64 keeps its bits. */
opsi_value opsi_load(const void *element, ops_type type);

opsi_value opsi_stored_item(opsi_value tuple, int64_t index);

/* The index must be in range. */
static inline opsi_value opsi_item(opsi_value tuple, int64_t index) {
  return opsi_is_ints(tuple) ? opsi_int(tuple.integers[index]) : opsi_stored_item(tuple, index);
}

#ifdef __cplusplus
}
#endif

#endif
