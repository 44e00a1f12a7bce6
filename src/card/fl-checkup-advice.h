/* What the owner of a device should try after a check-up. Any thread may call it. */
#pragma once

#include "fl-checkup-record.h"

/* Appends paragraphs to @advice, which takes them over; the most useful comes first. @index is that
 * of a device in the record. */
void fl_checkup_advise (GPtrArray *advice, const FlCheckupRecord *record, guint index);
