/* The instruction sets that kernels are compiled for. The build sets OPS_ISA to the one being
 * compiled, and defines OPS_HAS_BASELINE, OPS_HAS_AVX2 and OPS_HAS_AVX512 for those it links. */
#ifndef OPS_ISA_H
#define OPS_ISA_H

typedef enum ops_isa { OPS_ISA_BASELINE, OPS_ISA_AVX2, OPS_ISA_AVX512, OPS_ISA_COUNT } ops_isa;

#ifndef OPS_ISA
#define OPS_ISA baseline
#endif

#define OPS_SUFFIX_EXPANDED(name, isa) name##_##isa
#define OPS_SUFFIX(name, isa) OPS_SUFFIX_EXPANDED(name, isa)
#define OPS_PER_ISA(name) OPS_SUFFIX(name, OPS_ISA)

/* A large kernel's rarer dtypes are compiled only for the first instruction set of the build. For
 * the others, the build sets OPS_FIRST_ISA to that one. */
#ifdef OPS_FIRST_ISA
#define OPS_HAS_RARE_DTYPES 0
#define OPS_DECLARE_FIRST(type, name) extern const type OPS_SUFFIX(name, OPS_FIRST_ISA)
#define OPS_OF_FIRST_ISA(name) &OPS_SUFFIX(name, OPS_FIRST_ISA)
#else
#define OPS_HAS_RARE_DTYPES 1
#define OPS_DECLARE_FIRST(type, name) extern const type OPS_PER_ISA(name)
#define OPS_OF_FIRST_ISA(name) 0
#endif

#if defined(OPS_HAS_BASELINE) || !(defined(OPS_HAS_AVX2) || defined(OPS_HAS_AVX512))
#define OPS_BASELINE_OF(name) &name##_baseline
#else
#define OPS_BASELINE_OF(name) 0
#endif

#ifdef OPS_HAS_AVX2
#define OPS_AVX2_OF(name) &name##_avx2
#else
#define OPS_AVX2_OF(name) 0
#endif

#ifdef OPS_HAS_AVX512
#define OPS_AVX512_OF(name) &name##_avx512
#else
#define OPS_AVX512_OF(name) 0
#endif

/* Defines `table`, which points to each instruction set's `name`, or holds NULL. */
#define OPS_ISA_TABLE(table, type, name)                                                           \
  extern const type name##_baseline, name##_avx2, name##_avx512;                                   \
  static const type *const table[OPS_ISA_COUNT] = {OPS_BASELINE_OF(name), OPS_AVX2_OF(name),       \
                                                   OPS_AVX512_OF(name)}

#endif
