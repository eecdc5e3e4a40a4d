/* The dtypes by number. */
#include "infer/signature.h"

const ops_type_info ops_types[OPS_TYPE_COUNT] = {
    [OPS_TYPE_b8] = {"bool", {OPS_BOOL, 8, 1}},
    [OPS_TYPE_i8] = {"int8", {OPS_INT, 8, 1}},
    [OPS_TYPE_i16] = {"int16", {OPS_INT, 16, 1}},
    [OPS_TYPE_i32] = {"int32", {OPS_INT, 32, 1}},
    [OPS_TYPE_i64] = {"int64", {OPS_INT, 64, 1}},
    [OPS_TYPE_u8] = {"uint8", {OPS_UINT, 8, 1}},
    [OPS_TYPE_u16] = {"uint16", {OPS_UINT, 16, 1}},
    [OPS_TYPE_u32] = {"uint32", {OPS_UINT, 32, 1}},
    [OPS_TYPE_u64] = {"uint64", {OPS_UINT, 64, 1}},
    [OPS_TYPE_f16] = {"float16", {OPS_FLOAT, 16, 1}},
    [OPS_TYPE_bf16] = {"bfloat16", {OPS_BFLOAT, 16, 1}},
    [OPS_TYPE_f32] = {"float32", {OPS_FLOAT, 32, 1}},
    [OPS_TYPE_f64] = {"float64", {OPS_FLOAT, 64, 1}},
    [OPS_TYPE_c64] = {"complex64", {OPS_COMPLEX, 64, 1}},
    [OPS_TYPE_c128] = {"complex128", {OPS_COMPLEX, 128, 1}},
};

ops_type ops_type_of(ops_dtype dtype) {
  /* The types of one code are neighbours, so the search starts at the first of them. */
  static const uint8_t starts[] = {[OPS_INT] = OPS_TYPE_i8,      [OPS_UINT] = OPS_TYPE_u8,
                                   [OPS_FLOAT] = OPS_TYPE_f16,   [OPS_BFLOAT] = OPS_TYPE_bf16,
                                   [OPS_COMPLEX] = OPS_TYPE_c64, [OPS_BOOL] = OPS_TYPE_b8};
  if (dtype.lanes != 1 || dtype.code >= sizeof starts)
    return OPS_TYPE_COUNT;
  for (int type = starts[dtype.code]; type < OPS_TYPE_COUNT; type++)
    if (ops_types[type].dtype.bits == dtype.bits && ops_types[type].dtype.code == dtype.code)
      return (ops_type)type;
  return OPS_TYPE_COUNT;
}
