/* Work goes to the card in tiles, through buffers that are kept from call to call. */
#ifndef MR_GPU_TILES_H
#define MR_GPU_TILES_H

#include "card.h"
#include "kernel/device.h"

/* Memory on the card, with a pinned twin if it travels. Both only grow. */
typedef struct {
  void *at[2]; /* by mr_place */
  size_t sizes[2];
} mr_buffer;

/* `terms` hold a number for each of `rows`; `others` are the words, or chi-square's second side. */
typedef struct {
  mr_buffer rows, terms, others, other_terms, products, least, results;
} mr_lane_buffers;

extern mr_lane_buffers mr_buffers[MR_LANES];

/* About the most card memory that one tile may take. */
extern size_t mr_tile_bytes;

/* These may move the memory, so no work that uses the buffer may be under way. */
mr_status mr_reserve(mr_buffer *buffer, size_t bytes);
mr_status mr_reserve_with_twin(mr_buffer *buffer, size_t bytes);

mr_status mr_upload(size_t lane, const mr_buffer *buffer, size_t bytes);
mr_status mr_download(size_t lane, const mr_buffer *buffer, size_t bytes);

/* Submits the tiles to the lanes in turn, and collects each (unless `collect` is NULL) before its
 * lane is used again. If all went well, the lanes end idle. */
typedef mr_status mr_tile_step(const void *job, size_t tile, size_t lane);
mr_status mr_run_tiles(size_t count, mr_tile_step *submit, mr_tile_step *collect, const void *job);

/* Returns `status` with the lanes idle. Every kernel ends with this. */
mr_status mr_settle(mr_status status);

mr_nearest_kernel mr_nearest_cuda;
mr_pool_kernel mr_pool_cuda;
mr_chi2_kernel mr_chi2_cuda;
mr_accelerator_opener mr_open_cuda;

#endif
