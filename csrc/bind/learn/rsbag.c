/* The steps of random subspace bagging. */
#include <string.h>

#include "bind/learn/learn.h"
#include "learn/rsbag.h"

enum { MAX_SAMPLES = 5000, MAX_GRID_SIDE = 100 };

static int l_rsbag_draw(lua_State *L) {
  mr_matrix labels = mr_check_matrix_as(L, 1, MR_I8);
  size_t samples = mr_check_size(L, 2, 1, MAX_SAMPLES);
  uint64_t seed = (uint64_t)luaL_checkinteger(L, 3);
  mr_matrix draws = mr_push_matrix(L, MR_I32, labels.rows, labels.cols);
  mr_raise_unless_ok(L, mr_rsbag_draw(labels, samples, seed, draws));
  return 1;
}

static int l_rsbag_space(lua_State *L) {
  static const char *const scalings[] = {"even", "deviation", "range", NULL};
  mr_matrix rows = mr_check_matrix(L, 1);
  mr_require_finite(L, rows, "the feature");
  mr_scaling scaling = (mr_scaling)luaL_checkoption(L, 2, NULL, scalings);
  bool root = lua_toboolean(L, 3);
  lua_createtable(L, 0, 2);
  lua_pushboolean(L, root);
  lua_setfield(L, -2, "root");
  mr_matrix values = mr_push_matrix(L, MR_F32, 2, rows.cols);
  mr_raise_unless_ok(L, mr_space_fit(rows, root, scaling, mr_row(values, 0), mr_row(values, 1)));
  lua_setfield(L, -2, "values");
  return 1;
}

/* Pushes a field of the table at `arg`, which keeps it alive, and returns its index. */
static int push_field(lua_State *L, int arg, const char *name) {
  luaL_checktype(L, arg, LUA_TTABLE);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_getfield(L, arg, name);
  return lua_gettop(L);
}

static mr_space check_space(lua_State *L, int arg, size_t dims) {
  mr_matrix values = mr_check_shaped(L, push_field(L, arg, "values"), MR_F32, 2, dims);
  return (mr_space){mr_boolean_field(L, arg, "root", false), mr_row(values, 0), mr_row(values, 1)};
}

static size_t side_length(lua_State *L, int list) {
  size_t count = lua_istable(L, list) ? lua_rawlen(L, list) : 0;
  if (count == 0 || count > MAX_GRID_SIDE)
    mr_raise(L, "each side of a grid is a list of 1 to %d values", MAX_GRID_SIDE);
  return count;
}

static const double *check_side(lua_State *L, int grid, const char *name, size_t *count) {
  int list = push_field(L, grid, name);
  *count = side_length(L, list);
  const double *values = mr_check_vector(L, list, MR_F64, *count, name);
  for (size_t k = 0; k < *count; k++)
    if (values[k] <= 0) mr_raise(L, "the %s must be above 0", name);
  return values;
}

static mr_rsbag_grid check_grid(lua_State *L, int arg, size_t dims) {
  mr_rsbag_grid grid;
  grid.gammas = check_side(L, arg, "gammas", &grid.gamma_count);
  grid.ratios = check_side(L, arg, "ratios", &grid.ratio_count);
  grid.costs = check_side(L, arg, "costs", &grid.cost_count);
  for (size_t k = 1; k < grid.cost_count; k++)
    if (grid.costs[k] <= grid.costs[k - 1]) mr_raise(L, "the costs must ascend");
  int list = push_field(L, arg, "spaces");
  grid.space_count = side_length(L, list);
  mr_space *spaces = mr_push_scratch(L, grid.space_count, sizeof *spaces);
  for (size_t k = 0; k < grid.space_count; k++) {
    lua_rawgeti(L, list, (lua_Integer)k + 1);
    spaces[k] = check_space(L, lua_gettop(L), dims);
  }
  grid.spaces = spaces;
  return grid;
}

static void set_column(lua_State *L, const char *name, mr_type type, const void *values,
                       size_t count) {
  mr_matrix column = mr_push_matrix(L, type, count, 1);
  memcpy(column.data, values, mr_matrix_bytes(column));
  lua_setfield(L, -2, name);
}

static void push_base(lua_State *L, const mr_rsbag_base *base) {
  lua_createtable(L, 0, 5);
  lua_pushinteger(L, (lua_Integer)base->point + 1);
  lua_setfield(L, -2, "point");
  mr_set_number(L, "ap", base->ap);
  mr_set_number(L, "bias", base->bias);
  set_column(L, "rows", MR_I32, base->rows, base->count);
  set_column(L, "coefficients", MR_F32, base->coefficients, base->count);
}

