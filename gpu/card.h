/* All that the back end asks of a card. card.cu answers with CUDA, and check/simulator.c with the
 * CPU. Work goes into a lane (a stream), runs there in order, and is done once the lane has been
 * waited for. Failures are MR_EMEMORY or MR_ESYSTEM. */
#ifndef MR_GPU_CARD_H
#define MR_GPU_CARD_H

#include <stdbool.h>

#include "base/status.h"
#include "codebook/grid.h"
#include "threads.h"

enum {
  MR_LANES = 2,         /* the host fills one while the card works on the other */
  MR_CARD_PADDING = 32, /* each side of an int8 product is a multiple of this */
  MR_CHI2_SIDE = 64,    /* rows of either matrix in a block */
};

/* A tile of descriptors x against the words w, both less 128 and padded with zeros, so that
 * D = |x|^2 + |w|^2 - 2 x.w. Every pointer here and below is to the card's memory. */
typedef struct {
  const int8_t *descriptor_bytes, *word_bytes; /* `stride` to a row */
  const int32_t *word_lengths;
  int32_t *products; /* padded_rows x padded_words */
  uint32_t rows, words, padded_rows, padded_words, stride;
} mr_products;

typedef struct {
  mr_products tile;
  const int32_t *lengths; /* of the descriptors */
  int32_t *least;         /* rows x panels */
  mr_match *matches;      /* rows x keep */
  uint32_t panels, keep;
} mr_nearest_work;

typedef struct {
  mr_products tile;
  const int32_t *groups; /* each descriptor's */
  mr_softness softness;
  mr_fixed *sums; /* groups x words */
} mr_pool_work;

typedef struct {
  const mr_fixed *sums;
  float *floats;
  size_t count;
} mr_unfix_work;

/* f32 rows if `units` is NULL, and otherwise root8. */
typedef struct {
  const void *values;
  const float *units;
  uint32_t rows;
} mr_card_histograms;

typedef struct {
  mr_card_histograms a, b;
  size_t cols;
  bool upper; /* blocks wholly below the diagonal give zeros */
  float *out;
} mr_chi2_work;

typedef enum { MR_RUN_LEAST, MR_RUN_SHORTLIST, MR_RUN_POOL, MR_RUN_UNFIX, MR_RUN_CHI2 } mr_run;

typedef union {
  mr_nearest_work nearest;
  mr_pool_work pool;
  mr_unfix_work unfix;
  mr_chi2_work chi2;
} mr_work;

typedef struct {
  char name[256];
  int capability, multiprocessors; /* 86 stands for 8.6 */
  size_t free_bytes, total_bytes;
  double bytes_per_second; /* the memory's peak */
} mr_card_facts;

/* May be called again, and then only renews the facts. */
mr_status mr_card_open(mr_card_facts *facts);

typedef enum { MR_ON_CARD, MR_PINNED } mr_place;
mr_status mr_card_allocate(mr_place place, size_t bytes, void **memory);
void mr_card_release(mr_place place, void *memory);

/* Between pinned memory and the card's. */
mr_status mr_card_copy(size_t lane, mr_place destination, void *to, const void *from, size_t bytes);
mr_status mr_card_clear(size_t lane, void *memory, size_t bytes);
mr_status mr_card_multiply(size_t lane, mr_products tile);
mr_status mr_card_launch(size_t lane, mr_run kernel, size_t blocks, mr_work work);
mr_status mr_card_wait(size_t lane);

#endif
