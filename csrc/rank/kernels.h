/* The loops over blocks of scores. NaN is an absent score. */
#ifndef MR_RANK_KERNELS_H
#define MR_RANK_KERNELS_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
  MR_ADD,
  MR_SUBTRACT,
  MR_MULTIPLY,
  MR_DIVIDE, /* absent where the divisor is 0 */
  MR_MIN,
  MR_MAX,
  MR_LESS, /* comparisons give 1 or 0 */
  MR_AT_MOST,
  MR_EQUAL,
  MR_WHERE, /* x where y is not 0 */
  MR_POWER, /* from here on, too slow to compute twice */
  MR_EXP,   /* of x */
  MR_LOG,
} mr_operator;

/* z = x op y. An absent operand is replaced by its stand-in, and z is absent if that is NaN or if
 * both are absent. A NULL operand is absent throughout, which makes its stand-in a constant. */
typedef struct {
  mr_operator op;
  double x_stand_in, y_stand_in;
} mr_operation;

/* Of the scores that are present. With none, lowest is +infinity and highest -infinity. */
typedef struct {
  size_t count;
  double lowest, highest;
} mr_summary;

/* z may be x or y. */
void mr_operate_plain(mr_operation how, const double *x, const double *y, size_t n, double *z);
void mr_operate_avx2(mr_operation how, const double *x, const double *y, size_t n, double *z);

/* z = (x - shift) / divisor * weight, rounded after each step: a weighted normalisation in one
 * loop. The divisor is not 0, and z may be x. */
typedef struct {
  double shift, divisor, weight;
} mr_scaling;

void mr_rescale_plain(mr_scaling how, const double *x, size_t n, double *z);
void mr_rescale_avx2(mr_scaling how, const double *x, size_t n, double *z);

/* Adds the values to a summary. */
void mr_summarise_plain(const double *values, size_t n, mr_summary *summary);
void mr_summarise_avx2(const double *values, size_t n, mr_summary *summary);

/* Lists the indices whose value is at least `bar`, and returns their number. */
size_t mr_reaching_plain(const double *values, size_t n, double bar, uint16_t *indices);
size_t mr_reaching_avx2(const double *values, size_t n, double bar, uint16_t *indices);

#endif
