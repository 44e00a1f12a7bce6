#include "fl-launch-source.h"

#include "fl-trace-case.h"

#include <glib/gi18n.h>

/* More would hold up the main loop while it is laid out. */
#define MOST_BYTES (2 << 20)
#define MOST_LINE_BYTES 20000

/* Attributes may stand between the word "kernel" and the name. */
#define LOOK_BACK_BYTES 200

static gboolean
is_word_character (char character)
{
  return g_ascii_isalnum (character) || character == '_';
}

static gboolean
looks_like_definition (const char *text, const char *place, const char *name)
{
  const char *after = place + strlen (name);
  gssize before = MIN (place - text, LOOK_BACK_BYTES);
  const char *keyword = g_strrstr_len (place - before, before, "kernel");

  if (keyword == NULL || is_word_character (place[-1]))
    return FALSE;
  return after[strspn (after, " \t\r\n")] == '(' && memchr (keyword, ';', place - keyword) == NULL;
}

/* This only decides where to scroll to, so it need not understand macros. NULL if it finds none. */
static const char *
find_definition (const char *text, const char *name)
{
  const char *place = *name != '\0' ? strstr (text, name) : NULL;

  while (place != NULL && !looks_like_definition (text, place, name))
    place = strstr (place + 1, name);
  return place;
}

guint
fl_source_find_kernel_line (const char *text, const char *name)
{
  const char *place = find_definition (text, name);
  guint line = 1;

  if (place == NULL)
    place = strstr (text, name);
  for (const char *next = text; place != NULL && next < place; next++)
    line += *next == '\n';
  return line;
}

static guint
choose_source (const FlProgram *program, const char *name)
{
  for (guint i = 0; i < program->sources->len; i++)
    if (find_definition (fl_program_source (program, i)->text, name) != NULL)
      return i;
  return 0;
}

static gboolean
is_too_long (const char *text)
{
  gsize column = 0;

  for (gsize i = 0; text[i] != '\0'; i++) {
    column = text[i] == '\n' ? 0 : column + 1;
    if (i >= MOST_BYTES || column > MOST_LINE_BYTES)
      return TRUE;
  }
  return FALSE;
}

void
fl_launch_source_read (FlLaunchSource *self, const FlTrace *trace, const FlTraceKernel *kernel)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlProgram) program = fl_trace_read_program (trace, kernel->program, &error);
  const char *text;
  guint index;

  if (program == NULL) {
    self->absence = g_strdup (error->message);
    return;
  }
  self->options = fl_text_to_line (program->options->str);
  if (program->spirv != NULL) {
    self->absence = g_strdup (_ ("This kernel is SPIR-V, and has no source."));
    return;
  }
  index = choose_source (program, kernel->name);
  text = fl_program_source (program, index)->text;
  if (is_too_long (text)) {
    self->absence = g_strdup (_ ("The source is too long to show here."));
    return;
  }
  self->text = g_utf8_make_valid (text, -1);
  self->line = fl_source_find_kernel_line (text, kernel->name);
  self->is_main = index == 0;
}

void
fl_launch_source_clear (FlLaunchSource *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->absence, g_free);
  g_clear_pointer (&self->options, g_free);
}
