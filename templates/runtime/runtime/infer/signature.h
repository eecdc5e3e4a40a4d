/* What an op takes and gives, as tables. Each op's infer.c defines its own. */
#ifndef OPS_SIGNATURE_H
#define OPS_SIGNATURE_H

#include "ops_api.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OPS_MAX_TENSORS 64
#define OPS_MAX_ATTRS 64
#define OPS_MAX_DTYPE_KEYS 16

/* The dtypes by number. The suffix is the type's name in kernels. */
typedef enum ops_type {
  OPS_TYPE_b8,
  OPS_TYPE_i8,
  OPS_TYPE_i16,
  OPS_TYPE_i32,
  OPS_TYPE_i64,
  OPS_TYPE_u8,
  OPS_TYPE_u16,
  OPS_TYPE_u32,
  OPS_TYPE_u64,
  OPS_TYPE_f16,
  OPS_TYPE_bf16,
  OPS_TYPE_f32,
  OPS_TYPE_f64,
  OPS_TYPE_c64,
  OPS_TYPE_c128,
  OPS_TYPE_COUNT,
} ops_type;

typedef struct ops_type_info {
  const char *name;
  ops_dtype dtype;
} ops_type_info;

extern const ops_type_info ops_types[OPS_TYPE_COUNT];

/* OPS_TYPE_COUNT for a dtype that the library lacks. */
ops_type ops_type_of(ops_dtype dtype);

enum {
  OPS_OPTIONAL = 1,
  OPS_VARIADIC = 2,
  OPS_MUTABLE = 4,
  OPS_VALUE_DEPENDENT = 8,
  OPS_TRUE_SHAPES = 16, /* The last output of an op whose spec has `sizes`. */
};

typedef const char *ops_name;

typedef struct ops_tensor_spec {
  const char *name;
  int key;       /* Which type variable or dtype attr decides its dtype, or -1. */
  ops_type type; /* Its dtype, when `key` is -1. */
  unsigned flags;
} ops_tensor_spec;

typedef struct ops_attr_spec {
  ops_attr fallback; /* Its name and kind, and its default if it has one. */
  bool required, optional;
  const char *const *words; /* What an enum or a dtype may be, ending with NULL. */
  bool is_dtype;
  const char *binds; /* The type variable that it decides, in place of being a key; or NULL. */
} ops_attr_spec;

typedef struct ops_dtype_row {
  uint16_t allowed[OPS_MAX_DTYPE_KEYS]; /* For each type variable, one bit for each ops_type. */
  uint8_t leader[OPS_MAX_DTYPE_KEYS];   /* The variable that each must equal, or itself. */
  bool infer_only;
  uint8_t first[OPS_MAX_DTYPE_KEYS]; /* The ops_type of a variable that no input decides. */
} ops_dtype_row;

typedef struct ops_frame ops_frame;

typedef struct ops_signature {
  const char *name;
  const ops_tensor_spec *inputs, *outputs;
  int input_count, output_count;
  const ops_attr_spec *attrs;
  int attr_count;
  /* The keys are the type variables, then the attrs of type dtype. */
  const char *const *keys;
  int variable_count, key_count;
  const ops_dtype_row *rows;
  int row_count;
  void (*rules)(ops_frame *frame);
} ops_signature;

static inline bool ops_finds_sizes(const ops_signature *signature) {
  int count = signature->output_count;
  return count > 0 && (signature->outputs[count - 1].flags & OPS_TRUE_SHAPES);
}

#ifdef __cplusplus
}
#endif

#endif
