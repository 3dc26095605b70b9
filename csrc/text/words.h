/* From UTF-8 text to words, and from words to stems. */
#ifndef MR_TEXT_WORDS_H
#define MR_TEXT_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/status.h"

typedef struct {
  const char *bytes;
  size_t size;
} mr_text;

/* Longer words are cut to this many bytes. */
enum { MR_MAX_WORD = 128 };

typedef struct {
  char bytes[MR_MAX_WORD];
  size_t size;
  size_t first, end; /* where it stands in the text */
  bool unspaced;     /* one character of a script that does not mark its words, such as Han */
} mr_word;

/* Finds the word after word->end, which starts at 0. A word is a run of letters, marks and digits,
 * in case-folded NFKC; anything else, invalid UTF-8 too, separates words. */
bool mr_next_word(mr_text text, mr_word *word);

/* Reduces a word to its Snowball stem without accents. A language that Snowball lacks only loses
 * the accents. */
mr_status mr_stem(const char *language, mr_word *word);

#endif
