/* The Bayesian information criterion on Gaussians with full covariance. Splitting n frames of d
 * values into two Gaussians gains
 *   G = (n log|S| - n1 log|S1| - n2 log|S2|) / 2,
 * and BIC charges P = (d + d (d + 1) / 2) log(n) / 2 for the second one. */
#ifndef MR_AUDIO_BIC_H
#define MR_AUDIO_BIC_H

#include "base/matrix.h"

enum {
  MR_BIC_MOST_DIMS = 32,
  MR_MOST_MOMENTS = (MR_BIC_MOST_DIMS + 1) * (MR_BIC_MOST_DIMS + 2) / 2
};

/* Moments are the lower triangle of the sum of (1, x)(1, x)', row after row; they add. */
static inline size_t mr_moment_count(size_t dims) { return (dims + 1) * (dims + 2) / 2; }

/* Adds those of each f32 row. */
void mr_add_moments(mr_matrix frames, double *moments);

/* Adds those of one row or, with a sign of -1, takes them away. */
void mr_add_frame_moments(mr_matrix frames, size_t row, double sign, double *moments);

/* n log|S| / 2 */
double mr_gaussian_cost(const double *moments, size_t dims);

/* P */
double mr_bic_charge(size_t dims, double frames);

/* G / P. Where either side has over `most` frames, its moments are scaled down to that many: real
 * speech is no Gaussian, so with enough frames any two stretches of one voice would differ. */
double mr_bic_distance(const double *a, const double *b, size_t dims, double most);

#endif
