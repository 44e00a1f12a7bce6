#include "fl-totals.h"

#include "fl-text.h"

#include <glib/gi18n.h>

void
fl_totals_add (FlTotals *self, const FlTotals *other)
{
  self->frames_checked += other->frames_checked;
  self->frames_wrong += other->frames_wrong;
  self->cells_checked += other->cells_checked;
  self->cells_wrong += other->cells_wrong;
  self->cells_rounding += other->cells_rounding;
  self->cells_slight += other->cells_slight;
  self->most_cells_wrong = MAX (self->most_cells_wrong, other->most_cells_wrong);
  self->seconds += other->seconds;
  self->plant = MAX (self->plant, other->plant);
  fl_sensor_summary_merge (&self->sensors, &other->sensors);
  if (other->kernel.state > self->kernel.state)
    self->kernel = other->kernel;
  if (self->first_bad_frame == 0)
    self->first_bad_frame = other->first_bad_frame;
}

/* Then wrong cells are nobody's fault. */
static gboolean
rests_on_guess (const FlTotals *self)
{
  return self->kernel.state == FL_KERNEL_GUESSED && self->plant == FL_PLANT_NONE;
}

FlStatus
fl_totals_get_status (const FlTotals *self, const GError *error)
{
  if (g_error_matches (error, FL_ERROR, FL_ERROR_TIMEOUT))
    return FL_STATUS_TIMEOUT;
  if (g_error_matches (error, FL_ERROR, FL_ERROR_CRASH))
    return FL_STATUS_CRASH;
  if (g_error_matches (error, FL_ERROR, FL_ERROR_UNSUPPORTED))
    return FL_STATUS_UNSUPPORTED;
  if (g_error_matches (error, FL_ERROR, FL_ERROR_TOO_HOT))
    return self->cells_wrong > 0 ? FL_STATUS_MISMATCH : FL_STATUS_UNVERIFIED;
  if (error != NULL)
    return FL_STATUS_ERROR;
  if (rests_on_guess (self))
    return FL_STATUS_UNVERIFIED;
  if (self->cells_wrong > 0 && self->cells_wrong == self->cells_slight)
    return FL_STATUS_DIFFERS;
  if (self->cells_wrong > 0 && self->relaxed_maths && self->plant == FL_PLANT_NONE)
    return FL_STATUS_DIFFERS;
  if (self->cells_wrong > 0)
    return FL_STATUS_MISMATCH;
  if (self->cells_checked == 0 || fl_basis_is_doubted (&self->basis))
    return FL_STATUS_UNVERIFIED;
  /* A kernel with a fault has no right result, so agreement proves nothing. */
  if (self->kernel.state >= FL_KERNEL_PENDING)
    return FL_STATUS_UNVERIFIED;
  /* The damaged word may have been one that this run does not check. */
  if (self->sensors.new_ecc_uncorrected > 0)
    return FL_STATUS_UNVERIFIED;
  return self->cells_rounding > 0 ? FL_STATUS_ROUNDING : FL_STATUS_MATCH;
}

const char *
fl_status_id (FlStatus status)
{
  static const char *const ids[] = { "match",   "rounding", "differs",     "mismatch", "unverified",
                                     "timeout", "crash",    "unsupported", "error" };

  return ids[status];
}

FlStatus
fl_status_worst (FlStatus a, FlStatus b)
{
  static const FlStatus worst_first[] = { FL_STATUS_MISMATCH,   FL_STATUS_DIFFERS,
                                          FL_STATUS_CRASH,      FL_STATUS_TIMEOUT,
                                          FL_STATUS_ERROR,      FL_STATUS_UNSUPPORTED,
                                          FL_STATUS_UNVERIFIED, FL_STATUS_ROUNDING,
                                          FL_STATUS_MATCH };
  const FlStatus *status = worst_first;

  while (*status != a && *status != b)
    status++;
  return *status;
}

/* A frame in which the driver failed may have wrong cells, though it was never finished. */
static guint64
count_frames (const FlTotals *self)
{
  return MAX (self->frames_checked, self->frames_wrong);
}

