/* Lloyd's algorithm, from a random sample. A few iterations compare every descriptor with every
 * word, and note the panels nearest to it; the others search only that shortlist. It holds the
 * descriptor's present word, so no iteration raises the distortion. */
#include "codebook/kmeans.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "codebook/compare.h"
#include "codebook/order.h"

enum { SHORTLIST = 8, ROWS_PER_TASK = 512, UNASSIGNED = -1 };

typedef struct {
  mr_codebook *book;
  mr_descriptors descriptors;
  mr_random random;
  size_t keep;
  mr_match *shortlists; /* descriptors x keep */
  mr_match *matches;    /* each descriptor's nearest word */
  uint32_t *visits;     /* descriptors by word, so that those of a task share their panels */
  int32_t *counted_in;  /* the word whose sum holds each descriptor */
  uint32_t *sums, *sizes;
} state;

/* Words move most at first, and shortlists go stale with them. */
static bool searches_all(size_t iteration) {
  return iteration == 0 || iteration == 2 || iteration % 24 == 8;
}

static mr_status search_all(state *s) {
  const mr_codebook *book = s->book;
  size_t count = s->descriptors.count;
  MR_SCOPED uint32_t *next = mr_allocate_zeroed(book->words + 1, sizeof *next);
  if (!next) return mr_out_of_memory();
  MR_TRY(mr_order_words(s->book));
  MR_TRY(mr_nearest(book, s->descriptors, s->keep, s->shortlists));
  for (size_t i = 0; i < count; i++) {
    s->matches[i] = s->shortlists[i * s->keep];
    s->counted_in[i] = UNASSIGNED;
    next[s->matches[i].word + 1]++;
  }
  for (size_t word = 0; word < book->words; word++) next[word + 1] += next[word];
  for (size_t i = 0; i < count; i++) s->visits[next[s->matches[i].word]++] = (uint32_t)i;
  memset(s->sums, 0, book->words * book->dims * sizeof *s->sums);
  memset(s->sizes, 0, book->words * sizeof *s->sizes);
  return MR_OK;
}

static mr_status search_shortlists(void *context, size_t task, size_t worker) {
  (void)worker;
  const state *s = context;
  const mr_codebook *book = s->book;
  const uint32_t *visits = s->visits + task * ROWS_PER_TASK;
  size_t count = mr_min(ROWS_PER_TASK, s->descriptors.count - task * ROWS_PER_TASK);
  MR_SCOPED uint8_t *padded = mr_allocate(count, book->stride);
  MR_SCOPED uint32_t *ends = mr_allocate_zeroed(book->panels + 1, sizeof *ends);
  if (!padded || !ends) return mr_out_of_memory();

  const uint8_t *rows[ROWS_PER_TASK];
  uint16_t panels[ROWS_PER_TASK][SHORTLIST] = {0}, visitors[ROWS_PER_TASK * SHORTLIST] = {0};
  for (size_t i = 0; i < count; i++) {
    rows[i] = s->descriptors.rows[visits[i]];
    for (size_t k = 0; k < s->keep; k++) {
      panels[i][k] = (uint16_t)(s->shortlists[visits[i] * s->keep + k].word / MR_PANEL);
      ends[panels[i][k] + 1]++;
    }
  }
  for (size_t panel = 0; panel < book->panels; panel++) ends[panel + 1] += ends[panel];
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < s->keep; k++) visitors[ends[panels[i][k]]++] = (uint16_t)i;

  mr_comparer comparer = mr_pick_comparer();
  mr_probe probes[ROWS_PER_TASK], chosen[ROWS_PER_TASK];
  mr_load_probes(book, &comparer, rows, count, padded, probes);
  uint64_t best[ROWS_PER_TASK]; /* the distance above the word: a minimum needs no branch */
  memset(best, UINT8_MAX, sizeof best);
  for (size_t panel = 0, first = 0; panel < book->panels; first = ends[panel++]) {
    size_t visiting = ends[panel] - first;
    int32_t least[ROWS_PER_TASK + MR_TILE_SLACK];
    for (size_t i = 0; i < visiting; i++) chosen[i] = probes[visitors[first + i]];
    comparer.compare(book, panel, chosen, visiting, NULL, least);
    for (size_t i = 0; i < visiting; i++) {
      mr_match match = mr_key_match(least[i], panel);
      uint64_t found = (uint64_t)match.distance << 32 | (uint32_t)match.word;
      uint64_t *kept = &best[visitors[first + i]];
      *kept = found < *kept ? found : *kept;
    }
  }
  for (size_t i = 0; i < count; i++)
    s->matches[visits[i]] = (mr_match){(int32_t)(uint32_t)best[i], (int32_t)(best[i] >> 32)};
  return MR_OK;
}

