/* The earth mover's distance (Rubner et al. 2000) between signatures. */
#ifndef MR_LEARN_EMD_H
#define MR_LEARN_EMD_H

#include "base/matrix.h"

enum { MR_MAX_SIGNATURE_CLUSTERS = 1024 };

/* out[i][j] (f32) is the least mean Euclidean distance over which the mass of a's row i must move
 * to become b's row j. A row (f32) lists clusters, each a weight and then `dims` coordinates.
 * Weights are scaled to sum to 1; zeros pad short signatures. If a and b are the same data, half
 * of the work is done. MR_EDATA for a negative weight or a row without weight. */
mr_status mr_emd(mr_matrix a, mr_matrix b, size_t dims, mr_matrix out);

#endif
