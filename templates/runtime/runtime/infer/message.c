/* Records errors, and writes their messages. */
#include "infer/message.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "infer/tensors.h"

#define ITEMS_SHOWN 10

static void append(ops_frame *f, const char *text, size_t size) {
  char *message = f->call->message;
  size_t used = strlen(message), room = OPS_MESSAGE_SIZE - 1 - used;
  size_t fits = size < room ? size : room;
  while (fits > 0 && fits < size && (text[fits] & 0xc0) == 0x80)
    fits--; /* Half a character would not be UTF-8. */
  memcpy(message + used, text, fits);
  memset(message + used + fits, '.', size > room ? room - fits : 0);
  message[used + (size < room ? size : room)] = '\0';
}

static void append_text(ops_frame *f, const char *text) { append(f, text, strlen(text)); }

static void append_value(ops_frame *f, opsi_value value) {
  char text[32] = "?";
  int64_t count = opsi_count(value);
  if (count >= 0) {
    append_text(f, "(");
    for (int64_t i = 0; i < count && i < ITEMS_SHOWN; i++) {
      append_text(f, i ? ", " : "");
      append_value(f, opsi_item(value, i));
    }
    append_text(f, count == 1 ? ",)" : count > ITEMS_SHOWN ? ", ...)" : ")");
    return;
  }
  if (opsi_tag_of(value) == OPSI_TENSOR) {
    append_value(f, opsi_shape(f, value));
    return;
  }
  if (opsi_is_int(value))
    snprintf(text, sizeof text, "%lld", (long long)value.integer);
  else if (opsi_is_float(value))
    snprintf(text, sizeof text, isnan(value.real) ? "nan" : "%g", value.real);
  else if (opsi_is_symbol(value))
    snprintf(text, sizeof text, "s%lld", (long long)(OPS_FIRST_SYMBOL - value.integer));
  append_text(f, opsi_tag_of(value) == OPSI_WORD ? value.word : text);
}

void opsi_say(ops_frame *f, const char *format, const opsi_value *values) {
  for (const char *gap; (gap = strstr(format, "{}")); format = gap + 2) {
    append(f, format, (size_t)(gap - format));
    append_value(f, *values++);
  }
  append_text(f, format);
}

opsi_value opsi_fail(ops_frame *f, ops_status status, const char *format,
                     const opsi_value *values) {
  if (f->status == OPS_OK) {
    f->status = status;
    f->call->message[0] = '\0';
    OPSI_SAY(f, "{}: ", opsi_word(f->signature->name));
    opsi_say(f, format, values);
  }
  return opsi_unknown();
}

static void say_values(ops_frame *f, const ops_tensor *tensor) {
  opsi_series series;
  opsi_value values = opsi_view_values(f, tensor, &series);
  if (!opsi_is_unknown(values))
    OPSI_SAY(f, " holding {}", values);
}

void opsi_say_arguments(ops_frame *f) {
  const ops_signature *signature = f->signature;
  const char *lead = "; given ";
  for (int i = 0; i < signature->input_count; i++) {
    const ops_tensor_spec *spec = &signature->inputs[i];
    opsi_value input = opsi_input(f, i);
    if (opsi_is_unknown(input))
      continue;
    OPSI_SAY(f, "{}{} {}", opsi_word(lead), opsi_word(spec->name), input);
    if ((spec->flags & (OPS_VALUE_DEPENDENT | OPS_VARIADIC)) == OPS_VALUE_DEPENDENT)
      say_values(f, input.tensor);
    lead = ", ";
  }
  for (int i = 0; i < signature->attr_count; i++) {
    const ops_attr *attr = &signature->attrs[i].fallback;
    opsi_value value = f->attrs[i];
    if (opsi_is_unknown(value))
      continue;
    if (attr->kind == OPS_ATTR_BOOL)
      value = opsi_word(value.integer ? "True" : "False");
    OPSI_SAY(f, "{}{}={}", opsi_word(lead), opsi_word(attr->name), value);
    lead = ", ";
  }
}
