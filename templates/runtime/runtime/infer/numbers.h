/* Arithmetic and comparison of scalars: Python's, within int64. */
#ifndef OPS_INFER_NUMBERS_H
#define OPS_INFER_NUMBERS_H

#include "infer/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef opsi_value opsi_unary(ops_frame *f, opsi_value a);
typedef opsi_value opsi_binary(ops_frame *f, opsi_value a, opsi_value b);

opsi_binary opsi_add, opsi_sub, opsi_mul, opsi_div, opsi_floor_div, opsi_ceil_div, opsi_mod;
opsi_binary opsi_power, opsi_wrap;
opsi_binary opsi_bit_and, opsi_bit_or, opsi_bit_xor, opsi_shift_left, opsi_shift_right;
opsi_unary opsi_absolute, opsi_floor, opsi_ceil, opsi_to_int;

/* This one also goes into tuples, at any depth. */
opsi_unary opsi_to_float;

#ifdef __cplusplus
}
#endif

#endif
