#include "base/matrix.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

/* These loops are written for the compiler's vectoriser, once for each width. */
#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC optimize("O3")
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

const char *const mr_type_names[] = {"f32", "f64", "i32", "i8", "u8", "root8", NULL};

size_t mr_type_size(mr_type type) {
  static const size_t sizes[] = {4, 8, 4, 1, 1, 1};
  return sizes[type];
}

static inline double root8_scale(const uint8_t *codes, size_t count) {
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++) total += (uint32_t)(codes[i] * codes[i]);
  return total ? 1.0 / (double)total : 0;
}

static inline double rounded(double value, double low, double high) {
  return isnan(value) ? 0 : nearbyint(value < low ? low : value > high ? high : value);
}

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-signed-char-misuse,*-roundings)
#define EACH_COLUMN(statement)                                                                     \
  for (size_t i = 0; i < m.cols; i++) statement;                                                   \
  break

#define DEFINE_ROW_ACCESS(real, name, root)                                                        \
  VECTORISED void mr_read_##name(mr_matrix m, size_t row, real *restrict out) {                    \
    const void *in = mr_row(m, row);                                                               \
    const uint8_t *codes = in;                                                                     \
    real scale = m.type == MR_ROOT8 ? (real)root8_scale(codes, m.cols) : 1;                        \
    switch (m.type) {                                                                              \
    case MR_F32:                                                                                   \
      EACH_COLUMN(out[i] = ((const float *)in)[i]);                                                \
    case MR_F64:                                                                                   \
      EACH_COLUMN(out[i] = (real)((const double *)in)[i]);                                         \
    case MR_I32:                                                                                   \
      EACH_COLUMN(out[i] = (real)((const int32_t *)in)[i]);                                        \
    case MR_I8:                                                                                    \
      EACH_COLUMN(out[i] = ((const int8_t *)in)[i]);                                               \
    case MR_U8:                                                                                    \
      EACH_COLUMN(out[i] = codes[i]);                                                              \
    case MR_ROOT8:                                                                                 \
      EACH_COLUMN(out[i] = (real)(codes[i] * codes[i]) * scale);                                   \
    }                                                                                              \
  }                                                                                                \
  VECTORISED void mr_write_##name(mr_matrix m, size_t row, const real *restrict in) {              \
    void *out = mr_row(m, row);                                                                    \
    real top = 0;                                                                                  \
    for (size_t i = 0; m.type == MR_ROOT8 && i < m.cols; i++) top = in[i] > top ? in[i] : top;     \
    switch (m.type) {                                                                              \
    case MR_F32:                                                                                   \
      EACH_COLUMN(((float *)out)[i] = (float)in[i]);                                               \
    case MR_F64:                                                                                   \
      EACH_COLUMN(((double *)out)[i] = in[i]);                                                     \
    case MR_I32:                                                                                   \
      EACH_COLUMN(((int32_t *)out)[i] = (int32_t)rounded(in[i], INT32_MIN, INT32_MAX));            \
    case MR_I8:                                                                                    \
      EACH_COLUMN(((int8_t *)out)[i] = (int8_t)rounded(in[i], INT8_MIN, INT8_MAX));                \
    case MR_U8:                                                                                    \
      EACH_COLUMN(((uint8_t *)out)[i] = (uint8_t)rounded(in[i], 0, UINT8_MAX));                    \
    case MR_ROOT8:                                                                                 \
      EACH_COLUMN(((uint8_t *)out)[i] =                                                            \
                      in[i] / top > 0 ? (uint8_t)(255 * root(in[i] / top) + 0.5F) : 0);            \
    }                                                                                              \
  }

DEFINE_ROW_ACCESS(float, floats, sqrtf)
DEFINE_ROW_ACCESS(double, doubles, sqrt)
// NOLINTEND(bugprone-macro-parentheses,bugprone-signed-char-misuse,*-roundings)

typedef struct {
  mr_matrix from, to;
  size_t rows_per_task;
} conversion;

static mr_status convert_rows(void *context, size_t index, size_t worker) {
  (void)worker;
  const conversion *job = context;
  MR_SCOPED double *values = mr_allocate(job->from.cols, sizeof *values);
  if (!values) return mr_out_of_memory();
  size_t first = index * job->rows_per_task;
  for (size_t row = first; row < mr_min(first + job->rows_per_task, job->from.rows); row++) {
    if (job->to.type == MR_F32) {
      mr_read_floats(job->from, row, mr_row(job->to, row));
    } else {
      mr_read_doubles(job->from, row, values);
      mr_write_doubles(job->to, row, values);
    }
  }
  return MR_OK;
}

mr_status mr_convert(mr_matrix from, mr_matrix to) {
  if (from.type == to.type) {
    memcpy(to.data, from.data, mr_matrix_bytes(from));
    return MR_OK;
  }
  conversion job = {from, to, mr_ceil_div(1 << 18, mr_max(from.cols, 1))};
  return mr_parallel_for(mr_ceil_div(from.rows, job.rows_per_task), convert_rows, &job);
}

static inline void transpose_elements(mr_matrix from, char *out, size_t size) {
  enum { BAND = 32 }; /* rows whose cache lines stay resident across a sweep of the columns */
  const char *in = from.data;
  for (size_t band = 0; band < from.rows; band += BAND)
    for (size_t col = 0; col < from.cols; col++)
      for (size_t row = band; row < mr_min(band + BAND, from.rows); row++)
        memcpy(out + (col * from.rows + row) * size, in + (row * from.cols + col) * size, size);
}

void mr_transpose(mr_matrix from, mr_matrix to) {
  size_t size = mr_type_size(from.type); /* constant sizes turn memcpy into one move */
  if (size == 1) transpose_elements(from, to.data, 1);
  if (size == 4) transpose_elements(from, to.data, 4);
  if (size == 8) transpose_elements(from, to.data, 8);
}

VECTORISED size_t mr_first_nonfinite_row(mr_matrix m) {
  if (m.type != MR_F32 && m.type != MR_F64) return m.rows;
  for (size_t row = 0; row < m.rows; row++) {
    const float *floats = mr_row(m, row);
    const double *doubles = mr_row(m, row);
    int found = 0;
    if (m.type == MR_F32)
      for (size_t i = 0; i < m.cols; i++) found |= !isfinite(floats[i]);
    else
      for (size_t i = 0; i < m.cols; i++) found |= !isfinite(doubles[i]);
    if (found) return row;
  }
  return m.rows;
}
