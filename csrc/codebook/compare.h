/* The inner loops of assignment, in a plain form and in tuned ones. */
#ifndef MR_CODEBOOK_COMPARE_H
#define MR_CODEBOOK_COMPARE_H

#include "codebook/words.h"

/* A descriptor, padded with zeros to the codebook's stride. */
typedef struct {
  const uint8_t *bytes;
  uint32_t key_term; /* tuned: the key of D(x, centre) */
  uint32_t wide;     /* AVX2: 16-bit sums might not be exact */
} mr_probe;

/* Results are written in whole tiles: leave room for MR_TILE_SLACK more probes after `least`, and
 * round the room for `keys` up to a multiple of MR_TILE probes. */
enum { MR_TILE = 6, MR_TILE_SLACK = 8 };

/* Compares each probe with one panel. least[i] gets probe i's lowest key and, unless keys is NULL,
 * keys[i * MR_PANEL + lane] each of them: MR_NO_KEY beyond the last word. */
typedef void mr_compare(const mr_codebook *book, size_t panel, const mr_probe *probes, size_t count,
                        int32_t *keys, int32_t *least);

/* One descriptor's keys, and the panels in which some word is within reach. */
typedef struct {
  const int32_t *keys; /* panel p's start at keys[p * step] */
  size_t step;
  const uint32_t *panels;
  size_t count;
  int32_t nearest; /* min D */
} mr_neighbours;

/* Adds the descriptor's weights, which sum to 1, to `sums`. Both that and `scratch` hold a value
 * for each lane of each panel. */
typedef void mr_weigh(const mr_neighbours *near, mr_softness softness, float *scratch, float *sums);

typedef struct {
  mr_probe (*probe)(const mr_codebook *book, const uint8_t *padded);
  mr_compare *compare;
  mr_weigh *weigh;
} mr_comparer;

mr_comparer mr_pick_comparer(void);

/* Pads `count` descriptors into `padded` and makes their probes. */
void mr_load_probes(const mr_codebook *book, const mr_comparer *comparer,
                    const uint8_t *const *rows, size_t count, uint8_t *padded, mr_probe *probes);

mr_compare mr_compare_plain, mr_compare_avx2, mr_compare_vnni;
mr_weigh mr_weigh_avx2;
mr_probe mr_probe_avx2(const mr_codebook *book, const uint8_t *padded);

#endif
