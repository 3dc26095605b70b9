/* The eight ways in which a global descriptor divides a picture. */
#ifndef MR_DESCRIBE_LAYOUTS_H
#define MR_DESCRIBE_LAYOUTS_H

#include <stddef.h>

/* Sixtieths of the width and height hold thirds, quarters and fifths. */
enum { MR_WHOLE = 60, MR_MOST_REGIONS = 25 };

typedef struct {
  size_t left, top, right, bottom;
} mr_region;

/* In the order of mr_layout_regions' `layout`, ending in NULL. */
extern const char *const mr_layout_names[];

/* Writes a layout's regions, row after row, and returns their number. The layout "grid" has `grid`
 * regions a side. */
size_t mr_layout_regions(size_t layout, size_t grid, mr_region out[MR_MOST_REGIONS]);

/* The first pixel after a cut. */
static inline size_t mr_pixel_at(size_t sixtieths, size_t pixels) {
  return (sixtieths * pixels + MR_WHOLE / 2) / MR_WHOLE;
}

#endif
