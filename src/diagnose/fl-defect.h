/* Oclgrind's log, read into one record for each kind of fault at each line. A record holds values
 * only; fl-defect-words.h words them. A log belongs to one thread until it is complete. */
#pragma once

#include "fl-clc-protocol.h"
#include "fl-verdict.h"

/* One work-item at one instruction. */
typedef struct {
  char *file; /* May be NULL, like the next. */
  char *instruction;
  guint line;
  guint column;
  guint64 item[3];
  guint64 group[3];
  gboolean writes;
  gboolean in_main_source; /* Set by fl_defects_locate(). */
} FlAccess;

typedef enum {
  FL_TARGET_UNKNOWN,
  FL_TARGET_ARRAY,        /* Only its name is known. */
  FL_TARGET_ELEMENT,      /* Of an array with one subscript, or of a buffer. */
  FL_TARGET_FLAT_ELEMENT, /* Of an array with several, counted from its start. */
  FL_TARGET_IMAGE,        /* Only its name is known. */
  FL_TARGET_PIXEL,
} FlTargetKind;

/* What was read or written, in the kernel's terms. */
typedef struct {
  FlTargetKind kind;
  char *name;
  gint64 index[3];  /* Only a pixel has more than one. */
  guint64 size[3];  /* Of a buffer or an image that the access lies outside; otherwise zeros. */
  guint dimensions; /* Of a pixel's coordinates. */
} FlTarget;

typedef struct {
  FlCause cause;
  char *heading; /* Oclgrind's own first line; empty if it did not find this one itself. */
  char *kernel;
  FlSpace space;
  guint64 address;
  guint arrived; /* At a barrier, of so many work-items; 0 if not known. */
  guint awaited;
  FlAccess accesses[2]; /* The second only in a race, where a read comes first. */
  guint count;          /* Of the messages that it stands for. */
  char *wrong_function; /* An image function that does not suit the image's format, or NULL. */

  /* Set by fl_defects_locate(). */
  FlTarget target;
  guint dimensions; /* Of the launch. */
} FlDefect;

typedef struct {
  GPtrArray *defects; /* FlDefect, causes before their side effects. */
  gboolean is_cut_short;
  char *fatal_error; /* Oclgrind's own words for why it gave up, or NULL. */
  GError *error;     /* Why the run failed, or NULL. */
} FlDefectLog;

void fl_defect_free (FlDefect *self);

/* An empty array of FlDefect, which owns them. */
GPtrArray *fl_defects_new (void);
/* Takes over @defect. One of the same kind at the same line is counted with it, not listed again.
 */
void fl_defects_add (GPtrArray *defects, FlDefect *defect);
/* For g_ptr_array_sort(): causes come before their side effects. */
int fl_defects_compare (gconstpointer first, gconstpointer second);

FlDefectLog *fl_defect_log_parse (const char *log);
void fl_defect_log_free (FlDefectLog *self);

/* Whether the run ended early, for either reason. */
gboolean fl_defect_log_has_failed (const FlDefectLog *self);
gboolean fl_defect_log_has_timed_out (const FlDefectLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDefectLog, fl_defect_log_free)
