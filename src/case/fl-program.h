/* One OpenCL program of a case: a source, sources to link, or a SPIR-V module. */
#pragma once

#include <glib.h>

typedef struct {
  char *name; /* What messages call it. */
  char *text;
  char *options; /* For compiling it alone, after the program's; or NULL. */
} FlSource;

/* It owns all its fields. */
typedef struct {
  char *name; /* By which launches choose it; NULL for a case's first program. */

  /* FlSource, and never empty. One is built with clBuildProgram; several are compiled apart and
   * then linked. A SPIR-V program has one with no text, which only gives it a name. */
  GPtrArray *sources;
  GBytes *spirv; /* Or NULL. */

  GString *options;
  char *link_options; /* Or NULL. If it is set, even a single source is compiled and linked. */
} FlProgram;

FlProgram *fl_program_new (const char *name, const char *source_text);
FlProgram *fl_program_copy (const FlProgram *self);
void fl_program_free (FlProgram *self);

/* The program owns the result. */
FlSource *fl_program_add_source (FlProgram *self, const char *name, const char *text);

/* Whether it takes clCompileProgram and clLinkProgram. */
gboolean fl_program_is_linked (const FlProgram *self);

/* Whether both would build to the same thing. */
gboolean fl_program_equal (const FlProgram *self, const FlProgram *other);

static inline FlSource *
fl_program_source (const FlProgram *self, guint index)
{
  return g_ptr_array_index (self->sources, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlProgram, fl_program_free)
