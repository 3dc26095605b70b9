/* SVM-Rank and its file format. */
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "bind/learn/learn.h"
#include "learn/letor.h"
#include "learn/svmrank.h"

enum { LINES_PER_POLL = 4096, MAX_VALUES = 1000000000 };

static mr_matrix check_features(lua_State *L, int arg) {
  mr_matrix features = mr_check_matrix_as(L, arg, MR_F64);
  if (features.rows == 0 || features.cols == 0) mr_raise(L, "the features are empty");
  mr_require_finite(L, features, "the features");
  return features;
}

static mr_rank_problem check_problem(lua_State *L, int options) {
  mr_rank_problem problem = {.features = check_features(L, 1)};
  problem.grades = mr_check_vector(L, 2, MR_F64, problem.features.rows, "grades");
  problem.queries = mr_check_vector(L, 3, MR_I32, problem.features.rows, "queries");
  problem.per_query = mr_boolean_field(L, options, "per_query", true);
  return problem;
}

static int l_scale_per_query(lua_State *L) {
  mr_matrix features = check_features(L, 1);
  const int32_t *queries = mr_check_vector(L, 2, MR_I32, features.rows, "queries");
  mr_matrix scaled = mr_push_matrix(L, MR_F64, features.rows, features.cols);
  mr_raise_unless_ok(L, mr_scale_per_query(features, queries, scaled));
  return 1;
}

static int l_svmrank_loss(lua_State *L) {
  lua_settop(L, 5);
  mr_rank_problem problem = check_problem(L, 5);
  const double *weights = mr_check_vector(L, 4, MR_F64, problem.features.cols, "weights");
  mr_matrix subgradient = mr_push_matrix(L, MR_F64, problem.features.cols, 1);
  double loss;
  mr_raise_unless_ok(L, mr_svmrank_loss(&problem, weights, &loss, subgradient.data));
  lua_pushnumber(L, loss);
  lua_insert(L, -2);
  return 2;
}

static int l_svmrank(lua_State *L) {
  lua_settop(L, 4);
  mr_rank_problem problem = check_problem(L, 4);
  double cost = mr_number_field(L, 4, "cost", 100, 1e-9, 1e9);
  double tolerance = mr_number_field(L, 4, "tolerance", 1e-4, 1e-12, 1);
  mr_matrix weights = mr_push_matrix(L, MR_F64, problem.features.cols, 1);
  mr_rank_report report;
  mr_raise_unless_ok(L, mr_svmrank_fit(&problem, cost, tolerance, weights.data, &report));
  lua_pushnumber(L, report.objective);
  lua_pushnumber(L, report.gap);
  return 3;
}

static mr_letor_reader open_reader(lua_State *L, lua_Integer file) {
  size_t length;
  bool strings = lua_rawgeti(L, 1, file) == LUA_TSTRING && lua_rawgeti(L, 2, file) == LUA_TSTRING;
  if (!strings) mr_raise(L, "expected a list of texts and a list of their paths");
  const char *text = lua_tolstring(L, -2, &length), *path = lua_tostring(L, -1);
  lua_pop(L, 2);
  return (mr_letor_reader){path, text, text + length, 1};
}

static mr_letor_item read_item(lua_State *L, mr_letor_reader *reader, double *values) {
  mr_letor_item item;
  if (reader->line % LINES_PER_POLL == 0) mr_raise_unless_ok(L, mr_check_interrupt());
  mr_raise_unless_ok(L, mr_letor_read(reader, &item, values));
  return item;
}

static int l_parse_letor(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t rows = 0, width = mr_optional_size(L, 3, 1, 1, MR_MAX_LETOR_FEATURES);
  lua_Integer files = (lua_Integer)lua_rawlen(L, 1);
  for (lua_Integer file = 1; file <= files; file++) {
    mr_letor_reader reader = open_reader(L, file);
    if (!mr_letor_has_item(&reader)) mr_raise(L, "%s: holds no items", reader.path);
    for (; mr_letor_has_item(&reader); rows++)
      width = mr_max(width, read_item(L, &reader, NULL).width);
  }
  if (rows * width > MAX_VALUES)
    mr_raise(L, "%zu items of %zu features are more than %d values", rows, width, MAX_VALUES);
  mr_matrix features = mr_push_matrix(L, MR_F64, rows, width);
  double *grades = mr_push_matrix(L, MR_F64, rows, 1).data;
  memset(features.data, 0, mr_matrix_bytes(features));
  lua_createtable(L, (int)rows, 0);
  lua_createtable(L, (int)rows, 0);
  size_t row = 0;
  for (lua_Integer file = 1; file <= files; file++)
    for (mr_letor_reader reader = open_reader(L, file); mr_letor_has_item(&reader);) {
      mr_letor_item item = read_item(L, &reader, mr_row(features, row));
      grades[row++] = item.grade;
      lua_pushlstring(L, item.query, item.query_length);
      lua_rawseti(L, -3, (lua_Integer)row);
      lua_pushlstring(L, item.comment, item.comment_length);
      lua_rawseti(L, -2, (lua_Integer)row);
    }
  return 4;
}

void mr_open_svmrank(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"scale_per_query", l_scale_per_query},
      {"svmrank_loss", l_svmrank_loss},
      {"svmrank", l_svmrank},
      {"parse_letor", l_parse_letor},
      {NULL, NULL},
  };
  luaL_setfuncs(L, functions, 0);
}
