/* Graphics cards that are in a machine, but that no OpenCL driver offers. Any thread may call
 * these. */
#pragma once

#include "fl-device-info.h"

/* Its texts are plain, and translated. */
typedef struct {
  char *name;        /* "AMD Radeon HD 8470D" */
  char *advice;      /* Sentences: what to install, or what else is in the way. */
  char *pci_address; /* NULL if it is not on PCI. */
  char *remote;      /* As in FlDeviceInfo. */
} FlMissingCard;

void fl_missing_card_free (FlMissingCard *self);

/* Appends to @missing an FlMissingCard for each of @cards, of FL_CARDS_TYPE, that is none of the
 * FlDeviceInfos in @devices. A card that might be one of them is not missing. @remote is the
 * machine that the cards are in, or NULL. */
void fl_missing_cards_find (GVariant *cards, GPtrArray *devices, const char *remote,
                            GPtrArray *missing);

/* A sentence that names the card, followed by the advice. The caller owns it. */
char *fl_missing_card_describe (const FlMissingCard *self);
