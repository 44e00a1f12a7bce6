#include "fl-uninitialised.h"

#include "fl-strict.h"

#define FLOOD_MESSAGES 100000

static gboolean
is_only_uninitialised (const FlDefectLog *log)
{
  return log->defects->len > 0 &&
         ((FlDefect *) g_ptr_array_index (log->defects, 0))->cause == FL_CAUSE_UNINITIALISED;
}

static gboolean
may_store_padding (const char *instruction, const FlCase *work)
{
  if (instruction == NULL)
    return FALSE;
  return strstr (instruction, "memcpy") != NULL ||
         (strstr (instruction, "store <") != NULL && fl_case_mentions (work, "[a-z]3\\b"));
}

/* Garbage may rest in local memory, and in the padding of a struct or of a vector of three. */
static gboolean
is_harmless (const FlDefect *defect, const FlCase *work, const FlFrame *frame)
{
  gboolean output_is_near = frame != NULL && frame->cells_wrong == frame->cells_slight;

  if (!g_str_has_prefix (defect->heading, "Uninitialized value"))
    return FALSE;
  if (defect->space != FL_SPACE_GLOBAL)
    return TRUE;
  return output_is_near && may_store_padding (defect->accesses[0].instruction, work);
}

static gboolean
is_harmful (const FlDefectLog *log, const FlCase *work, const FlFrame *frame)
{
  for (guint i = 0; i < log->defects->len; i++)
    if (!is_harmless (g_ptr_array_index (log->defects, i), work, frame))
      return TRUE;
  return FALSE;
}

/* Oclgrind loses track of some built-in functions. What it still finds when nothing can be
 * uninitialised is its own mistake. */
static gboolean
is_false_alarm (const FlSimulatorCheck *check, const FlCase *work)
{
  g_autoptr (FlCase) control = fl_case_copy (work);
  g_autoptr (FlDefectLog) log = NULL;

  if (fl_case_mentions (work, "\\b(__)?local\\b"))
    return FALSE;
  for (guint i = 0; i < control->buffers->len; i++)
    if (fl_case_buffer (control, i)->contents == NULL)
      fl_buffer_define (fl_case_buffer (control, i));
  fl_case_add_option (control, "-ftrivial-auto-var-init=pattern");
  log = fl_simulator_check_case (check, control);
  return log->defects->len > 0;
}

gboolean
fl_uninitialised_may_hide_defects (const FlDefectLog *log)
{
  if (is_only_uninitialised (log))
    return log->is_cut_short || fl_defect_log_has_failed (log);
  return log->defects->len == 0 && fl_defect_log_has_failed (log) &&
         !fl_defect_log_has_timed_out (log);
}

FlDefectLog *
fl_uninitialised_check_case (const FlSimulatorCheck *check, const FlCase *work,
                             const FlFrame *frame, gboolean *lost_track)
{
  g_autoptr (FlDefectLog) log = fl_simulator_check_case (check, work);
  FlSimulatorCheck again = *check;
  gboolean harmful;

  if (fl_uninitialised_may_hide_defects (log)) {
    g_autoptr (FlDefectLog) rest = NULL;

    g_debug ("Oclgrind: checking again without uninitialised values");
    again.for_uninitialised = FALSE;
    rest = fl_simulator_check_case (&again, work);
    if (rest->defects->len > 0)
      return g_steal_pointer (&rest);
    if (fl_defect_log_has_failed (rest) && !is_harmful (log, work, frame))
      return g_steal_pointer (&rest);
  } else if (!is_only_uninitialised (log)) {
    return g_steal_pointer (&log);
  }

  if (log->is_cut_short && !is_harmful (log, work, frame)) {
    g_debug ("Oclgrind: harmless messages filled the log; checking again with more room");
    again.for_uninitialised = TRUE;
    again.most_messages = FLOOD_MESSAGES;
    fl_defect_log_free (log);
    log = fl_simulator_check_case (&again, work);
  }
  harmful = is_harmful (log, work, frame);
  if (harmful && !is_false_alarm (check, work))
    return g_steal_pointer (&log);

  g_debug ("Oclgrind: dropping %u %s reports of uninitialised values", log->defects->len,
           harmful ? "false" : "harmless");
  if (harmful || log->is_cut_short || fl_defect_log_has_failed (log))
    *lost_track = TRUE;
  g_ptr_array_set_size (log->defects, 0);
  g_clear_pointer (&log->fatal_error, g_free);
  g_clear_error (&log->error);
  return g_steal_pointer (&log);
}
