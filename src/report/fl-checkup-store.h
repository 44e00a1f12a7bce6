/* The records of past and running check-ups, each in a folder of its own under the user's state
 * folder. These calls block, on any thread, and the caller owns what they return. */
#pragma once

#include "fl-checkup-record.h"

/* One folder of the store. Either it has a record, without pictures, or an error. */
typedef struct {
  char *id; /* The folder's name. */
  FlCheckupRecord *record;
  GError *error;
  gboolean is_news; /* It was cut short, and no earlier listing has said so. */
} FlCheckupEntry;

/* Of FlCheckupEntry, the newest first. A record that claims to be running while no process holds it
 * is marked as cut short, on disk too. One that cannot be read is left alone. */
GPtrArray *fl_checkup_store_list (void);

/* With its pictures. It changes nothing on disk. */
FlCheckupRecord *fl_checkup_store_open (const char *id, GError **error);

/* For good. It refuses one that is running, and leaves files that it has not written. */
gboolean fl_checkup_store_delete (const char *id, GError **error);

/* Keeps the record of a running check-up in the store. It belongs to one thread at a time. */
typedef struct _FlCheckupWriter FlCheckupWriter;

/* It touches the disk only when it first writes. */
FlCheckupWriter *fl_checkup_writer_new (void);
void fl_checkup_writer_free (FlCheckupWriter *self);

/* Returns when the record would outlast a power cut. After a failure the earlier record is whole,
 * and a later call may succeed. */
gboolean fl_checkup_writer_save (FlCheckupWriter *self, const FlCheckupRecord *record,
                                 GError **error);

/* After the last save. */
void fl_checkup_writer_unlock (FlCheckupWriter *self);

/* NULL until a record has been saved. The writer owns it. */
const char *fl_checkup_writer_get_id (FlCheckupWriter *self);
