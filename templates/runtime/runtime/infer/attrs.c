/* Reads the call's attrs, with the signature's defaults for those left out. */
#include <string.h>

#include "infer/arguments.h"
#include "infer/message.h"
#include "infer/tuples.h"

static const char *const kind_names[] = {
    [OPS_ATTR_BOOL] = "a bool", [OPS_ATTR_INT] = "an int",    [OPS_ATTR_FLOAT] = "a float",
    [OPS_ATTR_INTS] = "ints",   [OPS_ATTR_FLOATS] = "floats", [OPS_ATTR_WORD] = "a word",
};

/* Unknown if the attr is malformed. */
static opsi_value as_given(ops_frame *f, const ops_attr *attr) {
  switch (attr->kind) {
  case OPS_ATTR_BOOL:
    return opsi_int(attr->integer != 0);
  case OPS_ATTR_INT:
    return opsi_int(attr->integer);
  case OPS_ATTR_FLOAT:
    return opsi_float(attr->real);
  case OPS_ATTR_WORD:
    return attr->word ? opsi_word(attr->word) : opsi_unknown();
  case OPS_ATTR_INTS:
  case OPS_ATTR_FLOATS:
    if (attr->count == 0)
      return opsi_empty();
    if (attr->count < 0 || attr->count > OPSI_MAX_LENGTH || !attr->integers)
      break;
    if (attr->kind == OPS_ATTR_INTS)
      return opsi_pointer(OPSI_INTS, attr->count, attr->integers);
    opsi_series reals = {(const char *)attr->reals, 0, sizeof(double), OPS_TYPE_f64, NULL};
    return opsi_from_series(f, reals, attr->count);
  }
  return opsi_unknown();
}

static opsi_value read_word(ops_frame *f, const ops_attr_spec *spec, opsi_value value) {
  for (const char *const *word = spec->words; *word; word++)
    if (opsi_tag_of(value) == OPSI_WORD && strcmp(*word, value.word) == 0)
      return opsi_word(*word);
  OPSI_FAIL(f, OPS_VALUE_ERROR, "{}: expected one of ", opsi_word(spec->fallback.name));
  for (const char *const *word = spec->words; *word; word++)
    OPSI_SAY(f, "{}, ", opsi_word(*word));
  OPSI_SAY(f, "found {}", value);
  return opsi_unknown();
}

static opsi_value read_attr(ops_frame *f, const ops_attr_spec *spec, const ops_attr *attr) {
  ops_attr_kind wanted = spec->fallback.kind, kind = attr->kind;
  opsi_value value = as_given(f, attr);
  if (spec->words)
    return read_word(f, spec, value);
  if (!opsi_is_unknown(value)) {
    if (kind == wanted ||
        (wanted == OPS_ATTR_BOOL && kind == OPS_ATTR_INT && (uint64_t)value.integer <= 1))
      return value;
    if ((wanted == OPS_ATTR_FLOAT && kind == OPS_ATTR_INT) ||
        (wanted == OPS_ATTR_FLOATS && kind == OPS_ATTR_INTS))
      return opsi_to_float(f, value);
  }
  return OPSI_FAIL(f, OPS_VALUE_ERROR, "{}: expected {}, found {}", opsi_word(spec->fallback.name),
                   opsi_word(kind_names[wanted]), value);
}

static bool find_given(ops_frame *f, const ops_attr **given) {
  const ops_signature *signature = f->signature;
  for (int a = 0; a < signature->attr_count; a++)
    given[a] = NULL;
  for (int i = 0; i < f->call->attr_count; i++) {
    const ops_attr *attr = &f->call->attrs[i];
    const char *name = attr->name ? attr->name : "(null)";
    int a = 0;
    while (a < signature->attr_count && strcmp(signature->attrs[a].fallback.name, name) != 0)
      a++;
    if (a == signature->attr_count || given[a]) {
      bool unknown = a == signature->attr_count;
      OPSI_FAIL(f, OPS_TYPE_ERROR, unknown ? "unknown attr {}" : "the attr {} is given twice",
                opsi_word(name));
      return false;
    }
    given[a] = attr;
  }
  for (int a = 0; a < signature->attr_count; a++)
    if (signature->attrs[a].required && !given[a])
      OPSI_FAIL(f, OPS_TYPE_ERROR, "the attr {} is required",
                opsi_word(signature->attrs[a].fallback.name));
  return f->status == OPS_OK;
}

static uint8_t type_named(opsi_value word) {
  uint8_t type = opsi_is_unknown(word) ? OPS_TYPE_COUNT : 0;
  while (type < OPS_TYPE_COUNT && strcmp(ops_types[type].name, word.word) != 0)
    type++;
  return type;
}

const char *opsi_binding_attr(const ops_frame *f, int variable, uint8_t *type) {
  const ops_signature *signature = f->signature;
  for (int a = 0; a < signature->attr_count; a++) {
    const ops_attr_spec *spec = &signature->attrs[a];
    if (!spec->binds || strcmp(spec->binds, signature->keys[variable]) != 0)
      continue;
    const char *word = spec->fallback.word;
    for (int i = 0; i < f->call->attr_count; i++) {
      const ops_attr *attr = &f->call->attrs[i];
      if (attr->name && strcmp(attr->name, spec->fallback.name) == 0)
        word = attr->kind == OPS_ATTR_WORD ? attr->word : NULL;
    }
    for (const char *const *allowed = spec->words; word && *allowed; allowed++) {
      if (strcmp(*allowed, word) == 0) {
        *type = type_named(opsi_word(word));
        return spec->fallback.name;
      }
    }
  }
  return NULL;
}

bool opsi_check_attrs(ops_frame *f) {
  const ops_attr *given[OPS_MAX_ATTRS];
  if (!find_given(f, given))
    return false;
  int key = f->signature->variable_count;
  for (int a = 0; a < f->signature->attr_count && f->status == OPS_OK; a++) {
    const ops_attr_spec *spec = &f->signature->attrs[a];
    if (given[a])
      f->attrs[a] = read_attr(f, spec, given[a]);
    else
      f->attrs[a] = spec->optional ? opsi_unknown() : as_given(f, &spec->fallback);
    if (spec->is_dtype && !spec->binds)
      f->types[key++] = type_named(f->attrs[a]);
  }
  return f->status == OPS_OK;
}
