/* Documents are scored a block at a time, so that the sums stay in the cache. */
#include "text/bm25.h"

#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "text/bm25_kernels.h"

enum { BLOCK = 8192, WORTH_THREADS = 1 << 16 };

static void spread_plain(float *tf, const float *decay, float count, size_t n) {
  for (size_t i = 0; i < n; i++) tf[i] += count * decay[i];
}

static void saturate_plain(float *scores, float *tf, const float *lengths, mr_saturation term,
                           size_t n) {
  for (size_t i = 0; i < n; i++) {
    scores[i] += mr_saturate(term, tf[i], lengths[i]);
    tf[i] = 0;
  }
}

typedef struct {
  size_t first, end;
} range;

/* The documents within `bounds` that a word of `document` counts for. */
static range neighbours(const uint8_t *reach, size_t window, size_t document, range bounds) {
  size_t before = mr_min(mr_min(reach[2 * document], window), document);
  size_t after = mr_min(reach[2 * document + 1], window);
  return (range){mr_max(document - before, bounds.first), mr_min(document + after + 1, bounds.end)};
}

static float decay_at(size_t a, size_t b) { return 1 / (float)(1 + mr_max(a, b) - mr_min(a, b)); }

double mr_spread_lengths(const mr_text_index *index, size_t window, float *out) {
  const float *lengths = index->parts[MR_LENGTHS].data;
  size_t documents = index->parts[MR_LENGTHS].rows, filled = 0;
  double total = 0;
  for (size_t i = 0; i < documents; i++) {
    range near = neighbours(index->parts[MR_REACH].data, window, i, (range){0, documents});
    out[i] = 0;
    for (size_t j = near.first; j < near.end; j++) out[i] += lengths[j] * decay_at(i, j);
    total += out[i];
    filled += out[i] > 0;
  }
  return filled ? total / (double)filled : 1;
}

typedef struct {
  const mr_bm25 *model;
  const mr_postings *terms;
  size_t term_count;
  float decay[2 * MR_MAX_WINDOW + 1 + MR_BM25_PADDING];
  range *places; /* for each block: where its results may go, then where they went */
  int32_t *documents;
  float *scores;
} query;

