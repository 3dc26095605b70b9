#include "media/subtitles.h"

#include "media/decoder.h"
#include "media/probe.h"

void mr_free_cues(mr_cues *cues) {
  for (size_t i = 0; i < cues->count; i++) free(cues->items[i].event);
  free(cues->items);
  *cues = (mr_cues){0};
}

static mr_status add_cue(mr_cues *cues, double start, double stop, const char *event) {
  if (cues->count == cues->capacity) {
    mr_cue *grown = reallocarray(cues->items, 2 * cues->capacity + 64, sizeof *grown);
    if (!grown) return mr_out_of_memory();
    cues->items = grown;
    cues->capacity = 2 * cues->capacity + 64;
  }
  char *copy = strdup(event);
  if (!copy) return mr_out_of_memory();
  cues->items[cues->count++] = (mr_cue){fmax(start, 0), fmax(stop, 0), copy};
  return MR_OK;
}

static mr_status decode_packet(const mr_decoder *decoder, mr_cues *cues) {
  AVPacket *packet = decoder->packet;
  if (packet->stream_index != decoder->stream->index || packet->pts == AV_NOPTS_VALUE) return MR_OK;
  double start = mr_seconds_at(decoder->input, decoder->stream, packet->pts);
  double stop = start + fmax((double)packet->duration * av_q2d(decoder->stream->time_base), 0);
  AVSubtitle subtitle;
  int found = 0;
  if (avcodec_decode_subtitle2(decoder->codec, &subtitle, &found, packet) < 0)
    return mr_fail(MR_EDATA, "%s: the subtitle at %.1f s is damaged or is not UTF-8",
                   decoder->input->source.path, start);
  if (!found) return MR_OK;
  mr_status status = MR_OK;
  for (unsigned i = 0; i < subtitle.num_rects && status == MR_OK; i++)
    if (subtitle.rects[i]->ass) status = add_cue(cues, start, stop, subtitle.rects[i]->ass);
  avsubtitle_free(&subtitle);
  return status;
}

mr_status mr_read_subtitles(mr_source source, size_t stream, mr_cues *cues) {
  MR_SCOPED_INPUT input = {0};
  MR_TRY(mr_open_input(source, &input));
  AVFormatContext *format = input.format;
  if (!format || stream >= format->nb_streams || !mr_is_text_track(format->streams[stream]))
    return mr_fail(MR_EDATA, "%s: stream %zu is not a text subtitle track; probe lists the tracks",
                   source.path, stream + 1);
  MR_SCOPED_DECODER decoder = {0};
  MR_TRY(mr_open_decoder(&input, format->streams[stream], 1, &decoder));
  for (unsigned i = 0; i < format->nb_streams; i++)
    if (i != stream) format->streams[i]->discard = AVDISCARD_ALL;
  while (av_read_frame(format, decoder.packet) >= 0) {
    MR_TRY(decode_packet(&decoder, cues));
    av_packet_unref(decoder.packet);
  }
  return mr_check_cancelled(&input);
}
