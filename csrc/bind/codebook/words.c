/* k-means, and the Words type: a codebook ready for assignment. */
#include <string.h>

#include "bind/codebook/codebook.h"
#include "codebook/encode.h"
#include "codebook/kmeans.h"

#define WORDS "moonreel.Words"

static mr_codebook *check_words(lua_State *L) {
  mr_codebook *book = luaL_checkudata(L, 1, WORDS);
  luaL_argcheck(L, book->rows, 1, "the codebook is closed");
  return book;
}

static int l_close(lua_State *L) {
  mr_codebook_close(luaL_checkudata(L, 1, WORDS));
  return 0;
}

/* The collector cannot see the codebook's memory, so it is told. */
static int return_words(lua_State *L, const mr_codebook *book) {
  lua_gc(L, LUA_GCSTEP, (int)(2 * book->words * book->stride / 1024));
  return 1;
}

static int l_words(lua_State *L) {
  mr_matrix words = mr_check_matrix(L, 1);
  mr_codebook *book = mr_push_object(L, WORDS, sizeof *book);
  mr_raise_unless_ok(L, mr_codebook_open(words, book));
  return return_words(L, book);
}

/* Pushes the rows' addresses, less those of the ascending, 1-based `omitted`. */
static mr_descriptors push_descriptors(lua_State *L, mr_matrix m, const int32_t *omitted,
                                       size_t omissions) {
  const uint8_t **rows = mr_push_scratch(L, m.rows, sizeof *rows);
  size_t count = 0;
  for (size_t row = 0, passed = 0; row < m.rows; row++)
    if (passed < omissions && (size_t)omitted[passed] == row + 1)
      passed++;
    else
      rows[count++] = mr_row(m, row);
  return (mr_descriptors){rows, count};
}

static int l_kmeans(lua_State *L) {
  lua_settop(L, 5);
  mr_matrix rows = mr_check_matrix_of(L, 1, MR_U8);
  mr_kmeans_options options = {.words = mr_check_size(L, 2, 1, MR_MAX_WORDS),
                               .iterations = mr_check_size(L, 3, 1, 10000),
                               .seed = (uint64_t)luaL_checkinteger(L, 4)};
  size_t omissions = 0;
  const int32_t *omitted = lua_isnil(L, 5) ? NULL : mr_check_indices(L, 5, rows.rows, &omissions);
  mr_descriptors descriptors = push_descriptors(L, rows, omitted, omissions);
  mr_codebook *book = mr_push_object(L, WORDS, sizeof *book);
  mr_raise_unless_ok(L, mr_kmeans(descriptors, rows.cols, options, book));
  return return_words(L, book);
}

static int l_matrix(lua_State *L) {
  const mr_codebook *book = check_words(L);
  mr_matrix words = mr_push_matrix(L, MR_U8, book->words, book->dims);
  for (size_t word = 0; word < book->words; word++)
    memcpy(mr_row(words, word), mr_word(book, word), book->dims);
  return 1;
}

static int l_nearest(lua_State *L) {
  const mr_codebook *book = check_words(L);
  mr_matrix rows = mr_check_matrix(L, 2);
  mr_raise_unless_ok(L, mr_check_descriptors(book, rows));
  mr_descriptors descriptors = push_descriptors(L, rows, NULL, 0);
  mr_match *matches = mr_push_scratch(L, rows.rows, sizeof *matches);
  int32_t *words = mr_push_matrix(L, MR_I32, rows.rows, 1).data;
  int32_t *distances = mr_push_matrix(L, MR_I32, rows.rows, 1).data;
  mr_raise_unless_ok(L, mr_nearest(book, descriptors, 1, matches));
  for (size_t row = 0; row < rows.rows; row++) {
    words[row] = matches[row].word + 1;
    distances[row] = matches[row].distance;
  }
  return 2;
}

static size_t check_side(lua_State *L, int level, int index) {
  lua_rawgeti(L, level, index);
  lua_Integer side = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
  lua_pop(L, 1);
  if (side < 1 || side > MR_MAX_LEVEL_SIDE)
    mr_raise(L, "a level of a pyramid has 1 to %d columns and rows", MR_MAX_LEVEL_SIDE);
  return (size_t)side;
}

static mr_pyramid check_pyramid(lua_State *L, int arg) {
  mr_pyramid pyramid = {.count = lua_istable(L, arg) ? lua_rawlen(L, arg) : 0};
  if (pyramid.count < 1 || pyramid.count > MR_MAX_LEVELS)
    mr_raise(L, "a pyramid is a list of 1 to %d levels, such as {{1, 1}, {2, 2}}", MR_MAX_LEVELS);
  for (size_t i = 0; i < pyramid.count; i++) {
    if (lua_rawgeti(L, arg, (lua_Integer)i + 1) != LUA_TTABLE || lua_rawlen(L, -1) != 2)
      mr_raise(L, "a level of a pyramid is {columns, rows}, as in {{1, 1}, {2, 2}}");
    pyramid.levels[i].columns = check_side(L, lua_gettop(L), 1);
    pyramid.levels[i].rows = check_side(L, lua_gettop(L), 2);
    lua_pop(L, 1);
  }
  return pyramid;
}

static int l_cells(lua_State *L) {
  mr_pyramid pyramid = check_pyramid(L, 1);
  lua_pushinteger(L, (lua_Integer)mr_pyramid_cells(&pyramid));
  return 1;
}

static int l_encode(lua_State *L) {
  static const char *const types[] = {"root8", "f32", NULL};
  const mr_codebook *book = check_words(L);
  mr_pyramid pyramid = check_pyramid(L, 4);
  double sigma = mr_check_finite(L, 5);
  mr_type type = luaL_checkoption(L, 6, NULL, types) == 0 ? MR_ROOT8 : MR_F32;
  size_t frames, point_lists;
  const mr_matrix *descriptors = mr_check_matrices(L, 2, &frames);
  const mr_matrix *points = mr_check_matrices(L, 3, &point_lists);
  if (frames != point_lists)
    mr_raise(L, "there are descriptors for %zu frames but points for %zu", frames, point_lists);
  mr_matrix out = mr_push_matrix(L, type, frames, book->words * mr_pyramid_cells(&pyramid));
  mr_raise_unless_ok(L, mr_encode(book, sigma, &pyramid, descriptors, points, out));
  return 1;
}

void mr_open_words(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"matrix", l_matrix}, {"nearest", l_nearest}, {"encode", l_encode},
      {"__gc", l_close},    {NULL, NULL},
  };
  static const luaL_Reg functions[] = {
      {"words", l_words}, {"kmeans", l_kmeans}, {"cells", l_cells}, {NULL, NULL}};
  mr_define_type(L, WORDS, methods);
  luaL_setfuncs(L, functions, 0);
}
