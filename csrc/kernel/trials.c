#include "kernel/trials.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"

#define differs(what) mr_fail(MR_ESYSTEM, "its %s differ from the CPU's", what)

/* Every seventh row repeats the one before, which makes ties. */
static void fill_bytes(mr_random *random, mr_matrix m, bool extreme) {
  for (size_t row = 0; row < m.rows; row++) {
    uint8_t *bytes = mr_row(m, row);
    for (size_t i = 0; i < m.cols; i++)
      bytes[i] = extreme ? UINT8_MAX * (row < 2 ? row : mr_random_below(random, 2))
                         : mr_random_below(random, UINT8_MAX + 1);
    if (row % 7 == 6) memcpy(bytes, mr_row(m, row - 1), m.cols);
  }
}

static mr_status try_nearest(const mr_kernels *kernels, const mr_codebook *book,
                             mr_descriptors descriptors, size_t keep) {
  size_t count = descriptors.count * keep;
  MR_SCOPED mr_match *expected = mr_allocate_zeroed(2 * count, sizeof *expected);
  if (!expected) return mr_out_of_memory();
  mr_match *got = expected + count;
  MR_TRY(mr_nearest_cpu(book, descriptors, keep, expected));
  MR_TRY(kernels->nearest(book, descriptors, keep, got));
  return memcmp(expected, got, count * sizeof *got) == 0 ? MR_OK : differs("nearest words");
}

static mr_status try_pool(const mr_kernels *kernels, const mr_codebook *book,
                          mr_descriptors descriptors, double sigma) {
  MR_SCOPED size_t *starts = mr_allocate_zeroed(descriptors.count + 1, sizeof *starts);
  if (!starts) return mr_out_of_memory();
  mr_groups groups = {descriptors, starts, 0};
  for (size_t size = 1; starts[groups.count] < descriptors.count; groups.count++) {
    starts[groups.count + 1] = mr_min(starts[groups.count] + size, descriptors.count);
    size = mr_min(3 * size, MR_MAX_GROUP);
  }
  size_t count = groups.count * book->words;
  MR_SCOPED float *expected = mr_allocate_zeroed(3 * count, sizeof *expected);
  if (!expected) return mr_out_of_memory();
  float *got = expected + count, *again = got + count;
  mr_softness softness = mr_softness_of(sigma, book->words);
  MR_TRY(mr_pool_cpu(book, groups, softness, expected));
  MR_TRY(kernels->pool(book, groups, softness, got));
  MR_TRY(kernels->pool(book, groups, softness, again));
  for (size_t group = 0; group < groups.count; group++) {
    double error = 0;
    for (size_t i = group * book->words; i < (group + 1) * book->words; i++) {
      if (got[i] != again[i]) return mr_fail(MR_ESYSTEM, "its histograms vary from run to run");
      error += fabsf(got[i] - expected[i]);
    }
    if (!(error <= 1e-4 * (double)(starts[group + 1] - starts[group])))
      return differs("histograms");
  }
  return MR_OK;
}

mr_status mr_try_assignment(const mr_kernels *kernels, mr_assignment_trial trial) {
  MR_SCOPED uint8_t *bytes = mr_allocate(trial.words + trial.rows, trial.dims);
  MR_SCOPED const uint8_t **rows = mr_allocate(trial.rows, sizeof *rows);
  if (!bytes || !rows) return mr_out_of_memory();
  mr_matrix words = {bytes, trial.words, trial.dims, MR_U8};
  mr_matrix values = {mr_row(words, trial.words), trial.rows, trial.dims, MR_U8};
  mr_random random = mr_random_stream(trial.rows, trial.words);
  fill_bytes(&random, words, trial.extreme);
  fill_bytes(&random, values, trial.extreme);
  for (size_t row = 0; row < trial.rows; row++) rows[row] = mr_row(values, trial.rows - 1 - row);
  mr_descriptors descriptors = {rows, trial.rows};
  __attribute__((cleanup(mr_codebook_close))) mr_codebook book;
  MR_TRY(mr_codebook_open(words, &book));
  MR_TRY(try_nearest(kernels, &book, descriptors, 1));
  MR_TRY(try_nearest(kernels, &book, descriptors, mr_min(book.panels, MR_MAX_SHORTLIST)));
  return try_pool(kernels, &book, descriptors, trial.sigma);
}

/* A third of the bins are empty, as is the third row. The second row nearly equals the first. */
static void fill_histograms(mr_random *random, mr_matrix m, float scale, float *values) {
  for (size_t row = 0; row < m.rows; row++) {
    for (size_t i = 0; i < m.cols; i++) {
      float fresh = fmaxf(0, 1.5F * (float)mr_random_uniform(random) - 0.5F) * scale;
      values[i] = row == 1 ? 0.99F * values[i] : row == 2 ? 0 : fresh;
    }
    mr_write_floats(m, row, values);
  }
}

mr_status mr_try_chi2(const mr_kernels *kernels, mr_chi2_trial trial) {
  size_t width = trial.b_rows ? trial.b_rows : trial.a_rows, count = trial.a_rows * width;
  MR_SCOPED float *values =
      mr_allocate((1 + trial.a_rows + trial.b_rows) * trial.cols, sizeof *values);
  MR_SCOPED float *expected = mr_allocate_zeroed(2 * count, sizeof *expected);
  if (!values || !expected) return mr_out_of_memory();
  mr_matrix a = {values + trial.cols, trial.a_rows, trial.cols, trial.a_type};
  mr_matrix b = {values + (1 + a.rows) * trial.cols, trial.b_rows, trial.cols, trial.b_type};
  mr_random random = mr_random_stream(trial.a_rows, trial.cols);
  fill_histograms(&random, a, trial.scale, values);
  fill_histograms(&random, b, trial.scale, values);
  if (trial.b_rows == 0) b = a;
  float *got = expected + count;
  MR_TRY(mr_chi2_cpu(a, b, expected));
  MR_TRY(kernels->chi2(a, b, got));
  for (size_t i = 0; i < count; i++) {
    bool lopsided = trial.b_rows == 0 && got[i] != got[i % width * width + i / width];
    if (lopsided || !(fabsf(got[i] - expected[i]) <= 2e-4F * expected[i]))
      return differs("chi-square distances");
  }
  return MR_OK;
}

mr_status mr_quick_trials(const mr_kernels *kernels) {
  MR_TRY(mr_try_assignment(kernels, (mr_assignment_trial){45, 301, 128, 200, false}));
  MR_TRY(mr_try_assignment(kernels, (mr_assignment_trial){33, 37, 389, 400, true}));
  MR_TRY(mr_try_chi2(kernels, (mr_chi2_trial){9, 70, 75, MR_F32, MR_ROOT8, 0.03F}));
  return mr_try_chi2(kernels, (mr_chi2_trial){67, 0, 45, MR_ROOT8, MR_ROOT8, 1});
}
