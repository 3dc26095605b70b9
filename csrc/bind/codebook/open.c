/* moonreel.native.codebook: the entry point, and chi-square distances. */
#include "bind/codebook/codebook.h"
#include "kernel/table.h"

static mr_matrix check_histograms(lua_State *L, int arg) {
  const mr_matrix *given = luaL_testudata(L, arg, MR_MATRIX);
  return mr_check_matrix_as(L, arg, given && given->type == MR_ROOT8 ? MR_ROOT8 : MR_F32);
}

static int l_chi2(lua_State *L) {
  mr_matrix a = check_histograms(L, 1);
  mr_matrix b = lua_isnoneornil(L, 2) ? a : check_histograms(L, 2);
  if (a.cols != b.cols && a.rows > 0 && b.rows > 0)
    mr_raise(L, "cannot compare histograms of %zu bins with histograms of %zu", a.cols, b.cols);
  mr_matrix out = mr_push_matrix(L, MR_F32, a.rows, b.rows);
  mr_raise_unless_ok(L, mr_chi2(a, b, out.data));
  return 1;
}

int luaopen_moonreel_native_codebook(lua_State *L) {
  static const luaL_Reg functions[] = {{"chi2", l_chi2}, {NULL, NULL}};
  mr_open_common(L);
  luaL_newlib(L, functions);
  mr_open_words(L);
  mr_open_device(L);
  return 1;
}