/* Moves each word to the mean of its descriptors. Returns how many of those changed word. */
static size_t move_words(state *s) {
  size_t dims = s->book->dims, changed = 0;
  for (size_t i = 0; i < s->descriptors.count; i++) {
    int32_t from = s->counted_in[i], to = s->matches[i].word;
    if (from == to) continue;
    const uint8_t *restrict row = s->descriptors.rows[i];
    if (from != UNASSIGNED) {
      for (size_t dim = 0; dim < dims; dim++) s->sums[from * dims + dim] -= row[dim];
      s->sizes[from]--;
    }
    for (size_t dim = 0; dim < dims; dim++) s->sums[to * dims + dim] += row[dim];
    s->sizes[to]++;
    s->counted_in[i] = to;
    changed++;
  }
  for (size_t word = 0; word < s->book->words; word++)
    if (s->sizes[word] > 0)
      mr_round_mean(s->sums + word * dims, s->sizes[word], dims, mr_word(s->book, word));
  return changed;
}

/* Gives each unused word a descriptor, drawn in proportion to its distance as in k-means++. */
static void reseed_unused(state *s) {
  size_t unused = 0, word = 0;
  for (size_t i = 0; i < s->book->words; i++) unused += s->sizes[i] == 0;
  double total = 0, passed = 0;
  for (size_t i = 0; i < s->descriptors.count; i++) total += s->matches[i].distance;
  double offset = mr_random_uniform(&s->random);
  for (size_t i = 0, drawn = 0; i < s->descriptors.count && drawn < unused; i++) {
    passed += s->matches[i].distance;
    if (s->matches[i].distance == 0 || passed * (double)unused <= ((double)drawn + offset) * total)
      continue;
    while (s->sizes[word] > 0) word++;
    memcpy(mr_word(s->book, word++), s->descriptors.rows[i], s->book->dims);
    drawn++;
  }
}

static void drop_unused(const state *s) {
  mr_codebook *book = s->book;
  size_t used = 0;
  for (size_t word = 0; word < book->words; word++)
    if (s->sizes[word] > 0) memmove(mr_word(book, used++), mr_word(book, word), book->stride);
  book->words = used;
  book->panels = mr_ceil_div(used, MR_PANEL);
}

static mr_status iterate(state *s, size_t iterations) {
  size_t tasks = mr_ceil_div(s->descriptors.count, ROWS_PER_TASK);
  for (size_t iteration = 0; iteration < iterations; iteration++) {
    bool all = searches_all(iteration);
    if (all && iteration > 0) reseed_unused(s);
    if (!all) mr_codebook_refresh(s->book);
    MR_TRY(all ? search_all(s) : mr_parallel_for(tasks, search_shortlists, s));
    move_words(s);
  }
  drop_unused(s);
  return mr_order_words(s->book);
}

static mr_status open_sample(state *s, size_t words, size_t dims) {
  MR_SCOPED int32_t *sample = mr_allocate(words, sizeof *sample);
  MR_SCOPED uint8_t *seeds = mr_allocate(words, dims);
  if (!sample || !seeds) return mr_out_of_memory();
  mr_random_sample(&s->random, s->descriptors.count, words, sample);
  for (size_t word = 0; word < words; word++)
    memcpy(seeds + word * dims, s->descriptors.rows[sample[word]], dims);
  return mr_codebook_open((mr_matrix){seeds, words, dims, MR_U8}, s->book);
}

mr_status mr_kmeans(mr_descriptors descriptors, size_t dims, mr_kmeans_options options,
                    mr_codebook *book) {
  size_t count = descriptors.count, words = mr_min(options.words, count);
  if (count < 1 || count > MR_MAX_KMEANS_ROWS)
    return mr_fail(MR_EARGUMENT, "k-means takes 1 to %d rows, not %zu", MR_MAX_KMEANS_ROWS, count);
  state s = {book, descriptors, .random = mr_random_stream(options.seed, 0)};
  MR_TRY(open_sample(&s, words, dims));
  s.keep = mr_min(SHORTLIST, book->panels);
  MR_SCOPED mr_match *shortlists = s.shortlists = mr_allocate(count * s.keep, sizeof *shortlists);
  MR_SCOPED mr_match *matches = s.matches = mr_allocate(count, sizeof *matches);
  MR_SCOPED uint32_t *visits = s.visits = mr_allocate(count, sizeof *visits);
  MR_SCOPED int32_t *counted_in = s.counted_in = mr_allocate(count, sizeof *counted_in);
  MR_SCOPED uint32_t *sums = s.sums = mr_allocate(words * dims, sizeof *sums);
  MR_SCOPED uint32_t *sizes = s.sizes = mr_allocate(words, sizeof *sizes);
  if (!shortlists || !matches || !visits || !counted_in || !sums || !sizes)
    return mr_out_of_memory();
  return iterate(&s, options.iterations);
}
