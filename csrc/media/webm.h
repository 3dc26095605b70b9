/* Playback in a browser: whether a file will do as it is, and otherwise a part of it as WebM. */
#ifndef MR_MEDIA_WEBM_H
#define MR_MEDIA_WEBM_H

#include "media/render.h"
#include "media/sound.h"

/* The media type under which browsers play the file, on the same clock as ours; or NULL. */
const char *mr_browser_type(const mr_input *input);

typedef struct {
  mr_input input;
  AVCodecContext *encoder; /* NULL if the file has no such stream */
  AVStream *stream;
  AVFrame *frame;
  double reached; /* seconds of the source */
  bool active;
} mr_track;

/* VP8 and mono Opus, made as they are read. Must not move while it is open. */
typedef struct {
  double start, stop;
  AVFormatContext *muxer;
  AVPacket *packet;
  mr_track video, audio;
  mr_decoder decoder;
  mr_renderer renderer;
  struct SwsContext *to_yuv;
  mr_sound sound;
  int64_t samples;
  bool ended;
} mr_webm;

/* Time 0 of the result is `start`. Borrows the path. Close it whatever the result. */
mr_status mr_open_webm(const char *path, double start, double stop, mr_webm *webm);
void mr_close_webm(mr_webm *webm);

/* The next bytes, to be released with av_free(); none at the end. */
mr_status mr_read_webm(mr_webm *webm, uint8_t **bytes, size_t *size);

#endif
