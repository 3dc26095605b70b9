#include "media/signature.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { WIDTH = MR_GRID_WIDTH, HEIGHT = MR_GRID_HEIGHT, CELLS = MR_GRID_CELLS };
enum { COLOUR_WIDTH = WIDTH / 4, COLOUR_HEIGHT = HEIGHT / 4, FRACTION = 16 };
enum { LEVELS = MR_COLOUR_LEVELS, STEP = 32, COLOUR_TOTAL = CELLS / 16 * STEP * STEP * STEP };
enum { BLACK = 40, WHITE = 215 };

/* In grey levels of band-passed luma. */
static const float NOISE = 0.4F, PLAIN = 0.3F;

/* Keeps the noise of plain pictures from counting as structure. */
static const float FLAT_TEXTURE = 4;

typedef struct {
  size_t low, high;
  unsigned share; /* of `high`, out of 256 */
} tap;

static tap tap_at(size_t index, size_t count, size_t source_count) {
  size_t centre = (2 * index + 1) * source_count * 128 / count, at = mr_max(centre, 128) - 128;
  return (tap){at / 256, mr_min(at / 256 + 1, source_count - 1), at % 256};
}

static void resample(mr_plane from, size_t width, size_t height, uint8_t *out) {
  tap across[WIDTH];
  for (size_t x = 0; x < width; x++) across[x] = tap_at(x, width, from.width);
  for (size_t y = 0; y < height; y++) {
    tap down = tap_at(y, height, from.height);
    const uint8_t *upper = from.data + (ptrdiff_t)down.low * from.stride;
    const uint8_t *lower = from.data + (ptrdiff_t)down.high * from.stride;
    uint16_t row[2 * WIDTH], below = (uint16_t)down.share, above = 256 - below;
#pragma omp simd
    for (size_t x = 0; x < from.width; x++)
      row[x] = (uint16_t)(upper[x] * above + lower[x] * below);
    for (size_t x = 0; x < width; x++) {
      tap at = across[x];
      *out++ = (row[at.low] * (256 - at.share) + row[at.high] * at.share + 32768) >> 16;
    }
  }
}

/* The filter (1 2 1) / 4 in both directions, with its taps `gap` apart. */
static void smooth(const int16_t *in, size_t gap, int16_t *out) {
  for (size_t y = 0; y < HEIGHT; y++) {
    const int16_t *above = in + (y < gap ? 0 : y - gap) * WIDTH, *here = in + y * WIDTH;
    const int16_t *below = in + mr_min(y + gap, HEIGHT - 1) * WIDTH;
    int16_t row[WIDTH + 4];
#pragma omp simd
    for (size_t x = 0; x < WIDTH; x++)
      row[x + 2] = (int16_t)(above[x] + 2 * here[x] + below[x]) >> 2;
    row[0] = row[1] = row[2];
    row[WIDTH + 3] = row[WIDTH + 2] = row[WIDTH + 1];
#pragma omp simd
    for (size_t x = 0; x < WIDTH; x++)
      out[y * WIDTH + x] = (int16_t)(row[x + 2 - gap] + 2 * row[x + 2] + row[x + 2 + gap]) >> 2;
  }
}

static void examine_centre(const int16_t *band, mr_signature *out) {
  enum { LEFT = WIDTH / 8, TOP = HEIGHT / 4, COUNT = (WIDTH - 2 * LEFT) * (HEIGHT - 2 * TOP) };
  int detail = 0, luma = 0;
  for (size_t y = TOP; y < HEIGHT - TOP; y++)
    for (size_t i = y * WIDTH + LEFT, x = 0; x < WIDTH - 2 * LEFT; x++) {
      detail += abs(band[i + x]);
      luma += out->luma[i + x];
    }
  out->central_sharpness = (float)detail / (COUNT * FRACTION);
  out->blank = out->central_sharpness < PLAIN && (luma < BLACK * COUNT || luma > WHITE * COUNT);
}

/* d / (|d| + mean |d|) is the same under any lighting, and stops a few hard edges, such as those of
 * captions and black bars, from outweighing the scene. */
