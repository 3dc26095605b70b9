#include "media/input.h"

#include <errno.h>
#include <fcntl.h>
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "media/formats.h"
#include "media/jpeg.h"

enum {
  BUFFER_BYTES = 1 << 16,
  PROBE_BYTES = 1 << 20,
  UNNAMED_PROBE_BYTES = 1 << 14, /* for a file whose name does not suggest media */
  MAX_JPEG_BYTES = 1 << 29,
};

mr_status mr_check_cancelled(const mr_input *input) {
  if (!input->source.stop) return mr_check_interrupt();
  return *input->source.stop ? mr_fail(MR_EINTERRUPTED, "interrupted") : MR_OK;
}

mr_status mr_input_error(const mr_input *input, const char *what, int error) {
  MR_TRY(mr_check_cancelled(input));
  return mr_fail(MR_EDATA, "%s: %s (%s)", input->source.path, what, av_err2str(error));
}

static ssize_t read_at(const mr_input *input, uint8_t *buffer, size_t size, int64_t position) {
  if (input->has_descriptor) return pread(input->descriptor, buffer, size, position);
  if (position >= input->size) return 0;
  size = mr_min(size, (size_t)(input->size - position));
  memcpy(buffer, input->source.memory.data + position, size);
  return (ssize_t)size;
}

