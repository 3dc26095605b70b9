#include "codebook/compare.h"

#include <string.h>

#include "base/cpu.h"

static mr_probe probe_plain(const mr_codebook *book, const uint8_t *padded) {
  (void)book;
  return (mr_probe){.bytes = padded};
}

void mr_compare_plain(const mr_codebook *book, size_t panel, const mr_probe *probes, size_t count,
                      int32_t *keys, int32_t *least) {
  for (size_t i = 0; i < count; i++) {
    least[i] = MR_NO_KEY;
    for (size_t lane = 0; lane < MR_PANEL; lane++) {
      size_t word = panel * MR_PANEL + lane;
      int32_t key = MR_NO_KEY;
      if (word < book->words)
        key = mr_key(mr_distance(probes[i].bytes, mr_word(book, word), book->stride), word);
      if (keys) keys[i * MR_PANEL + lane] = key;
      if (key < least[i]) least[i] = key;
    }
  }
}

static void weigh_plain(const mr_neighbours *near, mr_softness softness, float *scratch,
                        float *sums) {
  double total = 0;
  for (size_t i = 0; i < near->count; i++)
    for (size_t lane = 0; lane < MR_PANEL; lane++) {
      int32_t key = near->keys[near->panels[i] * near->step + lane];
      float weight =
          key == MR_NO_KEY ? 0 : mr_weight(softness, mr_key_distance(key) - near->nearest);
      scratch[i * MR_PANEL + lane] = weight;
      total += weight;
    }
  float share = (float)(1 / total);
  for (size_t i = 0; i < near->count; i++)
    for (size_t lane = 0; lane < MR_PANEL; lane++)
      sums[near->panels[i] * MR_PANEL + lane] += scratch[i * MR_PANEL + lane] * share;
}

mr_comparer mr_pick_comparer(void) {
  mr_comparer plain = {probe_plain, mr_compare_plain, weigh_plain};
  return MR_PICK_VNNI(
      ((mr_comparer){mr_probe_avx2, mr_compare_vnni, mr_weigh_avx2}),
      MR_PICK_AVX2(((mr_comparer){mr_probe_avx2, mr_compare_avx2, mr_weigh_avx2}), plain));
}

void mr_load_probes(const mr_codebook *book, const mr_comparer *comparer,
                    const uint8_t *const *rows, size_t count, uint8_t *padded, mr_probe *probes) {
  /* Copying comes first, so that the cache misses of scattered rows overlap. */
  for (size_t i = 0; i < count; i++) {
    memset(padded + (i + 1) * book->stride - MR_ROW_PADDING, 0, MR_ROW_PADDING);
    memcpy(padded + i * book->stride, rows[i], book->dims);
  }
  for (size_t i = 0; i < count; i++) probes[i] = comparer->probe(book, padded + i * book->stride);
}
