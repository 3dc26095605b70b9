#ifndef MR_DESCRIBE_POINT_H
#define MR_DESCRIBE_POINT_H

/* A row of a matrix of points. x and y are fractions of the width and height, so pixel i is at
 * (i + 0.5) / width. The scale is in pixels and the angle in radians. */
typedef struct {
  float x, y, scale, angle;
} mr_point;

/* A SIFT cell is three scales wide. */
enum { MR_POINT_COLUMNS = 4, MR_CELL_PER_SCALE = 3 };

#endif
