/* How a kernel finds its tensors and numbers. A device defines struct ops_kernel first, with the
 * members `views`, `first` and `exports`. */
#ifndef OPS_KERNEL_ARGUMENTS_H
#define OPS_KERNEL_ARGUMENTS_H

#include "infer/frame.h"
#include "kernel/kernel.h"

/* Tensor `part` of a declared tensor; inputs are numbered first, then outputs. One that is absent
 * has no parts, and reads as a view of zeros. An output's memory starts as garbage. */
static inline int64_t ops_part_count(const ops_kernel *kernel, int number) {
  return kernel->first[number + 1] - kernel->first[number];
}

static inline const ops_view *ops_tensor_at(const ops_kernel *kernel, int number, int64_t part) {
  bool is_present = (uint64_t)part < (uint64_t)ops_part_count(kernel, number);
  return is_present ? &kernel->views[kernel->first[number] + part] : &ops_absent_view;
}

/* The values that the op's rules export, by number. One that is absent, unknown or failed reads as
 * zero or empty. */
static inline int64_t ops_int_export(const ops_kernel *kernel, int number) {
  return kernel->exports[number].integer;
}

static inline double ops_float_export(const ops_kernel *kernel, int number) {
  return kernel->exports[number].real;
}

static inline bool ops_export_failed(const ops_kernel *kernel, int number) {
  return kernel->exports[number].failed;
}

#endif
