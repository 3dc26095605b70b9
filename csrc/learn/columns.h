/* Arithmetic on matrices with a column for each concept or dimension. NaN means absent. */
#ifndef MR_LEARN_COLUMNS_H
#define MR_LEARN_COLUMNS_H

#include "base/matrix.h"

enum { MR_MEAN, MR_DEVIATION, MR_LOWEST, MR_HIGHEST, MR_SUMMARY_ROWS };

/* Fills those rows of `out` (f64) from a matrix of any type. An empty column gives zeros. */
mr_status mr_summarise_columns(mr_matrix values, mr_matrix out);

/* out = x scale + offset by column, or 1 / (1 + exp of that) with `sigmoid`. `out` is f32. */
void mr_scale_columns(mr_matrix values, const double *scales, const double *offsets, bool sigmoid,
                      mr_matrix out);

typedef enum {
  MR_MERGE_MEAN,
  MR_MERGE_MAX,
  MR_MERGE_MIN,
  MR_MERGE_PRODUCT,
  MR_MERGE_FIRST
} mr_merge;

/* Merges f32 matrices of one shape, element by element, over the values that are present. */
void mr_merge_elements(const mr_matrix *parts, size_t count, mr_merge rule, mr_matrix out);

/* Column j becomes `bins` columns of `out` (f32), with a 1 in the one that holds its value. The
 * bins divide [0, 1] evenly; an absent value is in none. */
void mr_bin_columns(mr_matrix values, size_t bins, mr_matrix out);

#endif
