#include "learn/letor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_QUOTED = 40 };

typedef struct {
  const char *start, *stop;
} word;

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static const char *line_end(const mr_letor_reader *reader) {
  const char *newline = memchr(reader->at, '\n', reader->end - reader->at);
  return newline ? newline : reader->end;
}

static void next_line(mr_letor_reader *reader, const char *end) {
  reader->at = end < reader->end ? end + 1 : end;
  reader->line++;
}

bool mr_letor_has_item(mr_letor_reader *reader) {
  for (;;) {
    while (is_blank(*reader->at)) reader->at++;
    if (reader->at == reader->end) return false;
    if (*reader->at != '\n' && *reader->at != '#') return true;
    next_line(reader, line_end(reader));
  }
}

static word word_after(const char *at, const char *end) {
  while (at < end && is_blank(*at)) at++;
  word found = {at, at};
  while (found.stop < end && !is_blank(*found.stop)) found.stop++;
  return found;
}

static bool read_number(word text, double *value) {
  char *stop;
  *value = strtod(text.start, &stop);
  return text.start < text.stop && stop == text.stop && isfinite(*value);
}

static mr_status expected(const mr_letor_reader *reader, const char *what, word found) {
  return mr_fail(MR_EDATA, "%s:%zu: expected %s, got '%.*s'", reader->path, reader->line, what,
                 (int)mr_min(found.stop - found.start, MOST_QUOTED), found.start);
}

static mr_status read_feature(const mr_letor_reader *reader, word text, mr_letor_item *item,
                              double *values) {
  size_t index = 0;
  const char *at = text.start;
  for (; *at >= '0' && *at <= '9'; at++)
    index = mr_min(index * 10 + (*at - '0'), MR_MAX_LETOR_FEATURES + 1);
  if (at == text.start || *at != ':') return expected(reader, "a feature such as 3:0.25", text);
  if (index > MR_MAX_LETOR_FEATURES)
    return mr_fail(MR_EDATA, "%s:%zu: more than %d features", reader->path, reader->line,
                   MR_MAX_LETOR_FEATURES);
  if (index <= item->width)
    return expected(reader, "feature numbers that start at 1 or above and rise", text);
  item->width = index;
  if (values && !read_number((word){at + 1, text.stop}, &values[index - 1]))
    return expected(reader, "a finite value, written like 3:0.25", text);
  return MR_OK;
}

mr_status mr_letor_read(mr_letor_reader *reader, mr_letor_item *item, double *values) {
  const char *end = line_end(reader), *hash = memchr(reader->at, '#', end - reader->at);
  const char *stop = hash ? hash : end, *comment = hash ? hash + 1 : end;
  *item = (mr_letor_item){.comment = comment, .comment_length = end - comment};
  word text = word_after(reader->at, stop);
  if (!read_number(text, &item->grade)) return expected(reader, "a grade such as 0 or 2", text);
  text = word_after(text.stop, stop);
  if (text.stop - text.start <= 4 || memcmp(text.start, "qid:", 4) != 0)
    return expected(reader, "a query such as qid:7 after the grade", text);
  item->query = text.start + 4;
  item->query_length = text.stop - item->query;
  for (text = word_after(text.stop, stop); text.start < stop; text = word_after(text.stop, stop))
    MR_TRY(read_feature(reader, text, item, values));
  next_line(reader, end);
  return MR_OK;
}