static size_t first_posting_from(const mr_postings *term, size_t document) {
  size_t low = 0, high = term->size;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if ((size_t)term->documents[middle] <= document)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static range block_at(const mr_bm25 *model, size_t block) {
  return (range){block * BLOCK, mr_min((block + 1) * BLOCK, model->documents)};
}

/* The documents whose words may count for a block. */
static range sources_of(const mr_bm25 *model, range block) {
  return (range){block.first - mr_min(block.first, model->window),
                 mr_min(block.end + model->window, model->documents)};
}

static range postings_within(const mr_postings *term, range documents) {
  size_t first = first_posting_from(term, documents.first);
  return (range){first, mr_max(first, first_posting_from(term, documents.end))};
}

static size_t block_bound(const mr_bm25 *model, const mr_postings *terms, size_t term_count,
                          range block) {
  size_t postings = 0;
  for (size_t t = 0; t < term_count; t++) {
    range within = postings_within(&terms[t], sources_of(model, block));
    postings += within.end - within.first;
  }
  return mr_min(postings * (2 * model->window + 1), block.end - block.first);
}

size_t mr_bm25_bound(const mr_bm25 *model, const mr_postings *terms, size_t term_count) {
  size_t bound = 0;
  for (size_t block = 0; block * BLOCK < model->documents; block++)
    bound += block_bound(model, terms, term_count, block_at(model, block));
  return bound;
}

typedef struct {
  float scores[BLOCK + MR_BM25_PADDING], tf[BLOCK + MR_BM25_PADDING];
  uint64_t matched[BLOCK / 64];
} block_sums;

static mr_saturation saturation_of(const mr_bm25 *model, const mr_postings *term) {
  return (mr_saturation){.weight = (float)(term->weight * (model->k1 + 1)),
                         .base = (float)(model->k1 * (1 - model->b)),
                         .slope = (float)(model->k1 * model->b / model->mean_length)};
}

static void add_term(const mr_bm25 *model, const mr_postings *term, range block, block_sums *sums) {
  mr_saturation saturation = saturation_of(model, term);
  range postings = postings_within(term, block);
  for (size_t p = postings.first; p < postings.end; p++) {
    size_t document = (size_t)term->documents[p] - 1, at = document - block.first;
    if (at >= block.end - block.first) continue; /* an altered file */
    sums->scores[at] += mr_saturate(saturation, (float)term->counts[p], model->lengths[document]);
    sums->matched[at / 64] |= (uint64_t)1 << at % 64;
  }
}

static void mark(uint64_t *bits, size_t first, size_t end) {
  for (size_t at = first, count; at < end; at += count) {
    count = mr_min(64 - at % 64, end - at);
    bits[at / 64] |= ~(uint64_t)0 >> (64 - count) << at % 64;
  }
}

static void add_run(const mr_bm25 *model, mr_saturation saturation, range block, range run,
                    block_sums *sums) {
  mr_saturate_kernel *saturate = MR_PICK_AVX2(mr_saturate_avx2, saturate_plain);
  size_t at = run.first - block.first, size = run.end - run.first;
  saturate(sums->scores + at, sums->tf + at, model->lengths + run.first, saturation, size);
  mark(sums->matched, at, at + size);
}

/* Counts pile up in sums->tf while their neighbourhoods overlap; each such run is then scored. */
static void add_spread_term(const query *job, const mr_postings *term, range block,
                            block_sums *sums) {
  const mr_bm25 *model = job->model;
  mr_spread_kernel *spread = MR_PICK_AVX2(mr_spread_avx2, spread_plain);
  mr_saturation saturation = saturation_of(model, term);
  range postings = postings_within(term, sources_of(model, block)),
        run = {block.first, block.first};
  for (size_t p = postings.first; p < postings.end; p++) {
    size_t document = (size_t)term->documents[p] - 1;
    if (document >= model->documents) continue; /* an altered file */
    range near = neighbours(model->reach, model->window, document, block);
    if (near.first >= near.end) continue;
    if (near.first > run.end) {
      add_run(model, saturation, block, run, sums);
      run.first = near.first;
    }
    run.end = mr_max(run.end, near.end);
    spread(sums->tf + (near.first - block.first),
           job->decay + (model->window + near.first - document), (float)term->counts[p],
           near.end - near.first);
  }
  add_run(model, saturation, block, run, sums);
}

static mr_status score_block(void *context, size_t index, size_t worker) {
  (void)worker;
  query *job = context;
  range block = block_at(job->model, index), *place = &job->places[index];
  if (place->first == place->end) return MR_OK;
  size_t size = block.end - block.first, written = place->first;
  block_sums sums;
  memset(sums.scores, 0, (size + MR_BM25_PADDING) * sizeof(float));
  memset(sums.matched, 0, sizeof sums.matched);
  if (job->model->window) memset(sums.tf, 0, (size + MR_BM25_PADDING) * sizeof(float));
  for (size_t t = 0; t < job->term_count; t++) {
    if (job->model->window)
      add_spread_term(job, &job->terms[t], block, &sums);
    else
      add_term(job->model, &job->terms[t], block, &sums);
  }
  for (size_t word = 0; word * 64 < size; word++)
    for (uint64_t bits = sums.matched[word]; bits && written < place->end; bits &= bits - 1) {
      size_t at = word * 64 + (size_t)__builtin_ctzll(bits);
      job->documents[written] = (int32_t)(block.first + at + 1);
      job->scores[written++] = sums.scores[at];
    }
  place->end = written;
  return MR_OK;
}

mr_status mr_bm25_score(const mr_bm25 *model, const mr_postings *terms, size_t term_count,
                        int32_t *documents, float *scores, size_t *found) {
  size_t blocks = mr_ceil_div(model->documents, BLOCK), bound = 0;
  MR_SCOPED range *places = mr_allocate(blocks, sizeof *places);
  if (!places) return mr_out_of_memory();
  for (size_t i = 0; i < blocks; i++) {
    places[i] = (range){bound, bound + block_bound(model, terms, term_count, block_at(model, i))};
    bound = places[i].end;
  }
  query job = {model, terms, term_count, {0}, places, documents, scores};
  for (size_t i = 0; i <= 2 * model->window; i++) job.decay[i] = decay_at(i, model->window);
  if (bound >= WORTH_THREADS)
    MR_TRY(mr_parallel_for(blocks, score_block, &job));
  else
    for (size_t i = 0; i < blocks; i++) score_block(&job, i, 0);

  *found = 0;
  for (size_t i = 0; i < blocks; i++) {
    size_t count = places[i].end - places[i].first;
    memmove(documents + *found, documents + places[i].first, count * sizeof *documents);
    memmove(scores + *found, scores + places[i].first, count * sizeof *scores);
    *found += count;
  }
  return MR_OK;
}
