#include "fl-buffer-choice.h"

#include "fl-abridge.h"
#include "fl-buffer-frame.h"

#include <glib/gi18n.h>

gboolean
fl_buffer_choice_equal (const FlBufferChoice *a, const FlBufferChoice *b)
{
  return a->kind == b->kind && a->role == b->role;
}

/* A frame may have several steps, and buffers may take turns in one role. The choice is then of
 * the step that the picture shows, or else of the last. */
static void
add_choice (GArray *choices, const FlFrame *frame, FlBufferChoice choice)
{
  const FlBuffer *buffer = choice.check != NULL ? choice.check->diff.buffer
                                                : fl_case_buffer (frame->work, choice.buffer);

  choice.role = g_intern_string (buffer->role);
  for (guint i = 0; i < choices->len; i++) {
    FlBufferChoice *listed = &g_array_index (choices, FlBufferChoice, i);

    if (!fl_buffer_choice_equal (listed, &choice))
      continue;
    if (listed->check != NULL && listed->check->step != frame->shown_step)
      *listed = choice;
    return;
  }
  g_array_append_val (choices, choice);
}

static void
add_checks (GArray *choices, const FlFrame *frame, FlBufferChoiceKind kind)
{
  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (check->guard == FL_GUARD_NONE && check->is_input == (kind == FL_CHOICE_DAMAGED_INPUT))
      add_choice (choices, frame, (FlBufferChoice){ .kind = kind, .check = check });
  }
}

static void
add_contents (GArray *choices, const FlFrame *frame, FlBufferChoiceKind kind)
{
  for (guint i = 0; i < frame->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (frame->work, i);
    gboolean has_contents = buffer->contents != NULL || fl_buffer_is_made_on_demand (buffer);

    if (has_contents && (buffer->use == FL_USE_INPUT) == (kind == FL_CHOICE_INPUT))
      add_choice (choices, frame, (FlBufferChoice){ .kind = kind, .buffer = i });
  }
}

static gboolean
has_own_picture (const FlFrame *frame)
{
  return frame->simulation->config.workload->paint != NULL;
}

GArray *
fl_buffer_choices_list (const FlFrame *frame, gboolean offers_whole)
{
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (FlBufferChoice));
  FlBufferChoice whole = { .kind = FL_CHOICE_WHOLE };

  if (frame->work == NULL || !fl_frame_has_values (frame))
    return choices;
  add_checks (choices, frame, FL_CHOICE_OUTPUT);
  /* The picture of a kernel with one output is that output. */
  if (offers_whole && (has_own_picture (frame) || choices->len != 1))
    g_array_prepend_val (choices, whole);
  add_contents (choices, frame, FL_CHOICE_INPUT);
  add_checks (choices, frame, FL_CHOICE_DAMAGED_INPUT);
  add_contents (choices, frame, FL_CHOICE_BEFORE);
  return choices;
}

char *
fl_buffer_choice_describe (const FlBufferChoice *self, const FlFrame *frame)
{
  g_autofree char *start = NULL;
  g_autofree char *name = NULL;

  if (self->kind == FL_CHOICE_WHOLE)
    return g_strdup (has_own_picture (frame) ? _ ("Scene") : _ ("All outputs"));
  start = fl_abridge (self->role, FL_MOST_NAME_CHARACTERS);
  name = fl_text_to_line (start);
  switch (self->kind) {
  case FL_CHOICE_OUTPUT:
    return g_strdup_printf (_ ("Output: %s"), name);
  case FL_CHOICE_INPUT:
    return g_strdup_printf (_ ("Input: %s"), name);
  case FL_CHOICE_DAMAGED_INPUT:
    return g_strdup_printf (_ ("Damaged input: %s"), name);
  default:
    return g_strdup_printf (_ ("Before the launch: %s"), name);
  }
}
