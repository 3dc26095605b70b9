/* Linear detectors on rows of bytes, in integer arithmetic. */
#ifndef MR_CONCEPTS_PROJECT_H
#define MR_CONCEPTS_PROJECT_H

#include "base/matrix.h"

/* Two products of a byte and a weight then fit the 16 bits in which vpmaddubsw adds them. */
enum { MR_MOST_WEIGHT = 63 };

/* A tile covers MR_TILE_ROWS rows, MR_TILE_WEIGHTS rows of weights and up to MR_TILE_DIMS columns,
 * over which a 32-bit sum cannot overflow. */
enum { MR_TILE_ROWS = 5, MR_TILE_WEIGHTS = 2, MR_TILE_DIMS = 4096 };

typedef void mr_tile_products(const uint8_t *const rows[MR_TILE_ROWS],
                              const int8_t *const weights[MR_TILE_WEIGHTS], size_t dims,
                              int32_t sums[MR_TILE_ROWS][MR_TILE_WEIGHTS]);
mr_tile_products mr_tile_products_plain, mr_tile_products_avx2, mr_tile_products_vnni;

/* out[i, c] = rows[i] . weights[c], where `rows` is u8 or root8, `weights` is i8 within
 * +-MR_MOST_WEIGHT and `out` is f32. A root8 row counts as its codes scaled to unit length, which
 * are the square roots of its histogram. */
mr_status mr_project_bytes(mr_matrix rows, mr_matrix weights, mr_matrix out);

/* Columns `first` on of the vectors that mr_project_bytes takes the rows for, less their `means`.
 * `out` is f32. */
void mr_centred_vectors(mr_matrix rows, size_t first, mr_matrix out, double *means);

#endif
