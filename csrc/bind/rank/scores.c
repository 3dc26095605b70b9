/* Making Scores, and reading single values. */
#include <math.h>
#include <string.h>

#include "bind/rank/internal.h"

scores_box *mr_check_box(lua_State *L, int arg) { return luaL_checkudata(L, arg, MR_SCORES); }

const mr_scores *mr_check_scores(lua_State *L, int arg) { return &mr_check_box(L, arg)->scores; }

void mr_push_items_of(lua_State *L, int arg) {
  mr_check_box(L, arg);
  lua_getiuservalue(L, arg, SLOT_ITEMS);
}

scores_box *mr_push_over_all(lua_State *L, int items) {
  items = lua_absindex(L, items);
  mr_items *set = mr_check_items(L, items);
  scores_box *box = lua_newuserdatauv(L, sizeof *box, SLOT_ORIGIN);
  *box = (scores_box){.scores = {.items = set, .entries = set->count, .outside = NAN}, NAN};
  luaL_setmetatable(L, MR_SCORES);
  lua_pushvalue(L, items);
  lua_setiuservalue(L, -2, SLOT_ITEMS);
  return box;
}

mr_subset *mr_push_subset(lua_State *L, size_t items) {
  size_t bytes = mr_subset_length(items) * sizeof(mr_subset);
  return memset(mr_push_scratch(L, bytes, 1), 0, bytes);
}

scores_box *mr_push_over_subset(lua_State *L, int items, mr_subset *subset) {
  scores_box *box = mr_push_over_all(L, items);
  size_t all = box->scores.entries, members = mr_close_subset(subset, all);
  if (members == all) return box;
  int32_t *positions = mr_push_scratch(L, members, sizeof *positions);
  lua_setiuservalue(L, -2, SLOT_POSITIONS);
  mr_list_members(subset, all, positions);
  box->scores.positions = positions;
  box->scores.entries = members;
  return box;
}

scores_box *mr_push_with_entries_of(lua_State *L, int scores) {
  scores = lua_absindex(L, scores);
  const mr_scores *model = mr_check_scores(L, scores);
  mr_push_items_of(L, scores);
  scores_box *box = mr_push_over_all(L, -1);
  lua_remove(L, -2);
  lua_getiuservalue(L, scores, SLOT_POSITIONS);
  lua_setiuservalue(L, -2, SLOT_POSITIONS);
  box->scores.positions = model->positions;
  box->scores.entries = model->entries;
  return box;
}

double *mr_attach_values(lua_State *L) {
  scores_box *box = mr_check_box(L, -1);
  double *values = mr_push_scratch(L, box->scores.entries, sizeof *values);
  lua_setiuservalue(L, -2, SLOT_VALUES);
  box->scores.values = values;
  return values;
}

double *mr_push_dense(lua_State *L, int items) {
  mr_push_over_all(L, items);
  return mr_attach_values(L);
}

const mr_scores *mr_check_stored(lua_State *L, int arg) {
  arg = lua_absindex(L, arg);
  mr_scores *scores = &mr_check_box(L, arg)->scores;
  if (scores->values) return scores;
  double *values = mr_push_scratch(L, scores->entries, sizeof *values);
  mr_raise_unless_ok(L, mr_work_out(scores, values));
  lua_setiuservalue(L, arg, SLOT_VALUES);
  scores->values = values;
  scores->operations = 0;
  for (int slot = SLOT_X; slot <= SLOT_Y; slot++) {
    lua_pushnil(L);
    lua_setiuservalue(L, arg, slot);
  }
  return scores;
}

/* Floats and doubles are used where they lie, which may be a mapped file. */
static mr_matrix check_reals(lua_State *L, int arg) {
  const mr_matrix *given = luaL_testudata(L, arg, MR_MATRIX);
  return given && given->type == MR_F32 ? *given : mr_check_matrix_as(L, arg, MR_F64);
}

static int l_dense(lua_State *L) {
  lua_settop(L, 2);
  mr_matrix values = check_reals(L, 2);
  mr_scores *scores = &mr_push_over_all(L, 1)->scores;
  if (values.rows * values.cols != scores->entries)
    mr_raise(L, "%zu scores were given for %zu items", values.rows * values.cols, scores->entries);
  if (values.type == MR_F32)
    scores->floats = values.data;
  else
    scores->values = values.data;
  lua_pushvalue(L, 2);
  lua_setiuservalue(L, -2, SLOT_VALUES);
  return 1;
}

static size_t length_of(mr_matrix m) { return m.rows * m.cols; }

static void include_part(lua_State *L, mr_matrix positions, mr_matrix values, size_t items,
                         mr_subset *subset) {
  if (positions.type != MR_I32 || (values.type != MR_F32 && values.type != MR_F64))
    mr_raise(L, "positions must be i32, and scores f32 or f64");
  if (length_of(positions) != length_of(values))
    mr_raise(L, "%zu scores were given for %zu positions", length_of(values), length_of(positions));
  const int32_t *position = positions.data;
  for (size_t i = 0; i < length_of(positions); i++) {
    if (position[i] < 0 || (size_t)position[i] > items)
      mr_raise(L, "position %d is not from 0 to %zu", position[i], items);
    if (position[i] > 0) mr_include(subset, position[i] - 1);
  }
}

