/* What every binding shares. A Lua error jumps past C cleanup, so results and scratch memory are
 * userdata, created before the core is called. */
#ifndef MR_BIND_H
#define MR_BIND_H

#include <lauxlib.h>
#include <lua.h>

#include "base/image.h"
#include "base/matrix.h"
#include "base/status.h"

/* Raises the core's message, without a position, unless status is MR_OK. */
void mr_raise_unless_ok(lua_State *L, mr_status status);

/* Raises a message meant for the user: printf formats, no position. */
_Noreturn void mr_raise(lua_State *L, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Registers a metatable that scripts cannot read or replace. Metamethods go in the same list as
 * methods, but stay out of reach of indexing. Does nothing if `name` exists. */
void mr_define_type(lua_State *L, const char *name, const luaL_Reg *methods);

/* Pushes a zeroed userdata of that type, with one user value. */
void *mr_push_object(lua_State *L, const char *name, size_t size);

/* Pushes count * size bytes that Lua collects, aligned to 64 and not cleared. */
void *mr_push_scratch(lua_State *L, size_t count, size_t size);

/* Sets a field of the table on top of the stack. */
void mr_set_number(lua_State *L, const char *name, double value);

/* An integer within [low, high]. */
size_t mr_check_size(lua_State *L, int arg, size_t low, size_t high);
size_t mr_optional_size(lua_State *L, int arg, size_t fallback, size_t low, size_t high);

double mr_check_finite(lua_State *L, int arg);

/* A string without NUL bytes. */
const char *mr_check_path(lua_State *L, int arg);

/* Fields of the options table at `arg`, which may be nil. Lua callers reject unknown names. */
double mr_number_field(lua_State *L, int arg, const char *name, double fallback, double low,
                       double high);
size_t mr_size_field(lua_State *L, int arg, const char *name, size_t fallback, size_t low,
                     size_t high);
bool mr_boolean_field(lua_State *L, int arg, const char *name, bool fallback);
int mr_choice_field(lua_State *L, int arg, const char *name, int fallback,
                    const char *const choices[]);

/* Matrices (matrix.c) never change once Lua has seen them. */
#define MR_MATRIX "moonreel.Matrix"

/* Pushes a matrix for the caller to fill: aligned to 64 and not cleared. */
mr_matrix mr_push_matrix(lua_State *L, mr_type type, size_t rows, size_t cols);

/* Pushes a matrix whose data belongs to the value at `owner`, which it keeps alive. */
void mr_push_view(lua_State *L, mr_matrix view, int owner);

mr_matrix mr_check_matrix(lua_State *L, int arg);
mr_matrix mr_check_matrix_of(lua_State *L, int arg, mr_type type);

/* A matrix of any type, or a list of numbers (one row) or of rows, as `type`. A converted copy
 * replaces the argument on the stack. */
mr_matrix mr_check_matrix_as(lua_State *L, int arg, mr_type type);

/* Raises if the matrix holds NaN or an infinity, naming `what` and the row. */
void mr_require_finite(lua_State *L, mr_matrix matrix, const char *what);

/* A list, or an i32 row or column, of numbers from 1 to `limit`. They stay 1-based. */
const int32_t *mr_check_indices(lua_State *L, int arg, size_t limit, size_t *count);

/* A list of matrices. Pushes the array; the list keeps the data alive. */
mr_matrix *mr_check_matrices(lua_State *L, int arg, size_t *count);

/* Images (image.c). */
#define MR_IMAGE "moonreel.Image"

/* Pushes an image for the caller to fill. MR_ALIGNMENT spare bytes follow its pixels. */
mr_image mr_push_image(lua_State *L, size_t width, size_t height);

mr_image mr_check_image(lua_State *L, int arg);

/* A list of images. Pushes the array; the list keeps the pixels alive. */
mr_image *mr_check_images(lua_State *L, int arg, size_t *count);

/* Every luaopen_ function calls this first: it defines Matrix and Image. */
void mr_open_common(lua_State *L);

/* For this folder alone. */
extern const luaL_Reg mr_matrix_methods[], mr_image_methods[];

/* Pushes a userdata of `header` bytes followed by count * size aligned ones, left in *payload. */
void *mr_push_with_payload(lua_State *L, size_t header, size_t count, size_t size, void **payload);

/* Pushes an array of the `size`-byte structs that head the userdata in the list at `arg`. */
void *mr_check_list_of(lua_State *L, int arg, const char *type, size_t size, size_t *count);

#endif
