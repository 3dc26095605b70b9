#include "text/builder.h"

#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"

typedef struct {
  int32_t document, first, end;
} passage;

mr_status mr_builder_start(mr_text_builder *builder, size_t documents) {
  *builder = (mr_text_builder){.words = mr_lexicon_empty(),
                               .tokens.matrix = {.cols = 1, .type = MR_I32},
                               .passages.matrix = {.cols = 3, .type = MR_I32},
                               .documents = documents};
  return mr_zeroed_matrix(&builder->index.parts[MR_REACH], MR_U8, documents, 2);
}

void mr_builder_free(mr_text_builder *builder) {
  mr_lexicon_free(&builder->words);
  free(builder->tokens.matrix.data);
  free(builder->passages.matrix.data);
  for (size_t i = 0; i < MR_TEXT_PARTS; i++) free(builder->index.parts[i].data);
  memset(builder, 0, sizeof *builder);
}

static mr_status add_word(mr_text_builder *builder, size_t document, const mr_word *word) {
  enum { WORDS_BETWEEN_POLLS = 1 << 16 };
  int32_t number, at = (int32_t)builder->tokens.matrix.rows;
  if (at % WORDS_BETWEEN_POLLS == 0) MR_TRY(mr_check_interrupt());
  MR_TRY(mr_lexicon_add(&builder->words, (mr_text){word->bytes, word->size}, &number));
  MR_TRY(mr_column_push(&builder->tokens, number + 1));
  mr_matrix passages = builder->passages.matrix;
  passage *last = passages.rows ? mr_row(passages, passages.rows - 1) : NULL;
  if (!last || last->end != at || last->document != (int32_t)document)
    return mr_column_append(&builder->passages, &(passage){(int32_t)document, at, at + 1}, 1);
  last->end++;
  return MR_OK;
}

mr_status mr_builder_add(mr_text_builder *builder, size_t document, mr_text text) {
  for (mr_word word = {.end = 0}; mr_next_word(text, &word);)
    MR_TRY(add_word(builder, document, &word));
  return mr_column_push(&builder->tokens, 0);
}

/* The last shot that starts at or before `time`, or the first. */
static size_t shot_at(const mr_transcript *transcript, double time, size_t guess) {
  const double *starts = transcript->shot_starts;
  size_t low = 0, high = transcript->shots;
  if (starts[guess] <= time && (guess + 1 == high || time < starts[guess + 1])) return guess;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(starts[middle] <= time ? &low : &high) = middle;
  }
  return low;
}

mr_status mr_builder_add_transcript(mr_text_builder *builder, const mr_transcript *transcript) {
  uint8_t *reach = mr_row(builder->index.parts[MR_REACH], transcript->first_shot);
  for (size_t i = 0; i < transcript->shots; i++) {
    reach[2 * i] = (uint8_t)mr_min(i, UINT8_MAX);
    reach[2 * i + 1] = (uint8_t)mr_min(transcript->shots - 1 - i, UINT8_MAX);
  }
  size_t shot = 0;
  for (size_t cue = 0, at = 0; cue < transcript->cues && at < transcript->lines.size; cue++) {
    mr_text line = {transcript->lines.bytes + at, transcript->lines.size - at};
    const char *newline = memchr(line.bytes, '\n', line.size);
    if (newline) line.size = (size_t)(newline - line.bytes);
    at += line.size + 1;
    double start = transcript->times[2 * cue], stop = transcript->times[2 * cue + 1];
    for (mr_word word = {.end = 0}; mr_next_word(line, &word);) {
      double middle = (double)(word.first + word.end) / (double)(2 * line.size);
      shot = shot_at(transcript, start + (stop - start) * middle, shot);
      MR_TRY(add_word(builder, transcript->first_shot + shot, &word));
    }
  }
  return mr_column_push(&builder->tokens, 0);
}

/* Turns counts, held from starts[1] on, into offsets. */
static void accumulate(mr_matrix starts) {
  for (size_t i = 1; i < starts.rows; i++) mr_integers(starts)[i] += mr_integers(starts)[i - 1];
}

/* Sorts the terms, and sets term_of[word], from 0. */
static mr_status number_terms(mr_text_builder *builder, const mr_text *terms, int32_t *term_of) {
  mr_matrix *parts = builder->index.parts;
  __attribute__((cleanup(mr_lexicon_free))) mr_lexicon lexicon = mr_lexicon_empty();
  size_t words = builder->words.count;
  MR_SCOPED int32_t *place = mr_allocate(words, sizeof *place);
  if (!place) return mr_out_of_memory();
  for (size_t i = 0; i < words; i++) MR_TRY(mr_lexicon_add(&lexicon, terms[i], &term_of[i]));
  MR_TRY(mr_lexicon_sort(&lexicon, &parts[MR_TERM_BYTES], &parts[MR_TERM_STARTS], place));
  for (size_t i = 0; i < words; i++) term_of[i] = place[term_of[i]];
  return mr_zeroed_matrix(&parts[MR_TERM_WORDS], MR_I32, lexicon.count, 1);
}

