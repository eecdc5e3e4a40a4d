/* Reads the items of tuples, wherever they are stored. */
#include "infer/value.h"

#include <math.h>
#include <string.h>

static double from_half(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                : exponent == 0 ? ldexp(fraction, -24)
                                : ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 ? -size : size;
}

static double from_bfloat(uint16_t bits) {
  uint32_t wide = (uint32_t)bits << 16;
  float real;
  memcpy(&real, &wide, sizeof real);
  return real;
}

#define LOAD(token, stored_type, result)                                                           \
  case OPS_TYPE_##token: {                                                                         \
    stored_type stored;                                                                            \
    memcpy(&stored, element, sizeof stored);                                                       \
    return result;                                                                                 \
  }

opsi_value opsi_load(const void *element, ops_type type) {
  switch (type) {
    LOAD(b8, uint8_t, opsi_int(stored != 0))
    LOAD(i8, int8_t, opsi_int(stored))
    LOAD(i16, int16_t, opsi_int(stored))
    LOAD(i32, int32_t, opsi_int(stored))
    LOAD(i64, int64_t, opsi_int(stored))
    LOAD(u8, uint8_t, opsi_int(stored))
    LOAD(u16, uint16_t, opsi_int(stored))
    LOAD(u32, uint32_t, opsi_int(stored))
    LOAD(u64, int64_t, opsi_int(stored))
    LOAD(f16, uint16_t, opsi_float(from_half(stored)))
    LOAD(bf16, uint16_t, opsi_float(from_bfloat(stored)))
    LOAD(f32, float, opsi_float(stored))
    LOAD(f64, double, opsi_float(stored))
  default:
    return opsi_unknown();
  }
}

opsi_value opsi_stored_item(opsi_value tuple, int64_t index) {
  switch (opsi_tag_of(tuple)) {
  case OPSI_DIMS: {
    int64_t dim = tuple.integers[index];
    if (dim >= 0)
      return opsi_int(dim);
    return dim <= OPS_FIRST_SYMBOL ? opsi_scalar(OPSI_SYMBOL, dim) : opsi_unknown();
  }
  case OPSI_ITEMS:
    return tuple.items[index];
  case OPSI_TENSORS:
    return opsi_pointer(OPSI_TENSOR, 0, &tuple.tensor[index]);
  case OPSI_SERIES: {
    const opsi_series *series = tuple.series;
    int64_t at = (int64_t)(series->first + (uint64_t)index * series->step);
    if (!series->reader)
      return series->data ? opsi_load(series->data + at, series->type) : opsi_int(at);
    char element[16];
    series->reader->read(series->reader, element, series->data + at,
                         ops_types[series->type].dtype.bits / 8);
    return opsi_load(element, series->type);
  }
  default:
    return opsi_unknown();
  }
}
