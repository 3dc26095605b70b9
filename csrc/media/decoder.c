#include "media/decoder.h"

#include "media/formats.h"

/* In seconds. */
static const double USUAL_FRAME = 0.04, SMALLEST_STEP = 1e-3, LONGEST_STEP_BACK = 0.5,
                    LONGEST_BROADCAST_GAP = 10, DURATION_SLACK = 0.5;

mr_status mr_open_decoder(mr_input *input, AVStream *stream, size_t threads, mr_decoder *decoder) {
  const AVCodec *codec = avcodec_find_decoder(stream->codecpar->codec_id);
  *decoder = (mr_decoder){.input = input,
                          .stream = stream,
                          .codec = avcodec_alloc_context3(codec),
                          .packet = av_packet_alloc(),
                          .frame = av_frame_alloc(),
                          .skip_before = -INFINITY};
  if (!decoder->codec || !decoder->packet || !decoder->frame) return mr_out_of_memory();
  int result = avcodec_parameters_to_context(decoder->codec, stream->codecpar);
  decoder->codec->pkt_timebase = stream->time_base;
  decoder->codec->thread_count = (int)threads;
  decoder->codec->max_pixels = MR_MAX_FRAME_PIXELS;
  if (result >= 0) result = codec ? avcodec_open2(decoder->codec, codec, NULL) : AVERROR(ENOSYS);
  if (result < 0) return mr_input_error(input, "cannot start its decoder", result);
  /* If only the whole file has a duration, every stream counts towards reaching it. */
  bool needs_others = stream->duration == AV_NOPTS_VALUE || !stream->nb_frames;
  for (unsigned i = 0; i < input->format->nb_streams; i++) {
    AVStream *other = input->format->streams[i];
    other->discard = other == stream || needs_others ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
  return MR_OK;
}

void mr_close_decoder(mr_decoder *decoder) {
  avcodec_free_context(&decoder->codec);
  av_packet_free(&decoder->packet);
  av_frame_free(&decoder->frame);
}

static double packet_end(const mr_input *input, const AVPacket *packet) {
  const AVStream *stream = input->format->streams[packet->stream_index];
  int64_t timestamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
  if (timestamp == AV_NOPTS_VALUE) return INFINITY;
  return mr_seconds_at(input, stream, timestamp) +
         (double)packet->duration * av_q2d(stream->time_base);
}

/* Sends the stream's next packet, or the end. */
static void feed(mr_decoder *decoder) {
  AVPacket *packet = decoder->packet;
  int result;
  while ((result = av_read_frame(decoder->input->format, packet)) >= 0) {
    double end = packet_end(decoder->input, packet);
    if (isfinite(end)) decoder->reached = fmax(decoder->reached, end);
    bool ours = packet->stream_index == decoder->stream->index && packet->size > 0;
    if (ours) {
      bool unwanted = packet->pts != AV_NOPTS_VALUE && end < decoder->skip_before;
      decoder->codec->skip_frame = unwanted ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
      /* Uncompressed sound flags its last packet whenever that is a short one. */
      bool corrupt =
          packet->flags & AV_PKT_FLAG_CORRUPT && decoder->stream != decoder->input->audio;
      decoder->faults += avcodec_send_packet(decoder->codec, packet) < 0 || corrupt;
    }
    av_packet_unref(packet);
    if (ours) return;
  }
  decoder->faults += result != AVERROR_EOF;
  decoder->faults += avcodec_send_packet(decoder->codec, NULL) < 0;
}

static double frame_length(const mr_decoder *decoder) {
  const AVFrame *frame = decoder->frame;
  if (frame->sample_rate > 0) return (double)frame->nb_samples / frame->sample_rate;
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 30, 100)
  int64_t ticks = frame->duration;
#else
  int64_t ticks = frame->pkt_duration;
#endif
  if (ticks > 0) return (double)ticks * av_q2d(decoder->stream->time_base);
  AVRational rate = av_guess_frame_rate(decoder->input->format, decoder->stream, NULL);
  return rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : USUAL_FRAME;
}

