/* SVM-Rank (Joachims 2006): a linear ranking function learnt from graded items of many queries.
 *
 *   minimise |w|^2/2 + C R(w),   R(w) = (1/Q) sum over queries q of scale_q * loss_q(w),
 *   loss_q(w) = sum over pairs of q with grade_i > grade_j of max(0, 1 - w'(x_i - x_j)). */
#ifndef MR_LEARN_SVMRANK_H
#define MR_LEARN_SVMRANK_H

#include "base/matrix.h"

typedef struct {
  mr_matrix features; /* f64, a row an item */
  const double *grades;
  const int32_t *queries; /* any numbers; a query's rows need not be adjacent */
  bool per_query;         /* scale_q is 1 / (pairs of q), and otherwise 1 */
} mr_rank_problem;

typedef struct {
  double objective, gap; /* the optimum is within gap of objective */
  size_t cuts;
} mr_rank_report;

/* Maps each feature to [0, 1] within each query; a constant one becomes 0. Both are f64. */
mr_status mr_scale_per_query(mr_matrix features, const int32_t *queries, mr_matrix scaled);

/* R(weights), and a subgradient of it. */
mr_status mr_svmrank_loss(const mr_rank_problem *problem, const double *weights, double *loss,
                          double *subgradient);

/* Stops when gap <= tolerance * objective. MR_EDATA if no query has two different grades. */
mr_status mr_svmrank_fit(const mr_rank_problem *problem, double cost, double tolerance,
                         double *weights, mr_rank_report *report);

#endif
