/* The multi-layer perceptron. Every function takes the layers' sizes and the rows first. */
#include "learn/perceptron.h"
#include "bind/learn/learn.h"

enum { MOST_UNITS = 1 << 14 };

static mr_matrix check_network(lua_State *L, mr_perceptron *net) {
  size_t count;
  const int32_t *sizes = mr_check_indices(L, 1, MOST_UNITS, &count);
  if (count < 2 || count > MR_MOST_LAYERS + 1)
    mr_raise(L, "a perceptron has from 1 to %d layers", MR_MOST_LAYERS);
  *net = (mr_perceptron){.layers = count - 1};
  for (size_t i = 0; i < count; i++) net->sizes[i] = (size_t)sizes[i];
  mr_matrix rows = mr_check_matrix_as(L, 2, MR_F32);
  if (rows.cols != net->sizes[0])
    mr_raise(L, "the perceptron takes rows of %zu values, not %zu", net->sizes[0], rows.cols);
  mr_require_finite(L, rows, "the rows");
  return rows;
}

static void check_weights(lua_State *L, int arg, mr_perceptron *net) {
  size_t count = mr_perceptron_weight_count(net);
  net->weights = (float *)mr_check_vector(L, arg, MR_F32, count, "weights");
}

static const int32_t *check_classes(lua_State *L, int arg, const mr_perceptron *net, size_t rows) {
  size_t count;
  const int32_t *classes = mr_check_indices(L, arg, net->sizes[net->layers], &count);
  if (count != rows || rows == 0) mr_raise(L, "expected a class for each of one or more rows");
  return classes;
}

static int l_train(lua_State *L) {
  lua_settop(L, 4);
  mr_perceptron net;
  mr_matrix rows = check_network(L, &net);
  const int32_t *classes = check_classes(L, 3, &net, rows.rows);
  mr_perceptron_options options = {.steps = mr_size_field(L, 4, "steps", 1000, 0, 100000000),
                                   .batch = mr_size_field(L, 4, "batch", 128, 1, 4096),
                                   .rate = (float)mr_number_field(L, 4, "rate", 0.002, 0, 1),
                                   .noise = (float)mr_number_field(L, 4, "noise", 0, 0, 100),
                                   .seed = mr_size_field(L, 4, "seed", 1, 0, INT32_MAX)};
  net.weights = mr_push_matrix(L, MR_F32, mr_perceptron_weight_count(&net), 1).data;
  mr_raise_unless_ok(L, mr_perceptron_train(&net, rows, classes, options));
  return 1;
}

static int l_score(lua_State *L) {
  lua_settop(L, 3);
  mr_perceptron net;
  mr_matrix rows = check_network(L, &net);
  check_weights(L, 3, &net);
  mr_matrix out = mr_push_matrix(L, MR_F32, rows.rows, net.sizes[net.layers]);
  mr_raise_unless_ok(L, mr_perceptron_score(&net, rows, out));
  return 1;
}

static int l_gradient(lua_State *L) {
  lua_settop(L, 4);
  mr_perceptron net;
  mr_matrix rows = check_network(L, &net);
  check_weights(L, 3, &net);
  const int32_t *classes = check_classes(L, 4, &net, rows.rows);
  float *gradient = mr_push_matrix(L, MR_F32, mr_perceptron_weight_count(&net), 1).data;
  double loss;
  mr_raise_unless_ok(L, mr_perceptron_gradient(&net, rows, classes, &loss, gradient));
  lua_pushnumber(L, loss);
  return 2;
}

void mr_open_perceptron(lua_State *L) {
  static const luaL_Reg functions[] = {{"perceptron_train", l_train},
                                       {"perceptron_score", l_score},
                                       {"perceptron_gradient", l_gradient},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
