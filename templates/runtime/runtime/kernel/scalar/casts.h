/* The casts from OPS_T to every type. Included once for each type. */

#define OPS_CAST_TO(To) OPS_INLINE To OPS_OF_PAIR(ops_cast_, To, OPS_T)(OPS_T v)

/* OPS_VALUE is v, or its real part, as a number that C understands. */
#if OPS_KIND(OPS_T) == OPS_KIND_BOOL
#define OPS_VALUE (u8)(v != 0)
#elif OPS_KIND(OPS_T) == OPS_KIND_HALF
#define OPS_VALUE OPS_OF(ops_widen_, OPS_T)(v)
#elif OPS_KIND(OPS_T) == OPS_KIND_COMPLEX
#define OPS_VALUE OPS_RE(v)
#else
#define OPS_VALUE v
#endif

#if OPS_KIND(OPS_T) == OPS_KIND_COMPLEX
#define OPS_IMAGINARY OPS_IM(v)
#else
#define OPS_IMAGINARY 0
#endif

#if OPS_KIND(OPS_T) == OPS_KIND_BOOL
OPS_CAST_TO(b8) { return v; }
#else
OPS_CAST_TO(b8) { return (OPS_VALUE != 0) | (OPS_IMAGINARY != 0); }
#endif

#if OPS_IS_WHOLE(OPS_T)
#define OPS_CAST_TO_WHOLE(To)                                                                      \
  OPS_CAST_TO(To) { return (To)OPS_VALUE; }
#elif OPS_KIND(OPS_T) == OPS_KIND_FLOAT
/* Only values in range reach C's conversion, which is undefined for the rest. */
#define OPS_CAST_TO_WHOLE(To)                                                                      \
  OPS_CAST_TO(To) {                                                                                \
    const To highest = OPS_WHOLE_HIGHEST(To);                                                      \
    const OPS_T low = (OPS_T)OPS_WHOLE_LOWEST(To), beyond = 2 * (OPS_T)(highest / 2 + 1);          \
    OPS_T raised = v < low ? low : v;                                                              \
    To inside = (To)(raised < beyond ? raised : 0);                                                \
    return v >= beyond ? highest : inside;                                                         \
  }
#else
#define OPS_CAST_TO_WHOLE(To)                                                                      \
  OPS_INLINE To OPS_OF_PAIR(ops_cast_, To, OPS_PART(OPS_T))(OPS_PART(OPS_T) v);                    \
  OPS_CAST_TO(To) { return ops_cast(To, OPS_PART(OPS_T), OPS_VALUE); }
#endif

OPS_CAST_TO_WHOLE(i8)
OPS_CAST_TO_WHOLE(i16)
OPS_CAST_TO_WHOLE(i32)
OPS_CAST_TO_WHOLE(i64)
OPS_CAST_TO_WHOLE(u8)
OPS_CAST_TO_WHOLE(u16)
OPS_CAST_TO_WHOLE(u32)
OPS_CAST_TO_WHOLE(u64)

/* An f32 that rounds to the same half as v does. */
#if OPS_IS_WHOLE(OPS_T) && OPS_WIDTH(OPS_T) == 32
#define OPS_SHORT ops_shorten_f64((f64)v)
#elif OPS_WIDTH(OPS_PART(OPS_T)) == 64
#define OPS_SHORT OPS_OF(ops_shorten_, OPS_PART(OPS_T))(OPS_VALUE)
#else
#define OPS_SHORT (f32) OPS_VALUE
#endif

#define OPS_SAME_f16_f16 1
#define OPS_SAME_bf16_bf16 1
#if OPS_OF_PAIR(OPS_SAME_, f16, OPS_T)
OPS_CAST_TO(f16) { return v; }
#else
OPS_CAST_TO(f16) { return ops_narrow_f16(OPS_SHORT); }
#endif
#if OPS_OF_PAIR(OPS_SAME_, bf16, OPS_T)
OPS_CAST_TO(bf16) { return v; }
#else
OPS_CAST_TO(bf16) { return ops_narrow_bf16(OPS_SHORT); }
#endif

OPS_CAST_TO(f32) { return (f32)OPS_VALUE; }
OPS_CAST_TO(f64) { return (f64)OPS_VALUE; }
OPS_CAST_TO(c64) { return OPS_MAKE_COMPLEX(c64, OPS_VALUE, OPS_IMAGINARY); }
OPS_CAST_TO(c128) { return OPS_MAKE_COMPLEX(c128, OPS_VALUE, OPS_IMAGINARY); }

#undef OPS_CAST_TO
#undef OPS_CAST_TO_WHOLE
#undef OPS_VALUE
#undef OPS_IMAGINARY
#undef OPS_SHORT
#undef OPS_SAME_f16_f16
#undef OPS_SAME_bf16_bf16
