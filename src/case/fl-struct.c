#include "fl-struct.h"

#include "fl-error.h"

#include <glib/gi18n.h>

static GMutex lock;
static GHashTable *interned; /* A description → FlStruct */

static gboolean
check_layout (const FlStruct *self, GError **error)
{
  guint64 end_bytes = 0;

  if (self->n_fields == 0 || self->size_bytes > FL_MAX_CHANNELS)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The struct “%s” needs at least one field, and may have up to %d bytes."),
                    self->name, FL_MAX_CHANNELS);
  for (guint i = 0; i < self->n_fields; i++) {
    const FlField *field = &self->fields[i];
    gboolean overlaps = field->offset_bytes < end_bytes;

    end_bytes = (guint64) field->offset_bytes + fl_type_size (field->type);
    if (overlaps || end_bytes > self->size_bytes)
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The field “%s” overlaps the one before it, or lies outside “%s”."),
                      field->name, self->name);
  }
  return TRUE;
}

static char *
describe (const FlStruct *self)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s %u", self->name, self->size_bytes);
  for (guint i = 0; i < self->n_fields; i++) {
    const FlField *field = &self->fields[i];
    g_autofree char *type = fl_type_format (field->type);

    g_string_append_printf (text, "\n%s %s %u", type, field->name, field->offset_bytes);
  }
  return g_string_free (text, FALSE);
}

static FlStruct *
copy_layout (const FlStruct *self)
{
  FlStruct *copy = g_memdup2 (self, sizeof *self);
  FlField *fields = g_memdup2 (self->fields, self->n_fields * sizeof *fields);

  for (guint i = 0; i < self->n_fields; i++)
    fields[i].name = g_intern_string (fields[i].name);
  copy->name = g_intern_string (self->name);
  copy->fields = fields;
  return copy;
}

const FlStruct *
fl_struct_intern (const char *name, guint size_bytes, const FlField *fields, guint n_fields,
                  GError **error)
{
  FlStruct wanted = {
    .name = name, .size_bytes = size_bytes, .n_fields = n_fields, .fields = fields
  };
  g_autofree char *description = NULL;
  FlStruct *found;

  if (!check_layout (&wanted, error))
    return NULL;
  description = describe (&wanted);

  g_mutex_lock (&lock);
  if (interned == NULL)
    interned = g_hash_table_new (g_str_hash, g_str_equal);
  found = g_hash_table_lookup (interned, description);
  if (found == NULL) {
    found = copy_layout (&wanted);
    g_hash_table_insert (interned, g_steal_pointer (&description), found);
  }
  g_mutex_unlock (&lock);
  return found;
}
