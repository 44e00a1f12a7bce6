#include "fl-signature.h"

#include <glib/gi18n.h>

#define ANY_PROGRAM G_MAXUINT

static void
slot_clear (gpointer data)
{
  g_free (((FlSlot *) data)->name);
  g_free (((FlSlot *) data)->type_name);
}

static void
signature_free (gpointer data)
{
  FlSignature *self = data;

  g_array_unref (self->slots);
  g_free (self->name);
  g_free (self->macros);
  g_free (self);
}

GPtrArray *
fl_signatures_new (void)
{
  return g_ptr_array_new_with_free_func (signature_free);
}

FlSignature *
fl_signatures_add (GPtrArray *signatures, const char *name)
{
  FlSignature *self = g_new (FlSignature, 1);

  *self = (FlSignature){ .name = g_strdup (name),
                         .slots = g_array_new (FALSE, FALSE, sizeof (FlSlot)),
                         .described = TRUE,
                         .max_group = G_MAXUINT };
  g_array_set_clear_func (self->slots, slot_clear);
  g_ptr_array_add (signatures, self);
  return self;
}

static const FlSignature *
find (GPtrArray *signatures, guint program, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (signatures, i);

    if (program != ANY_PROGRAM && signature->program != program)
      continue;
    if (name == NULL || g_str_equal (signature->name, name))
      return signature;
    g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", signature->name);
  }
  if (names->len == 0)
    fl_fail (error, FL_ERROR_INPUT, _ ("The source has no __kernel function."));
  else
    fl_fail (error, FL_ERROR_INPUT, _ ("There is no kernel “%s”. The kernels are: %s."), name,
             names->str);
  return NULL;
}

const FlSignature *
fl_signatures_find (GPtrArray *signatures, const char *name, GError **error)
{
  return find (signatures, ANY_PROGRAM, name, error);
}

const FlSignature *
fl_signatures_find_in_program (GPtrArray *signatures, guint program, const char *name,
                               GError **error)
{
  return find (signatures, program, name, error);
}

gboolean
fl_signature_check_usable (const FlSignature *self, GError **error)
{
  if (!self->described)
    return fl_fail (
        error, FL_ERROR_UNSUPPORTED,
        _ ("The driver does not say what the arguments of “%s” are. Describe them in a case file."),
        self->name);
  for (guint i = 0; i < self->slots->len; i++)
    if (fl_signature_slot (self, i)->kind == FL_SLOT_OBJECT)
      return fl_fail (error, FL_ERROR_UNSUPPORTED,
                      _ ("The argument “%s” is of type %s. Faultline supplies buffers, images, "
                         "samplers and values, but nothing of that type."),
                      fl_signature_slot (self, i)->name, fl_signature_slot (self, i)->type_name);
  return TRUE;
}

gboolean
fl_slot_is_input (const FlSlot *self)
{
  return self->read_only || (self->hints.never_writes && !self->hints.never_reads);
}

gboolean
fl_slot_equal (const FlSlot *self, const FlSlot *other)
{
  return g_str_equal (self->name, other->name) && self->kind == other->kind &&
         self->type.element == other->type.element && self->type.channels == other->type.channels &&
         self->type.padded == other->type.padded && self->type.fields == other->type.fields &&
         self->image_type == other->image_type && self->channel_class == other->channel_class;
}
