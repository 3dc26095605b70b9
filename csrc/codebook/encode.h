/* From a frame's descriptors to its histogram of words over a spatial pyramid. */
#ifndef MR_CODEBOOK_ENCODE_H
#define MR_CODEBOOK_ENCODE_H

#include "codebook/words.h"

enum { MR_MAX_LEVELS = 8, MR_MAX_LEVEL_SIDE = 16 };

/* Each level cuts the frame into a grid of cells, numbered row by row. */
typedef struct {
  struct {
    size_t columns, rows;
  } levels[MR_MAX_LEVELS];
  size_t count;
} mr_pyramid;

size_t mr_pyramid_cells(const mr_pyramid *pyramid);

/* descriptors[f] is u8, n x book->dims; points[f] is f32, n x 2 or more, and starts with x and y as
 * fractions of the frame. Row f of `out` gets book->words bins for each cell. A level weighs in
 * proportion to its cells, and the row sums to 1, or to 0 without descriptors.
 * sigma is in grid units; 0 assigns hard. */
mr_status mr_encode(const mr_codebook *book, double sigma, const mr_pyramid *pyramid,
                    const mr_matrix *descriptors, const mr_matrix *points, mr_matrix out);

/* MR_EARGUMENT unless the matrix is empty, or u8 and as wide as the words. */
mr_status mr_check_descriptors(const mr_codebook *book, mr_matrix descriptors);

#endif
