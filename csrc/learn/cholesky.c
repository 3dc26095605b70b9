#include "learn/cholesky.h"

#include <lapacke.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"

enum { PANEL = 192, STRIP = 192, SOLVES_PER_TASK = 12, SMALLEST_SPLIT = 24 };

/* Columns first to first + width - 1 are being eliminated from the rows below them. */
typedef struct {
  mr_matrix a;
  size_t first, width;
} panel;

static double *at(mr_matrix a, size_t row, size_t col) { return (double *)mr_row(a, row) + col; }

/* X = B L'^-1. Halving turns most of it into products, which OpenBLAS does far faster. */
static void divide_by_transpose(const double *l, double *b, int rows, int width, int stride) {
  if (width <= SMALLEST_SPLIT) {
    cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, rows, width, 1, l,
                stride, b, stride);
    return;
  }
  int half = width / 2;
  const double *below = l + (size_t)half * stride;
  divide_by_transpose(l, b, rows, half, stride);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, width - half, half, -1, b, stride,
              below, stride, 1, b + half, stride);
  divide_by_transpose(below + half, b + half, rows, width - half, stride);
}

static mr_status divide_strip(void *context, size_t strip, size_t worker) {
  (void)worker;
  mr_blas_serial();
  const panel *p = context;
  size_t row = p->first + p->width + strip * STRIP;
  divide_by_transpose(at(p->a, p->first, p->first), at(p->a, row, p->first),
                      (int)mr_min(STRIP, p->a.rows - row), (int)p->width, (int)p->a.cols);
  return MR_OK;
}

/* Row-major lower is LAPACK's column-major upper. */
static mr_status factor_diagonal(mr_matrix a, size_t first) {
  int width = (int)mr_min(PANEL, a.rows - first);
  if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', width, at(a, first, first), (int)a.cols) == 0)
    return MR_OK;
  return mr_fail(MR_EDATA, "the kernel is not positive definite; raise the regularisation");
}

/* The first task goes on to factor the next diagonal tile; the others take the longest first. */
static mr_status update_strip(void *context, size_t task, size_t worker) {
  (void)worker;
  mr_blas_serial();
  const panel *p = context;
  size_t next = p->first + p->width, strips = mr_ceil_div(p->a.rows - next, STRIP);
  size_t row = next + (task == 0 ? 0 : strips - task) * STRIP;
  int rows = (int)mr_min(STRIP, p->a.rows - row), stride = (int)p->a.cols, width = (int)p->width;
  const double *own = at(p->a, row, p->first);
  cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, rows, width, -1, own, stride, 1,
              at(p->a, row, row), stride);
  if (task == 0) return factor_diagonal(p->a, next);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, (int)(row - next), width, -1, own,
              stride, at(p->a, next, p->first), stride, 1, at(p->a, row, next), stride);
  return MR_OK;
}

mr_status mr_cholesky(mr_matrix a) {
  _Static_assert(PANEL == STRIP, "the first strip must hold the next diagonal tile");
  MR_TRY(factor_diagonal(a, 0));
  for (panel p = {a, 0, PANEL}; p.first + PANEL < a.rows; p.first += PANEL) {
    size_t strips = mr_ceil_div(a.rows - p.first - PANEL, STRIP);
    MR_TRY(mr_parallel_for(strips, divide_strip, &p));
    MR_TRY(mr_parallel_for(strips, update_strip, &p));
  }
  return MR_OK;
}

static mr_status solve_rows(void *context, size_t task, size_t worker) {
  (void)worker;
  mr_blas_serial();
  const mr_matrix *factor = context, *rows = factor + 1;
  size_t first = task * SOLVES_PER_TASK;
  int n = (int)factor->rows, count = (int)mr_min(SOLVES_PER_TASK, rows->rows - first);
  LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', n, count, factor->data, n, mr_row(*rows, first), n);
  return MR_OK;
}

mr_status mr_cholesky_solve(mr_matrix factor, mr_matrix rows) {
  mr_matrix both[] = {factor, rows};
  return mr_parallel_for(mr_ceil_div(rows.rows, SOLVES_PER_TASK), solve_rows, both);
}
