#include "codebook/words.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

mr_status mr_codebook_open(mr_matrix words, mr_codebook *book) {
  *book = (mr_codebook){.words = words.rows, .dims = words.cols};
  if (words.type != MR_U8 || words.rows < 1 || words.rows > MR_MAX_WORDS || words.cols < 1 ||
      words.cols > MR_MAX_DIMS)
    return mr_fail(MR_EARGUMENT,
                   "a codebook has 1 to %d words of 1 to %d u8 values, not %zu of %zu %s",
                   MR_MAX_WORDS, MR_MAX_DIMS, words.rows, words.cols, mr_type_names[words.type]);
  book->panels = mr_ceil_div(book->words, MR_PANEL);
  book->stride = mr_round_up(book->dims, MR_ROW_PADDING);
  book->rows = mr_allocate_zeroed(book->words, book->stride);
  book->centre = mr_allocate(book->stride, 1);
  book->spread = mr_allocate(book->stride, 1);
  book->centred = mr_allocate(book->panels * MR_PANEL, book->stride);
  book->key_terms = mr_allocate(book->panels * MR_PANEL, sizeof *book->key_terms);
  if (!book->rows || !book->centre || !book->spread || !book->centred || !book->key_terms)
    return mr_out_of_memory();
  for (size_t word = 0; word < book->words; word++)
    memcpy(mr_word(book, word), mr_row(words, word), book->dims);
  mr_codebook_refresh(book);
  return MR_OK;
}

void mr_codebook_close(mr_codebook *book) {
  free(book->rows);
  free(book->centre);
  free(book->spread);
  free(book->centred);
  free(book->key_terms);
  *book = (mr_codebook){0};
}

static void find_centre(mr_codebook *book) {
  size_t stride = book->stride;
  uint8_t low[MR_MAX_DIMS], high[MR_MAX_DIMS] = {0};
  memset(low, UINT8_MAX, sizeof low);
  for (size_t word = 0; word < book->words; word++) {
    const uint8_t *w = mr_word(book, word);
    for (size_t i = 0; i < stride; i++) {
      low[i] = w[i] < low[i] ? w[i] : low[i];
      high[i] = w[i] > high[i] ? w[i] : high[i];
    }
  }
  for (size_t i = 0; i < stride; i++) {
    book->centre[i] = (low[i] + high[i] + 1) / 2; /* rounding up keeps c within -128 to 127 */
    book->spread[i] = book->centre[i] - low[i];
  }
  size_t first = 0, end = stride;
  while (first < end && book->spread[first] == 0) first++;
  while (first < end && book->spread[end - 1] == 0) end--;
  book->first_varying = first - first % MR_ROW_PADDING;
  book->end_varying = mr_round_up(end, MR_ROW_PADDING);
}

void mr_codebook_refresh(mr_codebook *book) {
  static const uint8_t zero[MR_MAX_DIMS];
  uint8_t signed_zero[MR_MAX_DIMS], c[MR_MAX_DIMS];
  memset(signed_zero, MR_GRID_SIGNED_ZERO, sizeof signed_zero);
  find_centre(book);
  size_t stride = book->stride;
  int32_t centre_length = mr_distance(book->centre, zero, stride);
  book->longest = book->longest_signed = 0;
  for (size_t word = 0; word < book->words; word++) {
    const uint8_t *w = mr_word(book, word);
    int32_t length = mr_distance(w, zero, stride);
    book->longest = (int32_t)mr_max(book->longest, length);
    book->longest_signed =
        (int32_t)mr_max(book->longest_signed, mr_distance(w, signed_zero, book->dims));
    book->key_terms[word] = (uint32_t)mr_key(length - centre_length, word);
    for (size_t i = 0; i < stride; i++) c[i] = (uint8_t)(w[i] - book->centre[i]);
    size_t lane = word % MR_PANEL;
    int8_t *packed = book->centred + (word - lane) * stride + lane * 4;
    for (size_t i = 0; i < stride; i += 4) memcpy(packed + i * MR_PANEL, c + i, 4);
  }
}
