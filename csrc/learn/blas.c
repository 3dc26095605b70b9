#include "learn/blas.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { TILE_ROWS = 256, TILE_COLS = 1024 };

void mr_blas_serial(void) {
  static _Thread_local bool done;
  if (!done) openblas_set_num_threads(1);
  done = true;
}

typedef struct {
  mr_matrix a, b, out;
  mr_product how;
  bool symmetric;
  size_t depth, tile_cols, tiles_across;
} product_job;

static void *element(mr_matrix m, size_t row, size_t col) {
  return (char *)mr_row(m, row) + col * mr_type_size(m.type);
}

static void multiply(const product_job *job, size_t top, size_t left, size_t rows, size_t cols) {
  mr_product how = job->how;
  const void *a = how.transpose_a ? element(job->a, 0, top) : element(job->a, top, 0);
  const void *b = how.transpose_b ? element(job->b, left, 0) : element(job->b, 0, left);
  void *out = element(job->out, top, left);
  CBLAS_TRANSPOSE turn_a = how.transpose_a ? CblasTrans : CblasNoTrans;
  CBLAS_TRANSPOSE turn_b = how.transpose_b ? CblasTrans : CblasNoTrans;
  mr_blas_serial();
  if (job->out.type == MR_F32)
    cblas_sgemm(CblasRowMajor, turn_a, turn_b, rows, cols, job->depth, 1, a, job->a.cols, b,
                job->b.cols, how.accumulate, out, job->out.cols);
  else
    cblas_dgemm(CblasRowMajor, turn_a, turn_b, rows, cols, job->depth, 1, a, job->a.cols, b,
                job->b.cols, how.accumulate, out, job->out.cols);
}

/* Copies the part of a tile that lies below the diagonal to its place above. */
static void mirror(mr_matrix m, size_t top, size_t left, size_t rows, size_t cols) {
  for (size_t col = left; col < left + cols; col++)
    for (size_t row = mr_max(top, col + 1); row < top + rows; row++)
      if (m.type == MR_F32)
        ((float *)m.data)[col * m.cols + row] = ((float *)m.data)[row * m.cols + col];
      else
        ((double *)m.data)[col * m.cols + row] = ((double *)m.data)[row * m.cols + col];
}

static mr_status product_tile(void *context, size_t index, size_t worker) {
  (void)worker;
  const product_job *job = context;
  size_t top = index / job->tiles_across * TILE_ROWS;
  size_t left = index % job->tiles_across * job->tile_cols;
  if (job->symmetric && left > top) return MR_OK;
  size_t rows = mr_min(TILE_ROWS, job->out.rows - top);
  size_t cols = mr_min(job->tile_cols, job->out.cols - left);
  multiply(job, top, left, rows, cols);
  if (job->symmetric) mirror(job->out, top, left, rows, cols);
  return MR_OK;
}

static mr_status run(product_job job) {
  mr_matrix a = job.a, b = job.b, out = job.out;
  size_t rows = job.how.transpose_a ? a.cols : a.rows, cols = job.how.transpose_b ? b.rows : b.cols;
  size_t b_depth = job.how.transpose_b ? b.cols : b.rows;
  job.depth = job.how.transpose_a ? a.rows : a.cols;
  if ((out.type != MR_F32 && out.type != MR_F64) || a.type != out.type || b.type != out.type)
    return mr_fail(MR_EARGUMENT, "a product needs matrices that are all f32 or all f64");
  if (job.depth != b_depth || out.rows != rows || out.cols != cols)
    return mr_fail(MR_EARGUMENT, "cannot multiply %zu x %zu by %zu x %zu", rows, job.depth, b_depth,
                   cols);
  if (job.depth == 0) {
    if (!job.how.accumulate) memset(out.data, 0, mr_matrix_bytes(out));
    return MR_OK;
  }
  job.tile_cols = job.symmetric ? TILE_ROWS : TILE_COLS;
  job.tiles_across = mr_ceil_div(cols, job.tile_cols);
  return mr_parallel_for(mr_ceil_div(rows, TILE_ROWS) * job.tiles_across, product_tile, &job);
}

mr_status mr_gemm(mr_matrix a, mr_matrix b, mr_product how, mr_matrix out) {
  return run((product_job){.a = a, .b = b, .out = out, .how = how});
}

mr_status mr_syrk(mr_matrix a, mr_product how, mr_matrix out) {
  how.transpose_b = !how.transpose_a;
  return run((product_job){.a = a, .b = a, .out = out, .how = how, .symmetric = true});
}
