/* Whole-file access. Messages start with the path. */
#ifndef MR_BASE_FILE_H
#define MR_BASE_FILE_H

#include <stddef.h>

#include "base/status.h"

/* The failure that errno describes. */
mr_status mr_file_error(const char *path);

typedef struct {
  void *data;
  size_t size;
} mr_mapping;

/* Maps a regular file read-only. Unmapping twice, or after a failure, is harmless. */
mr_status mr_map(const char *path, mr_mapping *out);
void mr_unmap(mr_mapping *mapping);

/* Waits until a file, or a folder's list of names, is on disk. */
mr_status mr_sync(const char *path);

#endif
