/* Arithmetic on scalars: Python's, within int64. */
#include "infer/numbers.h"

#include <math.h>

#include "infer/message.h"
#include "infer/tuples.h"

static bool both_ints(opsi_value a, opsi_value b) { return opsi_is_int(a) && opsi_is_int(b); }
static bool both_known(opsi_value a, opsi_value b) {
  return opsi_is_number(a) && opsi_is_number(b);
}
static bool is(opsi_value a, int64_t integer) { return opsi_identical(a, opsi_int(integer)); }
static uint64_t magnitude(int64_t a) { return a < 0 ? 0 - (uint64_t)a : (uint64_t)a; }

/* The result of an operation that leaves `a` as it is, which only a symbol needs to be told. */
static opsi_value symbol_if(bool unchanged, opsi_value a) {
  return unchanged && opsi_is_symbol(a) ? a : opsi_unknown();
}

static opsi_value overflow(ops_frame *f) {
  return opsi_fail(f, OPS_VALUE_ERROR, "a shape expression overflows int64", NULL);
}

static opsi_value zero_divisor(ops_frame *f) {
  return opsi_fail(f, OPS_VALUE_ERROR, "a shape expression divides by zero", NULL);
}

opsi_value opsi_add(ops_frame *f, opsi_value a, opsi_value b) {
  if (both_ints(a, b)) {
    int64_t sum = (int64_t)((uint64_t)a.integer + (uint64_t)b.integer);
    return ((a.integer ^ sum) & (b.integer ^ sum)) < 0 ? overflow(f) : opsi_int(sum);
  }
  if (both_known(a, b))
    return opsi_float(opsi_real(a) + opsi_real(b));
  return is(a, 0) ? symbol_if(true, b) : symbol_if(is(b, 0), a);
}

opsi_value opsi_sub(ops_frame *f, opsi_value a, opsi_value b) {
  if (both_ints(a, b)) {
    int64_t rest = (int64_t)((uint64_t)a.integer - (uint64_t)b.integer);
    return ((a.integer ^ b.integer) & (a.integer ^ rest)) < 0 ? overflow(f) : opsi_int(rest);
  }
  if (both_known(a, b))
    return opsi_float(opsi_real(a) - opsi_real(b));
  return opsi_is_symbol(a) && opsi_identical(a, b) ? opsi_int(0) : symbol_if(is(b, 0), a);
}

opsi_value opsi_mul(ops_frame *f, opsi_value a, opsi_value b) {
  if (both_ints(a, b)) {
    uint64_t x = magnitude(a.integer), y = magnitude(b.integer);
    uint64_t limit = (uint64_t)INT64_MAX + ((a.integer ^ b.integer) < 0);
    if ((x | y) >> 31 && y && x > limit / y)
      return overflow(f);
    return opsi_int(a.integer * b.integer);
  }
  if (both_known(a, b))
    return opsi_float(opsi_real(a) * opsi_real(b));
  /* Where one side may be infinite, the lowering has made both floats. */
  if (is(a, 0) || is(b, 0))
    return opsi_int(0);
  return is(a, 1) ? symbol_if(true, b) : symbol_if(is(b, 1), a);
}

opsi_value opsi_div(ops_frame *f, opsi_value a, opsi_value b) {
  if (opsi_false(b))
    return zero_divisor(f);
  return both_known(a, b) ? opsi_float(opsi_real(a) / opsi_real(b)) : opsi_unknown();
}

/* The quotient of two ints, rounded up or down. */
static opsi_value int_quotient(ops_frame *f, int64_t a, int64_t b, bool up) {
  if (b == 1)
    return opsi_int(a);
  if (a == INT64_MIN && b == -1)
    return overflow(f);
  bool inexact = a % b != 0, negative = (a ^ b) < 0;
  return opsi_int(a / b + (inexact && up && !negative) - (inexact && !up && negative));
}

/* Taken from the remainder, as the floor of a rounded quotient can be one too many. */
static double float_quotient(double a, double b) {
  double rest = fmod(a, b), quotient = (a - rest) / b - (rest != 0 && (b < 0) != (rest < 0));
  if (quotient == 0)
    return copysign(0, a / b);
  return floor(quotient) + (quotient - floor(quotient) > 0.5);
}

opsi_value opsi_floor_div(ops_frame *f, opsi_value a, opsi_value b) {
  if (opsi_false(b))
    return zero_divisor(f);
  if (both_ints(a, b))
    return int_quotient(f, a.integer, b.integer, false);
  if (both_known(a, b))
    return opsi_float(float_quotient(opsi_real(a), opsi_real(b)));
  return symbol_if(is(b, 1), a);
}