static int l_rsbag_train(lua_State *L) {
  lua_settop(L, 5);
  mr_matrix features = mr_check_matrix(L, 1), folds = {0};
  mr_require_finite(L, features, "the feature");
  size_t rows = features.rows, columns = mr_check_matrix(L, 2).cols, listed;
  mr_matrix draws = mr_check_shaped(L, 2, MR_I32, rows, columns);
  mr_rsbag_grid grid = check_grid(L, 3, features.cols);
  const int32_t *points = mr_check_indices(L, 4, mr_rsbag_points(&grid), &listed);
  luaL_argcheck(L, listed == columns, 4, "expected a grid point for each column");
  if (!lua_isnil(L, 5)) folds = mr_check_shaped(L, 5, MR_I8, rows, columns);

  mr_rsbag_base *bases = mr_push_scratch(L, columns, sizeof *bases);
  int32_t *support = mr_push_scratch(L, rows * columns, sizeof *support);
  float *coefficients = mr_push_scratch(L, rows * columns, sizeof *coefficients);
  for (size_t k = 0; k < columns; k++)
    bases[k] = (mr_rsbag_base){.point = (size_t)points[k] - 1,
                               .rows = support + k * rows,
                               .coefficients = coefficients + k * rows};
  mr_matrix ap = mr_push_matrix(L, MR_F64, folds.rows ? columns : 0, mr_rsbag_points(&grid));
  mr_raise_unless_ok(L, mr_rsbag_train(features, draws, folds, &grid, bases, ap.data));
  lua_createtable(L, (int)columns, 0);
  for (size_t k = 0; k < columns; k++) {
    push_base(L, &bases[k]);
    lua_rawseti(L, -2, (lua_Integer)k + 1);
  }
  lua_insert(L, -2);
  return 2;
}

static int l_rsbag_score(lua_State *L) {
  mr_matrix queries = mr_check_matrix(L, 2);
  size_t outputs = mr_check_size(L, 3, 1, INT32_MAX);
  mr_rsbag_part part = {.space = check_space(L, push_field(L, 1, "space"), queries.cols)};
  part.support = mr_check_matrix(L, push_field(L, 1, "support"));
  part.machines = mr_check_matrix_as(L, push_field(L, 1, "machines"), MR_F64);
  if (part.support.cols != queries.cols || part.machines.cols != MR_MACHINE_FIELDS)
    mr_raise(L, "the base models do not match rows of %zu values", queries.cols);
  mr_require_finite(L, part.machines, "the base models");
  part.rows = mr_check_indices(L, push_field(L, 1, "rows"), part.support.rows, &part.terms);
  part.coefficients =
      mr_check_vector(L, push_field(L, 1, "coefficients"), MR_F32, part.terms, "coefficients");
  mr_matrix scores = mr_push_matrix(L, MR_F32, queries.rows, outputs);
  memset(scores.data, 0, mr_matrix_bytes(scores));
  mr_raise_unless_ok(L, mr_rsbag_score(&part, queries, scores));
  return 1;
}

static int l_rsbag_select(lua_State *L) {
  mr_matrix scores = mr_check_matrix_as(L, 1, MR_F32);
  const int8_t *labels = mr_check_vector(L, 2, MR_I8, scores.cols, "labels");
  size_t count, kept;
  const int32_t *ranked = mr_check_indices(L, 3, scores.rows, &count);
  luaL_argcheck(L, count == scores.rows, 3, "expected every base model");
  bool combined = lua_toboolean(L, 4);
  mr_matrix order = mr_push_matrix(L, MR_I32, count, 1);
  memcpy(order.data, ranked, mr_matrix_bytes(order));
  mr_raise_unless_ok(L, mr_rsbag_select(scores, labels, combined, order.data, &kept));
  mr_push_view(L, mr_slice(order, 0, kept), -1);
  return 1;
}

void mr_open_rsbag(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"rsbag_draw", l_rsbag_draw},     {"rsbag_space", l_rsbag_space},
      {"rsbag_train", l_rsbag_train},   {"rsbag_score", l_rsbag_score},
      {"rsbag_select", l_rsbag_select}, {NULL, NULL},
  };
  luaL_setfuncs(L, functions, 0);
}
