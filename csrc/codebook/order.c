/* Balanced 2-means, applied to each half in turn down to single panels. */
#include "codebook/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { ROUNDS = 3 };

typedef struct {
  int32_t word, side; /* side: the distance to the first pole less that to the second */
} entry;

static int by_side(const void *left, const void *right) {
  const entry *a = left, *b = right;
  return a->side != b->side ? (a->side > b->side) - (a->side < b->side) : a->word - b->word;
}

static void mean_of(const mr_codebook *book, const entry *entries, size_t count, uint8_t *mean) {
  size_t stride = book->stride;
  uint32_t sums[MR_MAX_DIMS];
  memset(sums, 0, stride * sizeof *sums);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *word = mr_word(book, entries[i].word);
    for (size_t dim = 0; dim < stride; dim++) sums[dim] += word[dim];
  }
  mr_round_mean(sums, count, stride, mean);
}

static void bisect(const mr_codebook *book, entry *entries, size_t count) {
  if (count <= MR_PANEL) return;
  size_t half = mr_ceil_div(count, MR_PANEL) / 2 * MR_PANEL;
  for (size_t round = 0; round < ROUNDS; round++) {
    uint8_t first[MR_MAX_DIMS], second[MR_MAX_DIMS];
    mean_of(book, entries, half, first);
    mean_of(book, entries + half, count - half, second);
    for (size_t i = 0; i < count; i++) {
      const uint8_t *word = mr_word(book, entries[i].word);
      entries[i].side =
          mr_distance(word, first, book->stride) - mr_distance(word, second, book->stride);
    }
    qsort(entries, count, sizeof *entries, by_side);
  }
  bisect(book, entries, half);
  bisect(book, entries + half, count - half);
}

mr_status mr_order_words(mr_codebook *book) {
  MR_SCOPED entry *entries = mr_allocate(book->words, sizeof *entries);
  MR_SCOPED uint8_t *ordered = mr_allocate(book->words, book->stride);
  if (!entries || !ordered) return mr_out_of_memory();
  for (size_t word = 0; word < book->words; word++) entries[word].word = (int32_t)word;
  bisect(book, entries, book->words);
  for (size_t word = 0; word < book->words; word++)
    memcpy(ordered + word * book->stride, mr_word(book, entries[word].word), book->stride);
  memcpy(book->rows, ordered, book->words * book->stride);
  mr_codebook_refresh(book);
  return MR_OK;
}