static int read_bytes(void *opaque, uint8_t *buffer, int size) {
  mr_input *input = opaque;
  if (mr_check_cancelled(input) != MR_OK) return AVERROR_EXIT;
  ssize_t count = read_at(input, buffer, (size_t)size, input->position);
  if (count <= 0) return count == 0 ? AVERROR_EOF : AVERROR(errno);
  input->position += count;
  return (int)count;
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence) {
  mr_input *input = opaque;
  if (whence == AVSEEK_SIZE) return input->size;
  if (whence != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  return input->position = offset;
}

static int refuse_to_open(AVFormatContext *format, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options) {
  (void)format, (void)io, (void)url, (void)flags, (void)options;
  return AVERROR(EPERM);
}

static mr_status open_file(mr_input *input) {
  const char *path = input->source.path;
  /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
  input->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  input->has_descriptor = input->descriptor >= 0;
  struct stat about;
  if (!input->has_descriptor || fstat(input->descriptor, &about) != 0) return mr_file_error(path);
  if (!S_ISREG(about.st_mode)) return mr_fail(MR_EDATA, "%s: not a regular file", path);
  input->size = about.st_size;
  return MR_OK;
}

static bool holds_jpeg(const mr_input *input) {
  uint8_t start[3];
  return read_at(input, start, sizeof start, 0) == sizeof start &&
         mr_is_jpeg((mr_bytes){start, sizeof start}) &&
         !mr_is_listed(mr_extension(input->source.path), "mjpeg,mjpg");
}

static mr_status load_jpeg(mr_input *input) {
  const char *path = input->source.path;
  if (input->size > MAX_JPEG_BYTES)
    return mr_fail(MR_EDATA, "%s: a JPEG may have at most %d MiB", path, MAX_JPEG_BYTES >> 20);
  input->jpeg.data = malloc((size_t)input->size);
  if (!input->jpeg.data) return mr_out_of_memory();
  ssize_t count = read_at(input, input->jpeg.data, (size_t)input->size, 0);
  if (count < 0) return mr_file_error(path);
  input->jpeg.size = (size_t)count;
  input->kind = MR_KIND_IMAGE;
  return MR_OK;
}

static const AVInputFormat *recognise(const mr_input *input, bool named_as_media) {
  /* Only MP3 needs its name: tags with artwork can hide the sound from the probe. */
  const char *hint = mr_is_listed(mr_extension(input->source.path), "mp3") ? "sound.mp3" : "";
  const AVInputFormat *demuxer = NULL;
  int score = av_probe_input_buffer2(input->io, &demuxer, hint, NULL, 0,
                                     named_as_media ? PROBE_BYTES : UNNAMED_PROBE_BYTES);
  if (score <= (named_as_media ? 0 : AVPROBE_SCORE_EXTENSION)) return NULL;
  return mr_is_image_format(demuxer->name) || mr_is_stream_format(demuxer->name) ? demuxer : NULL;
}

/* Finding the streams' parameters decodes a little, so it too needs the limit on size. */
static int examine_streams(AVFormatContext *format) {
  unsigned count = format->nb_streams;
  MR_SCOPED AVDictionary **options = mr_allocate_zeroed(count + 1, sizeof(AVDictionary *));
  if (!options) return AVERROR(ENOMEM);
  for (unsigned i = 0; i < count; i++)
    av_dict_set_int(&options[i], "max_pixels", MR_MAX_FRAME_PIXELS, 0);
  int result = avformat_find_stream_info(format, options);
  for (unsigned i = 0; i < count; i++) av_dict_free(&options[i]);
  return result;
}

static mr_status open_container(mr_input *input, const AVInputFormat *demuxer) {
  AVFormatContext *format = avformat_alloc_context();
  if (!format) return mr_out_of_memory();
  format->pb = input->io;
  format->io_open = refuse_to_open;
  int result = av_opt_set(format, "protocol_whitelist", "none", 0);
  if (result >= 0) result = avformat_open_input(&format, "", demuxer, NULL);
  input->format = format;
  if (result >= 0) result = examine_streams(format);
  return result < 0 ? mr_input_error(input, "the file is damaged or cut short", result) : MR_OK;
}

static double prominence(const AVStream *stream) {
  double pixels = (double)stream->codecpar->width * stream->codecpar->height;
  return pixels + (stream->disposition & AV_DISPOSITION_DEFAULT ? MR_MAX_FRAME_PIXELS : 0);
}

static void choose_streams(mr_input *input) {
  for (unsigned i = 0; i < input->format->nb_streams; i++) {
    AVStream *stream = input->format->streams[i], **chosen = NULL;
    const AVCodecParameters *coded = stream->codecpar;
    bool artwork = stream->disposition & AV_DISPOSITION_ATTACHED_PIC;
    if (coded->codec_type == AVMEDIA_TYPE_VIDEO && !artwork) chosen = &input->video;
    if (coded->codec_type == AVMEDIA_TYPE_AUDIO && coded->sample_rate > 0) chosen = &input->audio;
    if (chosen && (!*chosen || prominence(stream) > prominence(*chosen))) *chosen = stream;
  }
}

static bool is_heif(const AVFormatContext *format) {
  const AVDictionaryEntry *brand = av_dict_get(format->metadata, "major_brand", NULL, 0);
  return brand && mr_is_listed(brand->value, "avif,heic,heix,mif1");
}

static mr_status classify(mr_input *input) {
  const AVFormatContext *format = input->format;
  const char *path = input->source.path, *demuxer = format->iformat->name;
  const AVStream *main = input->video ? input->video : input->audio;
  if (!main) return mr_fail(MR_EDATA, "%s: the file holds no pictures and no sound", path);
  const AVCodecParameters *coded = main->codecpar;
  if (!avcodec_find_decoder(coded->codec_id))
    return mr_fail(MR_EDATA, "%s: this FFmpeg cannot decode its codec (%s); convert the file", path,
                   avcodec_get_name(coded->codec_id));
  if (input->video && (coded->width < 1 || coded->height < 1 ||
                       (int64_t)coded->width * coded->height > MR_MAX_FRAME_PIXELS))
    return mr_fail(MR_EDATA, "%s: the picture is damaged, or over the limit of %d megapixels", path,
                   MR_MAX_FRAME_PIXELS / 1000000);
  if (is_heif(format) && format->nb_streams > 2)
    return mr_fail(MR_EDATA, "%s: tiled HEIF images are not supported; convert it to JPEG", path);
  bool still = mr_is_image_format(demuxer) || is_heif(format) ||
               (mr_is_listed(demuxer, "gif") && main->nb_frames == 1);
  input->kind = !input->video ? MR_KIND_AUDIO : still ? MR_KIND_IMAGE : MR_KIND_VIDEO;
  return MR_OK;
}

static mr_status not_media(const mr_input *input) {
  const char *why = input->size ? "not a video, image or sound in a format that moonreel reads"
                                : "the file is empty";
  return mr_fail(MR_EDATA, "%s: %s", input->source.path, why);
}

mr_status mr_examine_input(mr_source source, mr_input *input) {
  *input = (mr_input){.source = source, .size = (int64_t)source.memory.size};
  if (!source.memory.data) MR_TRY(open_file(input));
  if (holds_jpeg(input)) return load_jpeg(input);
  uint8_t *buffer = av_malloc(BUFFER_BYTES);
  if (buffer)
    input->io = avio_alloc_context(buffer, BUFFER_BYTES, 0, input, read_bytes, NULL, seek_bytes);
  if (!input->io) {
    av_free(buffer);
    return mr_out_of_memory();
  }
  bool named_as_media = source.memory.data || mr_has_media_extension(source.path);
  const AVInputFormat *demuxer = recognise(input, named_as_media);
  MR_TRY(mr_check_cancelled(input));
  if (!demuxer) return named_as_media ? not_media(input) : MR_OK;
  MR_TRY(open_container(input, demuxer));
  choose_streams(input);
  return classify(input);
}

mr_status mr_open_input(mr_source source, mr_input *input) {
  MR_TRY(mr_examine_input(source, input));
  return input->kind == MR_KIND_OTHER ? not_media(input) : MR_OK;
}

mr_status mr_reopen_input(mr_input *input) {
  mr_source source = input->source;
  mr_close_input(input);
  MR_TRY(mr_open_input(source, input));
  return input->video ? MR_OK : mr_fail(MR_EDATA, "%s: changed while being read", source.path);
}

void mr_close_input(mr_input *input) {
  avformat_close_input(&input->format);
  if (input->io) av_freep(&input->io->buffer);
  avio_context_free(&input->io);
  if (input->has_descriptor) close(input->descriptor);
  free(input->jpeg.data);
  *input = (mr_input){0};
}

static double origin_in_ticks(const mr_input *input, const AVStream *stream) {
  int64_t start = input->format->start_time;
  if (start == AV_NOPTS_VALUE) return 0;
  return (double)av_rescale_q(start, AV_TIME_BASE_Q, stream->time_base);
}

double mr_seconds_at(const mr_input *input, const AVStream *stream, int64_t timestamp) {
  AVRational tick = stream->time_base;
  return ((double)timestamp - origin_in_ticks(input, stream)) * tick.num / tick.den;
}

int64_t mr_timestamp_at(const mr_input *input, const AVStream *stream, double seconds) {
  double ticks = seconds / av_q2d(stream->time_base) + origin_in_ticks(input, stream);
  return (int64_t)fmax(fmin(floor(ticks), 0x1p62), -0x1p62);
}

double mr_declared_duration(const mr_input *input) {
  if (input->kind == MR_KIND_IMAGE || !input->format || input->format->duration <= 0) return 0;
  return (double)input->format->duration / AV_TIME_BASE;
}
