#include "describe/global/layouts.h"

enum { GLOBAL, CENTER, CROSS, GRID, HORIZONTAL_PARTS, HORIZONTAL_CENTER, VERTICAL_PARTS };

const char *const mr_layout_names[] = {"global",         "center",           "cross",
                                       "grid",           "horizontal-parts", "horizontal-center",
                                       "vertical-parts", "vertical-center",  NULL};

static size_t divide(size_t across, size_t down, mr_region *out) {
  size_t width = MR_WHOLE / across, height = MR_WHOLE / down;
  for (size_t y = 0; y < down; y++)
    for (size_t x = 0; x < across; x++)
      *out++ = (mr_region){x * width, y * height, (x + 1) * width, (y + 1) * height};
  return across * down;
}

static size_t only(mr_region region, mr_region *out) {
  *out = region;
  return 1;
}

size_t mr_layout_regions(size_t layout, size_t grid, mr_region out[MR_MOST_REGIONS]) {
  const mr_region center = {15, 15, 45, 45};
  switch (layout) {
  case GLOBAL:
    return divide(1, 1, out);
  case CENTER:
    return only(center, out);
  case CROSS:
    return divide(2, 2, out) + only(center, out + 4);
  case GRID:
    return divide(grid, grid, out);
  case HORIZONTAL_PARTS:
    return divide(1, 3, out);
  case HORIZONTAL_CENTER:
    return only((mr_region){0, 20, MR_WHOLE, 40}, out);
  case VERTICAL_PARTS:
    return divide(3, 1, out);
  default:
    return only((mr_region){20, 0, 40, MR_WHOLE}, out);
  }
}
