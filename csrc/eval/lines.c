#include "eval/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "eval/decimal.h"
#include "eval/pool.h"

enum { RUN_FIELDS = 6, QRELS_FIELDS = 4, LINES_BETWEEN_POLLS = 1 << 18 };

typedef struct {
  mr_lines *lines;
  size_t at, field_count, entry_room, block_room;
  mr_span fields[RUN_FIELDS];
  mr_span strata[MR_MAX_STRATA];
  uint32_t stratum_count;
} parser;

#define fail_on_line(p, format, ...)                                                               \
  mr_fail(MR_EDATA, "%s:%zu: " format, (p)->lines->path, mr_line_of((p)->lines, (p)->fields[0]),   \
          __VA_ARGS__)

size_t mr_line_of(const mr_lines *lines, mr_span span) {
  size_t line = 1;
  for (const char *c = lines->text; c < lines->text + span.start; c++)
    line += c[0] == '\n' || (c[0] == '\r' && c[1] != '\n');
  return line;
}

static bool is_separator(char c) { return (unsigned char)c <= ' '; }

static size_t end_of_field(const char *text, size_t at, size_t size) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  /* Eight bytes at a time: the lowest flag marks the first byte below 0x21. */
  for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
    memcpy(&word, text + at, sizeof word);
    uint64_t flags = (word - 0x2121212121212121) & ~word & 0x8080808080808080;
    if (flags) return at + (size_t)__builtin_ctzll(flags) / 8;
  }
#endif
  while (at < size && !is_separator(text[at])) at++;
  return at;
}

/* R and spreadsheets put quotes around fields. */
static mr_span unquoted(const char *text, size_t start, size_t end) {
  size_t quotes = text[start] == '"' && end - start > 2 && text[end - 1] == '"';
  return (mr_span){start + quotes, end - start - 2 * quotes};
}

/* Splits the next line into fields. A comment has none. */
static void split_line(parser *p) {
  const char *text = p->lines->text;
  size_t at = p->at, size = p->lines->size, count = 0;
  /* Files that were joined can have a byte-order mark on any line. */
  if (size - at >= 3 && memcmp(text + at, "\xEF\xBB\xBF", 3) == 0) at += 3;
  while (at < size) {
    if (!is_separator(text[at])) {
      size_t end = end_of_field(text, at, size);
      if (count < RUN_FIELDS) p->fields[count] = unquoted(text, at, end);
      count++;
      if ((at = end) == size) break;
    }
    char separator = text[at++];
    if (separator == '\n' || separator == '\r') break;
  }
  p->at = at;
  p->field_count = count > 0 && text[p->fields[0].start] == '#' ? 0 : count;
}

static int compare_text(const char *text, mr_span a, mr_span b) {
  if (a.length != b.length) return a.length < b.length ? -1 : 1;
  for (size_t i = 0; i < a.length; i++) /* these are too short to pay for a call of memcmp */
    if (text[a.start + i] != text[b.start + i]) return text[a.start + i] - text[b.start + i];
  return 0;
}

static bool read_number(const parser *p, mr_span field, double *value) {
  return mr_read_decimal(p->lines->text + field.start, field.length, value);
}

static const char *header_hint(const parser *p) {
  return p->lines->entry_count == 0 ? "; start a header with #" : "";
}

static mr_status read_result(parser *p, mr_entry *entry) {
  if (p->field_count < RUN_FIELDS)
    return fail_on_line(
        p,
        "a run needs 6 fields (topic Q0 document rank score tag) between spaces or tabs, not %zu",
        p->field_count);
  if (!read_number(p, p->fields[4], &entry->score))
    return fail_on_line(p, "the score '%.*s' is not a number like 0.25%s",
                        MR_SHOWN(p->lines, p->fields[4]), header_hint(p));
  p->lines->tag = p->fields[5];
  return MR_OK;
}

static mr_status read_stratum(parser *p, mr_span name, uint32_t *stratum) {
  uint32_t index = 0;
  while (index < p->stratum_count && compare_text(p->lines->text, p->strata[index], name)) index++;
  if (index == MR_MAX_STRATA)
    return fail_on_line(p, "more than %d strata in the fourth column", MR_MAX_STRATA);
  if (index == p->stratum_count) p->strata[p->stratum_count++] = name;
  *stratum = index;
  return MR_OK;
}

