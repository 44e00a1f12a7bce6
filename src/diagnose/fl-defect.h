/* Oclgrind's log, read into one record for each kind of fault at each line. */
#pragma once

#include "fl-verdict.h"

typedef enum {
  FL_SPACE_UNKNOWN,
  FL_SPACE_GLOBAL,
  FL_SPACE_LOCAL,
  FL_SPACE_PRIVATE,
} FlSpace;

/* One work-item at one instruction. */
typedef struct {
  char *file; /* May be NULL, like the next. */
  char *instruction;
  guint line;
  guint column;
  guint64 item[3];
  guint64 group[3];
  gboolean writes;
} FlAccess;

typedef struct {
  FlCause cause;
  char *heading; /* Oclgrind's own first line. */
  char *kernel;
  FlSpace space;
  guint64 address;
  guint arrived; /* At a barrier, of so many work-items; 0 if not known. */
  guint awaited;
  FlAccess accesses[2]; /* The second only in a race, where a read comes first. */
  guint count;          /* Of the messages that it stands for. */
  char *text;           /* In words; see fl_defects_describe(). */
  char *advice;
} FlDefect;

typedef struct {
  GPtrArray *defects; /* FlDefect, causes before their side effects. */
  gboolean is_cut_short;
  gboolean timed_out;
  char *failure; /* Why Oclgrind gave up, or NULL. */
} FlDefectLog;

FlDefectLog *fl_defect_log_parse (const char *log);
void fl_defect_log_free (FlDefectLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDefectLog, fl_defect_log_free)
