#include "learn/platt.h"

#include <math.h>

enum { MOST_STEPS = 100 };

typedef struct {
  const float *scores;
  const int8_t *labels;
  size_t end, stride;
  double positive_target, negative_target;
} sample;

/* The cross-entropy at one sigmoid, with its gradient and Hessian over (a, b). */
typedef struct {
  double loss, da, db, daa, dab, dbb;
} expansion;

static expansion expand(const sample *data, mr_sigmoid sigmoid) {
  expansion sums = {.daa = 1e-12, .dbb = 1e-12};
  for (size_t at = 0; at < data->end; at += data->stride) {
    double f = data->scores[at], x = sigmoid.a * f + sigmoid.b;
    if (data->labels[at] == 0 || !isfinite(f)) continue;
    double target = data->labels[at] > 0 ? data->positive_target : data->negative_target;
    double small = exp(-fabs(x)), p = (x > 0 ? small : 1) / (1 + small);
    sums.loss += fmax(x, 0) + log1p(small) - (1 - target) * x;
    sums.da += (target - p) * f;
    sums.db += target - p;
    sums.daa += p * (1 - p) * f * f;
    sums.dab += p * (1 - p) * f;
    sums.dbb += p * (1 - p);
  }
  return sums;
}

static mr_sigmoid minimise(const sample *data, mr_sigmoid best) {
  expansion here = expand(data, best);
  for (int round = 0; round < MOST_STEPS && fmax(fabs(here.da), fabs(here.db)) >= 1e-5; round++) {
    double determinant = here.daa * here.dbb - here.dab * here.dab;
    double move_a = (here.dab * here.db - here.dbb * here.da) / determinant;
    double move_b = (here.dab * here.da - here.daa * here.db) / determinant;
    double slope = here.da * move_a + here.db * move_b;
    for (double step = 1;; step /= 2) {
      if (step < 1e-10) return best;
      mr_sigmoid next = {best.a + step * move_a, best.b + step * move_b};
      expansion there = expand(data, next);
      if (!(there.loss < here.loss + 1e-4 * step * slope)) continue;
      best = next;
      here = there;
      break;
    }
  }
  return best;
}

mr_sigmoid mr_fit_platt(const float *scores, const int8_t *labels, size_t count, size_t stride) {
  double positives = 0, negatives = 0, scored_positives = 0, scored_negatives = 0;
  for (size_t at = 0; at < count * stride; at += stride) {
    positives += labels[at] > 0;
    negatives += labels[at] < 0;
    scored_positives += labels[at] > 0 && isfinite(scores[at]);
    scored_negatives += labels[at] < 0 && isfinite(scores[at]);
  }
  mr_sigmoid fallback = {-1, log((negatives + 1) / (positives + 1))};
  if (scored_positives == 0 || scored_negatives == 0) return fallback;
  sample data = {.scores = scores,
                 .labels = labels,
                 .end = count * stride,
                 .stride = stride,
                 .positive_target = (scored_positives + 1) / (scored_positives + 2),
                 .negative_target = 1 / (scored_negatives + 2)};
  mr_sigmoid fitted = minimise(&data, (mr_sigmoid){0, fallback.b});
  return fitted.a < 0 ? fitted : fallback;
}
