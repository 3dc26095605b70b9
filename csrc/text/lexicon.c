#include "text/lexicon.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"

mr_lexicon mr_lexicon_empty(void) {
  return (mr_lexicon){.bytes.matrix = {.cols = 1, .type = MR_U8},
                      .starts.matrix = {.cols = 1, .type = MR_I32}};
}

void mr_lexicon_free(mr_lexicon *lexicon) {
  free(lexicon->bytes.matrix.data);
  free(lexicon->starts.matrix.data);
  free(lexicon->slots);
  *lexicon = mr_lexicon_empty();
}

/* Offsets from an altered file give an empty string. */
static mr_text string_at(mr_matrix bytes, mr_matrix starts, size_t number) {
  size_t first = (size_t)mr_integers(starts)[number], end = (size_t)mr_integers(starts)[number + 1];
  if (first > end || end > bytes.rows) return (mr_text){"", 0};
  return (mr_text){(char *)bytes.data + first, end - first};
}

mr_text mr_lexicon_get(const mr_lexicon *lexicon, size_t number) {
  return string_at(lexicon->bytes.matrix, lexicon->starts.matrix, number);
}

static int compare(mr_text a, mr_text b) {
  int order = memcmp(a.bytes, b.bytes, mr_min(a.size, b.size));
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* The slot that holds `text`, or the empty one where it belongs. */
static int32_t *find_slot(const mr_lexicon *lexicon, mr_text text) {
  for (size_t at = XXH3_64bits(text.bytes, text.size);; at++) {
    int32_t *slot = &lexicon->slots[at & (lexicon->slot_count - 1)];
    if (!*slot || compare(mr_lexicon_get(lexicon, *slot - 1), text) == 0) return slot;
  }
}

static mr_status grow_slots(mr_lexicon *lexicon) {
  size_t slot_count = mr_max(256, 2 * lexicon->slot_count);
  int32_t *slots = mr_allocate_zeroed(slot_count, sizeof *slots);
  if (!slots) return mr_out_of_memory();
  free(lexicon->slots);
  lexicon->slots = slots;
  lexicon->slot_count = slot_count;
  for (size_t i = 0; i < lexicon->count; i++)
    *find_slot(lexicon, mr_lexicon_get(lexicon, i)) = (int32_t)i + 1;
  return MR_OK;
}

mr_status mr_lexicon_add(mr_lexicon *lexicon, mr_text text, int32_t *number) {
  if (lexicon->starts.matrix.rows == 0) MR_TRY(mr_column_push(&lexicon->starts, 0));
  if (2 * lexicon->count >= lexicon->slot_count) MR_TRY(grow_slots(lexicon));
  int32_t *slot = find_slot(lexicon, text);
  if (!*slot) {
    MR_TRY(mr_column_append(&lexicon->bytes, text.bytes, text.size));
    MR_TRY(mr_column_push(&lexicon->starts, (int32_t)lexicon->bytes.matrix.rows));
    *slot = (int32_t)++lexicon->count;
  }
  *number = *slot - 1;
  return MR_OK;
}

static int by_string(const void *a, const void *b, void *lexicon) {
  return compare(mr_lexicon_get(lexicon, *(const int32_t *)a),
                 mr_lexicon_get(lexicon, *(const int32_t *)b));
}

mr_status mr_lexicon_sort(const mr_lexicon *lexicon, mr_matrix *bytes, mr_matrix *starts,
                          int32_t *place) {
  MR_TRY(mr_zeroed_matrix(bytes, MR_U8, lexicon->bytes.matrix.rows, 1));
  MR_TRY(mr_zeroed_matrix(starts, MR_I32, lexicon->count + 1, 1));
  MR_SCOPED int32_t *order = mr_allocate(lexicon->count, sizeof *order);
  if (!order) return mr_out_of_memory();
  for (size_t i = 0; i < lexicon->count; i++) order[i] = (int32_t)i;
  qsort_r(order, lexicon->count, sizeof *order, by_string, (void *)lexicon);
  int32_t *offsets = starts->data;
  for (size_t i = 0; i < lexicon->count; i++) {
    mr_text text = mr_lexicon_get(lexicon, order[i]);
    memcpy(mr_row(*bytes, offsets[i]), text.bytes, text.size);
    offsets[i + 1] = offsets[i] + (int32_t)text.size;
    place[order[i]] = (int32_t)i;
  }
  return MR_OK;
}

size_t mr_sorted_find(mr_matrix bytes, mr_matrix starts, mr_text key, bool *equal) {
  size_t count = starts.rows ? starts.rows - 1 : 0, low = 0, high = count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (compare(string_at(bytes, starts, middle), key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  *equal = low < count && compare(string_at(bytes, starts, low), key) == 0;
  return low;
}
