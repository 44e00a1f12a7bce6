#include "fl-output-text.h"

/* A text view lays out a whole line at once. */
#define MOST_COLUMNS 1000

#define ESCAPE 0x1b
#define REPLACEMENT 0xfffd

/* Returns whether @character is part of an escape sequence. */
static gboolean
follow_escape (FlOutputDecoder *self, gunichar character)
{
  FlEscapeState before = self->escape;
  gboolean is_parameter = character >= ' ' && character < '@';
  gboolean begins_control = before == FL_ESCAPE_BEGUN && character == '[';

  if (character == ESCAPE)
    self->escape = FL_ESCAPE_BEGUN;
  else if (begins_control || (before == FL_ESCAPE_CONTROL && is_parameter))
    self->escape = FL_ESCAPE_CONTROL;
  else
    self->escape = FL_ESCAPE_NONE;
  return before != FL_ESCAPE_NONE || character == ESCAPE;
}

static void
append_character (FlOutputDecoder *self, gunichar character, GString *text)
{
  gboolean ends_line = character == '\n' || character == '\r';
  gboolean has_ended_line = character == '\n' && self->follows_return;

  self->follows_return = character == '\r';
  if (follow_escape (self, character) || has_ended_line)
    return;
  if (ends_line || self->column == MOST_COLUMNS) {
    g_string_append_c (text, '\n');
    self->column = 0;
  }
  if (character == '\t' || !g_unichar_iscntrl (character)) {
    g_string_append_unichar (text, character);
    self->column++;
  }
}

static void
append_byte (FlOutputDecoder *self, guint8 byte, GString *text)
{
  gboolean continues = (byte & 0xc0) == 0x80;
  gunichar character;

  if (self->n_partial > 0 && !continues) {
    append_character (self, REPLACEMENT, text);
    self->n_partial = 0;
  }
  if (byte < 0x80) {
    append_character (self, byte, text);
    return;
  }
  self->partial[self->n_partial++] = (char) byte;
  character = g_utf8_get_char_validated (self->partial, self->n_partial);
  if (character == (gunichar) -2 && self->n_partial < sizeof self->partial)
    return;
  append_character (self, g_unichar_validate (character) ? character : REPLACEMENT, text);
  self->n_partial = 0;
}

void
fl_output_decoder_append (FlOutputDecoder *self, GBytes *printed, GString *text)
{
  gsize size;
  const guint8 *bytes = g_bytes_get_data (printed, &size);

  for (gsize i = 0; i < size; i++)
    append_byte (self, bytes[i], text);
}
