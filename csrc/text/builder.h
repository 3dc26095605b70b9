/* Builds a text index in two steps: gather the texts, then give each word its term. */
#ifndef MR_TEXT_BUILDER_H
#define MR_TEXT_BUILDER_H

#include "text/index.h"
#include "text/lexicon.h"

typedef struct {
  mr_lexicon words;
  mr_column tokens;   /* word numbers from 1 */
  mr_column passages; /* document from 0, first token, end token */
  size_t documents;
  mr_text_index index; /* owned */
} mr_text_builder;

/* Free the builder whether or not this succeeds; freeing twice is harmless. */
mr_status mr_builder_start(mr_text_builder *builder, size_t documents);
void mr_builder_free(mr_text_builder *builder);

/* Adds a text to one document, counted from 0. */
mr_status mr_builder_add(mr_text_builder *builder, size_t document, mr_text text);

typedef struct {
  mr_text lines;       /* a cue a line */
  const double *times; /* the start and stop of each cue */
  size_t cues;
  const double *shot_starts; /* ascending */
  size_t first_shot, shots;  /* the documents of the video, counted from 0; at least one */
} mr_transcript;

/* Spreads each cue's words over its time, by their place in the line, and gives each word to the
 * shot that is on screen at its middle. */
mr_status mr_builder_add_transcript(mr_text_builder *builder, const mr_transcript *transcript);

/* Fills builder->index, once. terms[i] is the term of word i of builder->words. */
mr_status mr_builder_finish(mr_text_builder *builder, const mr_text *terms);

#endif
