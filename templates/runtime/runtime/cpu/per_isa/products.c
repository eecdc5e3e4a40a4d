/* Matrix products for when there is no BLAS, or too little work for one. */
#include "cpu/products.h"

#define OPS_T f32
#include "cpu/per_isa/products.h"
#undef OPS_T

#define OPS_T f64
#include "cpu/per_isa/products.h"
#undef OPS_T

const ops_multiplier OPS_PER_ISA(ops_plain_products) = {multiply_f32, multiply_f64};
