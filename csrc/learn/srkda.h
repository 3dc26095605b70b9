/* Spectral regression kernel discriminant analysis (Cai, He and Han 2007): for each concept, solve
 * (K + delta I) c = t on its labelled examples; score(x) = sum_i c_i k(x, x_i).
 * The kernel is f32, the labels i8 and the results f64, examples x concepts. Entries of unlabelled
 * examples are left as they are. */
#ifndef MR_LEARN_SRKDA_H
#define MR_LEARN_SRKDA_H

#include "base/matrix.h"

mr_status mr_srkda_fit(mr_matrix kernel, mr_matrix labels, double delta, mr_matrix coefficients);

/* The score of each example had its group been left out, with the same t and without refitting:
 * t_I - (G_II)^-1 c_I for group I, where G = (K + delta I)^-1. */
mr_status mr_srkda_leave_groups_out(mr_matrix kernel, mr_matrix labels, const int32_t *groups,
                                    double delta, mr_matrix scores);

#endif
