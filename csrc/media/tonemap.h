/* High dynamic range, shown on a standard display. */
#ifndef MR_MEDIA_TONEMAP_H
#define MR_MEDIA_TONEMAP_H

#include <libavutil/pixfmt.h>

#include "base/image.h"

/* Converts PQ or HLG in place, so that reference white (203 cd/m2, ITU-R BT.2408) comes out near
 * white and what is brighter rolls off. Any other image is left alone. */
void mr_tone_map(mr_image image, enum AVColorTransferCharacteristic transfer,
                 enum AVColorPrimaries primaries);

#endif
