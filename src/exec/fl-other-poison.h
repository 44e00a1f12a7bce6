/* A CPU reference runs with another poison than the suspect, so that a result which depends on
 * undefined memory cannot agree. Afterwards, what it left unwritten is given the suspect's poison,
 * so that the two can be compared. Any thread may call these functions. */
#pragma once

#include "fl-buffer.h"

/* A finite number of any type, unlike the suspect's poison. */
#define FL_OTHER_POISON 0x5c5c5c5c5c5c5c5cu

/* Whether only a second run can tell what was left unwritten. */
gboolean fl_other_poison_is_ambiguous (const FlBuffer *buffer, const guint8 *values);

/* @again is from a run with the suspect's poison, or NULL. Returns the number of unwritten cells,
 * without the padding of an image's rows. */
guint64 fl_other_poison_replace (const FlBuffer *buffer, guint8 *values, const guint8 *again);
