#include "text/column.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

mr_status mr_column_append(mr_column *column, const void *rows, size_t count) {
  mr_matrix *matrix = &column->matrix;
  size_t needed = matrix->rows + count;
  if (needed >= INT32_MAX)
    return mr_fail(MR_EDATA, "too much text: an index holds under %d words", INT32_MAX);
  if (needed > column->capacity || !matrix->data) {
    size_t capacity = mr_min(needed + needed / 2 + 64, INT32_MAX - 1);
    void *grown = realloc(matrix->data, capacity * mr_row_bytes(*matrix));
    if (!grown) return mr_out_of_memory();
    matrix->data = grown;
    column->capacity = capacity;
  }
  memcpy(mr_row(*matrix, matrix->rows), rows, count * mr_row_bytes(*matrix));
  matrix->rows = needed;
  return MR_OK;
}

mr_status mr_zeroed_matrix(mr_matrix *matrix, mr_type type, size_t rows, size_t cols) {
  *matrix = (mr_matrix){mr_allocate_zeroed(rows, cols * mr_type_size(type)), rows, cols, type};
  return matrix->data ? MR_OK : mr_out_of_memory();
}