char *
fl_totals_describe_frames (const FlTotals *self)
{
  g_autofree char *wrong = fl_format_count (self->frames_wrong);
  g_autofree char *all = fl_format_count (count_frames (self));
  g_autofree char *first = fl_format_count (self->first_bad_frame);
  gboolean differs = fl_totals_get_status (self, NULL) == FL_STATUS_DIFFERS;

  if (self->cells_wrong == 0)
    return NULL;
  if (self->basis.repeats && differs)
    return g_strdup_printf (_ ("Differs slightly in %s of %s runs"), wrong, all);
  if (self->basis.repeats)
    return g_strdup_printf (_ ("Wrong in %s of %s runs"), wrong, all);
  if (self->frames_wrong == 1 && differs)
    return g_strdup_printf (_ ("Differs only in frame %s"), first);
  if (self->frames_wrong == 1)
    return g_strdup_printf (_ ("Wrong only in frame %s"), first);
  if (differs)
    return g_strdup_printf (_ ("Differs in %s of %s frames, from frame %s"), wrong, all, first);
  return g_strdup_printf (_ ("Wrong in %s of %s frames, from frame %s"), wrong, all, first);
}

char *
fl_totals_describe_purpose (const FlTotals *self)
{
  if (self->plant != FL_PLANT_NONE)
    return g_strdup_printf (_ ("Planted fault: %s"), fl_plant_get_name (self->plant));
  if (self->mistake != NULL)
    return g_strdup_printf (_ ("Deliberate mistake: %s"), self->mistake);
  return NULL;
}

static char *
describe_wrong_cells (const FlTotals *self, gboolean differs)
{
  gulong plural = fl_plural (self->most_cells_wrong);
  g_autofree char *cells = fl_format_count (self->most_cells_wrong);
  g_autofree char *wrong = fl_format_count (self->frames_wrong);
  g_autofree char *all = fl_format_count (count_frames (self));
  g_autofree char *first = fl_format_count (self->first_bad_frame);

  if (self->frames_wrong == 1 && differs)
    return g_strdup_printf (
        ngettext ("%s cell differs in frame %s", "%s cells differ in frame %s", plural), cells,
        first);
  if (self->frames_wrong == 1)
    return g_strdup_printf (
        ngettext ("%s cell wrong in frame %s", "%s cells wrong in frame %s", plural), cells, first);
  if (differs)
    return g_strdup_printf (
        ngettext ("%s cell differs in a frame, in %s of %s frames from frame %s",
                  "Up to %s cells differ in a frame, in %s of %s frames from frame %s", plural),
        cells, wrong, all, first);
  return g_strdup_printf (
      ngettext ("%s cell wrong in a frame, in %s of %s frames from frame %s",
                "Up to %s cells wrong in a frame, in %s of %s frames from frame %s", plural),
      cells, wrong, all, first);
}

char *
fl_totals_describe_result (const FlTotals *self)
{
  FlStatus status = fl_totals_get_status (self, NULL);

  if (rests_on_guess (self))
    return g_strdup (_ ("The kernel fails with guessed values"));
  if (self->cells_wrong > 0 && self->basis.repeats)
    return fl_totals_describe_frames (self);
  if (self->cells_wrong > 0 && self->words != NULL)
    return self->words->describe_errors (self->cells_wrong);
  if (self->cells_wrong > 0)
    return describe_wrong_cells (self, status == FL_STATUS_DIFFERS);

  if (self->kernel.state == FL_KERNEL_FAULTY)
    return g_strdup (_ (self->kernel.fault));
  if (self->sensors.new_ecc_uncorrected > 0)
    return g_strdup (_ ("The card reported a fault in its memory"));
  if (status == FL_STATUS_MATCH && fl_basis_is_known (&self->basis) &&
      !fl_basis_is_from_cpu (&self->basis))
    return g_strdup (_ ("Identical to the reference"));
  if (status == FL_STATUS_MATCH)
    return g_strdup (self->words != NULL ? _ (self->words->no_errors) : _ ("Identical to the CPU"));
  if (status == FL_STATUS_ROUNDING)
    return g_strdup (_ ("Within permitted rounding"));
  if (self->frames_checked == 0)
    return g_strdup (_ ("Nothing checked yet"));
  if (self->cells_checked == 0)
    return g_strdup (_ ("Nothing was written"));
  if (self->kernel.state == FL_KERNEL_PENDING)
    return g_strdup (_ ("The kernel is not checked yet"));
  return g_strdup (_ ("Not verified"));
}

