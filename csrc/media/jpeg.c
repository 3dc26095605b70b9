#include "media/jpeg.h"

#include <libexif/exif-data.h>
#include <limits.h>
#include <string.h>
#include <turbojpeg.h>

#include "base/memory.h"
#include "media/resize.h"

enum { MAX_PIXELS = 1 << 28, FULL_CHROMA_QUALITY = 90 };

typedef struct {
  tjhandle codec;
  mr_extent stored;
  mr_orientation orientation;
  bool ink; /* four channels: CMYK or YCCK */
} header;

static void close_codec(tjhandle *codec) {
  if (*codec) tjDestroy(*codec);
}

static void close_header(header *jpeg) { close_codec(&jpeg->codec); }

bool mr_is_jpeg(mr_bytes bytes) {
  return bytes.size >= 3 && memcmp(bytes.data, "\xFF\xD8\xFF", 3) == 0;
}

static mr_orientation read_orientation(mr_bytes bytes) {
  ExifData *exif = exif_data_new();
  if (!exif) return mr_exif_orientation(1);
  exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(exif, bytes.data, (unsigned)mr_min(bytes.size, INT_MAX));
  const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  bool tagged = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2;
  long tag = tagged ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 1;
  exif_data_unref(exif);
  return mr_exif_orientation(tag);
}

static mr_status damaged(const header *jpeg, const char *name) {
  return mr_fail(MR_EDATA, "%s: damaged JPEG (%s)", name, tjGetErrorStr2(jpeg->codec));
}

static mr_status read_header(mr_bytes bytes, const char *name, header *jpeg) {
  jpeg->codec = tjInitDecompress();
  if (!jpeg->codec) return mr_out_of_memory();
  int width = 0, height = 0, sampling, space = TJCS_RGB;
  /* This also fails on unusual chroma layouts and stray bytes, which decode well. */
  tjDecompressHeader3(jpeg->codec, bytes.data, bytes.size, &width, &height, &sampling, &space);
  if (width < 1 || height < 1) return damaged(jpeg, name);
  jpeg->stored = (mr_extent){(size_t)width, (size_t)height};
  if (jpeg->stored.width * jpeg->stored.height > MAX_PIXELS)
    return mr_fail(MR_EDATA, "%s: %dx%d is over the limit of %d megapixels; scale it down", name,
                   width, height, MAX_PIXELS / 1000000);
  jpeg->orientation = read_orientation(bytes);
  jpeg->ink = space == TJCS_CMYK || space == TJCS_YCCK;
  return MR_OK;
}

mr_status mr_jpeg_extent(mr_bytes bytes, const char *name, mr_extent *out) {
  __attribute__((cleanup(close_header))) header jpeg = {0};
  MR_TRY(read_header(bytes, name, &jpeg));
  *out = mr_oriented_extent(jpeg.stored, jpeg.orientation);
  return MR_OK;
}

/* The smallest of 1, 1/2, 1/4 and 1/8 that still covers `wanted`. */
static mr_extent decoded_extent(mr_extent stored, mr_extent wanted) {
  size_t divisor = 8;
  while (stored.width / divisor < wanted.width || stored.height / divisor < wanted.height)
    divisor /= 2;
  return (mr_extent){mr_ceil_div(stored.width, divisor), mr_ceil_div(stored.height, divisor)};
}

/* Adobe stores inks inverted, so a colour is the product of its channel and black's. */
static void ink_to_rgb(mr_image image) {
  for (size_t i = 0; i < image.width * image.height; i++) {
    unsigned black = image.rgb[i * 4 + 3];
    for (size_t c = 0; c < 3; c++)
      image.rgb[i * 3 + c] = (image.rgb[i * 4 + c] * black + 127) / 255;
  }
}

mr_status mr_decode_jpeg(mr_bytes bytes, const char *name, size_t size, mr_image *out) {
  __attribute__((cleanup(close_header))) header jpeg = {0};
  MR_TRY(read_header(bytes, name, &jpeg));
  mr_extent wanted = mr_fit(jpeg.stored, size), extent = decoded_extent(jpeg.stored, wanted);
  MR_SCOPED_IMAGE decoded = {mr_allocate_zeroed(extent.width * extent.height, jpeg.ink ? 4 : 3),
                             extent.width, extent.height};
  if (!decoded.rgb) return mr_out_of_memory();
  if (tjDecompress2(jpeg.codec, bytes.data, bytes.size, decoded.rgb, (int)extent.width, 0,
                    (int)extent.height, jpeg.ink ? TJPF_CMYK : TJPF_RGB, TJFLAG_LIMITSCANS) != 0) {
    /* Cameras often write stray bytes, a mere warning; missing data leaves the picture grey. */
    bool complete = tjGetErrorCode(jpeg.codec) == TJERR_WARNING &&
                    !strcasestr(tjGetErrorStr2(jpeg.codec), "premature end");
    if (!complete) return damaged(&jpeg, name);
  }
  if (jpeg.ink) ink_to_rgb(decoded);
  MR_SCOPED_IMAGE image = {0};
  MR_TRY(mr_new_image(wanted, &image));
  MR_TRY(mr_resize(decoded, image));
  MR_TRY(mr_orient(&image, jpeg.orientation));
  *out = mr_take_image(&image);
  return MR_OK;
}

mr_status mr_encode_jpeg(mr_image image, size_t size, int quality, mr_bytes *out) {
  MR_SCOPED_IMAGE small = {0};
  MR_TRY(mr_shrink(image, size, &small));
  __attribute__((cleanup(close_codec))) tjhandle codec = tjInitCompress();
  if (!codec) return mr_out_of_memory();
  unsigned char *data = NULL;
  unsigned long length = 0;
  int sampling = quality >= FULL_CHROMA_QUALITY ? TJSAMP_444 : TJSAMP_420;
  int failed = tjCompress2(codec, small.rgb, (int)small.width, 0, (int)small.height, TJPF_RGB,
                           &data, &length, sampling, quality, 0);
  mr_status status = failed ? mr_fail(MR_ESYSTEM, "cannot write a JPEG: %s", tjGetErrorStr2(codec))
                            : mr_copy_bytes(data, length, out);
  tjFree(data);
  return status;
}
