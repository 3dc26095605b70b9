/* The picture that stands for an audio file. */
#ifndef MR_MEDIA_WAVEFORM_H
#define MR_MEDIA_WAVEFORM_H

#include "media/sound.h"

/* Reads the sound to its end, and draws its peaks `width` pixels wide. */
mr_status mr_draw_waveform(mr_sound *sound, size_t width, mr_image *out, size_t *samples);

#endif
