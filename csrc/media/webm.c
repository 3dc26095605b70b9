#include "media/webm.h"

#include <libavutil/opt.h>
#include <libswscale/swscale.h>

#include "base/memory.h"
#include "media/formats.h"

enum { LONG_SIDE = 854, BITS_PER_PIXEL_SECOND = 6, SAMPLE_RATE = 48000, MILLISECONDS = 1000 };

/* In seconds. */
static const double CLOCK_SLACK = 0.03, ROUNDING = 1e-3, SOUND_RUN_UP = 1;

static bool has_codec(const AVStream *stream, const char *list) {
  return !stream || mr_is_listed(avcodec_get_name(stream->codecpar->codec_id), list);
}

const char *mr_browser_type(const mr_input *input) {
  if (input->kind != MR_KIND_VIDEO && input->kind != MR_KIND_AUDIO) return NULL;
  const AVFormatContext *format = input->format;
  const AVStream *video = input->video, *audio = input->audio;
  /* Browsers disagree on where a file begins whose clock starts late. */
  if ((double)format->start_time / AV_TIME_BASE > CLOCK_SLACK) return NULL;
  if (video) {
    const AVCodecParameters *coded = video->codecpar;
    if (coded->format != AV_PIX_FMT_YUV420P && coded->format != AV_PIX_FMT_YUVJ420P) return NULL;
    if (coded->field_order > AV_FIELD_PROGRESSIVE) return NULL;
  }
  const char *container = format->iformat->name;
  if (mr_is_listed("mp4", container) && has_codec(video, "h264") && has_codec(audio, "aac,mp3"))
    return "video/mp4";
  if (mr_is_listed("webm", container) && has_codec(video, "vp8,vp9") &&
      has_codec(audio, "opus,vorbis"))
    return "video/webm";
  if (mr_is_listed("wav", container) && has_codec(audio, "pcm_s16le")) return "audio/wav";
  return mr_is_listed("flac", container) ? "audio/flac" : NULL;
}

static mr_status check(const mr_webm *webm, int result) {
  return result < 0 ? mr_input_error(&webm->video.input, "cannot convert it", result) : MR_OK;
}

static mr_status new_encoder(mr_webm *webm, mr_track *track, const char *name) {
  const AVCodec *codec = avcodec_find_encoder_by_name(name);
  if (!codec) return mr_fail(MR_ESYSTEM, "playback needs an FFmpeg that was built with %s", name);
  track->encoder = avcodec_alloc_context3(codec);
  track->stream = avformat_new_stream(webm->muxer, NULL);
  track->frame = av_frame_alloc();
  track->reached = webm->start;
  return track->encoder && track->stream && track->frame ? MR_OK : mr_out_of_memory();
}

static mr_status start_encoder(const mr_webm *webm, mr_track *track) {
  track->encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  track->stream->time_base = track->encoder->time_base;
  MR_TRY(check(webm, avcodec_open2(track->encoder, NULL, NULL)));
  return check(webm, avcodec_parameters_from_context(track->stream->codecpar, track->encoder));
}

/* Decodes one frame that starts by `seconds`, seeking ever further back until there is one. */
static mr_status rewind_to(mr_decoder *decoder, double seconds, bool *found) {
  for (size_t back = 0; (double)back < seconds; back = 4 * back + 1) {
    if (!mr_seek(decoder, seconds - (double)back)) break;
    MR_TRY(mr_decode(decoder, found));
    if (*found && decoder->start <= seconds + ROUNDING) return MR_OK;
  }
  mr_input *input = decoder->input;
  mr_source source = input->source;
  bool is_video = decoder->stream == input->video;
  mr_close_decoder(decoder);
  mr_close_input(input);
  MR_TRY(mr_open_input(source, input));
  AVStream *stream = is_video ? input->video : input->audio;
  if (!stream) return mr_fail(MR_EDATA, "%s: changed while being read", source.path);
  MR_TRY(mr_open_decoder(input, stream, 1, decoder));
  *found = false;
  return MR_OK;
}

