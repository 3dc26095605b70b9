/* gpu-check [--small]: compares a card with the plain C reference, then times it. With --small it
 * only compares, on sizes that suit a sanitizer or the simulator. */
#include <stdio.h>
#include <string.h>

#include "base/cpu.h"
#include "kernel/trials.h"
#include "times.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The last two of each list are the large ones. */
static const mr_assignment_trial assignments[] = {
    {0, 5, 3, 10, false},
    {1, 1, 1, 10, false},
    {33, 17, 3, 40, false},
    {257, 255, 31, 130, false},
    {130, 513, 129, 200, false},
    {1500, 33, 9, 1e-3, true},
    {35, 47, MR_MAX_DIMS, 1e6, true},
    {70, 300, 64, 300, true},
    {3, MR_MAX_WORDS, 5, 30, false},
    {9001, 4096, 128, 200, false},
    {4747, 4093, 384, 250, false},
};

static const mr_chi2_trial distances[] = {
    {0, 3, 5, MR_F32, MR_F32, 1},          {1, 1, 1, MR_F32, MR_F32, 1},
    {65, 63, 33, MR_F32, MR_F32, 1e30F},   {3, 131, 31, MR_F32, MR_F32, 1e-25F},
    {130, 5, 97, MR_ROOT8, MR_F32, 0.02F}, {131, 0, 65, MR_ROOT8, MR_ROOT8, 1},
    {129, 0, 7, MR_F32, MR_F32, 1},        {5, 6, 2049, MR_ROOT8, MR_ROOT8, 1},
    {2113, 0, 301, MR_F32, MR_F32, 1},     {150, 131, 32768, MR_ROOT8, MR_ROOT8, 1},
};

static bool passed(mr_status status) {
  puts(status == MR_OK ? "ok" : mr_message());
  fflush(stdout);
  return status == MR_OK;
}

static bool compare(const mr_kernels *card, bool small) {
  size_t left_out = small ? 2 : 0;
  bool all = true;
  for (size_t i = 0; i < COUNT(assignments) - left_out; i++) {
    mr_assignment_trial trial = assignments[i];
    printf("  assign %zu x %zu words x %zu: ", trial.rows, trial.words, trial.dims);
    all &= passed(mr_try_assignment(card, trial));
  }
  for (size_t i = 0; i < COUNT(distances) - left_out; i++) {
    mr_chi2_trial trial = distances[i];
    printf("  chi-square %zu x %zu x %zu: ", trial.a_rows,
           trial.b_rows ? trial.b_rows : trial.a_rows, trial.cols);
    all &= passed(mr_try_chi2(card, trial));
  }
  return all;
}

static mr_status check(const mr_accelerator *card, bool small) {
  mr_card_facts facts;
  MR_TRY(mr_card_open(&facts));
  printf("%s: compute capability %.1f, %d multiprocessors, %.1f GiB, %.0f GB/s\n", facts.name,
         facts.capability / 10.0, facts.multiprocessors, (double)facts.total_bytes / (1 << 30),
         facts.bytes_per_second / 1e9);
  unsigned features = mr_cpu_allow(0);
  size_t usual = mr_tile_bytes;
  puts("Tiles of 16 KiB");
  mr_tile_bytes = 16 << 10;
  bool agrees = compare(&card->kernels, true);
  card->release();
  printf("Tiles of %zu MiB\n", usual >> 20);
  mr_tile_bytes = usual;
  agrees &= compare(&card->kernels, small);
  mr_cpu_allow(features);
  if (!agrees) return mr_fail(MR_ESYSTEM, "the card does not agree with the reference");
  return small ? MR_OK : mr_print_times(&card->kernels, &facts);
}

int main(int count, char **words) {
  bool small = count == 2 && strcmp(words[1], "--small") == 0;
  if (count > 1 && !small) {
    fputs("Usage: gpu-check [--small]\n", stderr);
    return 2;
  }
  mr_accelerator card;
  mr_status status = mr_open_cuda(&card);
  if (status == MR_OK) {
    status = check(&card, small);
    card.release();
  }
  if (status != MR_OK) fprintf(stderr, "gpu-check: %s\n", mr_message());
  return status != MR_OK;
}
