#include "rank/kernels.h"

#include <math.h>

static double apply(mr_operator op, double x, double y) {
  switch (op) {
  case MR_ADD:
    return x + y;
  case MR_SUBTRACT:
    return x - y;
  case MR_MULTIPLY:
    return x * y;
  case MR_DIVIDE:
    return y == 0 ? NAN : x / y;
  case MR_MIN:
    return x < y ? x : y;
  case MR_MAX:
    return x > y ? x : y;
  case MR_LESS:
    return x < y;
  case MR_AT_MOST:
    return x <= y;
  case MR_EQUAL:
    return x == y;
  case MR_WHERE:
    return y == 0 ? NAN : x;
  case MR_POWER:
    return pow(x, y);
  case MR_EXP:
    return exp(x);
  case MR_LOG:
    return x > 0 ? log(x) : NAN;
  }
  return NAN;
}

void mr_operate_plain(mr_operation how, const double *x, const double *y, size_t n, double *z) {
  for (size_t i = 0; i < n; i++) {
    int has_x = x && !isnan(x[i]), has_y = y && !isnan(y[i]);
    double a = has_x ? x[i] : how.x_stand_in, b = has_y ? y[i] : how.y_stand_in;
    z[i] = (has_x || has_y) && !isunordered(a, b) ? apply(how.op, a, b) : NAN;
  }
}

void mr_rescale_plain(mr_scaling how, const double *x, size_t n, double *z) {
  for (size_t i = 0; i < n; i++) z[i] = (x[i] - how.shift) / how.divisor * how.weight;
}

void mr_summarise_plain(const double *values, size_t n, mr_summary *summary) {
  mr_summary s = *summary;
  for (size_t i = 0; i < n; i++) {
    s.count += !isnan(values[i]);
    s.lowest = values[i] < s.lowest ? values[i] : s.lowest;
    s.highest = values[i] > s.highest ? values[i] : s.highest;
  }
  *summary = s;
}

size_t mr_reaching_plain(const double *values, size_t n, double bar, uint16_t *indices) {
  size_t found = 0;
  for (size_t i = 0; i < n; i++)
    if (values[i] >= bar) indices[found++] = i;
  return found;
}
