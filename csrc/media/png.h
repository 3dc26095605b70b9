#ifndef MR_MEDIA_PNG_H
#define MR_MEDIA_PNG_H

#include "media/picture.h"

mr_status mr_encode_png(mr_image image, mr_bytes *out);

#endif
