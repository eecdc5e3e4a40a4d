#include "cpu/routines.h"

#include "cpu/per_isa/convert.h"
#include "cpu/per_isa/copy.h"
#include "cpu/reduce.h"

#define OPS_TEMPLATE "cpu/per_isa/adder.h"
#include "kernel/scalar/each_type.h"

#define OPS_TEMPLATE "cpu/per_isa/mergers.h"
#include "kernel/scalar/each_type.h"

const ops_routines OPS_PER_ISA(ops_routines) = {
    .copy_plane = copy_plane,
    .stream = OPS_PER_ISA(ops_stream),
    .end_stream = end_stream,
    .converters = {[OPS_TYPE_f16] = &converter_f16, [OPS_TYPE_bf16] = &converter_bf16},
    .adders =
        {
            [OPS_TYPE_b8] = &adder_b8,
            [OPS_TYPE_i8] = &adder_u8,
            [OPS_TYPE_i16] = &adder_u16,
            [OPS_TYPE_i32] = &adder_u32,
            [OPS_TYPE_i64] = &adder_u64,
            [OPS_TYPE_u8] = &adder_u8,
            [OPS_TYPE_u16] = &adder_u16,
            [OPS_TYPE_u32] = &adder_u32,
            [OPS_TYPE_u64] = &adder_u64,
            [OPS_TYPE_f32] = &adder_f32,
            [OPS_TYPE_f64] = &adder_f64,
            [OPS_TYPE_c64] = &adder_f32,
            [OPS_TYPE_c128] = &adder_f64,
        },
    .mergers = {[OPS_TYPE_f32] = {sum_of_rows_f32, max_of_rows_f32, min_of_rows_f32},
                [OPS_TYPE_f64] = {sum_of_rows_f64, max_of_rows_f64, min_of_rows_f64}},
};
