/* Many rows against many go by (x - y)^2 / (x + y) = x + y - 4 xy / (x + y). That cancels for rows
 * that are nearly equal, so those are done again by the formula as written. */
#include "kernel/chi2.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/table.h"

enum {
  FEW_ROWS = 4,    /* up to here, packing the other side costs more than it saves */
  MAX_BLOCK = 512, /* rows of either side in a task */
  VALUES_PER_TASK = 1 << 20,
  STRIP = 256, /* values summed in single precision */
};

typedef struct {
  mr_matrix a, b; /* a has no more rows than b */
  mr_row_summary *a_summaries, *b_summaries;
  bool symmetric;
  float *out;
  size_t a_step, b_step; /* between the results of neighbouring rows */
  size_t a_block, b_block;
  float largest;
} job;

static mr_status summarise_floats(const float *values, size_t count, mr_row_summary *out) {
  enum { LANES = 8 };
  double totals[LANES] = {0};
  int32_t top = 0, bad = 0; /* floats that are not negative order as their bits do */
  for (size_t i = 0; i < count; i++) {
    union {
      float value;
      int32_t bits;
    } x = {values[i]};
    top = x.bits > top ? x.bits : top;
    bad |= !(x.value >= 0) | !(x.value <= MR_CHI2_MAX_VALUE);
  }
  size_t whole = count - count % LANES;
  for (size_t i = 0; i < whole; i += LANES)
    for (size_t lane = 0; lane < LANES; lane++) totals[lane] += values[i + lane];
  for (size_t i = whole; i < count; i++) totals[0] += values[i];
  union {
    int32_t bits;
    float value;
  } largest = {top};
  *out = (mr_row_summary){1, largest.value, 0};
  for (size_t lane = 0; lane < LANES; lane++) out->total += totals[lane];
  return bad ? MR_EARGUMENT : MR_OK;
}

mr_status mr_summarise_row(mr_matrix m, size_t row, mr_row_summary *out) {
  if (m.type == MR_F32) {
    if (summarise_floats(mr_row(m, row), m.cols, out) == MR_OK) return MR_OK;
    return mr_fail(MR_EARGUMENT,
                   "chi-square compares histograms, but row %zu holds a value that is negative, "
                   "above %g or not a number",
                   row + 1, MR_CHI2_MAX_VALUE);
  }
  const uint8_t *codes = mr_row(m, row);
  uint64_t squares = 0;
  for (size_t first = 0; first < m.cols; first += INT16_MAX)
    squares += MR_PICK_VNNI(mr_sum_squares_vnni, MR_PICK_AVX2(mr_sum_squares_avx2, mr_sum_squares))(
        codes + first, mr_min(INT16_MAX, m.cols - first));
  float unit = squares ? (float)(1 / (double)squares) : 0;
  *out = (mr_row_summary){unit, unit * UINT8_MAX * UINT8_MAX, (double)unit * (double)squares};
  return MR_OK;
}

static float direct_plain(const float *x, mr_matrix m, size_t row, float unit) {
  enum { LANES = 8 };
  const float *floats = mr_row(m, row);
  const uint8_t *codes = mr_row(m, row);
  double total = 0;
  for (size_t first = 0; first < m.cols; first += STRIP) {
    size_t count = mr_min(STRIP, m.cols - first);
    float terms[STRIP], sums[LANES] = {0};
    for (size_t i = first; i < first + count; i++) {
      float y = m.type == MR_F32 ? floats[i] : (float)(codes[i] * codes[i]) * unit;
      terms[i - first] = mr_chi2_term(x[i], y);
    }
    for (size_t i = count; i % LANES; i++) terms[i] = 0;
    for (size_t i = 0; i < count; i += LANES)
      for (size_t lane = 0; lane < LANES; lane++) sums[lane] += terms[i + lane];
    for (size_t lane = 0; lane < LANES; lane++) total += sums[lane];
  }
  return (float)total;
}

