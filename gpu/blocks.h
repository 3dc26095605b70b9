/* The kernels, each as the work of one block (see threads.h). */
#ifndef MR_GPU_BLOCKS_H
#define MR_GPU_BLOCKS_H

#include "card.h"
#include "kernel/chi2_term.h"

/* Weights are pooled as multiples of 2^-40. Integers add up the same in any order, so a histogram
 * depends on neither the run nor the tiling. */
#define MR_FIXED_ONE 1099511627776.0F

/* D - |x|^2, which orders a descriptor's words as D does. */
MR_DEVICE int32_t mr_partial_distance(const mr_products *tile, size_t row, uint32_t word) {
  return tile->word_lengths[word] - 2 * tile->products[row * tile->padded_words + word];
}

/* A thread for each panel of each descriptor. */
MR_DEVICE void mr_least_block(const mr_nearest_work *work, uint32_t block) {
  MR_EACH_THREAD(thread) {
    uint32_t index = block * MR_BLOCK_THREADS + thread, row = index / work->panels;
    if (row >= work->tile.rows) continue;
    uint32_t first = index % work->panels * MR_PANEL;
    int32_t least = MR_NO_KEY;
    for (uint32_t word = first; word < first + MR_PANEL && word < work->tile.words; word++) {
      int32_t key = mr_key(work->lengths[row] + mr_partial_distance(&work->tile, row, word), word);
      least = key < least ? key : least;
    }
    work->least[index] = least;
  }
}

/* A thread for each descriptor. */
MR_DEVICE void mr_shortlist_block(const mr_nearest_work *work, uint32_t block) {
  MR_EACH_THREAD(thread) {
    size_t row = (size_t)block * MR_BLOCK_THREADS + thread;
    if (row >= work->tile.rows) continue;
    mr_shortlist(work->least + row * work->panels, 1, work->panels, work->keep,
                 work->matches + row * work->keep);
  }
}

MR_DEVICE int32_t mr_least_partial_distance(const mr_products *tile, uint32_t row) {
  MR_BLOCK_SHARED int32_t lowest[MR_BLOCK_THREADS];
  MR_EACH_THREAD(thread) {
    int32_t least = INT32_MAX;
    for (uint32_t word = thread; word < tile->words; word += MR_BLOCK_THREADS) {
      int32_t distance = mr_partial_distance(tile, row, word);
      least = distance < least ? distance : least;
    }
    lowest[thread] = least;
  }
  for (unsigned half = MR_BLOCK_THREADS / 2; half > 0; half /= 2) {
    MR_EACH_THREAD(thread) {
      if (thread < half && lowest[thread + half] < lowest[thread])
        lowest[thread] = lowest[thread + half];
    }
  }
  return lowest[0];
}

MR_DEVICE float mr_total_weight(const mr_pool_work *work, uint32_t row, int32_t nearest) {
  MR_BLOCK_SHARED float totals[MR_BLOCK_THREADS];
  MR_EACH_THREAD(thread) {
    float total = 0;
    for (uint32_t word = thread; word < work->tile.words; word += MR_BLOCK_THREADS)
      total += mr_weight(work->softness, mr_partial_distance(&work->tile, row, word) - nearest);
    totals[thread] = total;
  }
  for (unsigned half = MR_BLOCK_THREADS / 2; half > 0; half /= 2) {
    MR_EACH_THREAD(thread) {
      if (thread < half) totals[thread] += totals[thread + half];
    }
  }
  return totals[0];
}

/* A block for each descriptor. Its products are read three times, the last two from cache. */
MR_DEVICE void mr_pool_block(const mr_pool_work *work, uint32_t row) {
  int32_t nearest = mr_least_partial_distance(&work->tile, row);
  float share = MR_FIXED_ONE / mr_total_weight(work, row, nearest);
  mr_fixed *sums = work->sums + (size_t)work->groups[row] * work->tile.words;
  MR_EACH_THREAD(thread) {
    for (uint32_t word = thread; word < work->tile.words; word += MR_BLOCK_THREADS) {
      float weight =
          mr_weight(work->softness, mr_partial_distance(&work->tile, row, word) - nearest);
      if (weight > 0) mr_atomic_add(sums + word, (mr_fixed)(weight * share));
    }
  }
}

/* A thread for each sum. */
MR_DEVICE void mr_unfix_block(const mr_unfix_work *work, uint32_t block) {
  MR_EACH_THREAD(thread) {
    size_t index = (size_t)block * MR_BLOCK_THREADS + thread;
    if (index < work->count) work->floats[index] = (float)work->sums[index] * (1 / MR_FIXED_ONE);
  }
}

