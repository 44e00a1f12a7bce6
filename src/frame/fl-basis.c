#include "fl-basis.h"

#include "fl-workload.h"

#include <glib/gi18n.h>

static const FlChoice kinds[] = {
  [FL_ORIGIN_NONE] = { "none" },
  [FL_ORIGIN_FILE] = { "file" },
  [FL_ORIGIN_CPU_REFERENCES] = { "cpu-references" },
  [FL_ORIGIN_DEVICE] = { "device" },
  { NULL },
};

static const FlChoice doubts[] = {
  [FL_ORIGIN_TRUSTED] = { "none" },
  [FL_ORIGIN_SAME_DEVICE] = { "same-device" },
  [FL_ORIGIN_SAME_DRIVER] = { "same-driver" },
  [FL_ORIGIN_DIVIDED] = { "divided" },
  [FL_ORIGIN_NO_RESULT] = { "no-result" },
  [FL_ORIGIN_NO_IMAGE_ALLOWANCE] = { "no-image-allowance" },
  { NULL },
};

gboolean
fl_basis_is_known (const FlBasis *self)
{
  return self->origin.kind != FL_ORIGIN_NONE || self->quoted_source != NULL ||
         fl_basis_is_doubted (self);
}

gboolean
fl_basis_is_doubted (const FlBasis *self)
{
  return self->origin.doubt != FL_ORIGIN_TRUSTED || self->quoted_doubt != NULL;
}

gboolean
fl_basis_is_from_cpu (const FlBasis *self)
{
  return self->origin.kind == FL_ORIGIN_CPU_REFERENCES && self->origin.twin == NULL;
}

char *
fl_basis_describe_source (const FlBasis *self)
{
  if (self->quoted_source != NULL)
    return g_strdup (self->quoted_source);
  return fl_basis_is_known (self) ? fl_expected_origin_describe (&self->origin) : NULL;
}

char *
fl_basis_tell_source (const FlBasis *self)
{
  if (self->quoted_source == NULL)
    return fl_expected_origin_tell (&self->origin);
  if (*self->quoted_source == '\0')
    return NULL;
  /* Translators: names from an old bug report, in English. */
  return g_strdup_printf (_ ("Compared with %s."), self->quoted_source);
}

char *
fl_basis_explain_doubt (const FlBasis *self)
{
  if (self->quoted_doubt != NULL)
    return g_strdup (self->quoted_doubt);
  return fl_expected_origin_explain_doubt (&self->origin, TRUE);
}

void
fl_basis_record (const FlBasis *self, GVariantBuilder *members)
{
  const FlExpectedOrigin *origin = &self->origin;
  g_autofree char *source = fl_basis_describe_source (self);
  g_autofree char *doubt = fl_basis_explain_doubt (self);

  /* Older versions read only these two. */
  fl_members_add_text (members, "reference", source);
  fl_members_add_text (members, "doubt", doubt);
  if (!fl_basis_is_known (self) || self->quoted_source != NULL || self->quoted_doubt != NULL)
    return;

  fl_members_add_text (members, "reference_kind", kinds[origin->kind].id);
  fl_members_add_text (members, "reference_twin", origin->twin);
  for (guint i = 0; origin->names[i] != NULL; i++) {
    g_autofree char *key = g_strdup_printf ("reference_name_%u", i + 1);

    fl_members_add_text (members, key, origin->names[i]);
  }
  if (origin->doubt < G_N_ELEMENTS (doubts))
    fl_members_add_text (members, "doubt_kind", doubts[origin->doubt].id);
}

/* Interned; empty if there is none. */
static const char *
read_text (GVariant *members, const char *key)
{
  const char *text = "";

  g_variant_lookup (members, key, "&s", &text);
  return g_intern_string (text);
}

static const char *
read_text_or_null (GVariant *members, const char *key)
{
  const char *text = read_text (members, key);

  return *text != '\0' ? text : NULL;
}

FlBasis
fl_basis_read (GVariant *members)
{
  int kind = fl_choices_find (kinds, read_text (members, "reference_kind"));
  int doubt = fl_choices_find (doubts, read_text (members, "doubt_kind"));
  FlBasis self = { 0 };

  /* An older version wrote only words, and a newer one may know more kinds. */
  if (kind < 0 || doubt < 0)
    return (FlBasis){ .quoted_source = read_text (members, "reference"),
                      .quoted_doubt = read_text_or_null (members, "doubt") };

  self.origin.kind = kind;
  self.origin.doubt = doubt;
  self.origin.twin = read_text_or_null (members, "reference_twin");
  for (guint i = 0; i < FL_MAX_CPU_REFERENCES; i++) {
    g_autofree char *key = g_strdup_printf ("reference_name_%u", i + 1);

    self.origin.names[i] = read_text_or_null (members, key);
  }
  return self;
}
