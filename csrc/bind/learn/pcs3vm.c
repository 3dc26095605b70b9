/* PCS3VM, with the principal axes and the eigen-solver that it stands on. */
#include "learn/pcs3vm.h"
#include "bind/learn/learn.h"
#include "learn/principal.h"
#include "learn/secular.h"

static mr_matrix check_filled(lua_State *L, int arg, mr_matrix values) {
  luaL_argcheck(L, values.rows > 0 && values.cols > 0, arg, "the matrix is empty");
  mr_require_finite(L, values, "the matrix");
  return values;
}

static const double *check_descending(lua_State *L, int arg, size_t count) {
  const double *values = mr_check_numbers(L, arg, count);
  for (size_t k = 0; k < count; k++)
    luaL_argcheck(L, values[k] >= (k + 1 < count ? values[k + 1] : 0), arg,
                  "must descend, and not below 0");
  return values;
}

/* Leaves the mean and the whole of the axes on the stack, for finish_basis. */
static mr_principal push_basis(lua_State *L, size_t width) {
  mr_principal basis = {.variances = mr_push_scratch(L, width, sizeof(double))};
  basis.mean = mr_push_matrix(L, MR_F64, 1, width).data;
  basis.axes = mr_push_matrix(L, MR_F64, width, width);
  return basis;
}

static int finish_basis(lua_State *L, const mr_principal *basis) {
  mr_push_view(L, basis->axes, -1);
  lua_remove(L, -2);
  mr_push_numbers(L, basis->variances, basis->axes.rows);
  return 3;
}

static int l_kernel_basis(lua_State *L) {
  size_t size = mr_check_matrix(L, 1).rows;
  mr_matrix kernel = check_filled(L, 1, mr_check_shaped(L, 1, MR_F32, size, size));
  mr_principal basis = push_basis(L, size);
  mr_raise_unless_ok(L, mr_kernel_basis(kernel, &basis));
  return finish_basis(L, &basis);
}

static int l_linear_basis(lua_State *L) {
  mr_matrix rows = check_filled(L, 1, mr_check_matrix(L, 1)), landmarks = {0};
  if (!lua_isnoneornil(L, 2))
    landmarks = check_filled(L, 2, mr_check_shaped(L, 2, MR_F32, rows.cols, rows.cols));
  mr_principal basis = push_basis(L, rows.cols);
  mr_raise_unless_ok(L, mr_linear_basis(rows, landmarks, &basis));
  return finish_basis(L, &basis);
}

static int l_project(lua_State *L) {
  mr_matrix rows = mr_check_matrix(L, 1);
  mr_principal basis = {.mean = mr_check_shaped(L, 2, MR_F64, 1, rows.cols).data};
  basis.axes = mr_check_shaped(L, 3, MR_F64, mr_check_matrix(L, 3).rows, rows.cols);
  mr_matrix out = mr_push_matrix(L, MR_F64, rows.rows, basis.axes.rows);
  mr_raise_unless_ok(L, mr_principal_project(&basis, rows, out));
  return 1;
}

static int l_rank_one_eigen(lua_State *L) {
  size_t count = check_filled(L, 1, mr_check_matrix_as(L, 1, MR_F64)).cols;
  const double *diagonal = check_descending(L, 1, count), *v = mr_check_numbers(L, 2, count);
  size_t wanted = mr_check_size(L, 3, 1, count);
  double *values = mr_push_matrix(L, MR_F64, 1, wanted).data;
  double *vectors = mr_push_matrix(L, MR_F64, wanted, count).data;
  mr_raise_unless_ok(L, mr_rank_one_eigen(diagonal, v, count, wanted, values, vectors));
  return 2;
}

static void push_report(lua_State *L, const mr_pcs3vm_report *report) {
  lua_createtable(L, 0, 4);
  mr_set_number(L, "bias", report->bias);
  mr_set_number(L, "objective", report->objective);
  mr_set_number(L, "bound", report->bound);
  mr_set_number(L, "rounds", (double)report->rounds);
}

static int l_pcs3vm(lua_State *L) {
  lua_settop(L, 5);
  mr_pcs3vm_problem problem = {.dims = mr_size_field(L, 5, "dims", 20, 1, INT32_MAX),
                               .max_rounds = mr_size_field(L, 5, "rounds", 30, 1, 1000),
                               .rho = mr_number_field(L, 5, "rho", 1, 1e-9, 1e9),
                               .cost = mr_number_field(L, 5, "cost", 1, 1e-9, 1e9),
                               .dense = mr_boolean_field(L, 5, "dense", false)};
  problem.coordinates = check_filled(L, 1, mr_check_matrix_as(L, 1, MR_F64));
  size_t count = problem.coordinates.rows, rank = problem.coordinates.cols;
  problem.products = check_filled(L, 2, mr_check_shaped(L, 2, MR_F32, count, count));
  problem.variances = check_descending(L, 3, rank);
  problem.labels = mr_check_shaped(L, 4, MR_I8, count, mr_check_matrix(L, 4).cols);
  size_t concepts = problem.labels.cols;
  mr_pcs3vm_report *reports = mr_push_scratch(L, concepts, sizeof *reports);
  mr_raise_unless_ok(L,
                     mr_pcs3vm_fit(&problem, mr_push_matrix(L, MR_F64, concepts, rank), reports));
  lua_createtable(L, (int)concepts, 0);
  for (size_t c = 0; c < concepts; c++) {
    push_report(L, &reports[c]);
    lua_rawseti(L, -2, (lua_Integer)c + 1);
  }
  return 2;
}

void mr_open_pcs3vm(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"kernel_basis", l_kernel_basis},
      {"linear_basis", l_linear_basis},
      {"project", l_project},
      {"rank_one_eigen", l_rank_one_eigen},
      {"pcs3vm", l_pcs3vm},
      {NULL, NULL},
  };
  luaL_setfuncs(L, functions, 0);
}
