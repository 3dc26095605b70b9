/* The first stage of a nearest-neighbour query: a scan of signed-byte codes. */
#ifndef MR_NEAREST_SCAN_H
#define MR_NEAREST_SCAN_H

#include "base/matrix.h"

/* 255^2 for each dimension must fit an int32_t. */
enum { MR_MAX_CODE_BYTES = 32768 };

/* Visits the blocks' rows of `dims` bytes in parallel, a stretch at a time. `first` is the number
 * of a stretch's first row, from 0, with the blocks taken as one matrix. */
typedef void mr_stretch_visitor(const void *context, mr_matrix codes, size_t first);
mr_status mr_for_stretches(const mr_matrix *blocks, size_t count, size_t dims,
                           mr_stretch_visitor *visit, const void *context);

/* nearest[i] = min(nearest[i], |codes[i] - query|^2), for `rows` rows of `dims` bytes. */
typedef void mr_scan_kernel(const int8_t *codes, size_t rows, size_t dims, const int16_t *query,
                            int32_t *nearest);
mr_scan_kernel mr_scan_plain, mr_scan_avx2;

/* For every row of the blocks, taken as one matrix, its squared distance to the nearest query. */
mr_status mr_scan_codes(const mr_matrix *blocks, size_t count, mr_matrix queries, int32_t *nearest);

/* Writes, ascending and from 1, the rows worth measuring exactly to find the `wanted` nearest:
 * those, and the rows that rounding to bytes may have pushed out, `room` at most. */
mr_status mr_shortlist(const int32_t *nearest, size_t rows, size_t dims, size_t wanted,
                       int32_t *out, size_t room, size_t *count);

#endif
