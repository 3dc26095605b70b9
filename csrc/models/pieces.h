/* The first two steps of CLIP's tokenizer: normalising a text, and cutting it into pieces. */
#ifndef MR_MODELS_PIECES_H
#define MR_MODELS_PIECES_H

#include <stddef.h>

#include "base/status.h"

/* Bytes that `mr_clip_pieces` may write for each byte that it reads: 3 for the composed form, and
 * half as many again for lower case and for spaces. */
enum { MR_PIECES_GROWTH = 8 };

/* Writes the text in composed form (NFC) and lower case, with a space before each match of
 *   's|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+
 * and no other white space. MR_EDATA unless the text is UTF-8. */
mr_status mr_clip_pieces(const char *text, size_t size, char *out, size_t *written);

#endif
