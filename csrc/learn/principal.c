#include "learn/principal.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "learn/blas.h"
#include "learn/kernel_set.h"

enum { PANEL = 32, STRIP = 128, REFLECTORS = 96, VECTORS = 320, BLOCK_ROWS = 1024 };

static const double LEAST_EIGENVALUE = 1e-8; /* of the largest; below it lies f32 rounding */

/* One panel of LAPACK's dsytrd, which LAPACKE does not wrap. */
void dlatrd_(const char *triangle, const int *n, const int *width, double *a, const int *lda,
             double *off_diagonal, double *tau, double *w, const int *ldw, size_t triangle_length);

/* LAPACK's dsyevd taken apart, so that its products run on the pool and Ctrl-C is noticed.
 * Everything here is column-major, and `a` is its lower triangle. */
typedef struct {
  double *a, *tau, *w, *vectors;
  int n, done; /* `done` columns are tridiagonal, the last PANEL of them not yet applied */
} reduction;

static mr_status apply_panel(void *context, size_t strip, size_t worker) {
  (void)worker;
  const reduction *r = context;
  int n = r->n, first = r->done + (int)strip * STRIP, cols = (int)mr_min(STRIP, n - first);
  const double *v = r->a + (size_t)(r->done - PANEL) * n + first;
  const double *w = r->w + (first - r->done + PANEL);
  double *out = r->a + (size_t)first * n + first;
  mr_blas_serial();
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n - first, cols, PANEL, -1, v, n, w, n, 1,
              out, n);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n - first, cols, PANEL, -1, w, n, v, n, 1,
              out, n);
  return MR_OK;
}

static mr_status tridiagonalise(reduction *r, double *diagonal, double *off_diagonal) {
  for (r->done = 0; r->done < r->n;) {
    int rest = r->n - r->done, width = (int)mr_min(PANEL, rest);
    dlatrd_("L", &rest, &width, r->a + (size_t)r->done * (r->n + 1), &r->n, off_diagonal + r->done,
            r->tau + r->done, r->w, &r->n, 1);
    r->done += width;
    MR_TRY(mr_parallel_for(mr_ceil_div(r->n - r->done, STRIP), apply_panel, r));
  }
  cblas_dcopy(r->n, r->a, r->n + 1, diagonal, 1);
  return MR_OK;
}

/* The reflectors are only read, although LAPACK's own dormtr would write to them meanwhile. */
static mr_status reflect_strip(void *context, size_t strip, size_t worker) {
  (void)worker;
  const reduction *r = context;
  int n = r->n, cols = (int)mr_min(VECTORS, n - strip * VECTORS);
  MR_SCOPED double *work = mr_allocate((size_t)VECTORS * REFLECTORS, sizeof *work);
  if (!work) return mr_out_of_memory();
  mr_blas_serial();
  for (int first = (n - 2) / REFLECTORS * REFLECTORS; first >= 0; first -= REFLECTORS)
    LAPACKE_dlarfb_work(LAPACK_COL_MAJOR, 'L', 'N', 'F', 'C', n - 1 - first, cols,
                        (int)mr_min(REFLECTORS, n - 1 - first), r->a + (size_t)first * (n + 1) + 1,
                        n, r->w + (size_t)first * REFLECTORS, REFLECTORS,
                        r->vectors + strip * VECTORS * n + first + 1, n, work, VECTORS);
  return MR_OK;
}

static mr_status transform_back(reduction *r) {
  int n = r->n;
  if (n < 2) return MR_OK;
  for (int first = 0; first < n - 1; first += REFLECTORS)
    LAPACKE_dlarft_work(LAPACK_COL_MAJOR, 'F', 'C', n - 1 - first,
                        (int)mr_min(REFLECTORS, n - 1 - first), r->a + (size_t)first * (n + 1) + 1,
                        n, r->tau + first, r->w + (size_t)first * REFLECTORS, REFLECTORS);
  return mr_parallel_for(mr_ceil_div(n, VECTORS), reflect_strip, r);
}

mr_status mr_symmetric_eigen(mr_matrix a, double *values) {
  size_t n = a.rows;
  MR_SCOPED double *memory = mr_allocate(n * (n + REFLECTORS + 3), sizeof *memory);
  if (!memory) return mr_out_of_memory();
  double *diagonal = memory, *off_diagonal = diagonal + n, *tau = off_diagonal + n, *w = tau + n;
  reduction r = {a.data, tau, w, w + n * REFLECTORS, (int)n, 0};
  mr_blas_serial();
  MR_TRY(tridiagonalise(&r, diagonal, off_diagonal));
  if (LAPACKE_dstedc(LAPACK_COL_MAJOR, 'I', r.n, diagonal, off_diagonal, r.vectors, r.n) != 0)
    return mr_fail(MR_ESYSTEM, "LAPACK could not decompose a matrix of %zu x %zu", n, n);
  MR_TRY(transform_back(&r));
  for (size_t k = 0; k < n; k++) {
    values[k] = diagonal[n - 1 - k];
    memcpy(mr_row(a, k), r.vectors + (n - 1 - k) * n, mr_row_bytes(a));
  }
  return MR_OK;
}

