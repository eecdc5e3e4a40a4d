/* The widest vector of the instruction set being compiled. */
#ifndef OPS_VECTOR_H
#define OPS_VECTOR_H

#if defined(__AVX512F__)
#define OPS_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define OPS_VECTOR_BYTES 32
#else
#define OPS_VECTOR_BYTES 16
#endif

#endif
