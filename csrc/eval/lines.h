/* Parses TREC runs and qrels into entries grouped by topic. Entries point into the text. */
#ifndef MR_EVAL_LINES_H
#define MR_EVAL_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

typedef struct {
  uint32_t start, length;
} mr_span;

typedef struct {
  mr_span id;
  union {
    double score;
    struct {
      int32_t grade;
      uint32_t stratum;
    };
  };
} mr_entry;

typedef struct {
  mr_span topic;
  uint32_t first, count; /* in `entries` */
} mr_block;

typedef struct {
  const char *path, *text;
  size_t size;
  mr_entry *entries;
  mr_block *topics; /* in order of appearance; each has its entries in the file's order */
  size_t entry_count, topic_count;
  mr_span tag;     /* of a run's last line */
  bool stratified; /* qrels of five columns */
} mr_lines;

/* The caller sets path, text and size, zeroes the rest, and frees the lines even after failure. */
mr_status mr_parse_run(mr_lines *lines);
mr_status mr_parse_qrels(mr_lines *lines);
void mr_free_lines(mr_lines *lines);

/* The line, from 1, on which a span lies. */
size_t mr_line_of(const mr_lines *lines, mr_span span);

/* For `"%.*s"` in a message, which shows no more than the start of a long field. */
#define MR_SHOWN(lines, span)                                                                      \
  (int)((span).length < 80 ? (span).length : 80), (lines)->text + (span).start

#endif
