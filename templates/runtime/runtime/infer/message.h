/* Records errors, and writes their messages. */
#ifndef OPS_INFER_MESSAGE_H
#define OPS_INFER_MESSAGE_H

#include "infer/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Records the first error of a run, and gives an unknown to carry on with. Each `{}` in `format`
 * shows the next of `values`; a word is shown as it is. */
opsi_value opsi_fail(ops_frame *f, ops_status status, const char *format, const opsi_value *values);

/* Adds to the message. What does not fit is left out. */
void opsi_say(ops_frame *f, const char *format, const opsi_value *values);

#define OPSI_FAIL(f, status, format, ...)                                                          \
  opsi_fail(f, status, format, (const opsi_value[]){__VA_ARGS__})
#define OPSI_SAY(f, format, ...) opsi_say(f, format, (const opsi_value[]){__VA_ARGS__})

/* Adds the shapes, values and attrs that the rules were given. */
void opsi_say_arguments(ops_frame *f);

/* Forgets a ValueError, and says whether there was one. Running out of room is never forgotten. */
static inline bool opsi_recover(ops_frame *f) {
  if (f->status != OPS_VALUE_ERROR)
    return false;
  f->status = OPS_OK;
  f->call->message[0] = '\0';
  return true;
}

#ifdef __cplusplus
}
#endif

#endif
