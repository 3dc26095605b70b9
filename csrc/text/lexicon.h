/* Numbered strings: string i is bytes[starts[i]] up to bytes[starts[i + 1]]. */
#ifndef MR_TEXT_LEXICON_H
#define MR_TEXT_LEXICON_H

#include "text/column.h"
#include "text/words.h"

/* Numbers strings as they come. */
typedef struct {
  mr_column bytes, starts;
  int32_t *slots; /* a hash table of numbers plus one */
  size_t slot_count, count;
} mr_lexicon;

mr_lexicon mr_lexicon_empty(void);
void mr_lexicon_free(mr_lexicon *lexicon);

/* The number of `text`, which is added if it is new. */
mr_status mr_lexicon_add(mr_lexicon *lexicon, mr_text text, int32_t *number);

mr_text mr_lexicon_get(const mr_lexicon *lexicon, size_t number);

/* Allocates the strings in byte order; place[number] is where each went. */
mr_status mr_lexicon_sort(const mr_lexicon *lexicon, mr_matrix *bytes, mr_matrix *starts,
                          int32_t *place);

/* The first of the sorted strings that is not before `key`, and whether it equals it. */
size_t mr_sorted_find(mr_matrix bytes, mr_matrix starts, mr_text key, bool *equal);

#endif
