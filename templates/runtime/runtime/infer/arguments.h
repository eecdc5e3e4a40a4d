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
