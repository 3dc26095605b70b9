#include "learn/ap.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static int descending(const void *a, const void *b) {
  float x = *(const float *)a, y = *(const float *)b;
  return (x < y) - (x > y);
}

/* The first place in a descending list whose value is at most `value`. */
static size_t place_of(const float *sorted, size_t count, float value) {
  size_t low = 0;
  while (count > 0) {
    size_t half = count / 2;
    bool above = sorted[low + half] > value;
    low += above ? half + 1 : 0;
    count = above ? count - half - 1 : half;
  }
  return low;
}

/* Only the positives are sorted; each negative is counted against the first one that it passes. */
mr_status mr_labelled_ap(const float *scores, const int8_t *labels, size_t count, size_t stride,
                         double *ap) {
  MR_SCOPED float *hits = mr_allocate(count + 1, sizeof *hits);
  if (!hits) return mr_out_of_memory();
  size_t positives = 0;
  for (size_t at = 0; at < count * stride; at += stride)
    if (labels[at] > 0 && !isnan(scores[at])) hits[positives++] = scores[at];
  qsort(hits, positives, sizeof *hits, descending);

  MR_SCOPED size_t *passing = mr_allocate_zeroed(positives + 1, sizeof *passing);
  if (!passing) return mr_out_of_memory();
  for (size_t at = 0; at < count * stride; at += stride)
    if (labels[at] < 0 && !isnan(scores[at])) passing[place_of(hits, positives, scores[at])]++;

  double sum = 0;
  for (size_t end = 1, start = 0, misses = 0; end <= positives; end++) {
    misses += passing[end - 1];
    if (end < positives && hits[end] == hits[start]) continue;
    sum += (double)(end - start) * (double)end / (double)(end + misses);
    start = end;
  }
  *ap = positives ? sum / (double)positives : NAN;
  return MR_OK;
}
