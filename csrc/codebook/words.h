/* A codebook, laid out for comparing descriptors with it. */
#ifndef MR_CODEBOOK_WORDS_H
#define MR_CODEBOOK_WORDS_H

#include "base/matrix.h"
#include "codebook/grid.h"

enum { MR_ROW_PADDING = 16 };

typedef struct {
  size_t words, dims;
  size_t panels, stride; /* stride is dims rounded up to MR_ROW_PADDING */
  uint8_t *rows;         /* words x stride, padded with zeros */

  /* For multipliers of unsigned by signed bytes. With c = w - centre,
   * D(x, w) = D(x, centre) - 2 x.c + |w|^2 - |centre|^2. */
  uint8_t *centre, *spread; /* by dimension: the middle of the words' range, and the largest |c| */
  int8_t *centred;          /* c, as [panel][dimension / 4][word][dimension % 4] */
  size_t first_varying, end_varying; /* c is 0 outside these dimensions, as grey footage makes it */
  uint32_t *key_terms;               /* by word: the key of |w|^2 - |centre|^2, modulo 2^32 */
  int32_t longest, longest_signed;   /* the largest D(w, 0) and D(w, 128) */
} mr_codebook;

/* Copies a u8 matrix of words. Close the codebook even after a failure; twice is harmless. */
mr_status mr_codebook_open(mr_matrix words, mr_codebook *book);
void mr_codebook_close(mr_codebook *book);

/* Brings the rest up to date after a change to book->rows. */
void mr_codebook_refresh(mr_codebook *book);

static inline uint8_t *mr_word(const mr_codebook *book, size_t word) {
  return book->rows + word * book->stride;
}

static inline int32_t mr_distance(const uint8_t *x, const uint8_t *w, size_t dims) {
  int32_t sum = 0;
  for (size_t i = 0; i < dims; i++) {
    int16_t difference = (int16_t)(x[i] - w[i]);
    sum += difference * difference;
  }
  return sum;
}

/* The point of the grid nearest to the mean of `count` rows. */
static inline void mr_round_mean(const uint32_t *sums, size_t count, size_t dims, uint8_t *mean) {
  float share = 1.0F / (float)count;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): nothing is negative, and this vectorises
  for (size_t i = 0; i < dims; i++) mean[i] = (uint8_t)((float)(int32_t)sums[i] * share + 0.5F);
}

#endif
