#include "audio/bic.h"

#include <math.h>

/* Added to each variance, so that silence and steady tones do not outweigh all else. MFCCs in dB
 * vary far more. */
static const double VARIANCE_FLOOR = 0.5;

/* Each variance is also raised by this share. Otherwise one Gaussian, stretched along a line, would
 * cheaply cover two steady sounds however far apart their means. */
static const double SHRINKAGE = 0.03;

void mr_add_frame_moments(mr_matrix frames, size_t row, double sign, double *moments) {
  double x[MR_BIC_MOST_DIMS + 1] = {1};
  mr_read_doubles(frames, row, x + 1);
  for (size_t i = 0; i <= frames.cols; i++)
    for (size_t j = 0; j <= i; j++) *moments++ += sign * x[i] * x[j];
}

void mr_add_moments(mr_matrix frames, double *moments) {
  for (size_t row = 0; row < frames.rows; row++) mr_add_frame_moments(frames, row, 1, moments);
}

/* Eliminating the constant from the moments leaves n S, so this is one LDL'. */
double mr_gaussian_cost(const double *moments, size_t dims) {
  double count = moments[0], lower[MR_BIC_MOST_DIMS + 1][MR_BIC_MOST_DIMS + 1];
  if (count < 0.5) return 0;
  size_t size = dims + 1;
  for (size_t i = 0; i < size; i++)
    for (size_t j = 0; j <= i; j++) lower[j][i] = *moments++;
  for (size_t j = 1; j < size; j++)
    lower[j][j] += SHRINKAGE * (lower[j][j] - lower[0][j] * lower[0][j] / count);
  double sum = 0;
  for (size_t j = 0; j < size; j++) {
    double pivot = j ? fmax(lower[j][j], 0) + VARIANCE_FLOOR * count : count;
    sum += log(pivot / count);
    for (size_t i = j + 1; i < size; i++) {
      double factor = lower[j][i] / pivot;
#pragma omp simd
      for (size_t k = i; k < size; k++) lower[i][k] -= factor * lower[j][k];
    }
  }
  return count * sum / 2;
}

double mr_bic_charge(size_t dims, double frames) {
  return (double)(mr_moment_count(dims) - 1) * log(fmax(frames, 2)) / 2;
}

double mr_bic_distance(const double *a, const double *b, size_t dims, double most) {
  double of_a = a[0] > most ? most / a[0] : 1, of_b = b[0] > most ? most / b[0] : 1;
  double both[MR_MOST_MOMENTS] = {0};
  for (size_t k = 0; k < mr_moment_count(dims); k++) both[k] = of_a * a[k] + of_b * b[k];
  double gain = mr_gaussian_cost(both, dims) - of_a * mr_gaussian_cost(a, dims) -
                of_b * mr_gaussian_cost(b, dims);
  return gain / mr_bic_charge(dims, of_a * a[0] + of_b * b[0]);
}
