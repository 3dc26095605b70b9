/* A frame boiled down to what shot detection compares. */
#ifndef MR_MEDIA_SIGNATURE_H
#define MR_MEDIA_SIGNATURE_H

#include "media/halve.h"
#include "media/match.h"

enum { MR_COLOUR_LEVELS = 9, MR_COLOURS = 736 /* levels cubed, in whole vectors */ };

typedef struct {
  uint8_t luma[MR_GRID_CELLS];
  mr_padded_grid detail;       /* band-passed luma, with its brightness and contrast taken out */
  int32_t colours[MR_COLOURS]; /* a YUV histogram */
  float sharpness;             /* mean size of the band-passed luma, in grey levels */
  float central_sharpness;     /* the same, clear of black bars, logos and tickers */
  bool blank;                  /* that centre is plain black or white */
  float texture;               /* mean size of `detail` */
} mr_signature;

/* From 8-bit planes of Y, U and V, less than twice as wide as the grid. */
void mr_sign(const mr_plane planes[3], mr_signature *out);

/* How two frames differ. */
typedef struct {
  float pixels;    /* mean difference of luma, from 0 to 1 */
  float colours;   /* the share of the histogram that must move, from 0 to 1 */
  float structure; /* detail that no motion explains: 0 if alike, about 0.3 if unrelated */
} mr_change;

mr_change mr_compare(const mr_signature *a, const mr_signature *b);

/* The lesser of each part. */
mr_change mr_lesser_change(mr_change a, mr_change b);

/* Two of those parts alone. */
float mr_pixel_change(const mr_signature *a, const mr_signature *b);
float mr_colour_change(const mr_signature *a, const mr_signature *b);

/* How nearly a frame is a mixture of two others. */
typedef struct {
  float change;    /* in pixels, between the two */
  float off_mean;  /* mean distance of its luma from their average: 0 halfway through a dissolve */
  float off_range; /* the same from the range between them: 0 in a wipe too */
} mr_mixture;

mr_mixture mr_measure_mixture(const mr_signature *a, const mr_signature *middle,
                              const mr_signature *b);

/* Whether it has too little detail to be compared by structure. */
bool mr_is_plain(const mr_signature *signature);

#endif