/* Decomposes, drops the rows of negligible eigenvalues, and sums the others. */
static mr_status leading_axes(mr_matrix *a, double *values, double *total) {
  MR_TRY(mr_symmetric_eigen(*a, values));
  if (!(values[0] > 0))
    return mr_fail(MR_EDATA, "the examples are all alike, so nothing tells them apart");
  size_t rank = 0;
  for (*total = 0; rank < a->rows && values[rank] > LEAST_EIGENVALUE * values[0]; rank++)
    *total += values[rank];
  a->rows = rank;
  return MR_OK;
}

static void scale_row(mr_matrix m, size_t row, double factor) {
  cblas_dscal((int)m.cols, factor, mr_row(m, row), 1);
}

mr_status mr_kernel_basis(mr_matrix kernel, mr_principal *basis) {
  size_t n = kernel.rows;
  double *centred = basis->axes.data, total, grand = 0;
  for (size_t i = 0; i < n; i++) {
    mr_read_doubles(kernel, i, centred + i * n);
    grand += (basis->mean[i] = mr_centre(centred + i * n, n)) / (double)n;
  }
  for (size_t i = 0; i < n; i++)
    for (size_t k = 0; k < n; k++) centred[i * n + k] -= basis->mean[k] - grand;
  MR_TRY(leading_axes(&basis->axes, basis->variances, &total));
  for (size_t k = 0; k < basis->axes.rows; k++) {
    mr_centre(mr_row(basis->axes, k), n); /* so that the mean of x does not matter */
    scale_row(basis->axes, k, 1 / sqrt(basis->variances[k] * total / (double)n));
    basis->variances[k] /= total;
  }
  return MR_OK;
}

static mr_matrix centred_block(mr_matrix rows, size_t first, const double *mean, double *memory) {
  mr_matrix block = {memory, mr_min(BLOCK_ROWS, rows.rows - first), rows.cols, MR_F64};
  for (size_t i = 0; i < block.rows; i++) {
    mr_read_doubles(rows, first + i, mr_row(block, i));
    cblas_daxpy((int)rows.cols, -1, mean, 1, mr_row(block, i), 1);
  }
  return block;
}

static mr_status find_scatter(mr_matrix rows, double *mean, mr_matrix scatter) {
  MR_SCOPED double *memory = mr_allocate(mr_min(BLOCK_ROWS, rows.rows) * rows.cols, sizeof *memory);
  if (!memory) return mr_out_of_memory();
  memset(mean, 0, rows.cols * sizeof *mean);
  for (size_t i = 0; i < rows.rows; i++) {
    mr_read_doubles(rows, i, memory);
    cblas_daxpy((int)rows.cols, 1, memory, 1, mean, 1);
  }
  for (size_t k = 0; k < rows.cols; k++) mean[k] /= (double)rows.rows;
  for (size_t first = 0; first < rows.rows; first += BLOCK_ROWS)
    MR_TRY(mr_syrk(centred_block(rows, first, mean, memory),
                   (mr_product){.transpose_a = true, .accumulate = first > 0}, scatter));
  return MR_OK;
}

/* Nystrom maps a row k to W k, with W = diag(e)^-1/2 V' from the landmarks' kernel. The scatter
 * that basis->axes holds is mapped instead of the rows, which takes a third of the work. */
static mr_status mapped_axes(mr_matrix landmarks, mr_principal *basis, double *total) {
  size_t width = landmarks.rows;
  MR_SCOPED double *memory = mr_allocate(2 * width * width, sizeof *memory);
  if (!memory) return mr_out_of_memory();
  mr_matrix map = {memory, width, width, MR_F64};
  MR_TRY(mr_convert(landmarks, map));
  MR_TRY(leading_axes(&map, basis->variances, total));
  for (size_t k = 0; k < map.rows; k++) scale_row(map, k, 1 / sqrt(basis->variances[k]));
  mr_matrix work = {memory + width * width, map.rows, width, MR_F64};
  mr_matrix mapped = {basis->axes.data, map.rows, map.rows, MR_F64};
  MR_TRY(mr_gemm(map, basis->axes, (mr_product){0}, work));
  MR_TRY(mr_gemm(work, map, (mr_product){.transpose_b = true}, mapped));
  MR_TRY(leading_axes(&mapped, basis->variances, total));
  basis->axes.rows = work.rows = mapped.rows;
  MR_TRY(mr_gemm(mapped, map, (mr_product){0}, work));
  return mr_convert(work, basis->axes);
}

mr_status mr_linear_basis(mr_matrix rows, mr_matrix landmarks, mr_principal *basis) {
  double total;
  MR_TRY(find_scatter(rows, basis->mean, basis->axes));
  MR_TRY(landmarks.rows > 0 ? mapped_axes(landmarks, basis, &total)
                            : leading_axes(&basis->axes, basis->variances, &total));
  for (size_t k = 0; k < basis->axes.rows; k++) {
    scale_row(basis->axes, k, sqrt((double)rows.rows / total));
    basis->variances[k] /= total;
  }
  return MR_OK;
}

mr_status mr_principal_project(const mr_principal *basis, mr_matrix rows, mr_matrix out) {
  MR_SCOPED double *memory = mr_allocate(mr_min(BLOCK_ROWS, rows.rows) * rows.cols, sizeof *memory);
  if (!memory) return mr_out_of_memory();
  for (size_t first = 0; first < rows.rows; first += BLOCK_ROWS) {
    mr_matrix block = centred_block(rows, first, basis->mean, memory);
    MR_TRY(mr_gemm(block, basis->axes, (mr_product){.transpose_b = true},
                   mr_slice(out, first, block.rows)));
  }
  return MR_OK;
}
