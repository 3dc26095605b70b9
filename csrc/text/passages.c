#include "text/passages.h"

#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"

typedef struct {
  size_t first, end;
} range;

/* Offsets from an altered file give an empty range. */
static range range_at(mr_matrix offsets, size_t row, size_t limit) {
  const int32_t *pair = mr_row(offsets, row);
  range found = {(size_t)pair[0], (size_t)pair[1]};
  return found.end <= limit ? found : (range){0, 0};
}

static range passages_of(const mr_text_index *index, int32_t document) {
  mr_matrix starts = index->parts[MR_PASSAGE_STARTS];
  if (document < 1 || (size_t)document >= starts.rows) return (range){0, 0};
  return range_at(starts, (size_t)document - 1, index->parts[MR_PASSAGES].rows);
}

static range tokens_of(const mr_text_index *index, size_t passage) {
  return range_at(index->parts[MR_PASSAGES], passage, index->parts[MR_TOKENS].rows);
}

enum { DOCUMENTS_A_TASK = 4096 };

typedef struct {
  const mr_text_index *index;
  mr_phrase phrase;
  const int32_t *documents;
  size_t document_count;
  int32_t *counts;
} phrase_job;

static int32_t occurrences(mr_matrix all_tokens, range within, mr_phrase phrase) {
  const int32_t *tokens = all_tokens.data;
  int32_t count = 0;
  for (size_t at = mr_max(within.first, phrase.anchor); at < within.end; at++) {
    size_t first = at - phrase.anchor;
    if (tokens[at] != phrase.terms[phrase.anchor] || first + phrase.length > all_tokens.rows)
      continue;
    count += memcmp(tokens + first, phrase.terms, phrase.length * sizeof *tokens) == 0;
  }
  return count;
}

static mr_status count_phrase_task(void *context, size_t task, size_t worker) {
  (void)worker;
  const phrase_job *job = context;
  size_t end = mr_min((task + 1) * DOCUMENTS_A_TASK, job->document_count);
  for (size_t i = task * DOCUMENTS_A_TASK; i < end; i++) {
    range passages = passages_of(job->index, job->documents[i]);
    job->counts[i] = 0;
    for (size_t p = passages.first; p < passages.end; p++)
      job->counts[i] +=
          occurrences(job->index->parts[MR_TOKENS], tokens_of(job->index, p), job->phrase);
  }
  return MR_OK;
}

mr_status mr_count_phrase(const mr_text_index *index, mr_phrase phrase, const int32_t *documents,
                          size_t document_count, int32_t *counts) {
  phrase_job job = {index, phrase, documents, document_count, counts};
  return mr_parallel_for(mr_ceil_div(document_count, DOCUMENTS_A_TASK), count_phrase_task, &job);
}

mr_status mr_count_holders(const mr_text_index *index, const int32_t *documents,
                           size_t document_count, int32_t *holders) {
  size_t terms = index->parts[MR_TERM_WORDS].rows;
  const int32_t *tokens = index->parts[MR_TOKENS].data;
  MR_SCOPED int32_t *latest_holder = mr_allocate_zeroed(terms, sizeof *latest_holder);
  if (!latest_holder) return mr_out_of_memory();
  memset(holders, 0, terms * sizeof *holders);
  for (size_t i = 0; i < document_count; i++) {
    MR_TRY(mr_check_interrupt());
    range passages = passages_of(index, documents[i]);
    for (size_t p = passages.first; p < passages.end; p++) {
      range within = tokens_of(index, p);
      for (size_t at = within.first; at < within.end; at++) {
        size_t term = (size_t)tokens[at] - 1;
        if (term >= terms) continue;
        holders[term] += latest_holder[term] != documents[i];
        latest_holder[term] = documents[i];
      }
    }
  }
  return MR_OK;
}
