#include "fl-layout-check.h"

#include <glib/gi18n.h>

const FlStruct *
fl_argument_get_layout (const FlArgument *argument, const FlCase *work)
{
  if (fl_argument_is_buffer (argument))
    return fl_case_buffer (work, argument->buffer)->fields;
  return argument->kind == FL_ARGUMENT_VALUE ? argument->type.fields : NULL;
}

static const FlField *
find_field (const FlStruct *layout, const char *name)
{
  for (guint i = 0; i < layout->n_fields; i++)
    if (g_str_equal (layout->fields[i].name, name))
      return &layout->fields[i];
  return NULL;
}

static guint
get_number_offset (const FlField *field, guint lane)
{
  return field->offset_bytes + lane * fl_element_size (field->type.element);
}

/* The first field of @layout with a number that @other does not have in the same place, or NULL. */
static const FlField *
find_unmatched_field (const FlStruct *layout, const FlStruct *other)
{
  /* For each byte of @other, the element + 1 of a number that starts there. */
  g_autofree guint8 *starts = g_new0 (guint8, FL_MAX_CHANNELS);

  for (const FlField *field = other->fields; field < other->fields + other->n_fields; field++)
    for (guint lane = 0; lane < field->type.channels - field->type.padded; lane++)
      starts[get_number_offset (field, lane)] = field->type.element + 1;
  for (const FlField *field = layout->fields; field < layout->fields + layout->n_fields; field++)
    for (guint lane = 0; lane < field->type.channels - field->type.padded; lane++)
      if (starts[get_number_offset (field, lane)] != field->type.element + 1)
        return field;
  return NULL;
}

static gboolean
fail_for_field (const FlStruct *stated, const FlField *field, const FlField *actual, GError **error)
{
  g_autofree char *stated_type = fl_type_format (field->type);
  g_autofree char *actual_type = NULL;

  if (actual == NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The case gives the struct “%s” a field “%s” of type %s at byte %u, but on "
                       "this device it has none there."),
                    stated->name, field->name, stated_type, field->offset_bytes);
  actual_type = fl_type_format (actual->type);
  return fl_fail (
      error, FL_ERROR_INPUT,
      _ ("In the struct “%s”, the case has “%s” as %s at byte %u, but on this device it "
         "is %s at byte %u."),
      stated->name, field->name, stated_type, field->offset_bytes, actual_type,
      actual->offset_bytes);
}

static gboolean
check_fields (const FlStruct *stated, const FlStruct *actual, GError **error)
{
  const FlField *extra = find_unmatched_field (stated, actual);
  const FlField *missing = find_unmatched_field (actual, stated);
  g_autofree char *type = NULL;

  for (const FlField *field = stated->fields; field < stated->fields + stated->n_fields; field++) {
    const FlField *namesake = find_field (actual, field->name);
    gboolean has_moved = namesake != NULL && namesake->offset_bytes != field->offset_bytes;

    if (field == extra || has_moved || (namesake != NULL && namesake == missing))
      return fail_for_field (stated, field, namesake, error);
  }
  if (missing == NULL)
    return TRUE;
  type = fl_type_format (missing->type);
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("On this device the struct “%s” has a field “%s” of type %s at byte %u, which "
                     "the case leaves out."),
                  stated->name, missing->name, type, missing->offset_bytes);
}

static gboolean
check_layout (const FlStruct *stated, const FlSlot *slot, GError **error)
{
  if (slot->type.fields != NULL && !check_fields (stated, slot->type.fields, error))
    return FALSE;
  if (slot->type.channels > 0 && stated->size_bytes != slot->type.channels)
    return fl_fail (
        error, FL_ERROR_INPUT,
        ngettext ("The case gives the struct “%s” %u byte, but on this device it has %u.",
                  "The case gives the struct “%s” %u bytes, but on this device it has %u.",
                  stated->size_bytes),
        stated->name, stated->size_bytes, slot->type.channels);
  if (slot->type.fields == NULL)
    return fl_fail (
        error, FL_ERROR_INPUT,
        _ ("The fields of the struct “%s” could not be matched with those of %s on this "
           "device. Name them as the kernel does, or give “%s” as bytes."),
        stated->name, slot->type_name, slot->name);
  return TRUE;
}

static gboolean
check_launch (const FlCase *work, const FlLaunch *launch, const FlSignature *signature,
              GError **error)
{
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlStruct *stated = fl_argument_get_layout (fl_launch_argument (launch, i), work);
    const FlSlot *slot = fl_signature_slot (signature, i);

    /* A kernel that takes plain numbers has no layout to differ from. */
    if (stated != NULL && slot->is_struct && !check_layout (stated, slot, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
fl_case_check_layouts (const FlCase *work, GPtrArray *signatures, GError **error)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    /* The check of the launches reports those. */
    if (signature == NULL || signature->slots->len != launch->arguments->len)
      continue;
    if (!check_launch (work, launch, signature, error))
      return fl_error_add_place (error, work->origin, launch->line);
  }
  return TRUE;
}