static mr_status open_video(mr_webm *webm) {
  mr_track *track = &webm->video;
  MR_TRY(new_encoder(webm, track, "libvpx"));
  mr_extent extent = mr_fit(mr_stream_extent(&track->input), LONG_SIDE);
  AVCodecContext *encoder = track->encoder;
  track->frame->width = encoder->width = (int)(extent.width + extent.width % 2);
  track->frame->height = encoder->height = (int)(extent.height + extent.height % 2);
  track->frame->format = encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  track->frame->pts = -1;
  encoder->colorspace = AVCOL_SPC_BT470BG;
  encoder->time_base = (AVRational){1, MILLISECONDS};
  encoder->framerate = (AVRational){25, 1}; /* only for the bit rate */
  encoder->bit_rate = (int64_t)encoder->width * encoder->height * BITS_PER_PIXEL_SECOND + 100000;
  encoder->qmax = 24;
  MR_TRY(check(webm, av_opt_set(encoder->priv_data, "deadline", "realtime", 0)));
  MR_TRY(check(webm, av_opt_set_int(encoder->priv_data, "cpu-used", -8, 0)));
  MR_TRY(check(webm, av_opt_set_int(encoder->priv_data, "lag-in-frames", 0, 0)));
  MR_TRY(start_encoder(webm, track));
  MR_TRY(check(webm, av_frame_get_buffer(track->frame, 0)));

  mr_decoder *decoder = &webm->decoder;
  MR_TRY(mr_open_decoder(&track->input, track->input.video, 1, decoder));
  MR_TRY(rewind_to(decoder, webm->start, &track->active));
  if (!track->active) MR_TRY(mr_decode(decoder, &track->active));
  while (track->active && decoder->stop <= webm->start + ROUNDING)
    MR_TRY(mr_decode(decoder, &track->active));
  return MR_OK;
}

static mr_status open_audio(mr_webm *webm) {
  mr_track *track = &webm->audio;
  MR_TRY(new_encoder(webm, track, "libopus"));
  AVCodecContext *encoder = track->encoder;
  AVFrame *frame = track->frame;
  frame->ch_layout = encoder->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_MONO;
  frame->format = encoder->sample_fmt = AV_SAMPLE_FMT_FLT;
  frame->sample_rate = encoder->sample_rate = SAMPLE_RATE;
  encoder->time_base = (AVRational){1, SAMPLE_RATE};
  MR_TRY(start_encoder(webm, track));
  frame->nb_samples = encoder->frame_size;
  MR_TRY(check(webm, av_frame_get_buffer(frame, 0)));

  mr_sound *sound = &webm->sound;
  bool skipped;
  MR_TRY(mr_open_input(webm->video.input.source, &track->input));
  MR_TRY(mr_open_sound(&track->input, SAMPLE_RATE, sound));
  MR_TRY(rewind_to(&sound->decoder, webm->start - SOUND_RUN_UP, &skipped));
  if (skipped) sound->clock = fmin(sound->decoder.stop, webm->start);
  size_t early = (size_t)((webm->start - sound->clock) * SAMPLE_RATE), count = 1;
  for (; early > 0 && count > 0; early -= count)
    MR_TRY(mr_read_sound(sound, (float *)frame->data[0], mr_min(early, (size_t)frame->nb_samples),
                         &count));
  track->active = true;
  return MR_OK;
}

mr_status mr_open_webm(const char *path, double start, double stop, mr_webm *webm) {
  *webm = (mr_webm){.start = start, .stop = stop, .renderer.path = path};
  mr_input *input = &webm->video.input;
  MR_TRY(mr_open_input((mr_source){.path = path}, input));
  if (input->kind == MR_KIND_IMAGE) return mr_fail(MR_EDATA, "%s: an image does not play", path);
  MR_TRY(check(webm, avformat_alloc_output_context2(&webm->muxer, NULL, "webm", NULL)));
  if (!(webm->packet = av_packet_alloc())) return mr_out_of_memory();
  if (input->video) MR_TRY(open_video(webm));
  if (input->audio) MR_TRY(open_audio(webm));
  MR_TRY(check(webm, av_opt_set_int(webm->muxer->priv_data, "live", 1, 0)));
  MR_TRY(check(webm, av_opt_set_int(webm->muxer->priv_data, "cluster_time_limit", 200, 0)));
  MR_TRY(check(webm, avio_open_dyn_buf(&webm->muxer->pb)));
  return check(webm, avformat_write_header(webm->muxer, NULL));
}

/* Without a frame, ends the track. */
static mr_status encode(mr_webm *webm, mr_track *track, const AVFrame *frame) {
  int result = avcodec_send_frame(track->encoder, frame);
  while (result >= 0 && (result = avcodec_receive_packet(track->encoder, webm->packet)) >= 0) {
    av_packet_rescale_ts(webm->packet, track->encoder->time_base, track->stream->time_base);
    webm->packet->stream_index = track->stream->index;
    result = av_interleaved_write_frame(webm->muxer, webm->packet);
  }
  return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? MR_OK : check(webm, result);
}

