#include "fl-workload.h"

#include "fl-text.h"

#include <glib/gi18n.h>

void
fl_config_init (FlConfig *self, const FlWorkload *workload)
{
  *self = (FlConfig){ .workload = workload,
                      .width = workload->default_size.width,
                      .height = workload->default_size.height,
                      .seed = 1 };
  for (guint i = 0; i < workload->n_parameters; i++)
    self->values[i] = workload->parameters[i].initial;
}

static char *
list_keys (const FlWorkload *workload)
{
  GString *keys = g_string_new (workload->max_side > 0 ? "size" : "");

  for (guint i = 0; i < workload->n_parameters; i++)
    g_string_append_printf (keys, "%s%s", keys->len > 0 ? ", " : "", workload->parameters[i].key);
  return g_string_free (keys, FALSE);
}

gboolean
fl_config_set_size (FlConfig *self, const char *text, GError **error)
{
  const FlWorkload *workload = self->workload;
  g_autofree char *keys = list_keys (workload);
  guint width, height;

  if (workload->max_side == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("%s has no size. Its parameters are: %s."),
                    workload->id, keys);
  if (!fl_size_parse (text, &width, &height, error))
    return FALSE;
  if (MAX (width, height) > workload->max_side)
    return fl_fail (error, FL_ERROR_INPUT, _ ("%u×%u is too large: %s takes up to %u a side."),
                    width, height, workload->id, workload->max_side);
  self->width = width;
  self->height = height;
  return TRUE;
}

gboolean
fl_config_set (FlConfig *self, const char *setting, GError **error)
{
  const FlWorkload *workload = self->workload;
  g_autofree char *printable = fl_text_to_line (setting);
  g_auto (GStrv) parts = g_strsplit (printable, "=", 2);
  g_autofree char *keys = list_keys (workload);

  if (g_strv_length (parts) != 2)
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a setting of the form KEY=VALUE."),
                    printable);
  if (g_ascii_strcasecmp (g_strstrip (parts[0]), "size") == 0)
    return fl_config_set_size (self, parts[1], error);
  for (guint i = 0; i < workload->n_parameters; i++)
    if (g_ascii_strcasecmp (workload->parameters[i].key, parts[0]) == 0)
      return fl_parameter_parse (&workload->parameters[i], parts[1], &self->values[i], error);
  return fl_fail (error, FL_ERROR_INPUT, _ ("%s has no parameter “%s”. It has: %s."), workload->id,
                  parts[0], keys);
}

char *
fl_config_describe (const FlConfig *self)
{
  GString *text = g_string_new (NULL);

  if (self->width > 0)
    g_string_printf (text, "%u×%u", self->width, self->height);
  for (guint i = 0; i < self->workload->n_parameters; i++) {
    const FlParameter *parameter = &self->workload->parameters[i];
    g_autofree char *value = fl_parameter_format (parameter, self->values[i]);

    if (self->values[i] != parameter->initial || text->len == 0)
      g_string_append_printf (text, "%s%s=%s", text->len > 0 ? ", " : "", parameter->key, value);
  }
  return g_string_free (text, FALSE);
}

gboolean
fl_config_limit_size (FlConfig *self, guint width, guint height)
{
  if (self->workload->max_side == 0 || (self->width <= width && self->height <= height))
    return FALSE;
  self->width = MIN (self->width, width);
  self->height = MIN (self->height, height);
  return TRUE;
}

gboolean
fl_config_make_small (FlConfig *self)
{
  if (self->workload->funcs->make_small == NULL)
    return FALSE;
  self->workload->funcs->make_small (self);
  return TRUE;
}

void
fl_config_add_members (const FlConfig *self, GVariantBuilder *members)
{
  GVariantBuilder values;

  fl_members_add_text (members, "scenario", self->workload->id);
  fl_members_add_count (members, "width", self->width);
  fl_members_add_count (members, "height", self->height);
  fl_members_add_count (members, "seed", self->seed);

  g_variant_builder_init (&values, G_VARIANT_TYPE_VARDICT);
  for (guint i = 0; i < self->workload->n_parameters; i++) {
    const FlParameter *parameter = &self->workload->parameters[i];
    g_autofree char *value = fl_parameter_format (parameter, self->values[i]);

    fl_members_add_text (&values, parameter->key, value);
  }
  g_variant_builder_add (members, "{sv}", "parameters", g_variant_builder_end (&values));
}

void
fl_members_add_text (GVariantBuilder *members, const char *key, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  g_variant_builder_add (members, "{sv}", key, g_variant_new ("ms", valid));
}

void
fl_members_add_count (GVariantBuilder *members, const char *key, guint64 count)
{
  g_variant_builder_add (members, "{sv}", key, g_variant_new_uint64 (count));
}
