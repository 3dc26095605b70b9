/* Concepts of which a shot shows at most one. */
#ifndef MR_CONCEPTS_COMPETE_H
#define MR_CONCEPTS_COMPETE_H

#include "base/matrix.h"

/* With odds o_c from separate detectors, and odds `none` that no concept is shown, P(c) is
 * o_c / (none + sum_k o_k). Both matrices are f32 log-odds; NaN stays NaN and does not compete. */
void mr_compete(mr_matrix log_odds, double none, mr_matrix out);

#endif
