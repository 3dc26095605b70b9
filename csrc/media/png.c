#include "media/png.h"

#include <libavcodec/avcodec.h>

static int encode(mr_image image, AVCodecContext *codec, AVFrame *frame, AVPacket *packet) {
  codec->width = frame->width = (int)image.width;
  codec->height = frame->height = (int)image.height;
  frame->format = codec->pix_fmt = AV_PIX_FMT_RGB24;
  codec->time_base = (AVRational){1, 1};
  frame->data[0] = image.rgb;
  frame->linesize[0] = frame->width * 3;
  int result = avcodec_open2(codec, NULL, NULL);
  if (result >= 0) result = avcodec_send_frame(codec, frame);
  return result < 0 ? result : avcodec_receive_packet(codec, packet);
}

mr_status mr_encode_png(mr_image image, mr_bytes *out) {
  AVCodecContext *codec = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_PNG));
  AVFrame *frame = av_frame_alloc();
  AVPacket *packet = av_packet_alloc();
  int result = codec && frame && packet ? encode(image, codec, frame, packet) : AVERROR(ENOMEM);
  mr_status status = result < 0 ? mr_fail(MR_ESYSTEM, "cannot write a PNG: %s", av_err2str(result))
                                : mr_copy_bytes(packet->data, (size_t)packet->size, out);
  av_packet_free(&packet);
  av_frame_free(&frame);
  avcodec_free_context(&codec);
  return status;
}
