#include "concepts/mean.h"

#include <math.h>

void mr_weighted_mean(const mr_matrix *parts, mr_matrix weights, mr_matrix out) {
  for (size_t at = 0; at < out.rows * out.cols; at++) {
    double weighted = 0, total = 0, plain = 0, present = 0;
    for (size_t k = 0; k < weights.rows; k++) {
      float value = ((const float *)parts[k].data)[at];
      if (isnan(value)) continue;
      double weight = ((const double *)mr_row(weights, k))[at % out.cols];
      weighted += weight * value;
      total += weight;
      plain += value;
      present++;
    }
    ((float *)out.data)[at] = total > 0     ? (float)(weighted / total)
                              : present > 0 ? (float)(plain / present)
                                            : NAN;
  }
}
