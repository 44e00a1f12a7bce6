/* Runs every workload on some devices, for a given time or briefly, and keeps a record. */
#pragma once

#include "fl-checkup-result.h"
#include "fl-device-list.h"

typedef struct _FlCheckup FlCheckup;

/* It borrows its fields. */
typedef struct {
  GPtrArray *devices;       /* FlDeviceInfo; at least one. They take turns, and share the time. */
  const FlDeviceList *list; /* That they are from. */
  double seconds;           /* 0 for a brief one. */
  int limit_celsius;
  FlPlant plant;
  double timeout_seconds;
} FlCheckupOptions;

/* Called on the check-up's thread when the record should reach the disk before the work goes on:
 * before each step, and at a test's first error. */
typedef void (*FlCheckupSaveFunc) (gpointer data);

/* Whether a pass of @device says something about a card. */
gboolean fl_checkup_is_card (const FlDeviceInfo *device);

FlCheckup *fl_checkup_new (const FlCheckupOptions *options, FlCheckupSaveFunc save, gpointer data);
void fl_checkup_free (FlCheckup *self);

/* Blocks until the check-up is over. Call it once. */
void fl_checkup_run (FlCheckup *self);

/* Any thread may call these three, and they return at once. The first ends even a hung driver. The
 * frame is the latest, or NULL. The caller owns the results. */
void fl_checkup_stop (FlCheckup *self);
FlCheckupRecord *fl_checkup_copy_record (FlCheckup *self);
FlFrame *fl_checkup_ref_frame (FlCheckup *self);

/* Only when it is over. The indices are the record's. */
const FlCheckupResult *fl_checkup_get_result (FlCheckup *self, guint device, guint test);
