/* torch_times.py makes its input in the same way, at the same sizes. */
#include "times.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "codebook/order.h"

enum { ROUNDS = 5, WORDS = 4096, GROUPS = 16 * 8, GROUP_ROWS = 600, ROWS = GROUPS * GROUP_ROWS };
enum { THEMES = 64, HISTOGRAMS = 2048, BINS = 32768, BUS_BYTES = 64 << 20 };

typedef struct {
  enum { POOL, NEAREST, CHI2, BUS } kind;
  const mr_codebook *book;
  mr_groups groups;
  mr_matrix a, b;
  void *out;
} job;

static mr_status run(const mr_kernels *kernels, const job *work) {
  switch (work->kind) {
  case POOL:
    return kernels->pool(work->book, work->groups, mr_softness_of(15, WORDS), work->out);
  case NEAREST:
    return kernels->nearest(work->book, work->groups.descriptors, 1, work->out);
  case CHI2:
    return kernels->chi2(work->a, work->b, work->out);
  case BUS:
    break;
  }
  MR_TRY(mr_upload(0, &mr_buffers[0].rows, BUS_BYTES));
  return mr_card_wait(0);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static mr_status median_seconds(const mr_kernels *kernels, const job *work, double *median) {
  double seconds[ROUNDS];
  MR_TRY(run(kernels, work));
  for (size_t round = 0; round < ROUNDS; round++) {
    double started = now();
    MR_TRY(run(kernels, work));
    seconds[round] = now() - started;
  }
  qsort(seconds, ROUNDS, sizeof *seconds, ascending);
  *median = seconds[ROUNDS / 2];
  return MR_OK;
}

/* `floor` is the time that the bus or the card's memory alone would take. */
static mr_status print_row(const mr_kernels *card, const char *name, size_t width, job work,
                           double floor) {
  const mr_kernels cpu = {mr_nearest_cpu, mr_pool_cpu, mr_chi2_cpu};
  double on_card, on_cpu;
  MR_TRY(median_seconds(card, &work, &on_card));
  MR_TRY(median_seconds(&cpu, &work, &on_cpu));
  printf("  %-26s x %-5zu  card %8.2f ms  CPU %9.2f ms  %6.1fx  transfers alone %6.2f ms\n", name,
         width, on_card * 1e3, on_cpu * 1e3, on_cpu / on_card, floor * 1e3);
  return MR_OK;
}

/* Unit vectors around a few themes, so that each has tens of words within reach, as SIFT has. */
static void fill_descriptors(mr_matrix m) {
  mr_random random = mr_random_stream(1, 0);
  for (size_t row = 0; row < m.rows; row++) {
    mr_random theme = mr_random_stream(2, mr_random_below(&random, THEMES));
    float values[MR_MAX_DIMS], length = 0;
    for (size_t i = 0; i < m.cols; i++) {
      float shared = (float)mr_random_uniform(&theme);
      values[i] = shared * shared + 0.4F * (float)mr_random_uniform(&random);
      length += values[i] * values[i];
    }
    for (size_t i = 0; i < m.cols; i++) values[i] *= MR_GRID_UNSIGNED_SCALE / sqrtf(length);
    mr_write_floats(m, row, values);
  }
}

static mr_status time_assignment(const mr_kernels *card, size_t dims, double bus, double memory) {
  MR_SCOPED uint8_t *bytes = mr_allocate(WORDS + ROWS, dims);
  MR_SCOPED const uint8_t **rows = mr_allocate(ROWS, sizeof *rows);
  MR_SCOPED float *out = mr_allocate(GROUPS * WORDS + 2 * ROWS, sizeof *out);
  if (!bytes || !rows || !out) return mr_out_of_memory();
  mr_matrix all = {bytes, WORDS + ROWS, dims, MR_U8};
  fill_descriptors(all);
  size_t starts[GROUPS + 1];
  for (size_t row = 0; row < ROWS; row++) rows[row] = mr_row(all, WORDS + row);
  for (size_t group = 0; group <= GROUPS; group++) starts[group] = group * GROUP_ROWS;
  __attribute__((cleanup(mr_codebook_close))) mr_codebook book;
  MR_TRY(mr_codebook_open(mr_slice(all, 0, WORDS), &book));
  MR_TRY(mr_order_words(&book));
  job work = {POOL, &book, {{rows, ROWS}, starts, GROUPS}, .out = out};
  /* Each product is written once and read once. */
  double floor =
      fmax((double)mr_matrix_bytes(all) / bus, 2.0 * sizeof(int32_t) * ROWS * WORDS / memory);
  MR_TRY(print_row(card, "soft-assign 76800 x 4096", dims, work, floor));
  work.kind = NEAREST;
  return print_row(card, "nearest 76800 x 4096", dims, work, floor);
}

static mr_status time_chi2(const mr_kernels *card, double bus) {
  MR_SCOPED uint8_t *codes = mr_allocate(2 * HISTOGRAMS, BINS);
  MR_SCOPED float *out = mr_allocate(HISTOGRAMS * HISTOGRAMS, sizeof *out);
  if (!codes || !out) return mr_out_of_memory();
  mr_matrix all = {codes, 2 * HISTOGRAMS, BINS, MR_ROOT8};
  mr_random random = mr_random_stream(3, 0);
  for (size_t i = 0; i < mr_matrix_bytes(all); i++) /* half of the bins are empty */
    codes[i] = mr_random_below(&random, 2) * mr_random_below(&random, UINT8_MAX + 1);
  job work = {CHI2, .a = mr_slice(all, 0, HISTOGRAMS), .b = mr_slice(all, HISTOGRAMS, HISTOGRAMS),
              .out = out};
  return print_row(card, "chi-square 2048 x 2048", BINS, work, (double)mr_matrix_bytes(all) / bus);
}

mr_status mr_print_times(const mr_kernels *card, const mr_card_facts *facts) {
  MR_TRY(mr_reserve_with_twin(&mr_buffers[0].rows, BUS_BYTES));
  memset(mr_buffers[0].rows.at[MR_PINNED], 0, BUS_BYTES);
  double seconds;
  MR_TRY(median_seconds(card, &(job){.kind = BUS}, &seconds));
  double bus = BUS_BYTES / seconds;
  printf("Medians of %d; the CPU has %zu threads; the bus carries %.1f GB/s\n", ROUNDS,
         mr_threads(), bus / 1e9);
  MR_TRY(time_assignment(card, 128, bus, facts->bytes_per_second));
  MR_TRY(time_assignment(card, 384, bus, facts->bytes_per_second));
  return time_chi2(card, bus);
}
