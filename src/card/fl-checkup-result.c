#include "fl-checkup-result.h"

#include "fl-burn-words.h"
#include "fl-image-file.h"
#include "fl-memtest-report.h"
#include "fl-thumbnail.h"

/* Twice the size at which each is shown, for screens with a scale factor. */
#define SMALL_PICTURE_SIDE 192
#define LARGE_PICTURE_SIDE 512

void
fl_checkup_result_clear (FlCheckupResult *self)
{
  g_clear_pointer (&self->device, fl_device_info_unref);
  fl_frame_unref_later (g_steal_pointer (&self->frame));
  g_clear_pointer (&self->findings, fl_findings_free);
}

void
fl_checkup_result_set_frame (FlCheckupResult *self, FlFrame *frame)
{
  if (frame == self->frame)
    return;
  g_clear_pointer (&self->frame, fl_frame_unref);
  g_clear_pointer (&self->findings, fl_findings_free);
  self->frame = fl_frame_ref (frame);
  self->findings = fl_findings_new (frame);
}

GVariant *
fl_checkup_result_dup_units (const FlCheckupResult *self)
{
  GVariantBuilder builder = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_autoptr (GVariant) members = NULL;
  g_autoptr (GVariant) units = NULL;

  fl_frame_add_members (self->frame, &builder);
  members = g_variant_ref_sink (g_variant_builder_end (&builder));
  units = g_variant_lookup_value (members, "units", NULL);
  if (units != NULL && g_variant_is_of_type (units, G_VARIANT_TYPE_MAYBE))
    return g_variant_get_maybe (units);
  return g_steal_pointer (&units);
}

GBytes *
fl_checkup_result_draw (const FlCheckupResult *self)
{
  const FlTotals *totals = &self->frame->totals;
  int side = totals->cells_wrong > 0 ? LARGE_PICTURE_SIDE : SMALL_PICTURE_SIDE;
  g_autoptr (cairo_surface_t) image = fl_thumbnail_render (self->frame, side);
  g_autofree char *comment = fl_totals_write_file_comment (totals);

  return fl_encode_png (image, comment);
}

char *
fl_checkup_result_describe_errors (const FlCheckupResult *self)
{
  const FlMemtestReport *memory = fl_memtest_report_of_frame (self->frame);
  const FlBurnReport *burn = fl_burn_report_of_frame (self->frame);

  if (self->frame->totals.cells_wrong == 0)
    return g_strdup ("");
  if (burn != NULL && burn->errors > 0)
    return fl_burn_report_describe_errors (burn);
  if (memory != NULL)
    return fl_memtest_report_read (memory, self->frame->totals.plant != FL_PLANT_NONE);
  return g_strdup (self->findings->description != NULL ? self->findings->description : "");
}

static FlSuspect
read_spread (FlBurnSpread spread)
{
  switch (spread) {
  case FL_BURN_ONE_UNIT:
    return FL_SUSPECT_UNIT;
  case FL_BURN_ONE_PLACE:
    return FL_SUSPECT_MEMORY;
  case FL_BURN_SCATTERED:
    return FL_SUSPECT_UNSTABLE;
  case FL_BURN_ALIKE:
  case FL_BURN_MISSING:
    return FL_SUSPECT_DRIVER;
  default:
    return FL_SUSPECT_UNKNOWN;
  }
}

FlSuspect
fl_checkup_result_get_suspect (const FlCheckupResult *self)
{
  const FlMemtestReport *memory = fl_memtest_report_of_frame (self->frame);
  const FlBurnReport *burn = fl_burn_report_of_frame (self->frame);

  if (burn != NULL)
    return read_spread (fl_burn_report_get_spread (burn));
  if (memory != NULL && fl_memtest_report_count_lapses (memory) > 0)
    return FL_SUSPECT_DRIVER;
  if (memory != NULL && memory->wrong_words > 0)
    return FL_SUSPECT_MEMORY;
  if (self->totals.frames_wrong > 1 && self->totals.frames_wrong > self->totals.frames_checked / 2)
    return FL_SUSPECT_REPEATABLE;
  return FL_SUSPECT_UNKNOWN;
}
