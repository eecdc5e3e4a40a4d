/* Reads the values of value-dependent inputs, where they lie. */
#include "infer/tensors.h"

#include "infer/message.h"
#include "infer/tuples.h"

/* Up to this length, values that are not known are a tuple of unknowns. */
#define MAX_BLANKS 64

int64_t opsi_size(const ops_tensor *tensor) {
  int64_t size = tensor->ndim < 0 ? -1 : 1;
  for (int32_t d = 0; d < tensor->ndim; d++) {
    int64_t dim = tensor->shape[d];
    if (dim < 0)
      return -1;
    size = (size | dim) >> 31 && dim && size > INT64_MAX / dim ? INT64_MAX : size * dim;
  }
  return size;
}

static const char *first_element(const ops_tensor *tensor) {
  if (!tensor->data)
    return NULL;
  int64_t size = opsi_size(tensor);
  if (size < 0 || size > OPSI_MAX_LENGTH)
    return NULL;
  return (const char *)tensor->data + tensor->byte_offset;
}

const char *opsi_data(const ops_tensor *tensor) {
  return ops_is_on_host(tensor) ? first_element(tensor) : NULL;
}

opsi_value opsi_view_values(const ops_frame *f, const ops_tensor *tensor, opsi_series *series) {
  opsi_reader *reader = ops_is_on_host(tensor) ? NULL : f->reader;
  const char *data = reader ? first_element(tensor) : opsi_data(tensor);
  if (reader && opsi_size(tensor) == 0)
    data = ""; /* An empty tensor on a device may have no address. */
  if (!data || tensor->ndim > 1)
    return opsi_unknown();
  uint64_t stride = tensor->ndim && tensor->strides ? (uint64_t)tensor->strides[0] : 1;
  *series =
      (opsi_series){data, 0, stride * (tensor->dtype.bits / 8), ops_type_of(tensor->dtype), reader};
  opsi_value values = opsi_pointer(OPSI_SERIES, tensor->ndim ? tensor->shape[0] : 1, series);
  return tensor->ndim ? values : opsi_stored_item(values, 0);
}

void opsi_require_int64(ops_frame *f, opsi_value tensor, const char *name) {
  if (ops_type_of(tensor.tensor->dtype) != OPS_TYPE_u64)
    return;
  opsi_series series;
  opsi_value values = opsi_view_values(f, tensor.tensor, &series);
  bool beyond = opsi_is_int(values) && values.integer < 0;
  for (int64_t i = 0; i < opsi_count(values); i++)
    beyond |= opsi_item(values, i).integer < 0;
  if (beyond) {
    OPSI_FAIL(f, OPS_VALUE_ERROR, "{} holds a value that overflows int64", opsi_word(name));
    f->explained = true;
  }
}

opsi_value opsi_value_of(ops_frame *f, opsi_value tensor) {
  opsi_series unused;
  if (opsi_is_unknown(tensor))
    return opsi_unknown();
  ops_tensor single = *tensor.tensor;
  while (single.ndim > 0 && single.shape[single.ndim - 1] == 1)
    single.ndim--;
  return single.ndim == 0 ? opsi_view_values(f, &single, &unused) : opsi_unknown();
}

opsi_value opsi_values_of(ops_frame *f, opsi_value tensor, opsi_value shape) {
  if (opsi_is_unknown(tensor) || opsi_count(shape) != 1)
    return opsi_unknown();
  opsi_series series;
  opsi_value values = opsi_view_values(f, tensor.tensor, &series);
  if (opsi_is_tuple(values))
    return opsi_from_series(f, series, opsi_count(values));
  opsi_value length = opsi_item(shape, 0);
  bool is_short = opsi_is_int(length) && length.integer >= 0 && length.integer <= MAX_BLANKS;
  return is_short ? opsi_pointer(OPSI_BLANKS, length.integer, NULL) : opsi_unknown();
}
