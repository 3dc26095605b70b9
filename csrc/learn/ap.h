/* Average precision on labelled examples, by which learners choose their parameters. */
#ifndef MR_LEARN_AP_H
#define MR_LEARN_AP_H

#include "base/matrix.h"

/* Element i of both arrays is at i * stride. Examples labelled 0 or scored NaN are left out.
 * Equal scores share the precision at the end of their run, so the order of the examples does not
 * matter. *ap is NaN when no positive remains. */
mr_status mr_labelled_ap(const float *scores, const int8_t *labels, size_t count, size_t stride,
                         double *ap);

#endif
