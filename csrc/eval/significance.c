#include "eval/significance.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

/* The regularised incomplete beta function I_x(a, b), by its continued fraction (DLMF 8.17.22),
 * which converges quickly for x < (a + 1) / (a + b + 2). y is 1 - x. */
static double incomplete_beta(double x, double y, double a, double b) {
  enum { TERMS = 2000 };
  double tail = 1;
  for (int term = TERMS; term > 0; term--) {
    double m = floor(term / 2.0);
    double numerator = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
    tail = 1 + numerator * x / ((a + term - 1) * (a + term)) / tail;
  }
  return exp(a * log(x) + b * log(y) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * tail);
}

double mr_t_test(const double *differences, size_t count) {
  double n = (double)count, sum = 0, squares = 0;
  for (size_t i = 0; i < count; i++) sum += differences[i];
  if (count < 2 || sum == 0) return 1;
  for (size_t i = 0; i < count; i++) squares += pow(differences[i] - sum / n, 2);
  /* p = I_x(f / 2, 1 / 2) at x = f / (f + t^2), for f degrees of freedom. */
  double effect = sum * sum / n, x = squares / (squares + effect), y = effect / (squares + effect);
  double a = (n - 1) / 2, b = 0.5;
  return x < (a + 1) / (a + b + 2) ? incomplete_beta(x, y, a, b) : 1 - incomplete_beta(y, x, b, a);
}

/* A byte of random bits flips eight topics at once, through a table of their 256 signed sums. */
enum { GROUP = 8, PATTERNS = 1 << GROUP, TRIALS_PER_TASK = 4096 };

typedef struct {
  const double *sums; /* groups x PATTERNS */
  size_t groups, trials;
  bool exact;
  uint64_t seed;
  double threshold;
  atomic_size_t hits;
} flips;

static mr_status count_hits(void *context, size_t task, size_t worker) {
  (void)worker;
  flips *f = context;
  mr_random random = mr_random_stream(f->seed, task);
  size_t first = task * TRIALS_PER_TASK, hits = 0;
  for (size_t trial = first; trial < mr_min(first + TRIALS_PER_TASK, f->trials); trial++) {
    double sum = 0;
    uint64_t bits = trial;
    for (size_t group = 0; group < f->groups; group++, bits >>= GROUP) {
      if (!f->exact && group % sizeof bits == 0) bits = mr_random_bits(&random);
      sum += f->sums[group * PATTERNS + bits % PATTERNS];
    }
    hits += fabs(sum) >= f->threshold;
  }
  f->hits += hits;
  return MR_OK;
}

mr_status mr_randomisation_test(const double *differences, size_t count, size_t trials,
                                uint64_t seed, double *p) {
  MR_SCOPED double *sums = mr_allocate_zeroed(count / GROUP + 1, PATTERNS * sizeof *sums);
  if (!sums) return mr_out_of_memory();
  size_t differing = 0;
  double observed = 0, magnitude = 0;
  for (const double *d = differences; d < differences + count; d++) {
    if (*d == 0) continue;
    for (size_t pattern = 0; pattern < PATTERNS; pattern++)
      sums[differing / GROUP * PATTERNS + pattern] += pattern >> differing % GROUP & 1 ? -*d : *d;
    differing++;
    observed += *d;
    magnitude += fabs(*d);
  }
  bool exact = differing < 64 && (uint64_t)1 << differing <= trials;
  flips f = {.sums = sums,
             .groups = mr_ceil_div(differing, GROUP),
             .trials = exact ? (size_t)1 << differing : trials,
             .exact = exact,
             .seed = seed,
             .threshold =
                 fabs(observed) - 1e-12 * magnitude}; /* a tie stays one despite rounding */
  MR_TRY(mr_parallel_for(mr_ceil_div(f.trials, TRIALS_PER_TASK), count_hits, &f));
  *p = (double)(f.hits + !exact) / (double)(f.trials + !exact);
  return MR_OK;
}
