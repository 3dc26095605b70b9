/* What a global descriptor provides. doc/features.md gives each one's formula. */
#ifndef MR_DESCRIBE_DESCRIPTOR_H
#define MR_DESCRIBE_DESCRIPTOR_H

#include "describe/global/tiles.h"

typedef enum {
  MR_HISTOGRAM,     /* the whole vector sums to 1, or is all zero */
  MR_PROBABILITIES, /* each value is from 0 to 1 */
  MR_MEASUREMENTS,
} mr_vector_kind;

typedef struct {
  const char *name;
  mr_vector_kind kind;
  size_t size;  /* values for each region */
  size_t grid;  /* regions a side in the layout "grid" */
  size_t depth; /* sums for each tile */

  /* The work on pixels, which all layouts share. */
  mr_status (*gather)(mr_picture *picture, mr_tiles *tiles);

  /* A region's values from its sums. NULL where they are the same. */
  void (*finish)(const double *sums, float *out);

  /* In place of the two above, for a descriptor that is no sum of tiles. */
  mr_status (*sample)(mr_picture *picture, mr_region region, float *out);
} mr_global_descriptor;

/* colour.c */
extern const mr_global_descriptor mr_color_histogram, mr_color_correlogram, mr_color_moments,
    mr_lab_histogram, mr_grey_histogram, mr_thumbnail;

/* texture.c */
extern const mr_global_descriptor mr_wavelet_texture, mr_gabor_texture, mr_binary_patterns,
    mr_co_occurrence;

/* edges.c */
extern const mr_global_descriptor mr_edge_histogram, mr_gradient_histogram, mr_weibull_edges;

#endif
