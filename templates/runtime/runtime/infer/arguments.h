/* Checks a call against its signature, before any rule runs. Each records its error. */
#ifndef OPS_INFER_ARGUMENTS_H
#define OPS_INFER_ARGUMENTS_H

#include "infer/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The number of inputs, and of the tensors in each. */
bool opsi_check_counts(ops_frame *f);

/* Chooses the row of dtypes, and so the type of each variable. */
bool opsi_check_dtypes(ops_frame *f);

/* The name of the attr that decides a type variable in this call, and its `type`. NULL if there is
 * none, or if its value is one that `opsi_check_attrs` will refuse. */
const char *opsi_binding_attr(const ops_frame *f, int variable, uint8_t *type);

/* Fills in `attrs`, and the type of each key that is an attr. */
bool opsi_check_attrs(ops_frame *f);

/* Holds the inputs whose dtype is an attr to it. */
bool opsi_check_attr_dtypes(ops_frame *f);

/* Ranks, dimensions and pointers. It also finds out whether the call is concrete. */
bool opsi_check_layouts(ops_frame *f);

#ifdef __cplusplus
}
#endif

#endif
