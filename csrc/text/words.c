#include "text/words.h"

#include <libstemmer.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

typedef enum { SEPARATOR, LETTER, UNSPACED, MARK } character_kind;

/* No character decomposes into more than 18. */
enum { MAX_CODE_POINTS = 18 * MR_MAX_WORD };

static bool is_unspaced(int32_t code) {
  static const int32_t ranges[][2] = {
      {0x0E00, 0x0EFF}, /* Thai, Lao */
      {0x1000, 0x109F}, /* Myanmar */
      {0x1780, 0x17FF}, /* Khmer */
      {0x3005, 0x9FFF}, /* kana, Han */
      {0xAC00, 0xD7AF}, /* Hangul, whose particles join the word */
      {0xF900, 0xFAFF}, {0xFF66, 0xFF9D}, {0x20000, 0x3FFFF},
  };
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges && code >= ranges[i][0]; i++)
    if (code <= ranges[i][1]) return true;
  return false;
}

static character_kind classify_wide(mr_text text, size_t at, size_t *size) {
  enum { ZERO_WIDTH_SPACE = 0x200B, HALF_WIDTH_VOICING = 0xFF9E, HALF_WIDTH_SEMI_VOICING };
  int32_t code;
  utf8proc_ssize_t read =
      utf8proc_iterate((const uint8_t *)text.bytes + at, (utf8proc_ssize_t)(text.size - at), &code);
  if (read < 0) return SEPARATOR;
  *size = (size_t)read;
  if (code == HALF_WIDTH_VOICING || code == HALF_WIDTH_SEMI_VOICING) return MARK;
  utf8proc_category_t category = utf8proc_category(code);
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) return MARK;
  if (category == UTF8PROC_CATEGORY_CF) return code == ZERO_WIDTH_SPACE ? SEPARATOR : MARK;
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) return SEPARATOR;
  return is_unspaced(code) ? UNSPACED : LETTER;
}

static inline character_kind classify(mr_text text, size_t at, size_t *size) {
  unsigned byte = (uint8_t)text.bytes[at];
  *size = 1;
  if (byte >= 0x80) return classify_wide(text, at, size);
  return (byte | 0x20) - 'a' < 26 || byte - '0' < 10 ? LETTER : SEPARATOR;
}

static void set_word(mr_word *word, const char *bytes, size_t size) {
  if (size > MR_MAX_WORD)
    for (size = MR_MAX_WORD; (bytes[size] & 0xC0) == 0x80;) size--;
  word->size = size;
  memcpy(word->bytes, bytes, size);
}

static bool is_accent(int32_t code) { return code >= 0x300 && code <= 0x36F; }

static void normalise(mr_word *word, bool keep_accents) {
  const utf8proc_option_t options =
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
  int32_t codes[MAX_CODE_POINTS + 1];
  utf8proc_ssize_t count = utf8proc_decompose((uint8_t *)word->bytes, (utf8proc_ssize_t)word->size,
                                              codes, MAX_CODE_POINTS, options);
  if (count > MAX_CODE_POINTS) return;
  utf8proc_ssize_t kept = 0;
  for (utf8proc_ssize_t i = 0; i < count; i++)
    if (keep_accents || !is_accent(codes[i])) codes[kept++] = codes[i];
  utf8proc_ssize_t size = utf8proc_reencode(codes, kept, options);
  if (size > 0) set_word(word, (char *)codes, (size_t)size);
}

bool mr_next_word(mr_text text, mr_word *word) {
  size_t at = word->end, size = 0;
  character_kind kind = SEPARATOR;
  for (; at < text.size; at += size) {
    kind = classify(text, at, &size);
    if (kind == LETTER || kind == UNSPACED) break;
  }
  if (at >= text.size) return false;
  word->first = at;
  word->unspaced = kind == UNSPACED;
  bool ascii = size == 1;
  for (at += size; at < text.size; at += size) {
    kind = classify(text, at, &size);
    if (kind != MARK && (kind != LETTER || word->unspaced)) break;
    ascii &= size == 1;
  }
  word->end = at;
  if (ascii) {
    word->size = mr_min(at - word->first, MR_MAX_WORD);
    /* Digits have this bit already. */
    for (size_t i = 0; i < word->size; i++) word->bytes[i] = text.bytes[word->first + i] | 0x20;
  } else {
    set_word(word, text.bytes + word->first, at - word->first);
    normalise(word, true);
  }
  return true;
}

mr_status mr_stem(const char *language, mr_word *word) {
  struct sb_stemmer *stemmer = sb_stemmer_new(language, NULL);
  if (stemmer) {
    const sb_symbol *stem = sb_stemmer_stem(stemmer, (sb_symbol *)word->bytes, (int)word->size);
    size_t size = stem ? (size_t)sb_stemmer_length(stemmer) : 0;
    if (size > 0) set_word(word, (const char *)stem, size);
    sb_stemmer_delete(stemmer);
    if (!stem) return mr_out_of_memory();
  }
  normalise(word, false);
  return MR_OK;
}
