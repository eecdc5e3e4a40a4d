#include "kernel/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_list(char *text, size_t room, const char *format, va_list arguments) {
  size_t used = strlen(text);
  vsnprintf(text + used, room - used, format, arguments);
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t room,
                                                         const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_list(text, room, format, arguments);
  va_end(arguments);
}

static char *start_message(const ops_frame *frame) {
  snprintf(frame->call->message, OPS_MESSAGE_SIZE, "%s: ", frame->signature->name);
  return frame->call->message;
}

ops_status ops_refuse(const ops_frame *frame, ops_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_list(start_message(frame), OPS_MESSAGE_SIZE, format, arguments);
  va_end(arguments);
  return status;
}

ops_status ops_report(const ops_frame *frame, ops_status status, const char *text, int64_t a,
                      int64_t b) {
  char *message = start_message(frame);
  for (int shown = 0; *text; text++) {
    if (text[0] == '{' && text[1] == '}' && shown < 2) {
      append(message, OPS_MESSAGE_SIZE, "%lld", (long long)(shown++ ? b : a));
      text++;
    } else {
      append(message, OPS_MESSAGE_SIZE, "%c", *text);
      text += text[0] == '{' && text[1] == '{';
    }
  }
  return status;
}

ops_phrase ops_shape_phrase(int64_t ndim, const int64_t *shape) {
  ops_phrase phrase = {"("};
  for (int64_t d = 0; d < ndim; d++)
    append(phrase.text, sizeof phrase.text, "%s%lld", d ? ", " : "", (long long)shape[d]);
  append(phrase.text, sizeof phrase.text, "%s)", ndim == 1 ? "," : "");
  return phrase;
}

ops_phrase ops_tensor_phrase(const ops_signature *signature, int number, int64_t part) {
  bool is_input = number < signature->input_count;
  const ops_tensor_spec *spec =
      is_input ? &signature->inputs[number] : &signature->outputs[number - signature->input_count];
  ops_phrase phrase = {""};
  append(phrase.text, sizeof phrase.text, "%s '%s'", is_input ? "input" : "output", spec->name);
  if (spec->flags & OPS_VARIADIC)
    append(phrase.text, sizeof phrase.text, "[%lld]", (long long)part);
  return phrase;
}