/* Sorts and counts the words, and replaces each token by its term. */
static mr_status number_words(mr_text_builder *builder, const int32_t *term_of) {
  mr_matrix *parts = builder->index.parts;
  size_t words = builder->words.count;
  MR_SCOPED int32_t *place = mr_allocate(words, sizeof *place);
  if (!place) return mr_out_of_memory();
  MR_TRY(mr_lexicon_sort(&builder->words, &parts[MR_WORD_BYTES], &parts[MR_WORD_STARTS], place));
  MR_TRY(mr_zeroed_matrix(&parts[MR_WORD_COUNTS], MR_I32, words, 1));
  parts[MR_TOKENS] = builder->tokens.matrix;
  builder->tokens.matrix.data = NULL;
  int32_t *counts = parts[MR_WORD_COUNTS].data, *tokens = parts[MR_TOKENS].data;
  for (size_t i = 0; i < parts[MR_TOKENS].rows; i++) {
    if (!tokens[i]) continue;
    counts[place[tokens[i] - 1]]++;
    tokens[i] = term_of[tokens[i] - 1] + 1;
  }
  for (size_t i = 0; i < words; i++) {
    int32_t *commonest = &mr_integers(parts[MR_TERM_WORDS])[term_of[i]];
    if (!*commonest || counts[place[i]] > counts[*commonest - 1]) *commonest = place[i] + 1;
  }
  return MR_OK;
}

static mr_status group_passages(mr_text_builder *builder) {
  mr_matrix *parts = builder->index.parts;
  const passage *passages = builder->passages.matrix.data;
  size_t count = builder->passages.matrix.rows;
  MR_TRY(mr_zeroed_matrix(&parts[MR_PASSAGE_STARTS], MR_I32, builder->documents + 1, 1));
  MR_TRY(mr_zeroed_matrix(&parts[MR_PASSAGES], MR_I32, count, 2));
  MR_SCOPED int32_t *placed = mr_allocate_zeroed(builder->documents, sizeof *placed);
  if (!placed) return mr_out_of_memory();
  int32_t *starts = parts[MR_PASSAGE_STARTS].data;
  for (size_t i = 0; i < count; i++) starts[passages[i].document + 1]++;
  accumulate(parts[MR_PASSAGE_STARTS]);
  for (size_t i = 0; i < count; i++) {
    int32_t document = passages[i].document;
    int32_t *range = mr_row(parts[MR_PASSAGES], starts[document] + placed[document]++);
    range[0] = passages[i].first;
    range[1] = passages[i].end;
  }
  return MR_OK;
}

typedef struct {
  int32_t latest_document, postings;
  bool stop;
} term_state;

/* Walks the tokens by document. It counts each term's postings, and writes them and the lengths
 * once those parts exist. */
static mr_status walk_postings(mr_matrix *parts, size_t documents, term_state *terms) {
  const int32_t *tokens = parts[MR_TOKENS].data, *passage_starts = parts[MR_PASSAGE_STARTS].data;
  int32_t *posted = parts[MR_POSTING_DOCUMENTS].data;
  for (int32_t document = 1; document <= (int32_t)documents; document++) {
    MR_TRY(mr_check_interrupt());
    int32_t length = 0;
    for (int32_t p = passage_starts[document - 1]; p < passage_starts[document]; p++) {
      const int32_t *range = mr_row(parts[MR_PASSAGES], p);
      for (int32_t at = range[0]; at < range[1]; at++) {
        term_state *term = &terms[tokens[at] - 1];
        term->postings += term->latest_document != document;
        term->latest_document = document;
        length += !term->stop;
        if (!posted) continue;
        posted[term->postings - 1] = document;
        mr_integers(parts[MR_POSTING_COUNTS])[term->postings - 1]++;
      }
    }
    if (posted) ((float *)parts[MR_LENGTHS].data)[document - 1] = (float)length;
  }
  return MR_OK;
}

static mr_status invert(mr_matrix *parts, size_t documents) {
  size_t count = parts[MR_TERM_WORDS].rows;
  MR_SCOPED term_state *terms = mr_allocate_zeroed(count, sizeof *terms);
  if (!terms) return mr_out_of_memory();
  MR_TRY(walk_postings(parts, documents, terms));
  MR_TRY(mr_zeroed_matrix(&parts[MR_POSTING_STARTS], MR_I32, count + 1, 1));
  int32_t *starts = parts[MR_POSTING_STARTS].data;
  for (size_t i = 0; i < count; i++) {
    const char *text = mr_row(parts[MR_TERM_BYTES], mr_integers(parts[MR_TERM_STARTS])[i]);
    starts[i + 1] = starts[i] + terms[i].postings;
    terms[i] = (term_state){.postings = starts[i], .stop = *text == MR_STOP_MARK};
  }
  MR_TRY(mr_zeroed_matrix(&parts[MR_POSTING_DOCUMENTS], MR_I32, starts[count], 1));
  MR_TRY(mr_zeroed_matrix(&parts[MR_POSTING_COUNTS], MR_I32, starts[count], 1));
  MR_TRY(mr_zeroed_matrix(&parts[MR_LENGTHS], MR_F32, documents, 1));
  return walk_postings(parts, documents, terms);
}

mr_status mr_builder_finish(mr_text_builder *builder, const mr_text *terms) {
  MR_SCOPED int32_t *term_of = mr_allocate(builder->words.count, sizeof *term_of);
  if (!term_of) return mr_out_of_memory();
  MR_TRY(mr_column_push(&builder->tokens, 0));
  MR_TRY(number_terms(builder, terms, term_of));
  MR_TRY(number_words(builder, term_of));
  MR_TRY(group_passages(builder));
  return invert(builder->index.parts, builder->documents);
}
