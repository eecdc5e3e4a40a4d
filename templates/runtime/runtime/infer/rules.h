/* All that an op's generated rules call. The Python package has the same primitives. */
#ifndef OPS_INFER_RULES_H
#define OPS_INFER_RULES_H

#include "infer/compare.h"
#include "infer/control.h"
#include "infer/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets an output's shape or, for a variadic one, its tuple of shapes. */
void opsi_output(ops_frame *f, int number, opsi_value shape);

/* Whether the exports are to be evaluated. If so, each must then be given to `opsi_export`. */
bool opsi_begin_exports(ops_frame *f, int count);
void opsi_export(ops_frame *f, int number, opsi_value value);

#ifdef __cplusplus
}
#endif

#endif