static mr_status read_judgement(parser *p, mr_entry *entry) {
  mr_lines *lines = p->lines;
  size_t count = p->field_count;
  if (count != QRELS_FIELDS && count != QRELS_FIELDS + 1)
    return fail_on_line(p,
                        "qrels need 4 fields (topic 0 document grade), or 5 with a stratum, "
                        "between spaces or tabs, not %zu%s",
                        count, count == RUN_FIELDS ? "; is this a run?" : "");
  if (lines->entry_count == 0) lines->stratified = count > QRELS_FIELDS;
  if (lines->stratified != (count > QRELS_FIELDS))
    return fail_on_line(p, "%zu fields, but the lines above have %d", count,
                        QRELS_FIELDS + lines->stratified);
  double grade;
  if (!read_number(p, p->fields[count - 1], &grade) || !(fabs(grade) <= INT32_MAX) ||
      grade != (int32_t)grade)
    return fail_on_line(p, "the grade '%.*s' is not a whole number%s",
                        MR_SHOWN(lines, p->fields[count - 1]), header_hint(p));
  entry->grade = (int32_t)grade;
  entry->stratum = 0;
  return lines->stratified ? read_stratum(p, p->fields[3], &entry->stratum) : MR_OK;
}

/* Returns the array with room for one more item, or NULL, having freed it. */
static void *with_room(void *array, size_t count, size_t *room, size_t size) {
  if (count < *room) return array;
  *room = 2 * count + 1024;
  void *grown = reallocarray(array, *room, size);
  if (!grown) free(array);
  return grown;
}

/* Lines of one topic that follow each other make a block. */
static mr_status append(parser *p, mr_entry entry) {
  mr_lines *lines = p->lines;
  size_t blocks = lines->topic_count;
  if (!blocks || compare_text(lines->text, lines->topics[blocks - 1].topic, p->fields[0])) {
    lines->topics = with_room(lines->topics, blocks, &p->block_room, sizeof(mr_block));
    if (!lines->topics) return mr_out_of_memory();
    lines->topics[lines->topic_count++] = (mr_block){p->fields[0], lines->entry_count, 0};
  }
  lines->entries = with_room(lines->entries, lines->entry_count, &p->entry_room, sizeof entry);
  if (!lines->entries) return mr_out_of_memory();
  lines->entries[lines->entry_count++] = entry;
  lines->topics[lines->topic_count - 1].count++;
  return MR_OK;
}

static int by_appearance(const void *a, const void *b) {
  uint32_t first = ((const mr_block *)a)->topic.start, second = ((const mr_block *)b)->topic.start;
  return (first > second) - (first < second);
}

static int by_topic(const void *a, const void *b, void *text) {
  int order = compare_text(text, ((const mr_block *)a)->topic, ((const mr_block *)b)->topic);
  return order ? order : by_appearance(a, b);
}

/* Joins the blocks of each topic, in a file that returns to a topic. */
static mr_status join_blocks(mr_lines *lines) {
  mr_block *blocks = lines->topics;
  size_t count = lines->topic_count, repeats = 0;
  qsort_r(blocks, count, sizeof *blocks, by_topic, (void *)lines->text);
  for (size_t i = 1; i < count; i++)
    repeats += !compare_text(lines->text, blocks[i - 1].topic, blocks[i].topic);
  if (repeats) {
    mr_entry *joined = mr_allocate(lines->entry_count, sizeof *joined);
    if (!joined) return mr_out_of_memory();
    lines->topic_count = 0;
    for (size_t i = 0, used = 0; i < count; i++) {
      mr_block block = blocks[i];
      if (i == 0 || compare_text(lines->text, blocks[lines->topic_count - 1].topic, block.topic))
        blocks[lines->topic_count++] = (mr_block){block.topic, used, 0};
      memcpy(joined + used, lines->entries + block.first, block.count * sizeof *joined);
      blocks[lines->topic_count - 1].count += block.count;
      used += block.count;
    }
    free(lines->entries);
    lines->entries = joined;
  }
  qsort(blocks, lines->topic_count, sizeof *blocks, by_appearance);
  return MR_OK;
}

static mr_status parse(mr_lines *lines, mr_status (*read_entry)(parser *, mr_entry *)) {
  if (lines->size > UINT32_MAX) return mr_fail(MR_EDATA, "%s: larger than 4 GB", lines->path);
  if (memchr(lines->text, 0, lines->size))
    return mr_fail(MR_EDATA, "%s: not plain or gzipped text; save the file as UTF-8", lines->path);
  parser p = {.lines = lines};
  for (size_t line = 1; p.at < lines->size; line++) {
    if (line % LINES_BETWEEN_POLLS == 0) MR_TRY(mr_check_interrupt());
    split_line(&p);
    if (p.field_count == 0) continue;
    mr_entry entry = {.id = p.fields[2]};
    MR_TRY(read_entry(&p, &entry));
    MR_TRY(append(&p, entry));
  }
  return lines->topic_count ? join_blocks(lines) : MR_OK;
}

mr_status mr_parse_run(mr_lines *lines) { return parse(lines, read_result); }
mr_status mr_parse_qrels(mr_lines *lines) { return parse(lines, read_judgement); }

void mr_free_lines(mr_lines *lines) {
  free(lines->entries);
  free(lines->topics);
  *lines = (mr_lines){0};
}
