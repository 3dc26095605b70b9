#include "models/pieces.h"

#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

typedef enum { SPACE, LETTER, NUMBER, OTHER } character_class;

enum { DOTTED_CAPITAL_I = 0x130, DOT_ABOVE = 0x307, NEXT_LINE = 0x85 };

static character_class class_of(int32_t code) {
  utf8proc_category_t category = utf8proc_category(code);
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) return LETTER;
  if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) return NUMBER;
  if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) return SPACE;
  return (code >= '\t' && code <= '\r') || code == NEXT_LINE ? SPACE : OTHER;
}

/* `codes` has room for a code point for each byte. */
static size_t lower_case(const uint8_t *text, size_t size, int32_t *codes) {
  size_t count = 0;
  for (size_t at = 0; at < size;) {
    int32_t code;
    at += (size_t)utf8proc_iterate(text + at, (utf8proc_ssize_t)(size - at), &code);
    codes[count++] = utf8proc_tolower(code);
    if (code == DOTTED_CAPITAL_I) codes[count++] = DOT_ABOVE; /* the one that lowers to two */
  }
  return count;
}

static size_t piece_length(const int32_t *codes, size_t count) {
  static const char *const endings[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"};
  for (size_t e = 0; e < sizeof endings / sizeof *endings; e++) {
    size_t matched = 0, length = strlen(endings[e]);
    while (matched < mr_min(length, count) && codes[matched] == endings[e][matched]) matched++;
    if (matched == length) return length;
  }
  character_class first = class_of(codes[0]);
  size_t length = 1;
  while (first != NUMBER && length < count && class_of(codes[length]) == first) length++;
  return length;
}

mr_status mr_clip_pieces(const char *text, size_t size, char *out, size_t *written) {
  MR_SCOPED uint8_t *composed = NULL;
  utf8proc_ssize_t bytes = utf8proc_map((const uint8_t *)text, (utf8proc_ssize_t)size, &composed,
                                        UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  if (bytes < 0) return mr_fail(MR_EDATA, "the text is not UTF-8");
  MR_SCOPED int32_t *codes = mr_allocate((size_t)bytes + 1, sizeof *codes);
  if (!codes) return mr_out_of_memory();
  size_t count = lower_case(composed, (size_t)bytes, codes);
  uint8_t *next = (uint8_t *)out;
  for (size_t first = 0, end; first < count; first = end) {
    end = first + piece_length(codes + first, count - first);
    if (class_of(codes[first]) == SPACE) continue;
    *next++ = ' ';
    for (size_t i = first; i < end; i++) next += utf8proc_encode_char(codes[i], next);
  }
  *written = (size_t)(next - (uint8_t *)out);
  return MR_OK;
}
