#include "media/probe.h"

#include <libavcodec/avcodec.h>

#include "media/jpeg.h"
#include "media/view.h"

bool mr_is_text_track(const AVStream *stream) {
  const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
  return codec && codec->props & AV_CODEC_PROP_TEXT_SUB && avcodec_find_decoder(codec->id);
}

static mr_status list_tracks(const AVFormatContext *format, mr_media_info *info) {
  for (unsigned i = 0; i < format->nb_streams; i++) {
    const AVStream *stream = format->streams[i];
    if (!mr_is_text_track(stream)) continue;
    if (!info->tracks) info->tracks = calloc(format->nb_streams, sizeof *info->tracks);
    if (!info->tracks) return mr_out_of_memory();
    mr_subtitle_track *track = &info->tracks[info->track_count++];
    track->stream = i;
    track->codec = avcodec_get_name(stream->codecpar->codec_id);
    const AVDictionaryEntry *language = av_dict_get(stream->metadata, "language", NULL, 0);
    if (language && strcmp(language->value, "und") != 0)
      snprintf(track->language, sizeof track->language, "%s", language->value);
  }
  return MR_OK;
}

mr_status mr_describe_input(const mr_input *input, mr_media_info *info) {
  *info = (mr_media_info){
      .kind = input->kind, .duration = mr_declared_duration(input), .has_audio = input->audio};
  if (input->jpeg.data) return mr_jpeg_extent(input->jpeg, input->source.path, &info->extent);
  if (input->video) info->extent = mr_stream_extent(input);
  return input->format ? list_tracks(input->format, info) : MR_OK;
}
