/* The LETOR (SVM-Rank) text format: `GRADE qid:QUERY INDEX:VALUE ... # COMMENT`, a line an item. */
#ifndef MR_LEARN_LETOR_H
#define MR_LEARN_LETOR_H

#include <stdbool.h>
#include <stddef.h>

#include "base/status.h"

enum { MR_MAX_LETOR_FEATURES = 10000 };

typedef struct {
  const char *path;
  const char *at, *end; /* the unread text; a NUL follows it */
  size_t line;
} mr_letor_reader;

typedef struct {
  const char *query, *comment; /* these point into the text */
  size_t query_length, comment_length;
  size_t width; /* the highest feature index */
  double grade;
} mr_letor_item;

/* Passes over blank lines and comments. False at the end of the text. */
bool mr_letor_has_item(mr_letor_reader *reader);

/* Reads one item. `values`, unless NULL, has room for its width and receives the listed features.
 * Without it the values are not examined, which makes measuring a file quick. */
mr_status mr_letor_read(mr_letor_reader *reader, mr_letor_item *item, double *values);

#endif
