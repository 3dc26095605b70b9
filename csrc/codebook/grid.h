/* The integer grid, and the arithmetic that every CPU variant and the GPU share.
 *
 * Descriptors and words are both rows of bytes. A unit vector v is stored as at most round(255 v)
 * if it has no negative part, and as 128 + round(127 v) otherwise. The distance is
 *
 *     D(x, w) = sum_i (x_i - w_i)^2,
 *
 * an integer that every path computes exactly for any bytes. Moving the origin leaves D alone, so
 * each path picks the origin that suits its multiplier, and signed descriptors need no special
 * case. Rows far from unit length are only slower. */
#ifndef MR_CODEBOOK_GRID_H
#define MR_CODEBOOK_GRID_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define MR_SHARED static inline __host__ __device__
#else
#define MR_SHARED static inline
#endif

enum {
  MR_GRID_UNSIGNED_SCALE = 255,
  MR_GRID_SIGNED_SCALE = 127,
  MR_GRID_SIGNED_ZERO = 128,
  MR_MAX_DIMS = 2048, /* 2048 * 255^2 * MR_PANEL < 2^31 */
  MR_MAX_WORDS = 65536,
  MR_PANEL = 16,        /* words are compared in runs of this many */
  MR_MAX_SHORTLIST = 16 /* panels */
};

/* Keys order the words of a panel by distance, then by position. */
#define MR_NO_KEY INT32_MAX
MR_SHARED int32_t mr_key(int32_t distance, size_t word) {
  return distance * MR_PANEL + (int32_t)(word % MR_PANEL);
}
MR_SHARED int32_t mr_key_distance(int32_t key) { return (int32_t)((uint32_t)key / MR_PANEL); }

typedef struct {
  int32_t word, distance;
} mr_match;

MR_SHARED mr_match mr_key_match(int32_t key, size_t panel) {
  mr_match match = {(int32_t)(panel * MR_PANEL + (uint32_t)key % MR_PANEL), mr_key_distance(key)};
  return match;
}

/* The best word of each of the `keep` best panels, nearest first; ties go to the lower word.
 * least[panel * step] is a panel's lowest key. Needs 1 <= keep <= panels. */
MR_SHARED void mr_shortlist(const int32_t *least, size_t step, size_t panels, size_t keep,
                            mr_match *best) {
  int32_t to_beat = MR_NO_KEY;
  for (size_t panel = 0; panel < panels; panel++) {
    if (least[panel * step] >= to_beat) continue;
    mr_match match = mr_key_match(least[panel * step], panel);
    size_t place = panel < keep ? panel : keep - 1;
    for (; place > 0 && best[place - 1].distance > match.distance; place--)
      best[place] = best[place - 1];
    best[place] = match;
    if (panel + 1 >= keep) to_beat = mr_key(best[keep - 1].distance, 0);
  }
}

/* Codeword uncertainty (van Gemert et al.): a word that lies `excess` = D - min D beyond the
 * nearest weighs exp(-excess / (2 sigma^2)), before a descriptor's weights are scaled to sum to 1.
 * Terms below 0.001 / (2 words) are dropped, which moves a histogram by under 0.001 (L1). */
typedef struct {
  float rate;    /* the weight is 2^(rate * excess) */
  int32_t reach; /* the largest excess that is kept */
} mr_softness;

static inline mr_softness mr_softness_of(double sigma, size_t words) {
  double width = fmax(2 * sigma * sigma, 1e-3);
  double reach = fmin(width * log(2 * (double)words / 1e-3), MR_MAX_DIMS * 255.0 * 255.0);
  mr_softness softness = {(float)(-1 / (width * log(2.0))), (int32_t)reach};
  return softness;
}

/* Keys from this one up weigh nothing, given min D. */
MR_SHARED int32_t mr_first_key_beyond(mr_softness softness, int32_t nearest) {
  int64_t key = ((int64_t)nearest + softness.reach + 1) * MR_PANEL;
  return key < MR_NO_KEY ? (int32_t)key : MR_NO_KEY;
}

MR_SHARED float mr_weight(mr_softness softness, int32_t excess) {
  return excess <= softness.reach ? exp2f(softness.rate * (float)excess) : 0;
}

#endif
