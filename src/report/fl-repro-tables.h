/* The tables by which repro.c knows its programs and memory objects. The files that they name are
 * added to @files, from names to GBytes. */
#pragma once

#include "fl-test.h"

/* The sources are kernel.cl, kernel-2.cl and so on, in the order of the programs. */
void fl_repro_append_programs (GString *code, const FlCase *work, GHashTable *files);

void fl_repro_append_buffers (GString *code, const FlTest *test, gboolean guarded,
                              GHashTable *files);