static mr_chi2_direct *pick_direct(void) {
  return MR_PICK_VNNI(mr_chi2_direct_vnni, MR_PICK_AVX2(mr_chi2_direct_avx2, direct_plain));
}

typedef struct {
  mr_matrix m;
  mr_row_summary *summaries;
  size_t rows_per_task;
} summary_job;

static mr_status summarise_rows(void *context, size_t task, size_t worker) {
  (void)worker;
  const summary_job *work = context;
  size_t first = task * work->rows_per_task;
  for (size_t row = first; row < mr_min(first + work->rows_per_task, work->m.rows); row++)
    MR_TRY(mr_summarise_row(work->m, row, &work->summaries[row]));
  return MR_OK;
}

mr_status mr_summarise_rows(mr_matrix m, mr_row_summary *summaries) {
  summary_job work = {m, summaries, mr_ceil_div(VALUES_PER_TASK, mr_max(m.cols, 1))};
  return mr_parallel_for(mr_ceil_div(m.rows, work.rows_per_task), summarise_rows, &work);
}

static void store(const job *work, size_t i, size_t j, float distance) {
  work->out[i * work->a_step + j * work->b_step] = distance;
}

void mr_mirror(float *out, size_t n, size_t a_first, size_t a_end, size_t b_first, size_t b_end) {
  enum { BAND = 16 };
  for (size_t band = a_first; band < a_end; band += BAND)
    for (size_t j = b_first; j < b_end; j++)
      for (size_t i = band; i < mr_min(mr_min(band + BAND, a_end), j); i++)
        out[j * n + i] = out[i * n + j];
}

/* A few rows against many: each of the many is read from memory once. */
static mr_status compare_with_few(void *context, size_t task, size_t worker) {
  (void)worker;
  const job *work = context;
  size_t cols = work->a.cols, first = task * work->b_block;
  mr_chi2_direct *direct = pick_direct();
  MR_SCOPED float *few = mr_allocate(work->a.rows * cols, sizeof *few);
  if (!few) return mr_out_of_memory();
  for (size_t i = 0; i < work->a.rows; i++) mr_read_floats(work->a, i, few + i * cols);
  for (size_t j = first; j < mr_min(first + work->b_block, work->b.rows); j++) {
    mr_row_summary summary;
    MR_TRY(mr_summarise_row(work->b, j, &summary));
    for (size_t i = 0; i < work->a.rows; i++)
      store(work, i, j, direct(few + i * cols, work->b, j, summary.unit));
  }
  return MR_OK;
}

static mr_histograms rows_of(mr_matrix m, const mr_row_summary *summaries, size_t first,
                             size_t most) {
  return (mr_histograms){mr_slice(m, first, mr_min(most, m.rows - first)), summaries + first};
}

