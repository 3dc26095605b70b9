/* BM25 with temporal redundancy (Huurnink and de Rijke). Within a video, a word also counts for
 * the `window` shots on either side of its own, by 1 / (1 + distance):
 *
 *   tf(i) = sum over |k| <= window of count(i + k) / (1 + |k|), and lengths likewise
 *   score(i) = sum over terms of weight * (k1 + 1) tf / (tf + k1 (1 - b + b length / mean length))
 *
 * Counts are spread as a query runs, so the index is no larger for it and serves any window. */
#ifndef MR_TEXT_BM25_H
#define MR_TEXT_BM25_H

#include "text/index.h"

enum { MR_MAX_WINDOW = 255 };

typedef struct {
  const int32_t *documents; /* ascending, from 1 */
  const int32_t *counts;
  size_t size;
  float weight; /* positive; it includes the idf */
} mr_postings;

typedef struct {
  const uint8_t *reach; /* MR_REACH */
  const float *lengths; /* spread by the same window */
  size_t documents, window;
  double mean_length, k1, b;
} mr_bm25;

/* Spreads the lengths of an index. Returns the mean of those that are not zero, or 1. */
double mr_spread_lengths(const mr_text_index *index, size_t window, float *out);

/* Room for the results of mr_bm25_score. */
size_t mr_bm25_bound(const mr_bm25 *model, const mr_postings *terms, size_t term_count);

/* Writes the documents that match any term, ascending and from 1, and their scores. */
mr_status mr_bm25_score(const mr_bm25 *model, const mr_postings *terms, size_t term_count,
                        int32_t *documents, float *scores, size_t *found);

#endif
