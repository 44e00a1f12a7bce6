/* A hidden folder in which the files of a case are written before any of them appears, so that a
 * case is whole or absent however its writer ends. It also reserves the case's name. */
#pragma once

#include "fl-error.h"

/* Belongs to one thread. */
typedef struct _FlStaging FlStaging;

/* For "@name.case" in @folder. Returns NULL and sets errno on failure: to EEXIST if there is such a
 * case, or if another process is writing one. */
FlStaging *fl_staging_new (const char *folder, const char *name);

/* Discards whatever has not been published. */
void fl_staging_free (FlStaging *self);

/* Adds a data file. */
gboolean fl_staging_write (FlStaging *self, const char *file_name, GBytes *contents,
                           GError **error);

/* Moves the data files into the folder, and then the case, whose contents are @text. It may be
 * called again with more files, and then replaces the case. */
gboolean fl_staging_publish (FlStaging *self, GBytes *text, GError **error);

/* Removes from @folder what writers that have died left behind. */
void fl_staging_remove_abandoned (const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlStaging, fl_staging_free)
