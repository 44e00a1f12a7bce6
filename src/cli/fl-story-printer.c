#include "fl-story-printer.h"

#include "fl-step-words.h"
#include "fl-story-words.h"

#include <glib/gi18n.h>

/* A longer text pushes the rest of its own row aside, and no other. */
#define MOST_COLUMN_WIDTH 44

enum {
  NUMBER,
  LINE,
  NAME,
  DEVICE,
  CPU,
  NOTE,
  N_COLUMNS
};

static char *
describe_side (const FlStoryRow *row, FlSide side)
{
  char *value = fl_story_step_format (row->step, side, FL_ALL_LANES, TRUE);

  if (side == FL_SIDE_CPU && row->step->is_undefined)
    fl_text_take (&value, g_strdup (_ ("undefined")));
  return value != NULL ? value : g_strdup ("–");
}

/* The conclusions have said what is wrong with the cause. */
static char *
describe_note (const FlStoryStep *step, const FlStory *story)
{
  char *finding = step != story->cause ? fl_story_step_describe_finding (step) : NULL;

  if (finding != NULL || !fl_story_step_has_writer (step) ||
      step->place.writer_number == story->target.writer_number)
    return finding;
  return fl_story_step_describe_origin (step, story);
}

/* An arrow marks the step to look at first, and "≠" any other real difference. */
static const char *
choose_mark (const FlStoryStep *step, const FlStory *story)
{
  if (step == story->cause)
    return "→";
  return fl_story_step_compare (step, NULL) == FL_STEP_DIFFERS ? "≠" : " ";
}

static void
add_cells (GPtrArray *cells, const FlStoryRow *row, const FlStory *story)
{
  const FlStoryStep *step = row->step;
  gboolean is_step = row->kind == FL_STORY_ROW_STEP;
  g_autofree char *title = fl_story_row_get_title (row, story);

  g_ptr_array_add (
      cells, is_step ? g_strdup_printf ("%s %u", choose_mark (step, story), step->number) : NULL);
  g_ptr_array_add (
      cells, row->kind != FL_STORY_ROW_GAP
                 ? fl_format_line (step->site->file, step->site->line, step->site->in_main_source)
                 : NULL);
  g_ptr_array_add (cells, g_strdup_printf ("%*s%s%s", 2 * (int) row->depth, "", title,
                                           row->kind == FL_STORY_ROW_FOLD ? " …" : ""));
  g_ptr_array_add (cells, is_step ? describe_side (row, FL_SIDE_DEVICE) : NULL);
  g_ptr_array_add (cells, is_step ? describe_side (row, FL_SIDE_CPU) : NULL);
  g_ptr_array_add (cells, is_step ? describe_note (step, story) : NULL);
}

static int
measure (const char *text)
{
  return text != NULL ? (int) g_utf8_strlen (text, -1) : 0;
}

static void
print_table (FlCommand *command, GPtrArray *cells)
{
  g_autoptr (GString) line = g_string_new (NULL);
  int widths[N_COLUMNS] = { 0 };

  for (guint i = 0; i < cells->len; i++)
    if (measure (g_ptr_array_index (cells, i)) <= MOST_COLUMN_WIDTH)
      widths[i % N_COLUMNS] = MAX (widths[i % N_COLUMNS], measure (g_ptr_array_index (cells, i)));
  for (guint i = 0; i < cells->len; i++) {
    const char *text = g_ptr_array_index (cells, i);

    g_string_append_printf (line, "%s%*s  ", text != NULL ? text : "",
                            MAX (widths[i % N_COLUMNS] - measure (text), 0), "");
    if (i % N_COLUMNS != NOTE)
      continue;
    fl_command_print (command, "%s\n", g_strchomp (line->str));
    g_string_truncate (line, 0);
  }
}

void
fl_command_print_story (FlCommand *command, const FlStory *story, const FlFolds *folds)
{
  const char *const headings[N_COLUMNS] = { _ ("Step"), _ ("Line"), _ ("Value"), _ ("Device"),
                                            _ ("CPU") };
  g_autofree char *writer = fl_story_describe_writer (story);
  g_autoptr (GPtrArray) conclusions = fl_story_list_conclusions (story);
  g_autoptr (GArray) rows = fl_story_list_rows (story, folds);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);

  fl_command_print (command, "%s\n", writer);
  for (guint i = 0; i < conclusions->len; i++)
    fl_command_print (command, "%s\n", (char *) g_ptr_array_index (conclusions, i));
  if (rows->len == 0)
    return;
  for (guint i = 0; i < N_COLUMNS; i++)
    g_ptr_array_add (cells, g_strdup (headings[i]));
  for (guint i = 0; i < rows->len; i++)
    add_cells (cells, &g_array_index (rows, FlStoryRow, i), story);
  fl_command_print (command, "\n");
  print_table (command, cells);
}
