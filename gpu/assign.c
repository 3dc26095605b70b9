/* Nearest words and soft assignment on a card: an int8 product for each tile of descriptors, and
 * kernels that read it. */
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "tiles.h"

/* Few enough rows that one frame already keeps both lanes busy. */
enum { MOST_TILE_ROWS = 4096, ROWS_PER_TASK = 1024 };

typedef struct {
  const mr_codebook *book;
  mr_groups groups;
  mr_products shape; /* of a whole tile, with the words in place */
  size_t keep;
  mr_match *matches;
  mr_softness softness;
  mr_fixed *sums;
} job;

/* Moves the origin to 128, as cuBLAS multiplies signed bytes. Returns the squared length there. */
static int32_t pack(const uint8_t *restrict row, size_t dims, size_t stride, int8_t *restrict out) {
  int32_t length = 0;
  for (size_t i = 0; i < dims; i++) {
    int16_t value = (int16_t)(row[i] - MR_GRID_SIGNED_ZERO);
    out[i] = (int8_t)value;
    length += value * value;
  }
  memset(out + dims, 0, stride - dims);
  return length;
}

/* Both lanes read the words from the first one's buffers. */
static mr_status upload_words(job *work) {
  const mr_codebook *book = work->book;
  size_t stride = mr_round_up(book->dims, MR_CARD_PADDING);
  size_t padded = mr_round_up(book->words, MR_CARD_PADDING);
  mr_buffer *words = &mr_buffers[0].others, *lengths = &mr_buffers[0].other_terms;
  MR_TRY(mr_reserve_with_twin(words, padded * stride));
  MR_TRY(mr_reserve_with_twin(lengths, book->words * sizeof(int32_t)));
  int8_t *bytes = words->at[MR_PINNED];
  int32_t *length_of = lengths->at[MR_PINNED];
  for (size_t word = 0; word < book->words; word++)
    length_of[word] = pack(mr_word(book, word), book->dims, stride, bytes + word * stride);
  memset(bytes + book->words * stride, 0, (padded - book->words) * stride);
  MR_TRY(mr_upload(0, words, padded * stride));
  MR_TRY(mr_upload(0, lengths, book->words * sizeof(int32_t)));

  size_t row_bytes =
      stride + (padded + book->panels + 1) * sizeof(int32_t) + work->keep * sizeof(mr_match);
  size_t rows = mr_min(mr_tile_bytes / row_bytes, MOST_TILE_ROWS);
  work->shape = (mr_products){.word_bytes = words->at[MR_ON_CARD],
                              .word_lengths = lengths->at[MR_ON_CARD],
                              .rows = mr_max(rows / MR_CARD_PADDING, 1) * MR_CARD_PADDING,
                              .words = book->words,
                              .padded_words = padded,
                              .stride = stride};
  return mr_card_wait(0);
}

static size_t first_row(const job *work, size_t tile) { return tile * work->shape.rows; }

static size_t rows_in(const job *work, size_t tile) {
  return mr_min(work->shape.rows, work->groups.descriptors.count - first_row(work, tile));
}

static size_t tiles_in(const job *work) {
  return mr_ceil_div(work->groups.descriptors.count, work->shape.rows);
}

typedef struct {
  const job *work;
  size_t tile, lane;
} packing;

static mr_status pack_rows(void *context, size_t task, size_t worker) {
  (void)worker;
  const packing *part = context;
  const job *work = part->work;
  const uint8_t *const *rows = work->groups.descriptors.rows + first_row(work, part->tile);
  int8_t *bytes = mr_buffers[part->lane].rows.at[MR_PINNED];
  int32_t *lengths = mr_buffers[part->lane].terms.at[MR_PINNED];
  size_t stride = work->shape.stride;
  size_t end = mr_min((task + 1) * ROWS_PER_TASK, rows_in(work, part->tile));
  for (size_t i = task * ROWS_PER_TASK; i < end; i++)
    lengths[i] = pack(rows[i], work->book->dims, stride, bytes + i * stride);
  return MR_OK;
}

/* Starts a tile's product, and leaves the descriptors' lengths in the pinned `terms`. Buffers are
 * sized for a whole tile, so that they do not grow bit by bit. */
static mr_status multiply(const job *work, size_t tile, size_t lane, mr_products *out) {
  mr_lane_buffers *own = &mr_buffers[lane];
  size_t most = work->shape.rows, stride = work->shape.stride;
  MR_TRY(mr_reserve_with_twin(&own->rows, most * stride));
  MR_TRY(mr_reserve_with_twin(&own->terms, most * sizeof(int32_t)));
  MR_TRY(mr_reserve(&own->products, most * work->shape.padded_words * sizeof(int32_t)));
  size_t rows = rows_in(work, tile), padded = mr_round_up(rows, MR_CARD_PADDING);
  MR_TRY(
      mr_parallel_for(mr_ceil_div(rows, ROWS_PER_TASK), pack_rows, &(packing){work, tile, lane}));
  memset((int8_t *)own->rows.at[MR_PINNED] + rows * stride, 0, (padded - rows) * stride);
  MR_TRY(mr_upload(lane, &own->rows, padded * stride));
  *out = work->shape;
  out->rows = rows;
  out->padded_rows = padded;
  out->descriptor_bytes = own->rows.at[MR_ON_CARD];
  out->products = own->products.at[MR_ON_CARD];
  return mr_card_multiply(lane, *out);
}

