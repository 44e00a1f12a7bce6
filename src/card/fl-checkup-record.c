#include "fl-checkup-record.h"

#include "fl-text.h"

#include <glib/gi18n.h>

#define FIRST_SECONDS_PER_TEMPERATURE 1.0

static void
test_own (FlCheckupTest *self)
{
  self->id = g_strdup (self->id);
  self->title = g_strdup (self->title);
  self->message = g_strdup (self->message);
  self->pattern = g_strdup (self->pattern);
  if (self->units != NULL)
    g_variant_ref (self->units);
  if (self->picture != NULL)
    g_bytes_ref (self->picture);
}

static void
test_clear (FlCheckupTest *self)
{
  g_free (self->id);
  g_free (self->title);
  g_free (self->message);
  g_free (self->pattern);
  g_clear_pointer (&self->units, g_variant_unref);
  g_clear_pointer (&self->picture, g_bytes_unref);
}

static void
device_own (FlCheckupDevice *self)
{
  self->id = g_strdup (self->id);
  self->name = g_strdup (self->name);
  self->driver = g_strdup (self->driver);
  self->tests = g_memdup2 (self->tests, self->n_tests * sizeof *self->tests);
  for (guint i = 0; i < self->n_tests; i++)
    test_own (&self->tests[i]);
}

static void
device_clear (FlCheckupDevice *self)
{
  g_free (self->id);
  g_free (self->name);
  g_free (self->driver);
  for (guint i = 0; i < self->n_tests; i++)
    test_clear (&self->tests[i]);
  g_free (self->tests);
}

FlCheckupRecord *
fl_checkup_record_copy (const FlCheckupRecord *self)
{
  FlCheckupRecord *copy = g_memdup2 (self, sizeof *self);

  copy->faultline_version = g_strdup (self->faultline_version);
  copy->boot_id = g_strdup (self->boot_id);
  copy->devices = g_memdup2 (self->devices, self->n_devices * sizeof *self->devices);
  for (guint i = 0; i < self->n_devices; i++)
    device_own (&copy->devices[i]);
  copy->missing_cards = g_new (FlCheckupMissingCard, self->n_missing_cards);
  for (guint i = 0; i < self->n_missing_cards; i++) {
    copy->missing_cards[i].name = g_strdup (self->missing_cards[i].name);
    copy->missing_cards[i].advice = g_strdup (self->missing_cards[i].advice);
  }
  return copy;
}

void
fl_checkup_record_free (FlCheckupRecord *self)
{
  for (guint i = 0; i < self->n_devices; i++)
    device_clear (&self->devices[i]);
  for (guint i = 0; i < self->n_missing_cards; i++) {
    g_free (self->missing_cards[i].name);
    g_free (self->missing_cards[i].advice);
  }
  g_free (self->devices);
  g_free (self->missing_cards);
  g_free (self->faultline_version);
  g_free (self->boot_id);
  g_free (self);
}

GDateTime *
fl_checkup_record_get_start (const FlCheckupRecord *self)
{
  g_autoptr (GDateTime) second =
      g_date_time_new_from_unix_local (self->started_us / G_USEC_PER_SEC);

  return g_date_time_add (second, self->started_us % G_USEC_PER_SEC);
}

const FlCheckupTest *
fl_checkup_record_get_current_test (const FlCheckupRecord *self)
{
  return &self->devices[self->current_device].tests[self->current_test];
}

double
fl_checkup_record_get_progress (const FlCheckupRecord *self)
{
  double whole_seconds = self->seconds + self->seconds_left;

  return whole_seconds > 0 ? self->seconds / whole_seconds : 0;
}

gboolean
fl_checkup_test_passed (const FlCheckupTest *self)
{
  gboolean agrees = self->status == FL_STATUS_MATCH || self->status == FL_STATUS_ROUNDING;

  return agrees && self->runs > 0 && self->cells_checked > 0 && self->cells_wrong == 0;
}

