/* How far a picture is from black-and-white. */
#ifndef MR_CONCEPTS_COLOUR_H
#define MR_CONCEPTS_COLOUR_H

#include "base/image.h"

/* The root-mean-square chroma, in grey levels. Old film and tape are often tinted, so the part of
 * the chroma that is a quadratic function of brightness counts only a tenth. */
double mr_colourfulness(mr_image image);

#endif