static mr_status submit_nearest(const void *context, size_t tile, size_t lane) {
  const job *work = context;
  mr_lane_buffers *own = &mr_buffers[lane];
  size_t most = work->shape.rows, rows = rows_in(work, tile), panels = work->book->panels;
  MR_TRY(mr_reserve(&own->least, most * panels * sizeof(int32_t)));
  MR_TRY(mr_reserve_with_twin(&own->results, most * work->keep * sizeof(mr_match)));
  mr_products products;
  MR_TRY(multiply(work, tile, lane, &products));
  MR_TRY(mr_upload(lane, &own->terms, rows * sizeof(int32_t)));
  mr_work launch = {.nearest = {products, own->terms.at[MR_ON_CARD], own->least.at[MR_ON_CARD],
                                own->results.at[MR_ON_CARD], panels, work->keep}};
  MR_TRY(mr_card_launch(lane, MR_RUN_LEAST, mr_ceil_div(rows * panels, MR_BLOCK_THREADS), launch));
  MR_TRY(mr_card_launch(lane, MR_RUN_SHORTLIST, mr_ceil_div(rows, MR_BLOCK_THREADS), launch));
  return mr_download(lane, &own->results, rows * work->keep * sizeof(mr_match));
}

static mr_status collect_nearest(const void *context, size_t tile, size_t lane) {
  const job *work = context;
  memcpy(work->matches + first_row(work, tile) * work->keep, mr_buffers[lane].results.at[MR_PINNED],
         rows_in(work, tile) * work->keep * sizeof(mr_match));
  return MR_OK;
}

static mr_status find_nearest(job work) {
  MR_TRY(upload_words(&work));
  return mr_run_tiles(tiles_in(&work), submit_nearest, collect_nearest, &work);
}

mr_status mr_nearest_cuda(const mr_codebook *book, mr_descriptors descriptors, size_t keep,
                          mr_match *matches) {
  job work = {.book = book, .groups.descriptors = descriptors, .keep = keep, .matches = matches};
  return mr_settle(find_nearest(work));
}

/* A group may span tiles, since all of them add to the same sums. */
static mr_status submit_pool(const void *context, size_t tile, size_t lane) {
  const job *work = context;
  mr_products products;
  MR_TRY(multiply(work, tile, lane, &products));
  /* Weights need only differences of distances, so the groups take the place of the lengths. */
  mr_buffer *terms = &mr_buffers[lane].terms;
  int32_t *group_of = terms->at[MR_PINNED];
  for (size_t i = 0, group = 0; i < products.rows; i++) {
    while (work->groups.starts[group + 1] <= first_row(work, tile) + i) group++;
    group_of[i] = (int32_t)group;
  }
  MR_TRY(mr_upload(lane, terms, products.rows * sizeof *group_of));
  mr_work launch = {.pool = {products, terms->at[MR_ON_CARD], work->softness, work->sums}};
  return mr_card_launch(lane, MR_RUN_POOL, products.rows, launch);
}

static mr_status pool(job work, float *sums) {
  size_t count = work.groups.count * work.book->words;
  if (count == 0) return MR_OK;
  mr_buffer *fixed = &mr_buffers[0].least, *floats = &mr_buffers[0].results;
  MR_TRY(mr_reserve(fixed, count * sizeof(mr_fixed)));
  MR_TRY(mr_reserve_with_twin(floats, count * sizeof *sums));
  work.sums = fixed->at[MR_ON_CARD];
  MR_TRY(mr_card_clear(0, work.sums, count * sizeof(mr_fixed)));
  MR_TRY(upload_words(&work)); /* waits, so the sums are clear before the other lane adds */
  MR_TRY(mr_run_tiles(tiles_in(&work), submit_pool, NULL, &work));
  mr_work launch = {.unfix = {work.sums, floats->at[MR_ON_CARD], count}};
  MR_TRY(mr_card_launch(0, MR_RUN_UNFIX, mr_ceil_div(count, MR_BLOCK_THREADS), launch));
  MR_TRY(mr_download(0, floats, count * sizeof *sums));
  MR_TRY(mr_card_wait(0));
  memcpy(sums, floats->at[MR_PINNED], count * sizeof *sums);
  return MR_OK;
}

mr_status mr_pool_cuda(const mr_codebook *book, mr_groups groups, mr_softness softness,
                       float *sums) {
  return mr_settle(pool((job){.book = book, .groups = groups, .softness = softness}, sums));
}
