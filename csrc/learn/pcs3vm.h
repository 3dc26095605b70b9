/* Principal component semi-supervised SVM. IBM describes it in prose only; the cost and the
 * iteration are our reconstruction. On principal coordinates z with variances s, minimise
 *
 *   J = |w|^2/2 + sum_labelled C_i max(0, 1 - y_i (w'P'z_i + b)) + (mu/2) (variance that P loses)
 *
 * over w, b and an orthonormal P of d columns. For SVM multipliers alpha, with
 * v = sum alpha_i y_i z_i, the best P holds the leading eigenvectors of mu diag(s) + vv', and
 *
 *   g(alpha) = sum alpha - (1/2) sum_{k<=d} (L_k - mu s_k)
 *
 * is concave and never exceeds any J. Plain alternation of P and the SVM oscillates, so alpha
 * climbs g by a line search instead. */
#ifndef MR_LEARN_PCS3VM_H
#define MR_LEARN_PCS3VM_H

#include "base/matrix.h"

typedef struct {
  mr_matrix coordinates;   /* f64, examples x axes */
  mr_matrix products;      /* f32: the coordinates times their transpose */
  const double *variances; /* descending and positive */
  mr_matrix labels;        /* i8, examples x concepts */
  size_t dims, max_rounds;
  double rho; /* mu = rho |v|^2 / s_d, with the supervised SVM's v */
  double cost;
  /* The reference: P from the dense generalised eigenproblem. It needs the coordinates of all n
   * points, with n - 1 axes. */
  bool dense;
} mr_pcs3vm_problem;

typedef struct {
  double bias;
  double objective, bound; /* the lowest J, and the last g */
  size_t rounds;
} mr_pcs3vm_report;

/* score(x) = direction'z + bias. `directions` is f64, concepts x axes. */
mr_status mr_pcs3vm_fit(const mr_pcs3vm_problem *problem, mr_matrix directions,
                        mr_pcs3vm_report *reports);

/* The reference for P (a row an axis) and L: with Kc = ZZ' and k = Zv, solves
 * (mu Kc^2/n + kk') a = L (Kc + 11'/n) a by LAPACK's dsygvd. Each axis is Z'a. */
mr_status mr_pcs3vm_dense_axes(mr_matrix coordinates, double mu, const double *v, size_t dims,
                               double *values, double *axes);

#endif
