/* What needs the tokens themselves: phrases, and the terms of a list of results. */
#ifndef MR_TEXT_PASSAGES_H
#define MR_TEXT_PASSAGES_H

#include "text/index.h"

typedef struct {
  const int32_t *terms;
  size_t length;
  size_t anchor; /* an occurrence counts for the document of this term */
} mr_phrase;

/* counts[i] is how often the phrase occurs in documents[i]. It may run on into other documents
 * of the same text. */
mr_status mr_count_phrase(const mr_text_index *index, mr_phrase phrase, const int32_t *documents,
                          size_t document_count, int32_t *counts);

/* holders[term - 1] is how many of the documents hold the term. */
mr_status mr_count_holders(const mr_text_index *index, const int32_t *documents,
                           size_t document_count, int32_t *holders);

#endif
