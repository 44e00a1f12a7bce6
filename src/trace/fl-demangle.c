#include "fl-demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

#define MAX_BYTES 4096

/* SYCL names a kernel after the type information of its class. */
#define SYCL_PREFIX "typeinfo name for "

typedef struct {
  GString *text;
  jmp_buf too_long;
} Output;

/* A short name can stand for gigabytes. The demangler allocates nothing, so it can be left. */
static void
append (const char *text, size_t length, void *data)
{
  Output *output = data;

  if (output->text->len + length > MAX_BYTES)
    longjmp (output->too_long, 1);
  g_string_append_len (output->text, text, (gssize) length);
}

static gboolean
demangle (const char *name, Output *output)
{
  if (setjmp (output->too_long) != 0)
    return FALSE;
  return cplus_demangle_v3_callback (name, DMGL_PARAMS | DMGL_ANSI, append, output);
}

char *
fl_demangle (const char *name)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Output output = { .text = text };

  if (!g_str_has_prefix (name, "_Z") || !demangle (name, &output))
    return g_strdup (name);
  return g_strdup (text->str +
                   (g_str_has_prefix (text->str, SYCL_PREFIX) ? strlen (SYCL_PREFIX) : 0));
}
