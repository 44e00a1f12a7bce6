/* The parts of a check-up's answer that follow its summary. Any thread may call these. The texts
 * are plain, and in the user's language. */
#pragma once

#include "fl-checkup-record.h"

/* In the order of reading. */
typedef enum {
  FL_SECTION_FAILED,
  FL_SECTION_NEXT_STEPS,
  FL_SECTION_COVERED,
  FL_SECTION_HEAT,
  FL_N_SECTIONS,
} FlCheckupSection;

/* Its key in JSON, and its heading. */
const char *fl_checkup_section_id (FlCheckupSection section);
const char *fl_checkup_section_title (FlCheckupSection section);

/* Its paragraphs for the device at @index, of which there may be none. The caller owns them. */
GPtrArray *fl_checkup_section_write (FlCheckupSection section, const FlCheckupRecord *record,
                                     guint index);
