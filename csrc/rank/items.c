#include "rank/items.h"

#include <string.h>

#include "base/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

int mr_compare_ids(mr_id a, mr_id b) {
  int order = memcmp(a.bytes, b.bytes, mr_min(a.length, b.length));
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

size_t mr_slots_for(size_t items) {
  size_t slots = 2;
  while (slots < 2 * items) slots *= 2;
  return slots;
}

/* The slot that holds the id, or the empty one where it belongs. */
static uint32_t *slot_of(const mr_items *items, mr_id id) {
  for (size_t probe = XXH3_64bits(id.bytes, id.length);; probe++) {
    uint32_t *slot = &items->slots[probe & items->slot_mask];
    if (*slot == 0) return slot;
    mr_id held = mr_item_id(items, *slot - 1);
    if (held.length == id.length && memcmp(held.bytes, id.bytes, id.length) == 0) return slot;
  }
}

mr_status mr_index_items(mr_items *items) {
  if (items->indexed) return MR_OK;
  memset(items->slots, 0, (items->slot_mask + 1) * sizeof *items->slots);
  for (size_t position = 0; position < items->count; position++) {
    mr_id id = mr_item_id(items, position);
    uint32_t *slot = slot_of(items, id);
    if (*slot)
      return mr_fail(MR_EDATA, "the id '%.*s' appears twice", (int)mr_min(id.length, 200),
                     id.bytes);
    *slot = position + 1;
  }
  items->indexed = true;
  return MR_OK;
}

int32_t mr_find_item(const mr_items *items, mr_id id) { return (int32_t)*slot_of(items, id) - 1; }

int32_t mr_add_item(mr_items *items, mr_id id) {
  uint32_t *slot = slot_of(items, id);
  if (*slot == 0) {
    uint32_t first = items->starts[items->count];
    memcpy(items->text + first, id.bytes, id.length);
    items->text[first + id.length] = '\n';
    *slot = ++items->count;
    items->starts[items->count] = first + id.length + 1;
  }
  return (int32_t)*slot - 1;
}
