/* An item set: distinct ids at fixed positions, which count from 0 in C. */
#ifndef MR_RANK_ITEMS_H
#define MR_RANK_ITEMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

enum { MR_MAX_ITEMS = 1 << 30, MR_NO_ITEM = -1 };

typedef struct {
  const char *bytes;
  size_t length;
} mr_id;

/* All memory is borrowed. */
typedef struct {
  size_t count;
  char *text;       /* the ids, each followed by one byte that is not part of it */
  uint32_t *starts; /* count + 1 offsets into text */
  uint32_t *slots;  /* a hash table of position + 1, valid once `indexed` */
  size_t slot_mask;
  bool indexed;
  /* NULL unless the items are shots. A video's shots are adjacent and in time order. */
  const int32_t *video;
  const double *start, *stop;
} mr_items;

static inline mr_id mr_item_id(const mr_items *items, size_t position) {
  uint32_t first = items->starts[position];
  return (mr_id){items->text + first, items->starts[position + 1] - first - 1};
}

/* Bytewise, as strcmp. */
int mr_compare_ids(mr_id a, mr_id b);

/* The length of `slots` for so many items. */
size_t mr_slots_for(size_t items);

/* Fills the hash table unless that is done. MR_EDATA if an id is repeated. */
mr_status mr_index_items(mr_items *items);

/* The position of an id in an indexed set, or MR_NO_ITEM. */
int32_t mr_find_item(const mr_items *items, mr_id id);

/* The position of an id in an indexed set that has room for it. A new id goes last. */
int32_t mr_add_item(mr_items *items, mr_id id);

#endif
