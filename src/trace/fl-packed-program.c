#include "fl-packed-program.h"

/* The name, text and options of each source; the SPIR-V module; the options; those for linking. */
#define PACKED_TYPE "(a(ssms)aysms)"

GBytes *
fl_program_pack (const FlProgram *self)
{
  g_autoptr (GBytes) spirv =
      self->spirv != NULL ? g_bytes_ref (self->spirv) : g_bytes_new (NULL, 0);
  g_autoptr (GVariant) packed = NULL;
  GVariantBuilder sources;

  g_variant_builder_init (&sources, G_VARIANT_TYPE ("a(ssms)"));
  for (guint i = 0; i < self->sources->len; i++) {
    const FlSource *source = fl_program_source (self, i);

    g_variant_builder_add (&sources, "(ssms)", source->name, source->text, source->options);
  }
  packed = g_variant_ref_sink (
      g_variant_new ("(a(ssms)@aysms)", &sources,
                     g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, spirv, TRUE),
                     self->options->str, self->link_options));
  return g_variant_get_data_as_bytes (packed);
}

/* Options are single lines in a case, and names go into #line directives. */
static char *
dup_line (const char *text_or_null)
{
  return text_or_null != NULL ? g_strstrip (g_strdelimit (g_strdup (text_or_null), "\r\n", ' '))
                              : NULL;
}

FlProgram *
fl_program_unpack (GBytes *packed)
{
  g_autoptr (GVariant) whole =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (PACKED_TYPE), packed, FALSE));
  g_autoptr (FlProgram) self = fl_program_new (NULL, "");
  g_autoptr (GVariantIter) sources = NULL;
  g_autoptr (GVariant) spirv = NULL;
  g_autofree char *line = NULL;
  const char *name, *text, *options, *link_options;

  if (!g_variant_is_normal_form (whole))
    return NULL;
  g_variant_get (whole, "(a(ssms)@ay&sm&s)", &sources, &spirv, &options, &link_options);
  if (g_variant_iter_n_children (sources) == 0 ||
      g_variant_iter_n_children (sources) > FL_MAX_PROGRAMS)
    return NULL;

  line = dup_line (options);
  g_string_assign (self->options, line);
  self->link_options = dup_line (link_options);
  if (g_variant_n_children (spirv) > 0)
    self->spirv = g_bytes_new (g_variant_get_data (spirv), g_variant_get_size (spirv));
  g_ptr_array_set_size (self->sources, 0);
  while (g_variant_iter_next (sources, "(&s&sm&s)", &name, &text, &options)) {
    g_autofree char *plain_name = fl_text_to_line (name);

    fl_program_add_source (self, plain_name, text)->options = dup_line (options);
  }
  return g_steal_pointer (&self);
}
