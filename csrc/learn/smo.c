#include "learn/smo.h"

#include <math.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/interrupt.h"
#include "base/memory.h"

enum { VECTORS = 7, ITERATIONS_PER_POLL = 4096, MAX_ITERATIONS = 10000000 };

mr_status mr_smo_create(mr_smo *smo, const int8_t *labels, size_t count) {
  size_t stride = mr_round_up(count, MR_SMO_LANES);
  *smo = (mr_smo){.count = count, .stride = stride, .labels = labels};
  smo->kernel = mr_allocate_zeroed(count * stride, sizeof *smo->kernel);
  smo->coefficients = mr_allocate_zeroed(VECTORS * stride, sizeof *smo->coefficients);
  if (!smo->kernel || !smo->coefficients) return mr_out_of_memory();
  smo->residuals = smo->coefficients + stride;
  smo->low = smo->residuals + stride;
  smo->high = smo->low + stride;
  smo->diagonal = smo->high + stride;
  smo->rise_mask = smo->diagonal + stride;
  smo->fall_mask = smo->rise_mask + stride;
  return MR_OK;
}

void mr_smo_free(mr_smo *smo) {
  free(smo->kernel);
  free(smo->coefficients);
  *smo = (mr_smo){0};
}

static const float *kernel_row(const mr_smo *smo, size_t i) {
  return smo->kernel + i * smo->stride;
}

void mr_smo_mirror_kernel(mr_smo *smo) {
  enum { BAND = 16 }; /* rows read together, so that each write fills a cache line */
  for (size_t top = 0; top < smo->count; top += BAND)
    for (size_t k = 0, bottom = mr_min(top + BAND, smo->count); k < bottom; k++)
      for (size_t i = mr_max(top, k + 1); i < bottom; i++)
        smo->kernel[k * smo->stride + i] = smo->kernel[i * smo->stride + k];
}

void mr_smo_start(mr_smo *smo, const double *coefficients) {
  for (size_t i = 0; i < smo->count; i++) {
    smo->diagonal[i] = kernel_row(smo, i)[i];
    smo->residuals[i] = smo->labels[i];
    smo->coefficients[i] = coefficients ? coefficients[i] : 0;
  }
  for (size_t i = 0; i < smo->count; i++) {
    double coefficient = smo->coefficients[i];
    if (coefficient == 0) continue;
    const float *row = kernel_row(smo, i);
    for (size_t k = 0; k < smo->count; k++) smo->residuals[k] -= coefficient * row[k];
  }
}

static size_t update_plain(mr_smo *smo, const float *up, const float *down, double step,
                           double *violation) {
  size_t best = 0;
  double highest = -INFINITY, lowest = INFINITY;
  for (size_t k = 0; k < smo->count; k++) {
    double residual = smo->residuals[k] -= step * ((double)up[k] - down[k]);
    if (residual - smo->rise_mask[k] > highest) {
      highest = residual;
      best = k;
    }
    if (residual + smo->fall_mask[k] < lowest) lowest = residual;
  }
  *violation = highest - lowest;
  return best;
}

static double curvature(const mr_smo *smo, size_t i, size_t j) {
  double bend = smo->diagonal[i] + smo->diagonal[j] - 2 * (double)kernel_row(smo, i)[j];
  return bend > MR_SMO_LEAST_CURVATURE ? bend : MR_SMO_LEAST_CURVATURE;
}

static size_t partner_plain(const mr_smo *smo, size_t i) {
  size_t best = 0;
  double most = 0;
  for (size_t k = 0; k < smo->count; k++) {
    double lead = smo->residuals[i] - (smo->residuals[k] + smo->fall_mask[k]);
    double gain = lead > 0 ? lead * lead / curvature(smo, i, k) : 0;
    if (gain > most) {
      most = gain;
      best = k;
    }
  }
  return best;
}

static void set_masks(mr_smo *smo, size_t i) {
  smo->rise_mask[i] = smo->coefficients[i] < smo->high[i] ? 0 : INFINITY;
  smo->fall_mask[i] = smo->coefficients[i] > smo->low[i] ? 0 : INFINITY;
}

/* Moves weight from j to i, landing exactly on a bound that it reaches. */
static double move_pair(mr_smo *smo, size_t i, size_t j) {
  double *c = smo->coefficients, room_i = smo->high[i] - c[i], room_j = c[j] - smo->low[j];
  double step = (smo->residuals[i] - smo->residuals[j]) / curvature(smo, i, j);
  step = fmin(step, fmin(room_i, room_j));
  c[i] = step == room_i ? smo->high[i] : c[i] + step;
  c[j] = step == room_j ? smo->low[j] : c[j] - step;
  set_masks(smo, i);
  set_masks(smo, j);
  return step;
}

/* As in LIBSVM: the mean over free vectors, or else the middle of the interval that is optimal. */
static double find_bias(const mr_smo *smo) {
  double sum = 0, free_count = 0, highest = -INFINITY, lowest = INFINITY;
  for (size_t k = 0; k < smo->count; k++) {
    bool rises = smo->rise_mask[k] == 0, falls = smo->fall_mask[k] == 0;
    if (rises && falls) {
      sum += smo->residuals[k];
      free_count++;
    }
    if (rises && smo->residuals[k] > highest) highest = smo->residuals[k];
    if (falls && smo->residuals[k] < lowest) lowest = smo->residuals[k];
  }
  if (free_count > 0) return sum / free_count;
  return isfinite(highest + lowest) ? (highest + lowest) / 2 : 0;
}

mr_status mr_smo_solve(mr_smo *smo, double tolerance) {
  mr_smo_update *update = MR_PICK_AVX2(mr_smo_update_avx2, update_plain);
  mr_smo_partner *partner = MR_PICK_AVX2(mr_smo_partner_avx2, partner_plain);
  for (size_t k = 0; k < smo->stride; k++) set_masks(smo, k);
  double violation;
  size_t i = update(smo, smo->kernel, smo->kernel, 0, &violation);
  for (size_t iteration = 1; violation >= tolerance && iteration < MAX_ITERATIONS; iteration++) {
    if (iteration % ITERATIONS_PER_POLL == 0) MR_TRY(mr_check_interrupt());
    size_t j = partner(smo, i);
    double step = move_pair(smo, i, j);
    i = update(smo, kernel_row(smo, i), kernel_row(smo, j), step, &violation);
  }
  smo->bias = find_bias(smo);
  return MR_OK;
}
