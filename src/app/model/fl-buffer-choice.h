/* What can be looked at in a frame: its own picture, and each buffer before and after the launch.
 * Any thread may call these. */
#pragma once

#include "fl-frame.h"

/* In the order of the list. */
typedef enum {
  FL_CHOICE_WHOLE, /* A scenario's picture, or the first output with the marks of all. */
  FL_CHOICE_OUTPUT,
  FL_CHOICE_INPUT,
  FL_CHOICE_DAMAGED_INPUT,
  FL_CHOICE_BEFORE,
} FlBufferChoiceKind;

/* The first two members find the same choice in other frames. */
typedef struct {
  FlBufferChoiceKind kind;
  const char *role;     /* Interned; NULL for the whole frame. */
  const FlCheck *check; /* The frame's; NULL for the contents before the launch. */
  guint buffer;         /* Without a check: in the frame's case. */
} FlBufferChoice;

/* An array of FlBufferChoice, which the caller owns. It is empty for a frame without values. */
GArray *fl_buffer_choices_list (const FlFrame *frame, gboolean offers_whole);

gboolean fl_buffer_choice_equal (const FlBufferChoice *a, const FlBufferChoice *b);

/* "Input: source". The caller owns it. */
char *fl_buffer_choice_describe (const FlBufferChoice *self, const FlFrame *frame);
