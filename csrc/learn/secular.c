#include "learn/secular.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

/* LAPACK's root finder, which LAPACKE does not wrap. */
void dlaed4_(const int *n, const int *root, const double *d, const double *z, double *delta,
             const double *rho, double *value, int *info);

typedef struct {
  size_t cleared, kept;
  double cosine, sine;
} rotation;

/* Deflation leaves coordinates whose diagonal rises strictly and whose v is not negligible. The
 * others are eigenpairs already, once the rotations are applied. */
typedef struct {
  size_t active_count, settled_count, rotation_count;
  size_t *active, *settled; /* both ascending in their diagonal */
  rotation *rotations;
  double *d, *z; /* of the active coordinates */
} deflation;

static void deflate(const double *diagonal, const double *v, size_t n, deflation *parts) {
  double length = cblas_dnrm2((int)n, v, 1);
  double tolerance = 8 * DBL_EPSILON * fmax(diagonal[0], length * length);
  for (size_t j = n; j-- > 0;) {
    double z = v[j];
    if (fabs(z) * length <= tolerance) {
      parts->settled[parts->settled_count++] = j;
      continue;
    }
    if (parts->active_count > 0 && diagonal[j] - parts->d[parts->active_count - 1] <= tolerance) {
      size_t last = --parts->active_count;
      z = hypot(v[j], parts->z[last]);
      parts->rotations[parts->rotation_count++] =
          (rotation){parts->active[last], j, v[j] / z, parts->z[last] / z};
      parts->settled[parts->settled_count++] = parts->active[last];
    }
    parts->d[parts->active_count] = diagonal[j];
    parts->z[parts->active_count] = z;
    parts->active[parts->active_count++] = j;
  }
}

/* The eigenpair of the active part with `root` others below it; z has length 1. */
static mr_status active_eigenpair(const deflation *parts, double rho, size_t root, double *value,
                                  double *vector) {
  int n = (int)parts->active_count, number = (int)root + 1, info = 0;
  dlaed4_(&n, &number, parts->d, parts->z, vector, &rho, value, &info);
  if (info != 0) return mr_fail(MR_ESYSTEM, "LAPACK found no root of the secular equation");
  if (n < 3) return MR_OK; /* here dlaed4 gives the eigenvector, and otherwise d - value */
  for (int j = 0; j < n; j++) vector[j] = parts->z[j] / vector[j];
  cblas_dscal(n, 1 / cblas_dnrm2(n, vector, 1), vector, 1);
  return MR_OK;
}

static void undo_rotations(const deflation *parts, double *vector) {
  for (size_t r = parts->rotation_count; r-- > 0;) {
    rotation turn = parts->rotations[r];
    double cleared = vector[turn.cleared], kept = vector[turn.kept];
    vector[turn.cleared] = turn.cosine * cleared + turn.sine * kept;
    vector[turn.kept] = turn.cosine * kept - turn.sine * cleared;
  }
}

mr_status mr_rank_one_eigen(const double *diagonal, const double *v, size_t n, size_t wanted,
                            double *values, double *vectors) {
  MR_SCOPED size_t *indices = mr_allocate(2 * n, sizeof *indices);
  MR_SCOPED rotation *rotations = mr_allocate(n, sizeof *rotations);
  MR_SCOPED double *numbers = mr_allocate(3 * n, sizeof *numbers);
  if (!indices || !rotations || !numbers) return mr_out_of_memory();
  deflation parts = {0, 0, 0, indices, indices + n, rotations, numbers, numbers + n};
  deflate(diagonal, v, n, &parts);
  double length = cblas_dnrm2((int)parts.active_count, parts.z, 1);
  for (size_t j = 0; j < parts.active_count; j++) parts.z[j] /= length;

  /* Merges the two ascending lists from their tops. */
  double root_value = -INFINITY, *root_vector = numbers + 2 * n;
  size_t roots = parts.active_count, settled = parts.settled_count;
  memset(vectors, 0, wanted * n * sizeof *vectors);
  for (size_t k = 0; k < wanted; k++) {
    if (root_value == -INFINITY && roots > 0)
      MR_TRY(active_eigenpair(&parts, length * length, --roots, &root_value, root_vector));
    double *vector = vectors + k * n;
    if (settled > 0 && diagonal[parts.settled[settled - 1]] > root_value) {
      values[k] = diagonal[parts.settled[--settled]];
      vector[parts.settled[settled]] = 1;
    } else {
      values[k] = root_value;
      root_value = -INFINITY;
      for (size_t j = 0; j < parts.active_count; j++) vector[parts.active[j]] = root_vector[j];
    }
    undo_rotations(&parts, vector);
  }
  return MR_OK;
}
