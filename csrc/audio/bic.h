/* The Bayesian information criterion on Gaussians with full covariance. Splitting n frames of d
 * values into two Gaussians gains
 *   G = (n log|S| - n1 log|S1| - n2 log|S2|) / 2,
 * and BIC charges P = (d + d (d + 1) / 2) log(n) / 2 for the second one. */
#ifndef MR_AUDIO_BIC_H
#define MR_AUDIO_BIC_H

#include "base/matrix.h"

enum { MR_BIC_MOST_DIMS = 32 };

/* Moments are the lower triangle of the sum of (1, x)(1, x)', row after row; they add. */
static inline size_t mr_moment_count(size_t dims) { return (dims + 1) * (dims + 2) / 2; }

/* Adds those of each f32 row. */
void mr_add_moments(mr_matrix frames, double *moments);

/* G / P. Where either side has over `most` frames, its moments are scaled down to that many: real
 * speech is no Gaussian, so with enough frames any two stretches of one voice would differ. */
double mr_bic_distance(const double *a, const double *b, size_t dims, double most);

typedef struct {
  double penalty;  /* a change must gain this many times P, with n fixed at 10 s */
  size_t shortest; /* frames between changes */
} mr_change_options;

/* The best partition of the frames. `changes` has room for frames.rows / shortest, and gets the
 * first row of each part but the first. The time is quadratic in the longest part. */
mr_status mr_find_changes(mr_matrix frames, mr_change_options options, int32_t *changes,
                          size_t *count);

#endif
