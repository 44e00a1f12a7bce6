#include "fl-check-report.h"

/* Enough to tell any rule that FlOwners has from the others. */
#define MOST_CELLS_SAMPLED 4099

/* In a report, a work-item's byte holds its own marks, and above them those of its group. */
#define FAULT_MARKS (FL_MARK_MEMORY | FL_MARK_ARITHMETIC | FL_MARK_OVERFLOW)
#define GROUP_MARKS_SHIFT 3

FlCheckReport *
fl_check_report_ref (FlCheckReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlCheckReport *self = data;

  g_array_unref (self->findings);
  fl_readback_free (self->readback);
  fl_device_info_unref (self->device);
  fl_checked_case_unref (self->checked);
}

void
fl_check_report_unref (FlCheckReport *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
fl_check_report_has_fault_of_access (const FlCheckReport *self)
{
  for (guint i = 0; i < self->findings->len; i++) {
    FlVariation fault = fl_check_report_finding (self, i)->fault;

    if (fault < FL_FAULT_UNWRITTEN || fault >= FL_FAULT_IMAGE_FORMAT)
      return TRUE;
  }
  return FALSE;
}

gboolean
fl_check_report_may_write_outside (const FlCheckReport *self)
{
  for (guint i = 0; i < self->findings->len; i++) {
    const FlFinding *finding = fl_check_report_finding (self, i);

    if (finding->fault == FL_FAULT_OUTSIDE && finding->site->kind != FL_SITE_READ)
      return TRUE;
  }
  for (guint i = 0; i < self->checked->launches->len; i++)
    if (fl_checked_case_launch (self->checked, i)->kernel->unchecked_line > 0)
      return TRUE;
  return FALSE;
}

static const FlSite *
find_site (const FlWorkItem *item, guint64 index)
{
  const FlRewrittenKernel *kernel = item->launch != NULL ? item->launch->kernel : NULL;

  return kernel != NULL && index < kernel->sites->len ? fl_rewritten_kernel_site (kernel, index)
                                                      : NULL;
}

guint32
fl_check_report_find_writer (const FlCheckReport *self, guint buffer, gsize offset_bytes,
                             const FlSite **site)
{
  const FlShadowPlace *place = &self->checked->places[buffer];
  const FlBuffer *memory = fl_case_buffer (self->checked->work, buffer);
  const guint64 *shadow = fl_block_data (self->readback->values[self->checked->shadow]);
  gboolean is_pixels = fl_buffer_is_image (memory) && !fl_image_has_buffer (&memory->image);
  guint64 entry;

  if (place->granule_bytes == 0 || offset_bytes >= fl_buffer_size (memory))
    return 0;
  entry = shadow[place->first_entry +
                 (offset_bytes / (is_pixels ? fl_buffer_cell_size (memory) : place->granule_bytes)
                  << place->has_readers)];
  if ((guint32) entry > self->checked->n_items)
    return 0;
  if (site != NULL) {
    FlWorkItem item = fl_checked_case_find_item (self->checked, (guint32) entry);

    *site = find_site (&item, entry >> FL_SHADOW_SITE_SHIFT);
  }
  return (guint32) entry;
}

gboolean
fl_check_report_knows_writers (const FlCheckReport *self, guint buffer)
{
  return self->checked->places[buffer].granule_bytes > 0;
}

static guint8
load_marks (const FlCheckReport *self, guint32 item)
{
  return ((const guint8 *) fl_block_data (self->readback->values[self->checked->marks]))[item];
}

guint8
fl_check_report_get_marks (const FlCheckReport *self, guint32 item)
{
  guint8 marks = load_marks (self, item);

  return (marks | marks >> GROUP_MARKS_SHIFT) & FAULT_MARKS;
}

guint8
fl_check_report_get_own_marks (const FlCheckReport *self, guint32 item)
{
  return load_marks (self, item) & FAULT_MARKS;
}

/* A record that makes no sense is of a driver that went wrong, and is passed over. */
static void
read_record (FlCheckReport *self, guint site_number, FlVariation fault, const FlFaultRecord *record)
{
  FlFinding finding = {
    .fault = fault,
    .site_number = site_number,
    .site = fl_checked_case_get_site (self->checked, site_number),
    .count = record->count,
    .item = fl_checked_case_find_item (self->checked, ~record->inverted_item),
  };
  gboolean is_race = fault == FL_FAULT_RACE || fault == FL_FAULT_RACE_OF_GROUPS;

  if (finding.item.launch == NULL ||
      record->object >= MAX (finding.item.launch->kernel->objects->len, 1))
    return;
  memcpy (finding.values, record->values, sizeof finding.values);
  if (finding.site->kind <= FL_SITE_COPY)
    finding.object = fl_rewritten_kernel_object (finding.item.launch->kernel, record->object);
  if (is_race && (guint32) record->values[1] != ~record->inverted_item)
    finding.other_item = fl_checked_case_find_item (self->checked, (guint32) record->values[1]);
  if (is_race)
    finding.other_site = find_site (&finding.item, record->values[2]);
  if (!is_race || finding.other_site != NULL)
    g_array_append_val (self->findings, finding);
}

/* The number that arrived can be told if the work-items met one of two numbers of barriers. */
static void
read_divergence (FlCheckReport *self, guint32 first_item, const FlGroupRecord *record)
{
  FlFinding finding = { .fault = FL_FAULT_DIVERGENCE,
                        .count = 1,
                        .item = fl_checked_case_find_item (self->checked, first_item) };
  guint32 most = record->most / FL_MAX_SITES;
  guint32 least = ~record->inverted_least;
  guint32 surplus = record->sum - least * finding.item.launch->group_items;

  finding.site = find_site (&finding.item, record->most % FL_MAX_SITES);
  if (finding.site == NULL)
    return;
  finding.site_number = finding.item.launch->first_site + record->most % FL_MAX_SITES;
  if (most == least + 1)
    finding.values[0] = surplus;
  for (guint i = 0; i < self->findings->len; i++)
    if (fl_check_report_finding (self, i)->site == finding.site) {
      g_array_index (self->findings, FlFinding, i).count++;
      return;
    }
  g_array_append_val (self->findings, finding);
}

/* What one work-item gets wrong may reach the others of its group through local memory. */
static void
read_groups (FlCheckReport *self, const FlCheckedLaunch *launch, const FlGroupRecord *records)
{
  guint8 *marks = fl_block_data (self->readback->values[self->checked->marks]);
  guint64 n_groups = fl_launch_count_items (launch->launch) / launch->group_items;

  for (guint32 group = 0; group < n_groups; group++) {
    const FlGroupRecord *record = &records[launch->groups_before + group];
    guint32 first = launch->items_before + 1 + group * launch->group_items;
    guint8 shared = record->barriers_differ ? FL_MARK_MEMORY : 0;

    if (record->barriers_differ)
      read_divergence (self, first, record);
    else if (record->paths_differ && self->parted_group == 0)
      self->parted_group = first;
    for (guint32 i = 0; i < launch->group_items; i++)
      shared |= marks[first + i];
    for (guint32 i = 0; i < launch->group_items; i++)
      marks[first + i] |= (shared & FAULT_MARKS) << GROUP_MARKS_SHIFT;
  }
}

static void
read_log (FlCheckReport *self)
{
  const FlCheckedCase *checked = self->checked;
  const FlFaultRecord *records = fl_block_data (self->readback->values[checked->log]);
  gsize n_records = (gsize) checked->n_sites * FL_N_FAULTS;

  for (gsize i = 0; i < n_records; i++)
    if (records[i].count > 0)
      read_record (self, i / FL_N_FAULTS, i % FL_N_FAULTS, &records[i]);
  for (guint i = 0; i < checked->launches->len; i++)
    if (fl_checked_case_launch (checked, i)->kernel->facts.has_barriers)
      read_groups (self, fl_checked_case_launch (checked, i),
                   (const FlGroupRecord *) (records + n_records));
}

static gboolean
follows_rule (const FlCheckReport *self, guint index, FlOwners *rule)
{
  const FlBuffer *buffer = fl_case_buffer (self->checked->work, index);
  gsize n_cells = fl_buffer_cells (buffer);
  gsize n_samples = MIN (n_cells, MOST_CELLS_SAMPLED);
  gboolean is_written = FALSE;

  for (gsize i = 0; i < n_samples; i++) {
    gsize cell = i * n_cells / n_samples;
    FlWorkItem item = fl_checked_case_find_item (
        self->checked,
        fl_check_report_find_writer (self, index, cell * fl_buffer_cell_size (buffer), NULL));
    guint64 id[2] = { 0 };

    if (item.launch == NULL)
      continue;
    rule->items = MIN (item.launch->launch->global_size[0], G_MAXINT);
    rule->group_size[0] = item.launch->launch->local_size[0];
    rule->group_size[1] = MAX (item.launch->launch->local_size[1], 1);
    if (fl_owners_find (rule, buffer, cell, id) != item.launch->launch->dimensions ||
        id[0] != item.id[0] || id[1] != item.id[1])
      return FALSE;
    is_written = TRUE;
  }
  rule->group_size[0] = MAX (rule->group_size[0], 1);
  return is_written;
}

static void
find_owners (FlCheckReport *self, guint buffer)
{
  for (FlOwnerKind kind = FL_OWNER_CELL; kind <= FL_OWNER_MODULO; kind++) {
    FlOwners rule = { .kind = kind };

    if (follows_rule (self, buffer, &rule)) {
      self->owners[buffer] = rule;
      return;
    }
  }
}

FlCheckReport *
fl_check_report_make (const FlCase *work, const FlCheckerOptions *options, GError **error)
{
  FlClcOptions parsing = fl_checker_options_for_parser (options);
  g_autoptr (FlCheckedCase) checked = fl_checked_case_new (work, 0, &parsing, error);
  g_autoptr (FlChecker) checker =
      checked != NULL ? fl_checker_new (checked, work, TRUE, options, error) : NULL;
  FlCheckReport *self;

  if (checker == NULL)
    return NULL;
  self = g_atomic_rc_box_new0 (FlCheckReport);
  self->checked = g_steal_pointer (&checked);
  self->device = fl_device_info_ref ((FlDeviceInfo *) checker->device);
  self->readback = g_steal_pointer (&checker->plain);
  self->findings = g_array_new (FALSE, FALSE, sizeof (FlFinding));
  read_log (self);
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT)
      find_owners (self, i);
  g_debug ("Checked %u work-items at %u sites on %s: %u findings", self->checked->n_items,
           self->checked->n_sites, self->device->name, self->findings->len);
  return self;
}
