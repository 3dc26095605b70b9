/* moonreel.native.onnx: the Graph type. */
#include "bind/common/bind.h"
#include "onnx/graph.h"

#define GRAPH "moonreel.Graph"

/* In the order of mr_element. */
static const char *const element_names[] = {"f32", "i32", "i64", "u8", NULL};
static const mr_type element_types[] = {MR_F32, MR_I32, MR_I32, MR_U8};

static mr_graph *check_graph(lua_State *L) {
  mr_graph **graph = luaL_checkudata(L, 1, GRAPH);
  luaL_argcheck(L, *graph, 1, "the graph is closed");
  return *graph;
}

static int l_open(lua_State *L) {
  const char *path = mr_check_path(L, 1);
  mr_raise_unless_ok(L, mr_graph_open(path, mr_push_object(L, GRAPH, sizeof(mr_graph *))));
  return 1;
}

static int l_close(lua_State *L) {
  mr_graph **graph = luaL_checkudata(L, 1, GRAPH);
  mr_graph_close(*graph);
  *graph = NULL;
  return 0;
}

static void push_shape(lua_State *L, mr_shape shape) {
  lua_newtable(L);
  for (size_t axis = 0; axis < shape.rank; axis++) {
    lua_pushinteger(L, shape.sizes[axis]);
    lua_rawseti(L, -2, (lua_Integer)axis + 1);
  }
}

static void push_ports(lua_State *L, const mr_graph *graph, bool outputs) {
  size_t count;
  mr_raise_unless_ok(L, mr_graph_count_ports(graph, outputs, &count));
  lua_newtable(L);
  for (size_t index = 0; index < count; index++) {
    mr_port port;
    mr_raise_unless_ok(L, mr_graph_port(graph, outputs, index, &port));
    lua_newtable(L);
    lua_pushstring(L, port.name);
    lua_setfield(L, -2, "name");
    lua_pushstring(L, element_names[port.element]);
    lua_setfield(L, -2, "type");
    push_shape(L, port.shape);
    lua_setfield(L, -2, "shape");
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
}

static int l_ports(lua_State *L) {
  const mr_graph *graph = check_graph(L);
  push_ports(L, graph, false);
  push_ports(L, graph, true);
  return 2;
}

/* Reads {name, type, shape, values} on top of the stack. No metamethod runs, so the table keeps
 * the name and the values alive. */
static mr_feed check_feed(lua_State *L) {
  int table = lua_gettop(L);
  if (!lua_istable(L, table)) mr_raise(L, "a feed is {name, type, shape, values}");
  for (int field = 1; field <= 4; field++) lua_rawgeti(L, table, field);
  luaL_checktype(L, table + 1, LUA_TSTRING);
  mr_feed feed = {.name = lua_tostring(L, table + 1),
                  .element = luaL_checkoption(L, table + 2, NULL, element_names)};
  feed.values = mr_check_matrix_of(L, table + 4, element_types[feed.element]);
  mr_matrix sizes = mr_check_matrix_as(L, table + 3, MR_I32);
  feed.shape.rank = sizes.rows * sizes.cols;
  if (feed.shape.rank > MR_MOST_AXES) mr_raise(L, "a shape has at most %d axes", MR_MOST_AXES);
  double count = 1;
  for (size_t axis = 0; axis < feed.shape.rank; axis++) {
    feed.shape.sizes[axis] = ((const int32_t *)sizes.data)[axis];
    count *= feed.shape.sizes[axis] > 0 ? (double)feed.shape.sizes[axis] : 0;
  }
  if (count == 0 || count != (double)(feed.values.rows * feed.values.cols))
    mr_raise(L, "the values of '%s' do not fill its shape", feed.name);
  lua_settop(L, table - 1);
  return feed;
}

static void check_batch(lua_State *L, mr_batch *batch) {
  batch->feed_count = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
  if (batch->feed_count < 1 || batch->feed_count > MR_MOST_FEEDS)
    mr_raise(L, "a batch is a list of 1 to %d feeds", MR_MOST_FEEDS);
  for (size_t i = 0; i < batch->feed_count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    batch->feeds[i] = check_feed(L);
  }
  batch->out.rows = batch->feeds[0].values.rows;
  lua_pop(L, 1);
}

static int l_run(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  const char *output = luaL_checkstring(L, 3);
  size_t width = mr_check_size(L, 4, 1, INT32_MAX), count = lua_rawlen(L, 2), rows = 0;
  luaL_argcheck(L, count > 0, 2, "expected one or more batches");
  mr_batch *batches = mr_push_scratch(L, count, sizeof *batches);
  for (size_t b = 0; b < count; b++) {
    lua_rawgeti(L, 2, (lua_Integer)b + 1);
    check_batch(L, batches + b);
    rows += batches[b].out.rows;
  }
  mr_matrix out = mr_push_matrix(L, MR_F32, rows, width);
  for (size_t b = 0, first = 0; b < count; first += batches[b++].out.rows)
    batches[b].out = mr_slice(out, first, batches[b].out.rows);
  mr_raise_unless_ok(L, mr_graph_run(check_graph(L), output, batches, count));
  push_shape(L, batches[0].shape);
  return 2;
}

int luaopen_moonreel_native_onnx(lua_State *L) {
  static const luaL_Reg methods[] = {{"ports", l_ports}, {"run", l_run},       {"close", l_close},
                                     {"__gc", l_close},  {"__close", l_close}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"open", l_open}, {NULL, NULL}};
  mr_open_common(L);
  mr_define_type(L, GRAPH, methods);
  luaL_newlib(L, functions);
  lua_pushstring(L, mr_onnx_version());
  lua_setfield(L, -2, "version");
  return 1;
}
