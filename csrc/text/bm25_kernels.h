/* The inner loops of bm25.c. Variants round alike, so they give equal results. */
#ifndef MR_TEXT_BM25_KERNELS_H
#define MR_TEXT_BM25_KERNELS_H

#include <stddef.h>

/* A term adds weight * tf / (tf + base + slope * length). */
typedef struct {
  float weight, base, slope;
} mr_saturation;

static inline float mr_saturate(mr_saturation term, float tf, float length) {
  return term.weight * tf / (tf + (term.base + term.slope * length));
}

/* Arrays have this many spare elements, so that a variant may work in whole vectors. */
enum { MR_BM25_PADDING = 8 };

/* tf[i] += count * decay[i], for i below n. */
typedef void mr_spread_kernel(float *tf, const float *decay, float count, size_t n);

/* Adds the term's share to scores[i] and clears tf[i], for i below n. `lengths` is not padded. */
typedef void mr_saturate_kernel(float *scores, float *tf, const float *lengths, mr_saturation term,
                                size_t n);

mr_spread_kernel mr_spread_avx2;
mr_saturate_kernel mr_saturate_avx2;

#endif
