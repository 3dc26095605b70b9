/* A set of positions as a bitmap, which lists them in order and numbers them without sorting. */
#ifndef MR_RANK_SUBSET_H
#define MR_RANK_SUBSET_H

#include <stddef.h>
#include <stdint.h>

/* A subset is a zeroed array of these, one for each 64 items. */
typedef struct {
  uint64_t bits;
  size_t before;
} mr_subset;

static inline size_t mr_subset_length(size_t items) { return items / 64 + 1; }

static inline void mr_include(mr_subset *subset, size_t position) {
  subset[position / 64].bits |= (uint64_t)1 << position % 64;
}

/* Ends the including, and returns the number of members. */
static inline size_t mr_close_subset(mr_subset *subset, size_t items) {
  size_t members = 0;
  for (size_t word = 0; word < mr_subset_length(items); word++) {
    subset[word].before = members;
    if (subset[word].bits) members += __builtin_popcountll(subset[word].bits);
  }
  return members;
}

static inline size_t mr_members_before(const mr_subset *subset, size_t position) {
  mr_subset word = subset[position / 64];
  return word.before + __builtin_popcountll(word.bits & (((uint64_t)1 << position % 64) - 1));
}

static inline void mr_list_members(const mr_subset *subset, size_t items, int32_t *positions) {
  for (size_t word = 0; word < mr_subset_length(items); word++)
    for (uint64_t bits = subset[word].bits; bits; bits &= bits - 1)
      *positions++ = (int32_t)(64 * word + __builtin_ctzll(bits));
}

#endif
