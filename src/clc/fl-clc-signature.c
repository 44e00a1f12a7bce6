#include "fl-clc-signature.h"

#include "fl-clc-kernels.h"
#include "fl-hints.h"

static void
add_signature (GPtrArray *signatures, const char *kernel, GArray *parameters)
{
  FlSignature *signature = fl_signatures_add (signatures, kernel);

  for (guint i = 0; i < parameters->len; i++) {
    FlSlot slot = g_array_index (parameters, FlClcParameter, i).slot;

    slot.name = g_strdup (slot.name);
    slot.type_name = g_strdup (slot.type_name);
    g_array_append_val (signature->slots, slot);
  }
}

GPtrArray *
fl_clc_read_signature (const FlProgram *program, const char *kernel, const FlClcOptions *options)
{
  GPtrArray *signatures = fl_signatures_new ();

  for (guint i = 0; i < program->sources->len && signatures->len == 0 && program->spirv == NULL;
       i++) {
    const FlSource *source = fl_program_source (program, i);
    g_autoptr (GError) error = NULL;
    g_autoptr (GHashTable) kernels = fl_clc_read_kernels (program, source, options, &error);

    if (kernels == NULL) {
      g_debug ("The kernels of %s are not known: %s", source->name, error->message);
    } else if (g_hash_table_contains (kernels, kernel)) {
      add_signature (signatures, kernel, g_hash_table_lookup (kernels, kernel));
      fl_hints_read (signatures, program, source, options);
    }
  }
  return signatures;
}
