#include "fl-clc-kernels.h"

#include "fl-clc-protocol.h"

FlType
fl_clc_read_type (GVariant *numbers)
{
  guint element, channels;
  gboolean padded;

  g_variant_get (numbers, FL_CLC_NUMBERS, &element, &channels, &padded);
  if (element >= FL_N_ELEMENTS || channels > FL_MAX_CHANNELS || (padded && channels != 4))
    return (FlType){ 0 };
  return (FlType){ .element = element, .channels = channels, .padded = padded };
}

static void
parameter_clear (gpointer data)
{
  FlClcParameter *self = data;

  g_free (self->slot.name);
  g_free (self->slot.type_name);
  g_strfreev (self->first_numbers);
}

static void
read_fields (FlClcParameter *self, const char *struct_name, GVariant *listed)
{
  guint count = g_variant_n_children (listed);
  g_autofree FlField *fields = g_new0 (FlField, count);
  g_autoptr (GStrvBuilder) first_numbers = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < count; i++) {
    g_autoptr (GVariant) numbers = NULL;
    const char *first_number;

    g_variant_get_child (listed, i, "(&s@" FL_CLC_NUMBERS "u&s)", &fields[i].name, &numbers,
                         &fields[i].offset_bytes, &first_number);
    fields[i].type = fl_clc_read_type (numbers);
    if (fields[i].type.channels == 0) {
      g_debug ("The field %s of %s has no usable type", fields[i].name, struct_name);
      return;
    }
    g_strv_builder_add (first_numbers, first_number);
  }
  self->slot.type.fields =
      fl_struct_intern (struct_name, self->slot.type.channels, fields, count, &error);
  if (error != NULL)
    g_debug ("The struct %s stays bytes: %s", struct_name, error->message);
  else
    self->first_numbers = g_strv_builder_end (first_numbers);
}

static guint
read_choice (GVariant *properties, const char *key, guint last, guint fallback)
{
  guint value;

  return g_variant_lookup (properties, key, "u", &value) && value <= last ? value : fallback;
}

static char *
dup_text (GVariant *properties, const char *key)
{
  const char *text = "";

  g_variant_lookup (properties, key, "&s", &text);
  return g_strdup (text);
}

static FlClcParameter
read_parameter (GVariant *properties)
{
  g_autoptr (GVariant) numbers =
      g_variant_lookup_value (properties, "type", G_VARIANT_TYPE (FL_CLC_NUMBERS));
  g_autoptr (GVariant) fields =
      g_variant_lookup_value (properties, "fields", G_VARIANT_TYPE (FL_CLC_FIELDS_TYPE));
  g_autofree char *struct_name = dup_text (properties, "struct-name");
  FlClcParameter self = {
    .slot.name = dup_text (properties, "name"),
    .slot.type_name = dup_text (properties, "type-name"),
    .slot.kind = read_choice (properties, "kind", FL_SLOT_OBJECT, FL_SLOT_OBJECT),
    .slot.image_type = read_choice (properties, "image-type", FL_IMAGE_3D, FL_IMAGE_NONE),
    .slot.channel_class = read_choice (properties, "channel-class", FL_CHANNEL_FLOAT, 0),
  };

  g_variant_lookup (properties, "read-only", "b", &self.slot.read_only);
  g_variant_lookup (properties, "write-only", "b", &self.slot.write_only);
  g_variant_lookup (properties, "is-struct", "b", &self.slot.is_struct);
  if (numbers != NULL)
    self.slot.type = fl_clc_read_type (numbers);
  if (fields != NULL && self.slot.type.element == FL_ELEMENT_UCHAR)
    read_fields (&self, struct_name, fields);
  return self;
}

GHashTable *
fl_clc_read_kernels (const FlProgram *program, const FlSource *source, const FlClcOptions *options,
                     GError **error)
{
  FlClcRequest request = {
    .name = FL_CLC_KERNELS, .reply_type = FL_CLC_KERNELS_TYPE, .program = program, .source = source
  };
  g_autofree char *source_error = NULL;
  g_autoptr (GVariant) answer = fl_clc_ask (&request, options, &source_error, error);
  GHashTable *kernels;

  if (answer == NULL)
    return NULL;
  /* A vendor's built-in function is an error to libclang, and yet changes no signature. */
  if (source_error != NULL)
    g_debug ("libclang cannot parse all of %s: %s", source->name, source_error);

  kernels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  for (gsize i = 0; i < g_variant_n_children (answer); i++) {
    GArray *parameters = g_array_new (FALSE, FALSE, sizeof (FlClcParameter));
    g_autoptr (GVariant) listed = NULL;
    char *name;

    g_variant_get_child (answer, i, "(s@aa{sv})", &name, &listed);
    g_array_set_clear_func (parameters, parameter_clear);
    for (gsize j = 0; j < g_variant_n_children (listed); j++) {
      g_autoptr (GVariant) properties = g_variant_get_child_value (listed, j);
      FlClcParameter parameter = read_parameter (properties);

      g_array_append_val (parameters, parameter);
    }
    g_hash_table_insert (kernels, name, parameters);
  }
  return kernels;
}
