/* What is done with a network's outputs. Every matrix is f32. */
#ifndef MR_MODELS_OUTPUTS_H
#define MR_MODELS_OUTPUTS_H

#include "base/matrix.h"

/* Scales each row to length 1. A row of zeros stays. */
void mr_unit_rows(mr_matrix rows, mr_matrix out);

/* out[i] is the cosine of row i and `query`, or 0 if either is zero. */
mr_status mr_cosines(mr_matrix rows, const float *query, float *out);

/* out[i,j] = x[i,j] - log of the sum of exp x[i,k], over k >= first_rival but for j itself. With
 * every column a rival, that is the log-odds of the softmax. `out` may have fewer columns. */
mr_status mr_log_odds(mr_matrix logits, size_t first_rival, mr_matrix out);

#endif
