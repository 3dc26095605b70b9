#include "media/sound.h"

#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#include "base/memory.h"

/* In seconds. A shorter gap is jitter in the timestamps, a longer one a broken clock. */
static const double SHORTEST_GAP = 0.05, LONGEST_GAP = 3600;
static const float LOUDEST = 65536; /* some float files are scaled as 16-bit integers */

mr_status mr_open_sound(mr_input *input, int rate, mr_sound *sound) {
  *sound = (mr_sound){.rate = rate};
  if (!input->audio) return mr_fail(MR_EDATA, "%s: it has no sound", input->source.path);
  return mr_open_decoder(input, input->audio, 1, &sound->decoder);
}

void mr_close_sound(mr_sound *sound) {
  mr_close_decoder(&sound->decoder);
  swr_free(&sound->resampler);
  av_channel_layout_uninit(&sound->layout);
  free(sound->samples);
  *sound = (mr_sound){0};
}

/* Mono is the mean of the channels, whatever their layout. */
static int build_resampler(mr_sound *sound, const AVFrame *frame) {
  enum { MOST_CHANNELS = 64 };
  int channels = frame->ch_layout.nb_channels;
  if (channels < 1 || channels > MOST_CHANNELS) return AVERROR(EINVAL);
  double weights[MOST_CHANNELS];
  for (int i = 0; i < channels; i++) weights[i] = 1.0 / channels;
  AVChannelLayout mono = AV_CHANNEL_LAYOUT_MONO;
  swr_free(&sound->resampler);
  sound->format = frame->format;
  sound->source_rate = frame->sample_rate;
  int result = av_channel_layout_copy(&sound->layout, &frame->ch_layout);
  if (result >= 0)
    result = swr_alloc_set_opts2(&sound->resampler, &mono, AV_SAMPLE_FMT_FLT, sound->rate,
                                 &sound->layout, sound->format, sound->source_rate, 0, NULL);
  if (result >= 0) result = swr_set_matrix(sound->resampler, weights, channels);
  return result < 0 ? result : swr_init(sound->resampler);
}

/* Without a frame, drains the resampler. */
static mr_status resample(mr_sound *sound, const AVFrame *frame) {
  int given = frame ? frame->nb_samples : 0, room = swr_get_out_samples(sound->resampler, given);
  if (room <= 0) return MR_OK;
  if ((size_t)room > sound->capacity) {
    free(sound->samples);
    sound->samples = mr_allocate((size_t)room, sizeof(float));
    sound->capacity = sound->samples ? (size_t)room : 0;
    if (!sound->samples) return mr_out_of_memory();
  }
  uint8_t *out = (uint8_t *)sound->samples;
  int made = swr_convert(sound->resampler, &out, room,
                         frame ? (const uint8_t **)frame->extended_data : NULL, given);
  if (made < 0) return mr_input_error(sound->decoder.input, "cannot resample its sound", made);
  sound->filled = (size_t)made;
  return MR_OK;
}

static mr_status refill(mr_sound *sound) {
  mr_decoder *decoder = &sound->decoder;
  const AVFrame *frame = decoder->frame;
  sound->filled = sound->taken = 0;
  bool found;
  MR_TRY(mr_decode(decoder, &found));
  sound->ended = !found;
  if (!found) return sound->resampler ? resample(sound, NULL) : MR_OK;
  if (!sound->resampler || frame->format != sound->format ||
      frame->sample_rate != sound->source_rate ||
      av_channel_layout_compare(&frame->ch_layout, &sound->layout) != 0) {
    int result = build_resampler(sound, frame);
    if (result < 0) {
      swr_free(&sound->resampler);
      return mr_input_error(decoder->input, "cannot resample its sound", result);
    }
  }
  double gap = decoder->start - sound->clock;
  if (gap > SHORTEST_GAP) {
    if (gap < LONGEST_GAP) sound->silence = (size_t)lround(gap * sound->rate);
    sound->clock = decoder->start;
  }
  sound->clock += decoder->stop - decoder->start;
  return resample(sound, frame);
}

mr_status mr_read_sound(mr_sound *sound, float *out, size_t wanted, size_t *count) {
  for (*count = 0; *count < wanted;) {
    size_t room = wanted - *count, step = mr_min(room, sound->silence);
    if (step) {
      memset(out + *count, 0, step * sizeof *out);
      sound->silence -= step;
    } else if ((step = mr_min(room, sound->filled - sound->taken))) {
      const float *samples = sound->samples + sound->taken;
      for (size_t i = 0; i < step; i++)
        out[*count + i] = fabsf(samples[i]) <= LOUDEST ? samples[i] : 0;
      sound->taken += step;
    } else if (sound->ended) {
      break;
    } else {
      MR_TRY(refill(sound));
    }
    *count += step;
  }
  return MR_OK;
}
