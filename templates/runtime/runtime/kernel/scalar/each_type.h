/* Includes the file that OPS_TEMPLATE names once for each type, with OPS_T as that type. */

#define OPS_T b8
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T i8
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T i16
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T i32
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T i64
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T u8
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T u16
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T u32
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T u64
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T f16
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T bf16
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T f32
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T f64
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T c64
#include OPS_TEMPLATE
#undef OPS_T

#define OPS_T c128
#include OPS_TEMPLATE
#undef OPS_T

#undef OPS_TEMPLATE