char *
fl_totals_headline (const FlTotals *self)
{
  char *text = fl_totals_describe_result (self);

  if (self->mistake != NULL)
    /* Translators: a headline such as "3 cells wrong in frame 1", and the name of a mistake. */
    fl_text_take (&text, g_strdup_printf (_ ("%s (deliberate mistake: %s)"), text, self->mistake));
  if (self->plant != FL_PLANT_NONE)
    /* Translators: such a headline, and the name of a fault. */
    fl_text_take (&text, g_strdup_printf (_ ("%s (planted fault: %s)"), text,
                                          fl_plant_get_name (self->plant)));
  return text;
}

char *
fl_totals_write_file_comment (const FlTotals *self)
{
  if (self->plant != FL_PLANT_NONE)
    return g_strconcat ("Faultline: planted fault: ", fl_plant_choices[self->plant].id, NULL);
  if (self->mistake != NULL)
    return g_strconcat ("Faultline: deliberate mistake: ", self->mistake, NULL);
  return NULL;
}

char *
fl_totals_describe_basis (const FlTotals *self)
{
  const FlBasis *basis = &self->basis;
  g_autofree char *source = fl_basis_tell_source (basis);
  g_autofree char *doubt = fl_basis_explain_doubt (basis);
  g_autofree char *unwritten = fl_format_count (basis->cells_unwritten);
  gboolean is_slight = self->cells_wrong > 0 && self->cells_wrong == self->cells_slight;
  GString *text = g_string_new (source);

  if (doubt != NULL)
    fl_text_add_sentence (text, "%s", doubt);
  if (basis->cells_unwritten > 0)
    fl_text_add_sentence (text,
                          ngettext ("The kernel leaves %s cell of the output unwritten.",
                                    "The kernel leaves %s cells of the output unwritten.",
                                    fl_plural (basis->cells_unwritten)),
                          unwritten);
  if (basis->recording == FL_RECORDING_MATCHED)
    fl_text_add_sentence (text, _ ("The outputs are those that were recorded."));
  if (basis->recording == FL_RECORDING_DIFFERED)
    fl_text_add_sentence (text, _ ("The outputs differ from those that were recorded."));
  if (is_slight && self->kernel.state != FL_KERNEL_FAULTY)
    fl_text_add_sentence (text, _ ("Rounding may explain the difference; a diagnosis will tell."));
  return g_string_free (text, FALSE);
}

static char *
describe_checked (const FlTotals *self)
{
  g_autofree char *cells = fl_format_count (self->cells_checked);
  g_autofree char *frames = fl_format_count (count_frames (self));

  if (count_frames (self) == 1)
    return g_strdup_printf (ngettext ("%s cell checked in 1 frame.", "%s cells checked in 1 frame.",
                                      fl_plural (self->cells_checked)),
                            cells);
  /* Translators: the plural form follows the second number. */
  return g_strdup_printf (ngettext ("%s cells checked in %s frame.",
                                    "%s cells checked in %s frames.",
                                    fl_plural (count_frames (self))),
                          cells, frames);
}

/* The headline, and whole sentences after it. */
static char *
describe_findings (const FlTotals *self)
{
  g_autofree char *headline = fl_totals_headline (self);
  g_autofree char *checked = describe_checked (self);
  g_autofree char *basis = fl_totals_describe_basis (self);
  g_autofree char *covered = fl_format_bytes (self->bytes_tested);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s; %s", headline, checked);
  if (fl_basis_is_known (&self->basis))
    fl_text_add_sentence (text, "%s", basis);
  else if (self->bytes_moved > 0)
    fl_text_add_sentence (text, _ ("The test covered %s."), covered);
  else if (fl_totals_get_status (self, NULL) == FL_STATUS_DIFFERS)
    fl_text_add_sentence (text, _ ("The build options may permit the difference."));
  return g_string_free (text, FALSE);
}

char *
fl_totals_describe (const FlTotals *self, const GError *error)
{
  g_autofree char *findings = describe_findings (self);

  if (error != NULL && self->cells_wrong > 0)
    /* Translators: sentences about a failure, and sentences about the result until then. */
    return g_strdup_printf (_ ("%s Before that: %s"), error->message, findings);
  if (error != NULL)
    return g_strdup (error->message);
  if (self->frames_checked == 0 && self->cells_checked == 0)
    return g_strdup (_ ("The run was stopped before anything was checked."));
  return g_steal_pointer (&findings);
}