opsi_value opsi_ceil_div(ops_frame *f, opsi_value a, opsi_value b) {
  if (opsi_false(b))
    return zero_divisor(f);
  return both_ints(a, b) ? int_quotient(f, a.integer, b.integer, true) : symbol_if(is(b, 1), a);
}

opsi_value opsi_mod(ops_frame *f, opsi_value a, opsi_value b) {
  if (opsi_false(b))
    return zero_divisor(f);
  if (!opsi_is_float(a) && (is(b, 1) || is(b, -1)))
    return opsi_int(0);
  if (both_ints(a, b)) {
    int64_t rest = a.integer % b.integer;
    return opsi_int(rest && (rest ^ b.integer) < 0 ? rest + b.integer : rest);
  }
  if (!both_known(a, b))
    return opsi_unknown();
  double divisor = opsi_real(b), rest = fmod(opsi_real(a), divisor);
  if (rest == 0)
    return opsi_float(copysign(0, divisor));
  return opsi_float((divisor < 0) != (rest < 0) ? rest + divisor : rest);
}

opsi_value opsi_power(ops_frame *f, opsi_value a, opsi_value b) {
  if (!both_known(a, b))
    return symbol_if(is(b, 1), a);
  if (opsi_false(a) && opsi_real(b) < 0)
    return zero_divisor(f);
  if (!both_ints(a, b))
    return opsi_float(pow(opsi_real(a), opsi_real(b)));
  if (b.integer < 0)
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "an int cannot be raised to the power {}", b);
  /* Beyond 64 factors, only the parity matters: any base but -1, 0 and 1 has overflowed. */
  opsi_value result = opsi_int(1);
  for (int64_t left = b.integer > 64 ? 64 + b.integer % 2 : b.integer; left > 0; left--)
    result = opsi_mul(f, result, a);
  return result;
}

opsi_value opsi_wrap(ops_frame *f, opsi_value index, opsi_value length) {
  if (!both_ints(index, length))
    return opsi_is_int(index) && index.integer >= 0 ? index : symbol_if(true, index);
  int64_t i = index.integer, n = length.integer;
  if (n <= 0 || i >= n || i < -n)
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "index {} is out of range for length {}", index, length);
  return opsi_int(i < 0 ? i + n : i);
}

#define BITWISE(name, op)                                                                          \
  opsi_value opsi_##name(ops_frame *f, opsi_value a, opsi_value b) {                               \
    (void)f;                                                                                       \
    return both_ints(a, b) ? opsi_int(a.integer op b.integer) : opsi_unknown();                    \
  }

BITWISE(bit_and, &)
BITWISE(bit_or, |)
BITWISE(bit_xor, ^)

static opsi_value shift(ops_frame *f, opsi_value a, opsi_value b, bool left) {
  if (opsi_is_int(b) && b.integer < 0)
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "a shape expression shifts by {}", b);
  if (!both_ints(a, b))
    return symbol_if(is(b, 0), a);
  int64_t x = a.integer, bits = b.integer < 64 ? b.integer : 64;
  if (!left)
    return opsi_int(bits == 64 ? -(x < 0) : x < 0 ? ~(~x >> bits) : x >> bits);
  /* In two steps, as 2^63 and 2^64 are not int64. */
  a = opsi_mul(f, a, opsi_int((int64_t)1 << bits / 2));
  return opsi_mul(f, a, opsi_int((int64_t)1 << (bits - bits / 2)));
}

opsi_value opsi_shift_left(ops_frame *f, opsi_value a, opsi_value b) {
  return shift(f, a, b, true);
}

opsi_value opsi_shift_right(ops_frame *f, opsi_value a, opsi_value b) {
  return shift(f, a, b, false);
}

opsi_value opsi_absolute(ops_frame *f, opsi_value a) {
  if (opsi_is_float(a))
    return opsi_float(fabs(a.real));
  return opsi_is_int(a) && a.integer < 0 ? opsi_sub(f, opsi_int(0), a) : a;
}

static opsi_value rounded(ops_frame *f, opsi_value a, double (*round_by)(double)) {
  if (!opsi_is_float(a))
    return a;
  double whole = round_by(a.real);
  return whole >= -0x1p63 && whole < 0x1p63 ? opsi_int((int64_t)whole) : overflow(f);
}

opsi_value opsi_floor(ops_frame *f, opsi_value a) { return rounded(f, a, floor); }
opsi_value opsi_ceil(ops_frame *f, opsi_value a) { return rounded(f, a, ceil); }
opsi_value opsi_to_int(ops_frame *f, opsi_value a) { return rounded(f, a, trunc); }

opsi_value opsi_to_float(ops_frame *f, opsi_value a) {
  if (opsi_is_tuple(a))
    return opsi_apply(f, opsi_to_float, a);
  return opsi_is_number(a) ? opsi_float(opsi_real(a)) : opsi_unknown();
}
