#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "learn/ap.h"
#include "learn/rsbag.h"

static void add(const float *a, const float *b, size_t count, float *out) {
  for (size_t i = 0; i < count; i++) out[i] = a[i] + b[i];
}

mr_status mr_rsbag_select(mr_matrix scores, const int8_t *labels, bool combined, int32_t *order,
                          size_t *kept) {
  size_t models = scores.rows, n = scores.cols;
  MR_SCOPED float *sum = mr_allocate_zeroed(2 * n, sizeof *sum);
  if (!sum) return mr_out_of_memory();
  float *trial = sum + n;
  double best_overall = -1;
  *kept = models; /* also when no validation example is positive */
  for (size_t next = 0; next < models; next++) {
    size_t chosen = next;
    double best = -INFINITY, ap;
    MR_TRY(mr_check_interrupt());
    for (size_t k = next; k < (combined ? models : next + 1); k++) {
      add(sum, mr_row(scores, order[k] - 1), n, trial);
      MR_TRY(mr_labelled_ap(trial, labels, n, 1, &ap));
      if (ap > best) {
        best = ap;
        chosen = k;
      }
    }
    int32_t model = order[chosen];
    memmove(order + next + 1, order + next, (chosen - next) * sizeof *order);
    order[next] = model;
    add(sum, mr_row(scores, model - 1), n, sum);
    if (best >= best_overall) {
      best_overall = best;
      *kept = next + 1;
    }
  }
  return MR_OK;
}
