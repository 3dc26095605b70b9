/* Which files count as media. */
#ifndef MR_MEDIA_FORMATS_H
#define MR_MEDIA_FORMATS_H

#include <stdbool.h>

/* Whether a word is in a list separated by commas, in either case. */
bool mr_is_listed(const char *word, const char *list);

/* What follows the last dot of the file's name; empty if there is none. */
const char *mr_extension(const char *path);

bool mr_has_media_extension(const char *path);

/* Of FFmpeg's demuxers, by name. Playlists, which name other files, are in neither set. */
bool mr_is_image_format(const char *demuxer);
bool mr_is_stream_format(const char *demuxer);

#endif
