/* Row-major matrices. The data is borrowed, and aligned only to its element size. */
#ifndef MR_BASE_MATRIX_H
#define MR_BASE_MATRIX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

/* MR_ROOT8 holds histograms at a byte a bin: q = round(255 sqrt(h / max h)), read back as
 * q^2 / sum q^2. Rounding is even in sqrt(h), which is the scale on which chi-square compares
 * bins, and a row sums to 1 without a stored scale. */
typedef enum { MR_F32, MR_F64, MR_I32, MR_I8, MR_U8, MR_ROOT8 } mr_type;

/* In the order of mr_type, ending in NULL. */
extern const char *const mr_type_names[];

typedef struct {
  void *data;
  size_t rows, cols;
  mr_type type;
} mr_matrix;

size_t mr_type_size(mr_type type);

static inline size_t mr_row_bytes(mr_matrix m) { return m.cols * mr_type_size(m.type); }
static inline size_t mr_matrix_bytes(mr_matrix m) { return m.rows * mr_row_bytes(m); }
static inline void *mr_row(mr_matrix m, size_t row) {
  return (char *)m.data + row * mr_row_bytes(m);
}
static inline mr_matrix mr_slice(mr_matrix m, size_t first_row, size_t rows) {
  return (mr_matrix){mr_row(m, first_row), rows, m.cols, m.type};
}

/* The values of a row of any type. */
void mr_read_floats(mr_matrix m, size_t row, float *out);
void mr_read_doubles(mr_matrix m, size_t row, double *out);

/* Stores a row. Integer types round and saturate; NaN becomes 0 there. */
void mr_write_floats(mr_matrix m, size_t row, const float *values);
void mr_write_doubles(mr_matrix m, size_t row, const double *values);

/* Copies between matrices of one shape and any types. */
mr_status mr_convert(mr_matrix from, mr_matrix to);

/* `to` is from.cols x from.rows, of the same type, which is not MR_ROOT8. */
void mr_transpose(mr_matrix from, mr_matrix to);

/* The first row holding NaN or an infinity, or m.rows. */
size_t mr_first_nonfinite_row(mr_matrix m);

#endif
