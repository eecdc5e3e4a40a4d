/* The BLAS that the host offers. */
#ifndef OPS_CPU_BLAS_H
#define OPS_CPU_BLAS_H

#include "cpu/products.h"

/* Both matrices are of `type`, f32 or f64. Returns false, having done nothing, if there is no BLAS
 * or the product does not suit one. */
bool ops_multiply_by_blas(ops_type type, const ops_product *job);

#endif
