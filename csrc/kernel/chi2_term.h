/* One bin of the chi-square distance, for the CPU and the GPU alike. */
#ifndef MR_KERNEL_CHI2_TERM_H
#define MR_KERNEL_CHI2_TERM_H

#include <float.h>

#include "codebook/grid.h"

/* FLT_MIN makes 0 / 0 equal 0. Dividing first keeps the square from overflowing. */
MR_SHARED float mr_chi2_term(float x, float y) { return (x - y) * ((x - y) / (x + y + FLT_MIN)); }

#endif
