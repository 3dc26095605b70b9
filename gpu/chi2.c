/* The chi-square distance matrix on a card, a rectangle at a time. Rows travel as they are stored.
 */
#include "kernel/chi2.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "tiles.h"

enum { MOST_TILE_ROWS = 2048, BYTES_PER_TASK = 1 << 20 };

typedef struct {
  mr_histograms a, b;
  bool symmetric;
  size_t side; /* rows of either matrix in a tile */
  float *out;
} job;

typedef struct {
  size_t a_first, a_rows, b_first, b_rows;
} rectangle;

static size_t tiles_along(const job *work, mr_histograms m) {
  return mr_ceil_div(m.values.rows, work->side);
}

/* Tiles are numbered row by row; a symmetric matrix has none below its diagonal. */
static rectangle locate(const job *work, size_t tile) {
  size_t across = tiles_along(work, work->b), down = 0, skipped = 0;
  while (tile >= across - skipped) {
    tile -= across - skipped;
    down++;
    skipped += work->symmetric;
  }
  size_t a_first = down * work->side, b_first = (skipped + tile) * work->side;
  return (rectangle){a_first, mr_min(work->side, work->a.values.rows - a_first), b_first,
                     mr_min(work->side, work->b.values.rows - b_first)};
}

typedef struct {
  char *to;
  const char *from;
  size_t bytes;
} transfer;

/* One core copies more slowly than the bus. */
static mr_status copy_part(void *context, size_t task, size_t worker) {
  (void)worker;
  const transfer *all = context;
  size_t first = task * BYTES_PER_TASK;
  memcpy(all->to + first, all->from + first, mr_min(BYTES_PER_TASK, all->bytes - first));
  return MR_OK;
}

static mr_status upload_rows(size_t lane, mr_histograms m, size_t first, size_t rows,
                             mr_buffer *values, mr_buffer *units, mr_card_histograms *out) {
  size_t bytes = rows * mr_row_bytes(m.values);
  MR_TRY(mr_reserve_with_twin(values, bytes));
  transfer all = {values->at[MR_PINNED], mr_row(m.values, first), bytes};
  MR_TRY(mr_parallel_for(mr_ceil_div(bytes, BYTES_PER_TASK), copy_part, &all));
  MR_TRY(mr_upload(lane, values, bytes));
  *out = (mr_card_histograms){values->at[MR_ON_CARD], NULL, rows};
  if (m.values.type == MR_F32) return MR_OK;
  MR_TRY(mr_reserve_with_twin(units, rows * sizeof(float)));
  float *unit_of = units->at[MR_PINNED];
  for (size_t i = 0; i < rows; i++) unit_of[i] = m.summaries[first + i].unit;
  out->units = units->at[MR_ON_CARD];
  return mr_upload(lane, units, rows * sizeof(float));
}

static mr_status submit(const void *context, size_t tile, size_t lane) {
  const job *work = context;
  rectangle r = locate(work, tile);
  mr_lane_buffers *own = &mr_buffers[lane];
  size_t bytes = r.a_rows * r.b_rows * sizeof(float);
  MR_TRY(mr_reserve_with_twin(&own->results, bytes));
  mr_chi2_work part = {.cols = work->a.values.cols,
                       .upper = work->symmetric && r.a_first == r.b_first,
                       .out = own->results.at[MR_ON_CARD]};
  MR_TRY(upload_rows(lane, work->a, r.a_first, r.a_rows, &own->rows, &own->terms, &part.a));
  part.b = part.a;
  if (!part.upper)
    MR_TRY(
        upload_rows(lane, work->b, r.b_first, r.b_rows, &own->others, &own->other_terms, &part.b));
  size_t blocks = mr_ceil_div(r.a_rows, MR_CHI2_SIDE) * mr_ceil_div(r.b_rows, MR_CHI2_SIDE);
  MR_TRY(mr_card_launch(lane, MR_RUN_CHI2, blocks, (mr_work){.chi2 = part}));
  return mr_download(lane, &own->results, bytes);
}

static mr_status collect(const void *context, size_t tile, size_t lane) {
  const job *work = context;
  rectangle r = locate(work, tile);
  const float *results = mr_buffers[lane].results.at[MR_PINNED];
  size_t width = work->b.values.rows;
  for (size_t i = 0; i < r.a_rows; i++)
    memcpy(work->out + (r.a_first + i) * width + r.b_first, results + i * r.b_rows,
           r.b_rows * sizeof *results);
  if (work->symmetric)
    mr_mirror(work->out, width, r.a_first, r.a_first + r.a_rows, r.b_first, r.b_first + r.b_rows);
  return MR_OK;
}

static size_t side_for(size_t row_pair_bytes) {
  size_t side = MOST_TILE_ROWS;
  while (side > 1 && side * (row_pair_bytes + side * sizeof(float)) > mr_tile_bytes) side /= 2;
  return side;
}

mr_status mr_chi2_cuda(mr_matrix a, mr_matrix b, float *out) {
  if (a.rows == 0 || b.rows == 0 || a.cols == 0) return mr_chi2_cpu(a, b, out);
  bool symmetric = mr_same_matrix(a, b);
  MR_SCOPED mr_row_summary *summaries =
      mr_allocate(a.rows + (symmetric ? 0 : b.rows), sizeof *summaries);
  if (!summaries) return mr_out_of_memory();
  mr_row_summary *b_summaries = summaries + (symmetric ? 0 : a.rows);
  MR_TRY(mr_summarise_rows(a, summaries));
  if (!symmetric) MR_TRY(mr_summarise_rows(b, b_summaries));
  job work = {{a, summaries},
              {b, b_summaries},
              symmetric,
              side_for(mr_row_bytes(a) + mr_row_bytes(b)),
              out};
  size_t down = tiles_along(&work, work.a), across = tiles_along(&work, work.b);
  size_t tiles = symmetric ? down * (down + 1) / 2 : down * across;
  return mr_settle(mr_run_tiles(tiles, submit, collect, &work));
}
