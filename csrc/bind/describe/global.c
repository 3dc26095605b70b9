#include "bind/describe/describe.h"
#include "describe/global/pool.h"

static mr_global_request check_request(lua_State *L, int arg) {
  const char *names[MR_GLOBAL_DESCRIPTORS + 1] = {0};
  for (size_t d = 0; d < MR_GLOBAL_DESCRIPTORS; d++) names[d] = mr_global_descriptors[d]->name;
  luaL_checktype(L, arg, LUA_TTABLE);
  return (mr_global_request){
      .descriptor = mr_global_descriptors[mr_choice_field(L, arg, "descriptor", 0, names)],
      .layout = mr_choice_field(L, arg, "layout", 0, mr_layout_names)};
}

static int l_global_descriptors(lua_State *L) {
  size_t image_count;
  luaL_checktype(L, 2, LUA_TTABLE);
  const mr_image *images = mr_check_describable(L, 1, &image_count);
  size_t request_count = lua_rawlen(L, 2);
  mr_global_request *requests = mr_push_scratch(L, request_count, sizeof *requests);
  lua_newtable(L);
  for (size_t r = 0; r < request_count; r++) {
    lua_rawgeti(L, 2, (lua_Integer)r + 1);
    requests[r] = check_request(L, lua_gettop(L));
    lua_pop(L, 1);
    size_t size = mr_global_size(requests[r].descriptor, requests[r].layout);
    requests[r].out = mr_push_matrix(L, MR_F32, image_count, size);
    lua_rawseti(L, -2, (lua_Integer)r + 1);
  }
  mr_raise_unless_ok(L, mr_describe_global(images, image_count, requests, request_count));
  return 1;
}

static int l_global_shape(lua_State *L) {
  static const char *const kinds[] = {"histogram", "probabilities", "measurements"};
  mr_global_request request = check_request(L, 1);
  lua_pushinteger(L, (lua_Integer)mr_global_size(request.descriptor, request.layout));
  lua_pushstring(L, kinds[request.descriptor->kind]);
  return 2;
}

void mr_open_global_descriptors(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"global_descriptors", l_global_descriptors}, {"global_shape", l_global_shape}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
