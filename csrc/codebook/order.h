#ifndef MR_CODEBOOK_ORDER_H
#define MR_CODEBOOK_ORDER_H

#include "codebook/words.h"

/* Renumbers the words so that those of a panel resemble each other. Few panels are then near any
 * one descriptor, and soft assignment and k-means skip the others. */
mr_status mr_order_words(mr_codebook *book);

#endif
