#include "learn/columns.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

mr_status mr_summarise_columns(mr_matrix values, mr_matrix out) {
  MR_SCOPED double *row = mr_allocate_zeroed(values.cols, 3 * sizeof *row);
  if (!row) return mr_out_of_memory();
  double *counts = row + values.cols, *origins = counts + values.cols;
  double *mean = mr_row(out, MR_MEAN), *deviation = mr_row(out, MR_DEVIATION);
  double *lowest = mr_row(out, MR_LOWEST), *highest = mr_row(out, MR_HIGHEST);
  memset(out.data, 0, mr_matrix_bytes(out));
  for (size_t i = 0; i < values.rows; i++) {
    mr_read_doubles(values, i, row);
    for (size_t j = 0; j < values.cols; j++) {
      if (isnan(row[j])) continue;
      /* Measuring from the first value keeps the sum of squares from cancelling. */
      if (counts[j]++ == 0) origins[j] = lowest[j] = highest[j] = row[j];
      mean[j] += row[j] - origins[j];
      deviation[j] += (row[j] - origins[j]) * (row[j] - origins[j]);
      lowest[j] = row[j] < lowest[j] ? row[j] : lowest[j];
      highest[j] = row[j] > highest[j] ? row[j] : highest[j];
    }
  }
  for (size_t j = 0; j < values.cols; j++) {
    double count = fmax(counts[j], 1), shift = mean[j] / count;
    deviation[j] = sqrt(fmax(deviation[j] / count - shift * shift, 0));
    mean[j] = origins[j] + shift;
  }
  return MR_OK;
}

void mr_scale_columns(mr_matrix values, const double *scales, const double *offsets, bool sigmoid,
                      mr_matrix out) {
  for (size_t i = 0; i < values.rows; i++) {
    float *row = mr_row(out, i);
    mr_read_floats(values, i, row);
    for (size_t j = 0; j < values.cols; j++) {
      double x = row[j] * scales[j] + offsets[j];
      row[j] = (float)(sigmoid ? 1 / (1 + exp(x)) : x);
    }
  }
}

static double merged(mr_merge rule, double so_far, double value) {
  switch (rule) {
  case MR_MERGE_MEAN:
    return so_far + value;
  case MR_MERGE_MAX:
    return value > so_far ? value : so_far;
  case MR_MERGE_MIN:
    return value < so_far ? value : so_far;
  case MR_MERGE_PRODUCT:
    return so_far * value;
  default:
    return so_far;
  }
}

void mr_merge_elements(const mr_matrix *parts, size_t count, mr_merge rule, mr_matrix out) {
  for (size_t at = 0; at < out.rows * out.cols; at++) {
    double result = NAN, present = 0;
    for (size_t k = 0; k < count; k++) {
      float value = ((const float *)parts[k].data)[at];
      if (!isnan(value)) result = present++ ? merged(rule, result, value) : value;
    }
    ((float *)out.data)[at] = (float)(rule == MR_MERGE_MEAN && present ? result / present : result);
  }
}

void mr_bin_columns(mr_matrix values, size_t bins, mr_matrix out) {
  memset(out.data, 0, mr_matrix_bytes(out));
  for (size_t at = 0; at < values.rows * values.cols; at++) {
    double place = ((const float *)values.data)[at] * (double)bins;
    if (!isnan(place))
      ((float *)out.data)[at * bins + (size_t)fmin(fmax(place, 0), (double)bins - 1)] = 1;
  }
}