static double frame_start(mr_decoder *decoder) {
  int64_t timestamp = decoder->frame->best_effort_timestamp;
  if (timestamp == AV_NOPTS_VALUE) return decoder->stop;
  double start = mr_seconds_at(decoder->input, decoder->stream, timestamp) + decoder->shift;
  if (decoder->frames == 0) return fmax(start, 0);
  /* Recordings that were joined, and DVDs, restart their clocks; players carry on. */
  bool may_jump = decoder->input->format->iformat->flags & AVFMT_TS_DISCONT;
  if (start < decoder->start - LONGEST_STEP_BACK ||
      (may_jump && start > decoder->stop + LONGEST_BROADCAST_GAP)) {
    decoder->shift += decoder->stop - start;
    return decoder->stop;
  }
  return start > decoder->start ? start : decoder->start + SMALLEST_STEP;
}

mr_status mr_decode(mr_decoder *decoder, bool *found) {
  enum { MOST_FAILURES_IN_A_ROW = 1000 };
  *found = false;
  for (size_t failures = 0; failures < MOST_FAILURES_IN_A_ROW;) {
    MR_TRY(mr_check_cancelled(decoder->input));
    int result = avcodec_receive_frame(decoder->codec, decoder->frame);
    if (result == AVERROR_EOF) break;
    if (result == AVERROR(ENOMEM)) return mr_out_of_memory();
    if (result == AVERROR(EAGAIN)) {
      feed(decoder);
      failures = 0;
    } else if (result < 0) {
      decoder->faults++;
      failures++;
    } else {
      decoder->faults += decoder->frame->decode_error_flags != 0;
      decoder->start = frame_start(decoder);
      decoder->stop = decoder->start + frame_length(decoder);
      decoder->frames++;
      *found = true;
      break;
    }
  }
  return MR_OK;
}

bool mr_seek(mr_decoder *decoder, double seconds) {
  int64_t timestamp = mr_timestamp_at(decoder->input, decoder->stream, seconds);
  AVFormatContext *format = decoder->input->format;
  if (format->iformat->flags & AVFMT_NOTIMESTAMPS) return false;
  if (av_seek_frame(format, decoder->stream->index, timestamp, AVSEEK_FLAG_BACKWARD) < 0)
    return false;
  avcodec_flush_buffers(decoder->codec);
  decoder->frames = 0;
  decoder->shift = 0;
  return true;
}

mr_status mr_nothing_decoded(const mr_decoder *decoder) {
  return mr_fail(MR_EDATA, "%s: nothing in it can be decoded; the file is damaged or cut short",
                 decoder->input->source.path);
}

/* Where the header says that the stream ends; 0 if that is a guess. */
static double promised_end(const mr_decoder *decoder) {
  const AVFormatContext *format = decoder->input->format;
  const AVStream *stream = decoder->stream;
  double tick = av_q2d(stream->time_base);
  /* FFmpeg scales an AVI's duration down to the bytes that are there, but not its frame count. */
  if (mr_is_listed(format->iformat->name, "avi") && stream == decoder->input->video)
    return (double)stream->nb_frames * tick;
  if (format->duration_estimation_method != AVFMT_DURATION_FROM_STREAM) return 0;
  if (stream->duration != AV_NOPTS_VALUE && stream->nb_frames)
    return (double)stream->duration * tick;
  /* Matroska counts its duration from zero, not from its first packet. */
  double start = format->start_time > 0 ? (double)format->start_time / AV_TIME_BASE : 0;
  return mr_declared_duration(decoder->input) - start;
}

static bool index_passes_the_end(const mr_decoder *decoder) {
  int entries = avformat_index_get_entries_count(decoder->stream);
  const AVIndexEntry *last =
      entries ? avformat_index_get_entry(decoder->stream, entries - 1) : NULL;
  return last && last->pos >= decoder->input->size;
}

void mr_describe_damage(const mr_decoder *decoder, char text[MR_MESSAGE_SIZE]) {
  const char *path = decoder->input->source.path;
  double promised = promised_end(decoder);
  if (fmax(decoder->reached, decoder->stop) < promised - DURATION_SLACK ||
      index_passes_the_end(decoder))
    snprintf(text, MR_MESSAGE_SIZE, "%s: the file is cut short: only %.1f s of %.1f s can be read",
             path, decoder->stop, fmax(promised, decoder->stop));
  else if (decoder->faults)
    snprintf(text, MR_MESSAGE_SIZE,
             "%s: the file is damaged or cut short: some of its %.1f s could not be decoded", path,
             decoder->stop);
}
