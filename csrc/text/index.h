/* A text index is a set of flat matrices, so that it is used straight from a mapped file. Readers
 * check every offset that they follow, because the file is never read whole.
 *
 * A word is what the text says; a term is what it is searched by. Words, terms and documents count
 * from 1, offsets from 0. A passage is a run of tokens that belongs to one document. */
#ifndef MR_TEXT_INDEX_H
#define MR_TEXT_INDEX_H

#include "base/matrix.h"

/* The term of a stop word starts with this byte, which no word holds. */
enum { MR_STOP_MARK = '_' };

typedef enum {
  MR_WORD_BYTES, /* the words in byte order (lexicon.h) */
  MR_WORD_STARTS,
  MR_WORD_COUNTS, /* how often each occurs */
  MR_TERM_BYTES,  /* the terms in byte order */
  MR_TERM_STARTS,
  MR_TERM_WORDS,        /* the commonest word of each */
  MR_POSTING_STARTS,    /* for each term and one more: offsets into the next two */
  MR_POSTING_DOCUMENTS, /* ascending within a term */
  MR_POSTING_COUNTS,
  MR_TOKENS,         /* the terms in the order of the texts, with 0 after each text */
  MR_PASSAGE_STARTS, /* for each document and one more: offsets into the next */
  MR_PASSAGES,       /* offsets of the first token and past the last */
  MR_LENGTHS,        /* of each document, without stop words */
  MR_REACH,          /* how many shots of its video precede and follow each, up to 255 */
  MR_TEXT_PARTS,
} mr_text_part;

typedef struct {
  mr_matrix parts[MR_TEXT_PARTS];
} mr_text_index;

#endif
