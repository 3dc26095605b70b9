/* A card and its driver, played by the CPU for tests. It is strict where a card is unforgiving:
 * work waits in its lane until the lane is waited for, fresh memory holds rubbish, and the order of
 * threads and blocks keeps changing. These variables make it misbehave:
 *
 *   SIMULATED_INIT    the driver's answer to cuInit
 *   SIMULATED_FREE    bytes of memory that it reports
 *   SIMULATED_MEMORY  bytes that it really has
 *   SIMULATED_FAULT   the number of the piece of work from which all fail
 *   SIMULATED_SKEW    what it adds to the first product of a tile */
#include <assert.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "../blocks.h"

enum { MOST_QUEUED = 16, RUBBISH = 0x5a };

typedef struct {
  enum { COPY, CLEAR, MULTIPLY, LAUNCH } kind;
  void *to;
  const void *from;
  size_t size; /* bytes or blocks */
  mr_products tile;
  mr_run kernel;
  mr_work work;
} order;

unsigned mr_thread_shuffle;

static struct {
  order orders[MOST_QUEUED];
  size_t count;
} lanes[MR_LANES];
static size_t taken, orders_run;

static size_t setting(const char *name, size_t fallback) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : fallback;
}

int cuInit(unsigned flags) { return (int)setting("SIMULATED_INIT", flags); }

mr_status mr_card_open(mr_card_facts *facts) {
  size_t bytes = setting("SIMULATED_FREE", 8 << 20);
  *facts = (mr_card_facts){"Simulated card", .free_bytes = bytes, .total_bytes = bytes};
  return MR_OK;
}

mr_status mr_card_allocate(mr_place place, size_t bytes, void **memory) {
  bool fits = place == MR_PINNED || taken + bytes <= setting("SIMULATED_MEMORY", SIZE_MAX);
  *memory = fits ? malloc(bytes) : NULL;
  if (!*memory) return mr_fail(MR_EMEMORY, "out of memory");
  memset(*memory, RUBBISH, bytes);
  if (place == MR_ON_CARD) taken += malloc_usable_size(*memory);
  return MR_OK;
}

void mr_card_release(mr_place place, void *memory) {
  if (place == MR_ON_CARD) taken -= malloc_usable_size(memory);
  free(memory);
}

static mr_status enqueue(size_t lane, order next) {
  assert(lanes[lane].count < MOST_QUEUED);
  lanes[lane].orders[lanes[lane].count++] = next;
  return MR_OK;
}

mr_status mr_card_copy(size_t lane, mr_place destination, void *to, const void *from,
                       size_t bytes) {
  (void)destination;
  return enqueue(lane, (order){COPY, to, from, .size = bytes});
}

mr_status mr_card_clear(size_t lane, void *memory, size_t bytes) {
  return enqueue(lane, (order){CLEAR, memory, .size = bytes});
}

mr_status mr_card_multiply(size_t lane, mr_products tile) {
  if (!tile.padded_rows || (tile.padded_rows | tile.padded_words | tile.stride) % MR_CARD_PADDING)
    return mr_fail(MR_ESYSTEM, "a product is not padded");
  return enqueue(lane, (order){MULTIPLY, .tile = tile});
}

mr_status mr_card_launch(size_t lane, mr_run kernel, size_t blocks, mr_work work) {
  if (blocks < 1 || blocks > INT32_MAX) return mr_fail(MR_ESYSTEM, "a grid has %zu blocks", blocks);
  return enqueue(lane, (order){LAUNCH, .size = blocks, .kernel = kernel, .work = work});
}

static void multiply(mr_products tile) {
  for (size_t row = 0; row < tile.padded_rows; row++)
    for (size_t word = 0; word < tile.padded_words; word++) {
      const int8_t *x = tile.descriptor_bytes + row * tile.stride;
      const int8_t *w = tile.word_bytes + word * tile.stride;
      int32_t sum = 0;
      for (size_t i = 0; i < tile.stride; i++) sum += x[i] * w[i];
      tile.products[row * tile.padded_words + word] = sum;
    }
  tile.products[0] += (int32_t)setting("SIMULATED_SKEW", 0);
}

static void launch(const order *next) {
  for (size_t i = 0; i < next->size; i++) {
    mr_thread_shuffle = (mr_thread_shuffle + 85) % MR_BLOCK_THREADS;
    mr_run_block(next->kernel, &next->work, orders_run % 2 ? i : next->size - 1 - i);
  }
}

mr_status mr_card_wait(size_t lane) {
  const order *end = lanes[lane].orders + lanes[lane].count;
  lanes[lane].count = 0;
  for (const order *next = lanes[lane].orders; next < end; next++) {
    if (++orders_run >= setting("SIMULATED_FAULT", SIZE_MAX)) return mr_fail(MR_ESYSTEM, "a fault");
    switch (next->kind) {
    case COPY:
      memcpy(next->to, next->from, next->size);
      break;
    case CLEAR:
      memset(next->to, 0, next->size);
      break;
    case MULTIPLY:
      multiply(next->tile);
      break;
    case LAUNCH:
      launch(next);
      break;
    }
  }
  return MR_OK;
}
