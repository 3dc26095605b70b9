/* moonreel.native.learn: the entry point. */
#include "bind/learn/learn.h"
#include "learn/blas.h"

int luaopen_moonreel_native_learn(lua_State *L) {
  mr_open_common(L);
  mr_blas_serial();
  lua_newtable(L);
  mr_open_algebra(L);
  mr_open_compact(L);
  mr_open_discriminant(L);
  mr_open_kernel(L);
  mr_open_pcs3vm(L);
  mr_open_perceptron(L);
  mr_open_rsbag(L);
  mr_open_svm(L);
  mr_open_svmrank(L);
  return 1;
}
