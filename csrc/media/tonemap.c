#include "media/tonemap.h"

#include <math.h>
#include <stdbool.h>

static const float REFERENCE_WHITE = 203, HLG_PEAK = 1000, DISPLAY_GAMMA = 2.4F;
static const float KNEE = 0.7F; /* light below this share of white is not compressed */
static const float BT2020_TO_BT709[3][3] = {
    {1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}};

/* The curves of ITU-R BT.2100. PQ gives cd/m2, HLG scene light from 0 to 1. */
static double pq_light(double signal) {
  double root = pow(signal, 1 / 78.84375);
  return 1e4 * pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

static double hlg_light(double signal) {
  if (signal <= 0.5) return signal * signal / 3;
  return (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/* Scaling the three channels alike keeps the hue. */
static float compression(float brightest) {
  if (brightest <= KNEE) return 1;
  float over = brightest - KNEE, room = 1 - KNEE;
  return (KNEE + room * over / (over + room)) / brightest;
}

void mr_tone_map(mr_image image, enum AVColorTransferCharacteristic transfer,
                 enum AVColorPrimaries primaries) {
  bool hlg = transfer == AVCOL_TRC_ARIB_STD_B67;
  if (!hlg && transfer != AVCOL_TRC_SMPTE2084) return;
  float light[256];
  for (int i = 0; i < 256; i++) light[i] = (float)(hlg ? hlg_light : pq_light)(i / 255.0);
  for (size_t i = 0; i < image.width * image.height; i++) {
    uint8_t *pixel = image.rgb + i * 3;
    float wide[3] = {light[pixel[0]], light[pixel[1]], light[pixel[2]]}, rgb[3];
    float luminance = 0.2627F * wide[0] + 0.678F * wide[1] + 0.0593F * wide[2];
    float gain = (hlg ? HLG_PEAK * powf(luminance, 0.2F) : 1) / REFERENCE_WHITE;
    for (int c = 0; c < 3; c++) {
      const float *mix = BT2020_TO_BT709[c];
      float narrow = mix[0] * wide[0] + mix[1] * wide[1] + mix[2] * wide[2];
      rgb[c] = gain * (primaries == AVCOL_PRI_BT709 ? wide[c] : fmaxf(narrow, 0));
    }
    float scale = compression(fmaxf(rgb[0], fmaxf(rgb[1], rgb[2])));
    for (int c = 0; c < 3; c++)
      pixel[c] = (uint8_t)lrintf(255 * powf(rgb[c] * scale, 1 / DISPLAY_GAMMA));
  }
}