static void find_detail(mr_signature *out) {
  int16_t band[CELLS], fine[CELLS], coarse[CELLS];
#pragma omp simd
  for (size_t i = 0; i < CELLS; i++) band[i] = (int16_t)(out->luma[i] * FRACTION);
  smooth(band, 1, fine);
  smooth(fine, 2, coarse);
  int total = 0, texture = 0;
#pragma omp simd reduction(+ : total)
  for (size_t i = 0; i < CELLS; i++) total += abs(band[i] = (int16_t)(fine[i] - coarse[i]));
  out->sharpness = (float)total / (CELLS * FRACTION);
  examine_centre(band, out);
  float knee = (out->sharpness + NOISE) * FRACTION;
  memset(&out->detail, 128, sizeof out->detail);
  for (size_t y = 0; y < HEIGHT; y++) {
    uint8_t *row = &out->detail.rows[y + MR_REACH_DOWN][MR_REACH_ACROSS];
#pragma omp simd reduction(+ : texture)
    for (size_t x = 0; x < WIDTH; x++) {
      float value = band[y * WIDTH + x];
      int level = (int)(127 * value / (fabsf(value) + knee));
      row[x] = (uint8_t)(128 + level);
      texture += abs(level);
    }
  }
  out->texture = (float)texture / CELLS;
}

/* Each sample is shared among the eight nearest bins, so a slow drift moves the histogram slowly.
 */
static void count_colour(int32_t *colours, int y, int u, int v) {
  int values[3] = {y, 2 * u - 128, 2 * v - 128}, bin = 0; /* strong colours are rare */
  int shares[3][2];
  for (int c = 0; c < 3; c++) {
    int value = values[c] < 0 ? 0 : values[c] > 255 ? 255 : values[c];
    bin = bin * LEVELS + value / STEP;
    shares[c][1] = value % STEP;
    shares[c][0] = STEP - shares[c][1];
  }
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) {
      int weight = shares[0][i] * shares[1][j];
      int32_t *pair = colours + bin + (i * LEVELS + j) * LEVELS;
      pair[0] += weight * shares[2][0];
      pair[1] += weight * shares[2][1];
    }
}

static void find_colours(const mr_plane planes[3], mr_signature *out) {
  uint8_t half[CELLS / 4], samples[3][CELLS / 16];
  for (size_t c = 0; c < 3; c++) {
    mr_plane middle = {half, WIDTH / 2, WIDTH / 2, HEIGHT / 2};
    if (c == 0)
      mr_halve((mr_plane){out->luma, WIDTH, WIDTH, HEIGHT}, 8, middle);
    else
      resample(planes[c], WIDTH / 2, HEIGHT / 2, half);
    mr_halve(middle, 8, (mr_plane){samples[c], COLOUR_WIDTH, COLOUR_WIDTH, COLOUR_HEIGHT});
  }
  memset(out->colours, 0, sizeof out->colours);
  for (size_t i = 0; i < CELLS / 16; i++)
    count_colour(out->colours, samples[0][i], samples[1][i], samples[2][i]);
}

void mr_sign(const mr_plane planes[3], mr_signature *out) {
  resample(planes[0], WIDTH, HEIGHT, out->luma);
  find_detail(out);
  find_colours(planes, out);
}

float mr_pixel_change(const mr_signature *a, const mr_signature *b) {
  int total = 0;
  for (size_t i = 0; i < CELLS; i++) total += abs(a->luma[i] - b->luma[i]);
  return (float)total / (255 * CELLS);
}

float mr_colour_change(const mr_signature *a, const mr_signature *b) {
  int total = 0;
  for (size_t i = 0; i < MR_COLOURS; i++) total += abs(a->colours[i] - b->colours[i]);
  return (float)total / (2 * COLOUR_TOTAL);
}

mr_change mr_compare(const mr_signature *a, const mr_signature *b) {
  float unexplained = (float)mr_match_blocks(&a->detail, &b->detail) / CELLS;
  return (mr_change){mr_pixel_change(a, b), mr_colour_change(a, b),
                     unexplained / (a->texture + b->texture + FLAT_TEXTURE)};
}

mr_change mr_lesser_change(mr_change a, mr_change b) {
  return (mr_change){fminf(a.pixels, b.pixels), fminf(a.colours, b.colours),
                     fminf(a.structure, b.structure)};
}

/* |a - m| + |m - b| - |a - b| is twice the distance of m from the range of a and b. */
mr_mixture mr_measure_mixture(const mr_signature *a, const mr_signature *middle,
                              const mr_signature *b) {
  int luma = 0;
  for (size_t i = 0; i < CELLS; i++)
    luma += abs((uint8_t)((a->luma[i] + b->luma[i] + 1) >> 1) - middle->luma[i]);
  float change = mr_pixel_change(a, b);
  float detour = mr_pixel_change(a, middle) + mr_pixel_change(middle, b) - change;
  return (mr_mixture){change, (float)luma / (255 * CELLS), detour / 2};
}

bool mr_is_plain(const mr_signature *signature) { return signature->sharpness < PLAIN; }
