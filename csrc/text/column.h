/* Matrices that own their data and grow a row at a time. */
#ifndef MR_TEXT_COLUMN_H
#define MR_TEXT_COLUMN_H

#include "base/matrix.h"

/* Starts as {.matrix = {.cols = ..., .type = ...}}. Release matrix.data with free(). */
typedef struct {
  mr_matrix matrix;
  size_t capacity;
} mr_column;

/* Adds `count` rows, copied from `rows`. */
mr_status mr_column_append(mr_column *column, const void *rows, size_t count);

static inline mr_status mr_column_push(mr_column *column, int32_t value) {
  if (column->matrix.rows == column->capacity) return mr_column_append(column, &value, 1);
  ((int32_t *)column->matrix.data)[column->matrix.rows++] = value;
  return MR_OK;
}

static inline int32_t *mr_integers(mr_matrix matrix) { return matrix.data; }

/* Gives `matrix` zeroed data of that shape. Release it with free(). */
mr_status mr_zeroed_matrix(mr_matrix *matrix, mr_type type, size_t rows, size_t cols);

#endif