static mr_status compare_block(void *context, size_t task, size_t worker) {
  (void)worker;
  const job *work = context;
  size_t across = mr_ceil_div(work->b.rows, work->b_block);
  size_t a_first = task / across * work->a_block, b_first = task % across * work->b_block;
  if (work->symmetric && b_first < a_first) return MR_OK;
  bool upper = work->symmetric && a_first == b_first;
  mr_histograms a = rows_of(work->a, work->a_summaries, a_first, work->a_block);
  mr_histograms b = rows_of(work->b, work->b_summaries, b_first, work->b_block);
  size_t stride = mr_round_up(b.values.rows, MR_CHI2_LANES);
  MR_SCOPED float *sums = mr_allocate_zeroed(a.values.rows * stride, sizeof *sums);
  MR_SCOPED float *x = mr_allocate(a.values.cols, sizeof *x);
  if (!sums || !x) return mr_out_of_memory();
  mr_chi2_direct *direct = pick_direct();
  mr_harmonic_sums *harmonic_sums = MR_PICK_AVX2(mr_harmonic_sums_avx2, NULL);
  if (harmonic_sums) MR_TRY(harmonic_sums(a, b, work->largest, upper, sums));
  double too_small = harmonic_sums ? work->largest * 0x1p-24 : INFINITY, totals[MAX_BLOCK] = {0};
  for (size_t j = 0; j < b.values.rows; j++) totals[j] = b.summaries[j].total;
  for (size_t i = 0; i < a.values.rows; i++) {
    float *row = sums + i * stride;
    size_t first = upper ? i + 1 : 0;
    if (MR_PICK_VNNI(mr_to_distances_vnni, mr_to_distances)(
            row + first, totals + first, b.values.rows - first, a.summaries[i].total, too_small)) {
      MR_TRY(mr_check_interrupt());
      mr_read_floats(a.values, i, x);
      for (size_t j = first; j < b.values.rows; j++)
        if (row[j] < 0) row[j] = direct(x, b.values, j, b.summaries[j].unit);
    }
    float *out = work->out + (a_first + i) * work->a_step + b_first * work->b_step;
    if (work->b_step == 1)
      memcpy(out + first, row + first, (b.values.rows - first) * sizeof *out);
    else
      for (size_t j = first; j < b.values.rows; j++) out[j * work->b_step] = row[j];
    if (upper) store(work, a_first + i, a_first + i, 0);
  }
  if (work->symmetric)
    mr_mirror(work->out, work->a.rows, a_first, a_first + a.values.rows, b_first,
              b_first + b.values.rows);
  return MR_OK;
}

/* Equal blocks of whole vectors. */
static size_t block_for(size_t rows, size_t most) {
  return mr_round_up(mr_ceil_div(rows, mr_ceil_div(rows, most)), MR_CHI2_LANES);
}

/* Large blocks pack each value fewer times; small ones keep all threads busy. No result depends on
 * the block that it falls in, so the choice may heed the thread count. */
static size_t choose_blocks(job *work) {
  for (size_t most = MAX_BLOCK;; most /= 2) {
    work->a_block = block_for(work->a.rows, most);
    work->b_block = block_for(work->b.rows, most);
    size_t tasks =
        mr_ceil_div(work->a.rows, work->a_block) * mr_ceil_div(work->b.rows, work->b_block);
    size_t wanted = (mr_threads() - 1) * (work->symmetric ? 8 : 4);
    if (tasks >= wanted || most <= 2 * MR_CHI2_LANES) return tasks;
  }
}

mr_status mr_chi2_cpu(mr_matrix a, mr_matrix b, float *out) {
  job work = {a, b, .symmetric = mr_same_matrix(a, b), .out = out, .a_step = b.rows, .b_step = 1};
  if (a.rows > b.rows) work = (job){b, a, .out = out, .a_step = 1, .b_step = b.rows};
  if (work.a.rows == 0) return MR_OK;
  bool few = work.a.rows <= FEW_ROWS;
  size_t count = work.a.rows + (few || work.symmetric ? 0 : work.b.rows);
  MR_SCOPED mr_row_summary *summaries = mr_allocate(count, sizeof *summaries);
  if (!summaries) return mr_out_of_memory();
  work.a_summaries = summaries;
  work.b_summaries = summaries + (work.symmetric ? 0 : work.a.rows);
  MR_TRY(mr_summarise_rows(work.a, work.a_summaries));
  if (few) {
    work.b_block = mr_max(32, VALUES_PER_TASK / 4 / mr_max(a.cols, 1));
    return mr_parallel_for(mr_ceil_div(work.b.rows, work.b_block), compare_with_few, &work);
  }
  if (!work.symmetric) MR_TRY(mr_summarise_rows(work.b, work.b_summaries));
  for (size_t i = 0; i < count; i++) work.largest = fmaxf(work.largest, summaries[i].largest);
  return mr_parallel_for(choose_blocks(&work), compare_block, &work);
}
