#include "fl-line-values.h"

#include "fl-code.h"
#include "fl-remark.h"
#include "fl-step-words.h"

#include <glib/gi18n.h>

#define MOST_VALUES_A_LINE 4

guint
fl_watch_site_find_shown_line (const FlWatchSite *site, const char *shown)
{
  return site->in_main_source ? site->line : fl_code_find_position (shown, site->file, site->line);
}

static gboolean
is_shown (const FlStoryStep *step)
{
  if (step->site == NULL)
    return FALSE;
  if (step->values[FL_SIDE_CPU] == NULL && step->values[FL_SIDE_DEVICE] == NULL)
    return FALSE;
  return step->site->kind != FL_WATCH_OPERATION && step->site->kind != FL_WATCH_CALL;
}

/* Returns a table of FlWatchSite → FlStoryStep. The rest of @chosen's turn counts as before it. */
static GHashTable *
choose_steps (const FlStory *story, const FlStoryStep *chosen)
{
  GHashTable *steps = g_hash_table_new (NULL, NULL);
  gboolean is_past = FALSE;

  for (const FlStoryStep *step = story->root; step != NULL; step = fl_story_step_next (step)) {
    gboolean is_same_turn = is_past && step->parent == chosen->parent && step->children == NULL;

    if (is_shown (step) && (!is_past || is_same_turn || !g_hash_table_contains (steps, step->site)))
      g_hash_table_insert (steps, (gpointer) step->site, (gpointer) step);
    is_past |= step == chosen;
  }
  return steps;
}

/* Within a line, the counters of its loops come first, and then the steps as they ran. */
static int
compare_steps (gconstpointer first, gconstpointer second)
{
  const FlStoryStep *steps[] = { first, second };
  const FlWatchSite *one = steps[0]->site;
  const FlWatchSite *other = steps[1]->site;

  if (one->file != other->file)
    return strcmp (one->file, other->file);
  if (one->line != other->line)
    return one->line < other->line ? -1 : 1;
  if (steps[0]->number != steps[1]->number)
    return steps[0]->number < steps[1]->number ? -1 : 1;
  return (one > other) - (one < other);
}

static char *
describe_difference (const FlStoryStep *step, gboolean is_exact)
{
  g_autofree char *device = fl_story_step_format (step, FL_SIDE_DEVICE, FL_ALL_LANES, is_exact);
  g_autofree char *cpu = fl_story_step_format (step, FL_SIDE_CPU, FL_ALL_LANES, is_exact);

  if (!is_exact && g_str_equal (device, cpu))
    return describe_difference (step, TRUE);
  /* Translators: a value on the device, and then the same on the CPU. */
  return g_strdup_printf (_ ("%1$s (CPU: %2$s)"), device, cpu);
}

static char *
describe_value (const FlStoryStep *step)
{
  FlSide side = step->values[FL_SIDE_DEVICE] != NULL ? FL_SIDE_DEVICE : FL_SIDE_CPU;

  if (step->is_undefined)
    return g_strdup (_ ("undefined"));
  if (fl_story_step_compare (step, NULL) == FL_STEP_DIFFERS)
    return describe_difference (step, FALSE);
  return fl_story_step_format (step, side, FL_ALL_LANES, FALSE);
}

/* The line itself spells out a condition, and what is printed. */
static char *
describe_step (const FlStoryStep *step, const FlStory *story)
{
  g_autofree char *name = fl_story_step_get_name (step, story);
  g_autofree char *value = describe_value (step);

  if (step->site->kind == FL_WATCH_CONDITION || step->site->kind == FL_WATCH_PRINTED)
    return g_steal_pointer (&value);
  return g_strconcat (name, " = ", value, NULL);
}

/* Returns the first step of the next line. */
static GList *
add_line (GArray *remarks, GList *steps, const FlStory *story, const char *shown)
{
  const FlWatchSite *first = ((const FlStoryStep *) steps->data)->site;
  guint line = fl_watch_site_find_shown_line (first, shown);
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_wrong = FALSE;
  FlRemark remark;

  for (guint count = 0; steps != NULL; steps = steps->next, count++) {
    const FlStoryStep *step = steps->data;
    g_autofree char *value = NULL;

    if (step->site->line != first->line || step->site->file != first->file)
      break;
    if (count >= MOST_VALUES_A_LINE && (has_wrong || !fl_story_is_step_wrong (story, step)))
      continue;
    value = describe_step (step, story);
    g_string_append_printf (text, "%s%s", count > 0 ? "   " : "", value);
    has_wrong |= fl_story_is_step_wrong (story, step);
  }
  if (line == 0)
    return steps;
  remark = (FlRemark){ .line = line, .is_error = has_wrong, .text = g_strdup (text->str) };
  g_array_append_val (remarks, remark);
  return steps;
}

GArray *
fl_story_list_line_values (const FlStory *story, const FlStoryStep *step, const char *shown)
{
  g_autoptr (GHashTable) chosen = choose_steps (story, step);
  g_autoptr (GList) steps = g_list_sort (g_hash_table_get_values (chosen), compare_steps);
  GArray *remarks = fl_remarks_new ();

  for (GList *rest = steps; rest != NULL;)
    rest = add_line (remarks, rest, story, shown);
  return remarks;
}
