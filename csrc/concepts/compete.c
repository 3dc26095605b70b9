#include "concepts/compete.h"

#include <math.h>

static double odds_of(float log_odds) {
  const float MOST = 80; /* keeps the sums finite */
  return isnan(log_odds) ? 0 : expf(fminf(log_odds, MOST));
}

void mr_compete(mr_matrix log_odds, double none, mr_matrix out) {
  for (size_t i = 0; i < out.rows; i++) {
    const float *row = mr_row(log_odds, i);
    /* The leader is summed apart: taking it from a total that it dominates would leave noise. */
    size_t leader = 0;
    for (size_t c = 1; c < out.cols; c++)
      if (row[c] > row[leader] || isnan(row[leader])) leader = c;
    double rest = none;
    for (size_t c = 0; c < out.cols; c++) rest += c == leader ? 0 : odds_of(row[c]);
    for (size_t c = 0; c < out.cols; c++) {
      double others = c == leader ? rest : rest + odds_of(row[leader]) - odds_of(row[c]);
      ((float *)mr_row(out, i))[c] = row[c] - (float)log(others);
    }
  }
}
