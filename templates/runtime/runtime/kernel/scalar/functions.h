/* Every function of OPS_T. Included once for each type, like the headers that it includes. */

#define OPS_FN(name) OPS_OF(ops_##name##_, OPS_T)

#if OPS_IS_WHOLE(OPS_T)
#include "kernel/scalar/whole.h"
#include "kernel/scalar/whole_division.h"
#elif OPS_KIND(OPS_T) == OPS_KIND_FLOAT
#include "kernel/scalar/float.h"
#elif OPS_KIND(OPS_T) == OPS_KIND_COMPLEX
#include "kernel/scalar/complex.h"
#endif

#if OPS_KIND(OPS_T) != OPS_KIND_HALF
#include "kernel/scalar/order.h"
#endif

#undef OPS_FN
