/* Random subspace bagging (IBM, TRECVID 2008, algorithm 1): its base models, which are RBF SVMs on
 * balanced bootstrap samples of one feature, their scoring, and their selection. */
#ifndef MR_LEARN_RSBAG_H
#define MR_LEARN_RSBAG_H

#include "learn/rsbag_space.h"

/* Draws `samples` positives and as many negatives for each column of `labels` (i8), with
 * replacement. `draws` (i32, of the same shape) counts each example's draws, negated for a
 * negative: a repeat becomes a higher cost, which gives the same SVM from a smaller problem.
 * A column that lacks a class gets none. */
mr_status mr_rsbag_draw(mr_matrix labels, size_t samples, uint64_t seed, mr_matrix draws);

/* Grid points are numbered from 0, with the last list changing fastest. */
typedef struct {
  const mr_space *spaces;
  const double *gammas;
  const double *ratios; /* of a positive's cost to a negative's */
  const double *costs;  /* ascending */
  size_t space_count, gamma_count, ratio_count, cost_count;
} mr_rsbag_grid;

static inline size_t mr_rsbag_points(const mr_rsbag_grid *grid) {
  return grid->space_count * grid->gamma_count * grid->ratio_count * grid->cost_count;
}

/* score(x) = bias + sum_i coefficients[i] exp(-gamma |x - row rows[i]|^2), in one space. */
typedef struct {
  size_t point;
  double ap; /* the mean over folds, or NaN */
  double bias;
  size_t count;
  int32_t *rows; /* from 1. Both arrays are the caller's, with room for every drawn example. */
  float *coefficients;
} mr_rsbag_base;

/* Trains a base model for each column of `draws`, at its `point`. If `folds` (i8, of the same
 * shape; 0 is never held out) has rows, that point is first replaced by the best in
 * cross-validation. `grid_ap` then receives the AP of every column at every point. */
mr_status mr_rsbag_train(mr_matrix features, mr_matrix draws, mr_matrix folds,
                         const mr_rsbag_grid *grid, mr_rsbag_base *bases, double *grid_ap);

/* Base models that share a space. A machine is a row of f64 with these columns. */
enum {
  MR_MACHINE_TERMS,
  MR_MACHINE_GAMMA,
  MR_MACHINE_BIAS,
  MR_MACHINE_WEIGHT,
  MR_MACHINE_OUTPUT,
  MR_MACHINE_FIELDS
};

typedef struct {
  mr_space space;
  mr_matrix support, machines;
  const int32_t *rows; /* of `support`, from 1: the first machine's terms, then the second's... */
  const float *coefficients;
  size_t terms;
} mr_rsbag_part;

/* Adds weight * score of each machine to its output (a column of `scores`, f32, from 1). A support
 * vector costs one distance, and one exponential for each gamma, however many machines use it.
 * MR_EDATA if the machines do not match the terms or the outputs. */
mr_status mr_rsbag_score(const mr_rsbag_part *part, mr_matrix queries, mr_matrix scores);

/* Step 2 and 3 for one concept. `scores` (f32) has a row for each base model, over validation
 * examples. `order` lists the models by falling cross-validation AP, which is the Greedy order;
 * with `combined` it is rearranged so that each model is the one that raises validation AP most.
 * The first *kept make the best sum, the longest among equals. */
mr_status mr_rsbag_select(mr_matrix scores, const int8_t *labels, bool combined, int32_t *order,
                          size_t *kept);

#endif