/* Chi-square: threads form a square of MR_CHI2_ACROSS a side, and each holds the results of
 * MR_CHI2_EACH rows of a against as many of b, MR_CHI2_ACROSS apart. */
enum { MR_CHI2_ACROSS = 16, MR_CHI2_EACH = MR_CHI2_SIDE / MR_CHI2_ACROSS, MR_CHI2_STEP = 32 };

/* The odd length puts one bin of neighbouring rows in different banks. */
typedef float mr_staged_row[MR_CHI2_STEP + 1];

/* Zeros, which add nothing, stand for what lies beyond the matrix. */
MR_DEVICE void mr_stage(const mr_card_histograms *m, size_t cols, uint32_t first_row,
                        size_t first_bin, unsigned thread, mr_staged_row *staged) {
  size_t bin = first_bin + thread % MR_CHI2_STEP;
  for (unsigned i = thread / MR_CHI2_STEP; i < MR_CHI2_SIDE; i += MR_BLOCK_THREADS / MR_CHI2_STEP) {
    size_t row = first_row + i;
    float value = 0;
    if (row < m->rows && bin < cols) {
      if (m->units) {
        int32_t code = ((const uint8_t *)m->values)[row * cols + bin];
        value = (float)(code * code) * m->units[row];
      } else {
        value = ((const float *)m->values)[row * cols + bin];
      }
    }
    staged[i][thread % MR_CHI2_STEP] = value;
  }
}

/* A step is summed apart, so that small terms are not lost against a long row's total. */
MR_DEVICE void mr_add_step(mr_staged_row *a, mr_staged_row *b, float *totals) {
  float sums[MR_CHI2_EACH * MR_CHI2_EACH] = {0};
  for (unsigned bin = 0; bin < MR_CHI2_STEP; bin++) {
    MR_UNROLL
    for (unsigned k = 0; k < MR_CHI2_EACH * MR_CHI2_EACH; k++)
      sums[k] += mr_chi2_term(a[k / MR_CHI2_EACH * MR_CHI2_ACROSS][bin],
                              b[k % MR_CHI2_EACH * MR_CHI2_ACROSS][bin]);
  }
  MR_UNROLL
  for (unsigned k = 0; k < MR_CHI2_EACH * MR_CHI2_EACH; k++) totals[k] += sums[k];
}

MR_DEVICE void mr_chi2_block(const mr_chi2_work *work, uint32_t block) {
  MR_BLOCK_SHARED mr_staged_row a[MR_CHI2_SIDE];
  MR_BLOCK_SHARED mr_staged_row b[MR_CHI2_SIDE];
  uint32_t across = (work->b.rows + MR_CHI2_SIDE - 1) / MR_CHI2_SIDE;
  uint32_t a_first = block / across * MR_CHI2_SIDE, b_first = block % across * MR_CHI2_SIDE;
  size_t bins = work->upper && b_first < a_first ? 0 : work->cols;
  float totals[MR_OWNERS][MR_CHI2_EACH * MR_CHI2_EACH] = {{0}};
  for (size_t bin = 0; bin < bins; bin += MR_CHI2_STEP) {
    MR_EACH_THREAD(thread) {
      mr_stage(&work->a, work->cols, a_first, bin, thread, a);
      mr_stage(&work->b, work->cols, b_first, bin, thread, b);
    }
    MR_EACH_THREAD(thread) {
      mr_add_step(a + thread / MR_CHI2_ACROSS, b + thread % MR_CHI2_ACROSS, totals[MR_OWN(thread)]);
    }
  }
  MR_EACH_THREAD(thread) {
    MR_UNROLL
    for (unsigned k = 0; k < MR_CHI2_EACH * MR_CHI2_EACH; k++) {
      size_t i = a_first + thread / MR_CHI2_ACROSS + k / MR_CHI2_EACH * MR_CHI2_ACROSS;
      size_t j = b_first + thread % MR_CHI2_ACROSS + k % MR_CHI2_EACH * MR_CHI2_ACROSS;
      if (i < work->a.rows && j < work->b.rows)
        work->out[i * work->b.rows + j] = totals[MR_OWN(thread)][k];
    }
  }
}

MR_DEVICE void mr_run_block(mr_run kernel, const mr_work *work, uint32_t block) {
  switch (kernel) {
  case MR_RUN_LEAST:
    mr_least_block(&work->nearest, block);
    break;
  case MR_RUN_SHORTLIST:
    mr_shortlist_block(&work->nearest, block);
    break;
  case MR_RUN_POOL:
    mr_pool_block(&work->pool, block);
    break;
  case MR_RUN_UNFIX:
    mr_unfix_block(&work->unfix, block);
    break;
  case MR_RUN_CHI2:
    mr_chi2_block(&work->chi2, block);
    break;
  }
}

#endif