/* Keeps each entry's highest value or, given `counts`, its running mean. */
static void pool_part(mr_matrix positions, mr_matrix values, const mr_subset *subset,
                      double *pooled, uint32_t *counts) {
  const int32_t *position = positions.data;
  for (size_t i = 0; i < length_of(positions); i++) {
    double value = values.type == MR_F32 ? ((float *)values.data)[i] : ((double *)values.data)[i];
    if (position[i] == 0 || isnan(value)) continue;
    size_t entry = subset ? mr_members_before(subset, position[i] - 1) : (size_t)position[i] - 1;
    if (counts && ++counts[entry] > 1)
      pooled[entry] += (value - pooled[entry]) / counts[entry];
    else if (!(pooled[entry] >= value))
      pooled[entry] = value;
  }
}

/* Whether the parts list the positions 1, 2, ... of all the items, each with a float. */
static bool in_item_order(const mr_matrix *positions, const mr_matrix *values, size_t parts,
                          size_t items) {
  size_t done = 0;
  for (size_t part = 0; part < parts; part++) {
    size_t length = length_of(positions[part]);
    if (positions[part].type != MR_I32 || length != length_of(values[part])) return false;
    if (values[part].type != MR_F32 || length > items - done) return false;
    const int32_t *position = positions[part].data;
    int32_t differences = 0, first = (int32_t)done + 1, count = (int32_t)length;
#pragma omp simd reduction(| : differences)
    for (int32_t i = 0; i < count; i++) differences |= position[i] ^ (first + i);
    if (differences) return false;
    done += length;
  }
  return parts > 0 && done == items;
}

/* Stored scores are nearly always floats in item order, which need no pooling, and if they are in
 * one part no copy. */
static int push_in_item_order(lua_State *L, const mr_matrix *values, size_t parts) {
  if (parts == 1) {
    lua_geti(L, 3, 1);
  } else {
    float *joined = mr_push_matrix(L, MR_F32, mr_check_items(L, 1)->count, 1).data;
    for (size_t part = 0; part < parts; joined += length_of(values[part++]))
      memcpy(joined, values[part].data, mr_matrix_bytes(values[part]));
  }
  lua_replace(L, 2);
  return l_dense(L);
}

/* sparse(items, list of positions, list of values, mean) */
static int l_sparse(lua_State *L) {
  lua_settop(L, 4);
  size_t items = mr_check_items(L, 1)->count, parts, value_parts;
  const mr_matrix *positions = mr_check_matrices(L, 2, &parts);
  const mr_matrix *values = mr_check_matrices(L, 3, &value_parts);
  luaL_argcheck(L, parts == value_parts, 3, "expected as many parts as the positions have");
  if (in_item_order(positions, values, parts, items)) return push_in_item_order(L, values, parts);
  mr_subset *subset = mr_push_subset(L, items);
  for (size_t i = 0; i < parts; i++) include_part(L, positions[i], values[i], items, subset);
  const mr_scores *scores = &mr_push_over_subset(L, 1, subset)->scores;
  double *pooled = mr_attach_values(L);
  for (size_t entry = 0; entry < scores->entries; entry++) pooled[entry] = NAN;
  size_t bytes = lua_toboolean(L, 4) ? scores->entries * sizeof(uint32_t) : 0;
  uint32_t *counts = memset(mr_push_scratch(L, bytes, 1), 0, bytes);
  for (size_t i = 0; i < parts; i++)
    pool_part(positions[i], values[i], scores->positions ? subset : NULL, pooled,
              bytes ? counts : NULL);
  lua_pop(L, 1);
  return 1;
}

void mr_push_score(lua_State *L, double score) {
  if (isnan(score))
    lua_pushnil(L);
  else
    lua_pushnumber(L, score);
}

static int l_get(lua_State *L) {
  const mr_scores *scores = mr_check_scores(L, 1);
  int32_t entry = mr_entry_of(scores, mr_check_position(L, 2, scores->items));
  mr_push_score(L, entry == MR_NO_ITEM ? scores->outside : mr_score_at(scores, entry));
  return 1;
}

static int l_column(lua_State *L) {
  const mr_scores *scores = mr_check_dense(L, 1);
  mr_push_view(L, (mr_matrix){(void *)scores->values, scores->entries, 1, MR_F64}, 1);
  return 1;
}

static int l_items_of(lua_State *L) {
  mr_push_items_of(L, 1);
  return 1;
}

static int l_origin(lua_State *L) {
  if (!luaL_testudata(L, 1, MR_SCORES)) return 0;
  lua_getiuservalue(L, 1, SLOT_ORIGIN);
  return 1;
}

static int l_set_origin(lua_State *L) {
  mr_check_box(L, 1);
  lua_settop(L, 2);
  lua_setiuservalue(L, 1, SLOT_ORIGIN);
  return 1;
}

const luaL_Reg mr_scores_functions[] = {
    {"dense", l_dense},
    {"sparse", l_sparse},
    {"get", l_get},
    {"column", l_column},
    {"items_of", l_items_of},
    {"origin", l_origin},
    {"set_origin", l_set_origin},
    {NULL, NULL},
};
