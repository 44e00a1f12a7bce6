#include "fl-replace-all.h"

/* Each edit costs time, and again when it is undone. Up to so many matches are still replaced one
 * by one, since that leaves the marks between them on their lines. */
#define MAX_SEPARATE_EDITS 300

/* In characters from the start of the buffer. */
typedef struct {
  int start;
  int end;
} Match;

static GArray *
find_matches (GtkTextBuffer *buffer, GtkSourceSearchContext *search)
{
  GArray *matches = g_array_new (FALSE, FALSE, sizeof (Match));
  GtkTextIter from, start, end;
  gboolean has_wrapped;

  gtk_text_buffer_get_start_iter (buffer, &from);
  while (gtk_source_search_context_forward (search, &from, &start, &end, &has_wrapped) &&
         !has_wrapped) {
    Match match = { gtk_text_iter_get_offset (&start), gtk_text_iter_get_offset (&end) };

    g_array_append_val (matches, match);
    from = end;
  }
  return matches;
}

/* Where @place will be once each match has become @length characters. */
static int
map_offset (GArray *matches, int length, const GtkTextIter *place)
{
  int offset = gtk_text_iter_get_offset (place);
  int shift = 0;

  for (guint i = 0; i < matches->len; i++) {
    const Match *match = &g_array_index (matches, Match, i);

    if (offset < match->end)
      return MIN (offset, match->start) + shift;
    shift += length - (match->end - match->start);
  }
  return offset + shift;
}

static void
replace_span (GtkTextBuffer *buffer, GArray *matches, const char *text)
{
  int offset = g_array_index (matches, Match, 0).start;
  g_autoptr (GString) replaced = g_string_new (NULL);
  g_autofree char *span = NULL;
  GtkTextIter start, end;
  const char *rest;

  gtk_text_buffer_get_iter_at_offset (buffer, &start, offset);
  gtk_text_buffer_get_iter_at_offset (buffer, &end,
                                      g_array_index (matches, Match, matches->len - 1).end);
  span = gtk_text_iter_get_slice (&start, &end);
  rest = span;
  for (guint i = 0; i < matches->len; i++) {
    const Match *match = &g_array_index (matches, Match, i);
    const char *found = g_utf8_offset_to_pointer (rest, match->start - offset);

    g_string_append_len (replaced, rest, found - rest);
    g_string_append (replaced, text);
    rest = g_utf8_offset_to_pointer (found, match->end - match->start);
    offset = match->end;
  }
  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, replaced->str, -1);
  gtk_text_buffer_end_user_action (buffer);
}

static void
replace_in_one_edit (GtkTextBuffer *buffer, GArray *matches, const char *text)
{
  GtkTextIter cursor;
  int offset;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  offset = map_offset (matches, (int) g_utf8_strlen (text, -1), &cursor);
  replace_span (buffer, matches, text);
  gtk_text_buffer_get_iter_at_offset (buffer, &cursor, offset);
  gtk_text_buffer_place_cursor (buffer, &cursor);
}

guint
fl_replace_all (GtkSourceSearchContext *search, const char *text)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (gtk_source_search_context_get_buffer (search));
  g_autoptr (GArray) matches = find_matches (buffer, search);

  if (matches->len <= MAX_SEPARATE_EDITS)
    return gtk_source_search_context_replace_all (search, text, -1, NULL);
  replace_in_one_edit (buffer, matches, text);
  return matches->len;
}