/* By way of the renderer, so that it is upright, square and tone-mapped as the thumbnails are. */
static mr_status convert_picture(mr_webm *webm) {
  mr_track *track = &webm->video;
  AVFrame *frame = track->frame;
  MR_SCOPED_VIEW view = {0};
  MR_SCOPED_IMAGE image = {0};
  MR_TRY(mr_make_view(&track->input, webm->decoder.frame, &view));
  MR_TRY(mr_reduce(&webm->renderer, &view, LONG_SIDE));
  MR_TRY(mr_render(&webm->renderer, &view, LONG_SIDE, &image));
  webm->to_yuv = sws_getCachedContext(webm->to_yuv, (int)image.width, (int)image.height,
                                      AV_PIX_FMT_RGB24, frame->width, frame->height,
                                      AV_PIX_FMT_YUV420P, SWS_BILINEAR, NULL, NULL, NULL);
  if (!webm->to_yuv) return mr_out_of_memory();
  MR_TRY(check(webm, av_frame_make_writable(frame)));
  const uint8_t *planes[4] = {image.rgb};
  const int strides[4] = {(int)image.width * 3};
  MR_TRY(check(webm, sws_scale(webm->to_yuv, planes, strides, 0, (int)image.height, frame->data,
                               frame->linesize)));
  double since = fmin(webm->decoder.start, webm->stop) - webm->start;
  frame->pts = FFMAX(frame->pts + 1, llround(since * MILLISECONDS));
  MR_TRY(encode(webm, track, frame));
  MR_TRY(mr_decode(&webm->decoder, &track->active));
  track->reached = webm->decoder.start;
  return MR_OK;
}

static mr_status convert_sound(mr_webm *webm) {
  mr_track *track = &webm->audio;
  AVFrame *frame = track->frame;
  MR_TRY(check(webm, av_frame_make_writable(frame)));
  float *samples = (float *)frame->data[0];
  size_t wanted = (size_t)frame->nb_samples, count;
  MR_TRY(mr_read_sound(&webm->sound, samples, wanted, &count));
  memset(samples + count, 0, (wanted - count) * sizeof *samples);
  frame->pts = webm->samples;
  webm->samples += frame->nb_samples;
  track->reached = webm->start + (double)webm->samples / SAMPLE_RATE;
  /* Silence fills in to the end of the pictures: browsers keep time by the sound. */
  track->active = count == wanted || webm->video.active;
  return encode(webm, track, frame);
}

static mr_status step(mr_webm *webm) {
  mr_track *video = &webm->video, *audio = &webm->audio;
  if (!video->active && !audio->active) {
    webm->ended = true;
    return check(webm, av_write_trailer(webm->muxer));
  }
  bool is_video = video->active && (!audio->active || video->reached <= audio->reached);
  mr_track *track = is_video ? video : audio;
  MR_TRY(is_video ? convert_picture(webm) : convert_sound(webm));
  if (track->reached >= webm->stop - ROUNDING) track->active = false;
  return track->active ? MR_OK : encode(webm, track, NULL);
}

mr_status mr_read_webm(mr_webm *webm, uint8_t **bytes, size_t *size) {
  AVIOContext **io = &webm->muxer->pb;
  if (!*io) MR_TRY(check(webm, avio_open_dyn_buf(io)));
  while (!webm->ended && avio_tell(*io) == 0) MR_TRY(step(webm));
  int count = avio_close_dyn_buf(*io, bytes);
  *io = NULL;
  *size = (size_t)FFMAX(count, 0);
  return MR_OK;
}

static void close_track(mr_track *track) {
  avcodec_free_context(&track->encoder);
  av_frame_free(&track->frame);
  mr_close_input(&track->input);
}

void mr_close_webm(mr_webm *webm) {
  if (webm->muxer && webm->muxer->pb) {
    uint8_t *unread;
    avio_close_dyn_buf(webm->muxer->pb, &unread);
    av_free(unread);
  }
  avformat_free_context(webm->muxer);
  av_packet_free(&webm->packet);
  mr_close_decoder(&webm->decoder);
  mr_close_renderer(&webm->renderer);
  sws_freeContext(webm->to_yuv);
  mr_close_sound(&webm->sound);
  close_track(&webm->video);
  close_track(&webm->audio);
  *webm = (mr_webm){0};
}
