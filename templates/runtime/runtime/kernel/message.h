/* The messages of kernel calls that fail. Each starts with the op's name. */
#ifndef OPS_KERNEL_MESSAGE_H
#define OPS_KERNEL_MESSAGE_H

#include "infer/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the call's message, as printf would, and returns `status`. */
__attribute__((cold, format(printf, 3, 4))) ops_status ops_refuse(const ops_frame *frame,
                                                                  ops_status status,
                                                                  const char *format, ...);

/* The same for a kernel's own text: the first two `{}` show `a` and `b`, and `{{` shows a brace. */
__attribute__((cold)) ops_status ops_report(const ops_frame *frame, ops_status status,
                                            const char *text, int64_t a, int64_t b);

typedef struct ops_phrase {
  char text[200];
} ops_phrase;

/* Such as "(2, 3)". */
ops_phrase ops_shape_phrase(int64_t ndim, const int64_t *shape);

/* Such as "input 'x'" or "output 'parts'[2]". Inputs are numbered first, then outputs. */
ops_phrase ops_tensor_phrase(const ops_signature *signature, int number, int64_t part);

#ifdef __cplusplus
}
#endif

#endif
