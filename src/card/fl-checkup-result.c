#include "fl-checkup-result.h"

#include "fl-text.h"

#include <glib/gi18n.h>

void
fl_checkup_result_free (FlCheckupResult *self)
{
  fl_device_info_unref (self->device);
  fl_frame_unref_later (self->frame);
  g_clear_pointer (&self->findings, fl_findings_free);
  g_free (self->message);
  g_free (self);
}

const char *
fl_checkup_result_get_word (const FlCheckupResult *self)
{
  static const char *const words[] = {
    [FL_STATUS_MATCH] = N_ ("Identical"),    [FL_STATUS_ROUNDING] = N_ ("Rounding"),
    [FL_STATUS_DIFFERS] = N_ ("Differs"),    [FL_STATUS_MISMATCH] = N_ ("Wrong"),
    [FL_STATUS_UNVERIFIED] = N_ ("Not run"), [FL_STATUS_TIMEOUT] = N_ ("Timed out"),
    [FL_STATUS_CRASH] = N_ ("Crashed"),      [FL_STATUS_UNSUPPORTED] = N_ ("Not run"),
    [FL_STATUS_ERROR] = N_ ("Failed"),
  };

  return _ (words[self->status]);
}

void
fl_checkup_summary_add (FlCheckupSummary *self, const FlCheckupResult *result)
{
  self->by_status[result->status]++;
  fl_totals_add (&self->totals, &result->totals);
}

static guint
count_passes (const FlCheckupSummary *self)
{
  return self->by_status[FL_STATUS_MATCH] + self->by_status[FL_STATUS_ROUNDING];
}

FlStatus
fl_checkup_summary_get_status (const FlCheckupSummary *self)
{
  static const FlStatus worst_first[] = { FL_STATUS_MISMATCH, FL_STATUS_CRASH, FL_STATUS_TIMEOUT,
                                          FL_STATUS_ERROR };

  for (guint i = 0; i < G_N_ELEMENTS (worst_first); i++)
    if (self->by_status[worst_first[i]] > 0)
      return worst_first[i];
  if (count_passes (self) == 0 || count_passes (self) < self->planned)
    return FL_STATUS_UNVERIFIED;
  return self->by_status[FL_STATUS_ROUNDING] > 0 ? FL_STATUS_ROUNDING : FL_STATUS_MATCH;
}

char *
fl_checkup_summary_describe (const FlCheckupSummary *self)
{
  guint wrong = self->by_status[FL_STATUS_MISMATCH];
  guint failed = self->by_status[FL_STATUS_CRASH] + self->by_status[FL_STATUS_TIMEOUT] +
                 self->by_status[FL_STATUS_ERROR];
  guint not_run = self->planned - count_passes (self) - wrong - failed;
  g_autofree char *cells = fl_format_large_count (self->totals.cells_checked);
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("%u of %u runs passed"), count_passes (self), self->planned);
  if (wrong > 0)
    g_string_append_printf (text, _ (", %u gave wrong results"), wrong);
  if (failed > 0)
    g_string_append_printf (text, _ (", %u failed to finish"), failed);
  if (not_run > 0)
    g_string_append_printf (text, _ (", %u not run"), not_run);
  g_string_append_printf (text, _ ("; %s cells checked."), cells);
  return g_string_free (text, FALSE);
}
