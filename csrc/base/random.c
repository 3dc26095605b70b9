#include "base/random.h"

#include <math.h>
#include <string.h>

uint64_t mr_random_bits(mr_random *random) {
  uint64_t z = random->state += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

mr_random mr_random_stream(uint64_t seed, uint64_t stream) {
  mr_random random = {seed};
  random.state = mr_random_bits(&random) ^ stream;
  random.state = mr_random_bits(&random);
  return random;
}

size_t mr_random_below(mr_random *random, size_t bound) {
  return (size_t)(((unsigned __int128)mr_random_bits(random) * bound) >> 64);
}

double mr_random_uniform(mr_random *random) {
  return (double)(mr_random_bits(random) >> 11) * 0x1p-53;
}

/* Box-Muller. */
double mr_random_normal(mr_random *random) {
  double radius = sqrt(-2 * log(1 - mr_random_uniform(random)));
  return radius * cos(2 * M_PI * mr_random_uniform(random));
}

/* Draws from the numbers not yet taken, and inserts each in order: count^2 steps at most. */
static void sample_few(mr_random *random, size_t bound, size_t count, int32_t *out) {
  for (size_t taken = 0; taken < count; taken++) {
    size_t number = mr_random_below(random, bound - taken), place = 0;
    for (; place < taken && (size_t)out[place] <= number; place++) number++;
    memmove(out + place + 1, out + place, (taken - place) * sizeof *out);
    out[place] = (int32_t)number;
  }
}

/* Selection sampling: a number is taken with probability still wanted / still to come. */
void mr_random_sample(mr_random *random, size_t bound, size_t count, int32_t *out) {
  enum { LONG_PASS = 1 << 24 };
  if (bound > LONG_PASS && count * count < bound) {
    sample_few(random, bound, count, out);
    return;
  }
  for (size_t number = 0, taken = 0; taken < count; number++)
    if (mr_random_below(random, bound - number) < count - taken) out[taken++] = (int32_t)number;
}