FlStatus
fl_checkup_record_get_status (const FlCheckupRecord *self)
{
  FlStatus status = self->state == FL_CHECKUP_FINISHED ? FL_STATUS_MATCH : FL_STATUS_UNVERIFIED;

  for (guint i = 0; i < self->n_devices; i++) {
    const FlCheckupDevice *device = &self->devices[i];

    if (!device->is_complete || device->too_hot || device->sensors.new_ecc_uncorrected > 0)
      status = fl_status_worst (status, FL_STATUS_UNVERIFIED);
    for (guint j = 0; j < device->n_tests; j++) {
      const FlCheckupTest *test = &device->tests[j];

      if (!fl_checkup_test_passed (test))
        status = fl_status_worst (status, FL_STATUS_UNVERIFIED);
      if (test->status != FL_STATUS_UNSUPPORTED)
        status = fl_status_worst (status, test->status);
    }
  }
  return status;
}

char *
fl_checkup_record_count_tests (const FlCheckupRecord *self)
{
  guint planned = 0, passed = 0, wrong = 0, failed = 0, not_run = 0;
  guint64 cells_checked = 0;
  g_autofree char *cells = NULL;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->n_devices; i++) {
    for (guint j = 0; j < self->devices[i].n_tests; j++) {
      const FlCheckupTest *test = &self->devices[i].tests[j];

      planned++;
      cells_checked += test->cells_checked;
      if (fl_checkup_test_passed (test))
        passed++;
      else if (test->cells_wrong > 0)
        wrong++;
      else if (test->driver_failed || test->status == FL_STATUS_ERROR)
        failed++;
      else
        not_run++;
    }
  }

  fl_text_add_sentence (text, ngettext ("%u of %u run passed.", "%u of %u runs passed.", planned),
                        passed, planned);
  if (wrong > 0)
    fl_text_add_sentence (
        text, ngettext ("%u gave wrong results.", "%u gave wrong results.", wrong), wrong);
  if (failed > 0)
    fl_text_add_sentence (text, ngettext ("%u failed to finish.", "%u failed to finish.", failed),
                          failed);
  if (not_run > 0)
    fl_text_add_sentence (text, ngettext ("%u was not run.", "%u were not run.", not_run), not_run);
  cells = fl_format_large_count (cells_checked);
  fl_text_add_sentence (
      text, ngettext ("%s cell was checked.", "%s cells were checked.", fl_plural (cells_checked)),
      cells);
  return g_string_free (text, FALSE);
}

static void
merge_temperatures (FlCheckupDevice *self)
{
  int *temperatures = self->temperatures;

  for (gsize i = 0; i < FL_CHECKUP_TEMPERATURES / 2; i++)
    temperatures[i] = MAX (temperatures[2 * i], temperatures[2 * i + 1]);
  memset (temperatures + FL_CHECKUP_TEMPERATURES / 2, 0, sizeof self->temperatures / 2);
  self->seconds_per_temperature *= 2;
}

void
fl_checkup_device_add_temperature (FlCheckupDevice *self, int celsius)
{
  guint period;

  if (self->n_temperatures == 0)
    self->seconds_per_temperature = FIRST_SECONDS_PER_TEMPERATURE;
  while (self->seconds >= self->seconds_per_temperature * FL_CHECKUP_TEMPERATURES)
    merge_temperatures (self);
  period = (guint) (self->seconds / self->seconds_per_temperature);
  self->temperatures[period] = MAX (self->temperatures[period], celsius);
  self->n_temperatures = period + 1;
}

const char *
fl_checkup_test_get_word (const FlCheckupTest *self)
{
  static const char *const words[] = {
    [FL_STATUS_MATCH] = N_ ("Passed"),       [FL_STATUS_ROUNDING] = N_ ("Passed"),
    [FL_STATUS_DIFFERS] = N_ ("Differs"),    [FL_STATUS_MISMATCH] = N_ ("Wrong"),
    [FL_STATUS_UNVERIFIED] = N_ ("Not run"), [FL_STATUS_TIMEOUT] = N_ ("Timed out"),
    [FL_STATUS_CRASH] = N_ ("Crashed"),      [FL_STATUS_UNSUPPORTED] = N_ ("Not run"),
    [FL_STATUS_ERROR] = N_ ("Failed"),
  };

  if (self->status == FL_STATUS_UNVERIFIED && self->cells_checked > 0)
    return self->runs > 0 ? _ ("Not verified") : _ ("Unfinished");
  return _ (words[self->status]);
}
