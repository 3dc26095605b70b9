/* An open media file. FFmpeg reads it through our callbacks, never learns its name and can open
 * nothing else. */
#ifndef MR_MEDIA_INPUT_H
#define MR_MEDIA_INPUT_H

#include <libavformat/avformat.h>
#include <stdatomic.h>

#include "media/picture.h"

enum { MR_MAX_FRAME_PIXELS = 1 << 27 };

typedef enum { MR_KIND_OTHER, MR_KIND_VIDEO, MR_KIND_IMAGE, MR_KIND_AUDIO } mr_media_kind;

typedef struct {
  const char *path;        /* borrowed, as are the next two */
  mr_bytes memory;         /* read in place of the file, if set; `path` then only names it */
  const atomic_bool *stop; /* cancels reading; Ctrl-C does where this is NULL */
} mr_source;

/* Must not move while it is open. */
typedef struct {
  mr_source source;
  mr_media_kind kind;
  mr_bytes jpeg;           /* the whole file, if it is a JPEG; FFmpeg then has no part */
  AVFormatContext *format; /* NULL for a JPEG and for MR_KIND_OTHER */
  AVStream *video, *audio; /* the main ones, or NULL */
  AVIOContext *io;
  int descriptor;
  bool has_descriptor;
  int64_t size, position;
} mr_input;

/* Succeeds with MR_KIND_OTHER on a file that is not media and is not named as if it were.
 * Close the input whatever the result; closing a zeroed one is harmless. */
mr_status mr_examine_input(mr_source source, mr_input *input);

/* The same, but anything other than media is a failure. */
mr_status mr_open_input(mr_source source, mr_input *input);

/* Goes back to the start of an input that has a video stream. */
mr_status mr_reopen_input(mr_input *input);

void mr_close_input(mr_input *input);
#define MR_SCOPED_INPUT __attribute__((cleanup(mr_close_input))) mr_input

/* MR_EINTERRUPTED once reading has been cancelled. */
mr_status mr_check_cancelled(const mr_input *input);

/* "PATH: WHAT (FFmpeg's reason)" */
mr_status mr_input_error(const mr_input *input, const char *what, int error);

/* Every stream's times count in seconds from the start of playback. */
double mr_seconds_at(const mr_input *input, const AVStream *stream, int64_t timestamp);
int64_t mr_timestamp_at(const mr_input *input, const AVStream *stream, double seconds);

/* What the file claims; 0 if it does not say. */
double mr_declared_duration(const mr_input *input);

#endif
