/* Matches the inputs' dtypes against the signature's rows. */
#include "infer/arguments.h"
#include "infer/message.h"

#define UNBOUND OPS_TYPE_COUNT

static opsi_value type_name(int type) {
  return opsi_word(type < OPS_TYPE_COUNT ? ops_types[type].name : "an unknown dtype");
}

/* The attr, or else the first input, that decides a type variable. */
static const char *binder_of(const ops_frame *f, int key) {
  uint8_t type;
  const char *attr = opsi_binding_attr(f, key, &type);
  if (attr)
    return attr;
  for (int i = 0; i < f->call->input_count; i++)
    if (f->signature->inputs[i].key == key && f->call->inputs[i].count > 0)
      return f->signature->inputs[i].name;
  return NULL;
}

/* Every tensor of the input must have the dtype of its key. The first binds a variable. */
static bool check_input(ops_frame *f, int number) {
  const ops_signature *signature = f->signature;
  const ops_tensor_spec *spec = &signature->inputs[number];
  ops_arg arg = f->call->inputs[number];
  for (int32_t part = 0; part < arg.count; part++) {
    ops_type found = ops_type_of(arg.tensors[part].dtype);
    if (found == OPS_TYPE_COUNT) {
      OPSI_FAIL(f, OPS_TYPE_ERROR, "{} has {}", opsi_word(spec->name), type_name(found));
      return false;
    }
    if (spec->key >= 0 && f->types[spec->key] == UNBOUND)
      f->types[spec->key] = (uint8_t)found;
    ops_type expected = ops_frame_type(f, spec);
    if (found == expected)
      continue;
    OPSI_FAIL(f, OPS_TYPE_ERROR, "{}: expected {}", opsi_word(spec->name), type_name(expected));
    if (spec->key >= 0)
      OPSI_SAY(f, " to match {}",
               opsi_word(spec->key < signature->variable_count ? binder_of(f, spec->key)
                                                               : signature->keys[spec->key]));
    OPSI_SAY(f, ", found {}", type_name(found));
    return false;
  }
  return true;
}

/* If the row allows the variables that are bound, it also decides the others. */
static bool match_row(ops_frame *f, const ops_dtype_row *row) {
  int count = f->signature->variable_count;
  uint8_t chosen[OPS_MAX_DTYPE_KEYS];
  for (int v = 0; v < OPS_MAX_DTYPE_KEYS; v++)
    chosen[v] = UNBOUND;
  for (int v = 0; v < count; v++) {
    uint8_t type = f->types[v], *shared = &chosen[row->leader[v]];
    if (type == UNBOUND)
      continue;
    if (!(row->allowed[v] >> type & 1) || (*shared != UNBOUND && *shared != type))
      return false;
    *shared = type;
  }
  for (int v = 0; v < count; v++)
    f->types[v] = chosen[row->leader[v]] == UNBOUND ? row->first[v] : chosen[row->leader[v]];
  return true;
}

static void say_given(ops_frame *f) {
  const char *lead = "";
  for (int v = 0; v < f->signature->variable_count; v++) {
    const char *input = binder_of(f, v);
    if (input) {
      OPSI_SAY(f, "{}{} {}", opsi_word(lead), opsi_word(input), type_name(f->types[v]));
      lead = ", ";
    }
  }
}

static void say_row(ops_frame *f, const ops_dtype_row *row) {
  const char *lead = "";
  for (int v = 0; v < f->signature->variable_count; v++) {
    const char *input = binder_of(f, v), *leader = binder_of(f, row->leader[v]);
    if (!input)
      continue;
    OPSI_SAY(f, "{}{} ", opsi_word(lead), opsi_word(input));
    lead = ", ";
    if (leader && row->leader[v] != v) {
      OPSI_SAY(f, "like {}", opsi_word(leader));
      continue;
    }
    for (int type = 0, shown = 0; type < OPS_TYPE_COUNT; type++)
      if (row->allowed[v] >> type & 1)
        OPSI_SAY(f, "{}{}", opsi_word(shown++ ? "|" : ""), type_name(type));
  }
}

static void refuse(ops_frame *f, const char *why) {
  bool for_kernel = f->purpose == OPS_FOR_KERNEL;
  OPSI_FAIL(f, OPS_TYPE_ERROR, "{} ", opsi_word(why));
  say_given(f);
  for (int r = 0, shown = 0; r < f->signature->row_count; r++) {
    if (for_kernel && f->signature->rows[r].infer_only)
      continue;
    opsi_say(f, shown++ ? "; or " : "; expected ", NULL);
    say_row(f, &f->signature->rows[r]);
  }
}

bool opsi_check_dtypes(ops_frame *f) {
  const ops_signature *signature = f->signature;
  for (int key = 0; key < OPS_MAX_DTYPE_KEYS; key++)
    f->types[key] = UNBOUND;
  for (int v = 0; v < signature->variable_count && signature->attr_count > 0; v++)
    opsi_binding_attr(f, v, &f->types[v]);
  for (int i = 0; i < f->call->input_count; i++)
    if (signature->inputs[i].key < signature->variable_count && !check_input(f, i))
      return false;
  for (int r = 0; r < signature->row_count; r++) {
    if (!match_row(f, &signature->rows[r]))
      continue;
    if (signature->rows[r].infer_only && f->purpose == OPS_FOR_KERNEL)
      refuse(f, "there is only inference, and no kernel, for");
    return f->status == OPS_OK;
  }
  refuse(f, "unsupported dtypes:");
  return false;
}

bool opsi_check_attr_dtypes(ops_frame *f) {
  for (int i = 0; i < f->call->input_count; i++)
    if (f->signature->inputs[i].key >= f->signature->variable_count && !check_input(f, i))
      return false;
  return true;
}
