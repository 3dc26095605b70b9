/* The frames of one video or audio stream, with times that always increase. */
#ifndef MR_MEDIA_DECODER_H
#define MR_MEDIA_DECODER_H

#include <libavcodec/avcodec.h>

#include "media/input.h"

typedef struct {
  mr_input *input;
  AVStream *stream;
  AVCodecContext *codec;
  AVPacket *packet;
  AVFrame *frame;     /* the latest one */
  double start, stop; /* of that frame; the stop is an estimate until the next one comes */
  size_t frames;      /* since opening or seeking */
  double skip_before; /* frames before this time that no other frame needs are not decoded */
  double shift;       /* added to timestamps, after a break in them */
  double reached;     /* the latest end of a packet */
  size_t faults;
} mr_decoder;

/* Close the decoder whatever the result; closing a zeroed one is harmless. */
mr_status mr_open_decoder(mr_input *input, AVStream *stream, size_t threads, mr_decoder *decoder);
void mr_close_decoder(mr_decoder *decoder);
#define MR_SCOPED_DECODER __attribute__((cleanup(mr_close_decoder))) mr_decoder

/* Decodes the next frame, passing over damaged packets. `found` is false at the end. */
mr_status mr_decode(mr_decoder *decoder, bool *found);

/* Moves to about the last key frame before `seconds`. False if the file cannot seek. */
bool mr_seek(mr_decoder *decoder, double seconds);

/* The failure for a stream that gave no frame. */
mr_status mr_nothing_decoded(const mr_decoder *decoder);

/* After the last frame: says if the file is cut short or damaged, or leaves `text` alone. */
void mr_describe_damage(const mr_decoder *decoder, char text[MR_MESSAGE_SIZE]);

#endif
