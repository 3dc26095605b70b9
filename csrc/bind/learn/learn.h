/* The parts of moonreel.native.learn. Each adds functions to the table on top of the stack. */
#ifndef MR_BIND_LEARN_H
#define MR_BIND_LEARN_H

#include "bind/common/bind.h"

void mr_open_algebra(lua_State *L);
void mr_open_compact(lua_State *L);
void mr_open_discriminant(lua_State *L);
void mr_open_kernel(lua_State *L);
void mr_open_pcs3vm(lua_State *L);
void mr_open_perceptron(lua_State *L);
void mr_open_rsbag(lua_State *L);
void mr_open_svm(lua_State *L);
void mr_open_svmrank(lua_State *L);

/* `count` finite values as `type`, from a list or a matrix. `what` names them in errors. */
const void *mr_check_vector(lua_State *L, int arg, mr_type type, size_t count, const char *what);

/* `count` finite numbers, from a list or a matrix. */
const double *mr_check_numbers(lua_State *L, int arg, size_t count);
void mr_push_numbers(lua_State *L, const double *numbers, size_t count);

/* As mr_check_matrix_as, for a matrix of one shape. */
mr_matrix mr_check_shaped(lua_State *L, int arg, mr_type type, size_t rows, size_t cols);

/* Indices up to *count in a field of the table at `arg`, or NULL if there are none. Their number
 * replaces *count. Pushes the field, which keeps them alive. */
const int32_t *mr_indices_field(lua_State *L, int arg, const char *name, size_t *count);

/* A list of one or more f32 matrices of one shape. Pushes the array. */
const mr_matrix *mr_check_alike(lua_State *L, int arg, size_t *count);

#endif
