#pragma once

#include "fl-check-report.h"

/* The cells that a kernel's faults can reach: those whose writers have certain marks, and those
 * that nobody should write. It is a plain value that borrows its report. Any thread may use it. */
typedef struct {
  const FlCheckReport *report; /* NULL if no cell is tainted. */
  guint8 marks;
} FlTaint;

/* Whether marks tell all that a fault reaches. They do not follow a value from one launch to the
 * next, or through an atomic function. */
gboolean fl_taint_can_be_followed (const FlCheckReport *report);

gboolean fl_taint_has_cell (const FlTaint *self, guint buffer, gsize cell);

/* Who wrote a cell, in order of suspicion. */
typedef enum {
  FL_WRITER_NONE,
  FL_WRITER_CLEAN,
  FL_WRITER_IN_MARKED_GROUP,
  FL_WRITER_MARKED,
} FlWriterKind;

FlWriterKind fl_taint_find_worst_writer (const FlTaint *self, guint buffer, gsize cell);

/* Whether more than half of all work-items have the marks. */
gboolean fl_taint_is_widespread (const FlTaint *self);

/* Whether two runs differ in tainted cells alone. Both are indexed like the buffers. With
 * @ignores_slight, what rounding might explain does not count. */
gboolean fl_taint_covers (const FlTaint *self, const FlCase *work, GBytes *const *one,
                          GBytes *const *other, gboolean ignores_slight);

/* Replaces @values of that output by a copy whose tainted cells hold what the checked run left, so
 * that any two runs agree in them. */
void fl_taint_set_aside (const FlTaint *self, guint buffer, GBytes **values);

/* The same for all outputs, and it drops the guards. @readback may be NULL. */
void fl_taint_set_aside_all (const FlTaint *self, FlReadback *readback);
