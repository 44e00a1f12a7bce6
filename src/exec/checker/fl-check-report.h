/* What a run of a case with checks found, and who wrote each cell. It never changes, so threads may
 * share it. */
#pragma once

#include "fl-checker.h"

/* The first work-item that had one kind of fault at one site. It points into its report. */
typedef struct {
  FlVariation fault;
  guint site_number;
  const FlSite *site;
  guint count; /* It stops growing at about a million. */
  FlWorkItem item;
  const FlKernelObject *object; /* NULL unless it is about memory or an image. */
  gint64 values[3];             /* See FlFaultRecord. For a divergence, those that arrived. */
  /* Of a race. There is no launch if it is not known which other work-item it was. */
  FlWorkItem other_item;
  const FlSite *other_site;
} FlFinding;

typedef struct {
  FlCheckedCase *checked;
  FlDeviceInfo *device;
  FlReadback *readback;
  GArray *findings; /* FlFinding */
  /* The first work-item of a group in which a condition before a barrier came out differently,
   * though all seemed to meet the same barriers; or 0. */
  guint32 parted_group;
  FlOwners owners[FL_MAX_BUFFERS]; /* Of outputs whose writers follow a simple rule. */
} FlCheckReport;

/* Rewrites @work and runs it once. This waits for the parser and a worker. */
FlCheckReport *fl_check_report_make (const FlCase *work, const FlCheckerOptions *options,
                                     GError **error);
FlCheckReport *fl_check_report_ref (FlCheckReport *self);
void fl_check_report_unref (FlCheckReport *self);

static inline const FlFinding *
fl_check_report_finding (const FlCheckReport *self, guint index)
{
  return &g_array_index (self->findings, FlFinding, index);
}

/* Whether it found a stray access, a race or a missed barrier. */
gboolean fl_check_report_has_fault_of_access (const FlCheckReport *self);

/* Whether it found a stray write, or could not see every access. */
gboolean fl_check_report_may_write_outside (const FlCheckReport *self);

/* The number of the work-item that last wrote that byte of a buffer, or 0. @site may be NULL. */
guint32 fl_check_report_find_writer (const FlCheckReport *self, guint buffer, gsize offset_bytes,
                                     const FlSite **site);

/* Whether the writers of that buffer were recorded. */
gboolean fl_check_report_knows_writers (const FlCheckReport *self, guint buffer);

/* Those of a work-item; and where groups share memory, those of all its group. */
guint8 fl_check_report_get_marks (const FlCheckReport *self, guint32 item);

/* Its own alone. */
guint8 fl_check_report_get_own_marks (const FlCheckReport *self, guint32 item);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCheckReport, fl_check_report_unref)
