/* Seeded random numbers (SplitMix64): the same on every machine, with no global state. */
#ifndef MR_BASE_RANDOM_H
#define MR_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} mr_random;

/* Streams of one seed are independent: give each parallel task its own. */
mr_random mr_random_stream(uint64_t seed, uint64_t stream);

uint64_t mr_random_bits(mr_random *random);
size_t mr_random_below(mr_random *random, size_t bound);
double mr_random_uniform(mr_random *random); /* in [0, 1) */
double mr_random_normal(mr_random *random);

/* `count` different numbers below `bound`, ascending. Needs count <= bound <= INT32_MAX. */
void mr_random_sample(mr_random *random, size_t bound, size_t count, int32_t *out);

#endif
