/* k-means on the integer grid. The result depends on the seed, and not on threads or device. */
#ifndef MR_CODEBOOK_KMEANS_H
#define MR_CODEBOOK_KMEANS_H

#include "kernel/table.h"

enum { MR_MAX_KMEANS_ROWS = 1 << 23 }; /* so that a sum of bytes fits 31 bits */

typedef struct {
  size_t words, iterations;
  uint64_t seed;
} mr_kmeans_options;

/* Opens `book` with at most options.words words: fewer if the descriptors, each `dims` bytes, hold
 * fewer different rows. Close it even after a failure. */
mr_status mr_kmeans(mr_descriptors descriptors, size_t dims, mr_kmeans_options options,
                    mr_codebook *book);

#endif
