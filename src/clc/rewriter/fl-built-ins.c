#include "fl-built-ins.h"

#include "fl-resource.h"

static const char *const role_ids[FL_N_ROLES] = {
  "exact",       "inexact", "root",       "unbounded",   "fused",    "selecting",    "extreme",
  "clamp",       "mul24",   "convert",    "global-id",   "group-id", "group-size",   "barrier",
  "fence",       "load",    "store",      "copy",        "wait",     "compare-swap", "swap",
  "atomic-load", "atomic",  "image-read", "image-write",
};

/* Moves @line past the word and the space after it. The word is interned. */
static const char *
read_word (const char **line)
{
  gsize length = strcspn (*line, " ");
  g_autofree char *word = g_strndup (*line, length);

  *line += length + strspn (*line + length, " ");
  return g_intern_string (word);
}

static FlBuiltIn
read_row (const char *line)
{
  FlBuiltIn row = { .name = read_word (&line) };
  const char *role = read_word (&line);

  while (row.role < FL_N_ROLES && !g_str_equal (role, role_ids[row.role]))
    row.role++;
  g_assert (row.role < FL_N_ROLES);
  row.ulp = g_ascii_strtoull (read_word (&line), NULL, 10);
  row.absolute_error = g_intern_string (line);
  return row;
}

static gpointer
read_table (gpointer unused)
{
  g_autofree char *text = fl_resource_dup_text ("clc/built-ins.txt");
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GArray *table = g_array_new (FALSE, FALSE, sizeof (FlBuiltIn));

  for (guint i = 0; lines[i] != NULL; i++)
    if (*lines[i] != '\0' && *lines[i] != '#') {
      FlBuiltIn row = read_row (lines[i]);

      g_array_append_val (table, row);
    }
  return table;
}

const FlBuiltIn *
fl_built_in_find (const char *name)
{
  static GOnce once = G_ONCE_INIT;
  GArray *table = g_once (&once, read_table, NULL);

  for (guint i = 0; i < table->len; i++) {
    const FlBuiltIn *row = &g_array_index (table, FlBuiltIn, i);

    if (*row->name == *name && g_pattern_match_simple (row->name, name))
      return row;
  }
  return NULL;
}
