#include "cpu/reduce.h"
#include "cpu/per_isa/vector.h"

#define OPS_TEMPLATE "cpu/per_isa/reduce_sum.h"
#include "kernel/scalar/each_type.h"

#define OPS_TEMPLATE "cpu/per_isa/reduce_extreme.h"
#include "kernel/scalar/each_type.h"
