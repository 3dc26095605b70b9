#include "tiles.h"

#include <stdio.h>

#include "base/interrupt.h"
#include "base/memory.h"

enum { MOST_TILE_BYTES = 256 << 20 };

mr_lane_buffers mr_buffers[MR_LANES];
size_t mr_tile_bytes;

static void release(mr_buffer *buffer, mr_place place) {
  mr_card_release(place, buffer->at[place]);
  buffer->at[place] = NULL;
  buffer->sizes[place] = 0;
}

static mr_status grow(mr_buffer *buffer, mr_place place, size_t bytes) {
  if (bytes <= buffer->sizes[place]) return MR_OK;
  release(buffer, place);
  void *memory;
  MR_TRY(mr_card_allocate(place, bytes, &memory));
  buffer->at[place] = memory;
  buffer->sizes[place] = bytes;
  return MR_OK;
}

mr_status mr_reserve(mr_buffer *buffer, size_t bytes) { return grow(buffer, MR_ON_CARD, bytes); }

mr_status mr_reserve_with_twin(mr_buffer *buffer, size_t bytes) {
  MR_TRY(grow(buffer, MR_ON_CARD, bytes));
  return grow(buffer, MR_PINNED, bytes);
}

mr_status mr_upload(size_t lane, const mr_buffer *buffer, size_t bytes) {
  return mr_card_copy(lane, MR_ON_CARD, buffer->at[MR_ON_CARD], buffer->at[MR_PINNED], bytes);
}

mr_status mr_download(size_t lane, const mr_buffer *buffer, size_t bytes) {
  return mr_card_copy(lane, MR_PINNED, buffer->at[MR_PINNED], buffer->at[MR_ON_CARD], bytes);
}

mr_status mr_run_tiles(size_t count, mr_tile_step *submit, mr_tile_step *collect, const void *job) {
  for (size_t tile = 0; tile < count + MR_LANES; tile++) {
    size_t lane = tile % MR_LANES;
    if (tile >= MR_LANES) {
      MR_TRY(mr_card_wait(lane));
      if (collect) MR_TRY(collect(job, tile - MR_LANES, lane));
    }
    MR_TRY(mr_check_interrupt());
    if (tile < count) MR_TRY(submit(job, tile, lane));
  }
  return MR_OK;
}

mr_status mr_settle(mr_status status) {
  if (status == MR_OK) return MR_OK;
  char first_cause[MR_MESSAGE_SIZE];
  snprintf(first_cause, sizeof first_cause, "%s", mr_message());
  for (size_t lane = 0; lane < MR_LANES; lane++) (void)mr_card_wait(lane);
  return mr_fail(status, "%s", first_cause);
}

static void release_all(void) {
  for (mr_lane_buffers *lane = mr_buffers; lane < mr_buffers + MR_LANES; lane++) {
    mr_buffer *all[] = {&lane->rows,     &lane->terms, &lane->others,  &lane->other_terms,
                        &lane->products, &lane->least, &lane->results, NULL};
    for (mr_buffer **buffer = all; *buffer; buffer++) {
      release(*buffer, MR_ON_CARD);
      release(*buffer, MR_PINNED);
    }
  }
}

mr_status mr_open_cuda(mr_accelerator *out) {
  mr_card_facts facts;
  MR_TRY(mr_card_open(&facts));
  /* Each lane keeps the buffers of both kinds of tile, and half the card is left to others. */
  mr_tile_bytes = mr_min(facts.free_bytes / (4 * MR_LANES), MOST_TILE_BYTES);
  *out = (mr_accelerator){{mr_nearest_cuda, mr_pool_cuda, mr_chi2_cuda}, .release = release_all};
  snprintf(out->name, sizeof out->name, "%s", facts.name);
  return MR_OK;
}
