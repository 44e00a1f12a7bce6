#include "fl-capture-types.h"

#include "fl-case-file.h"
#include "fl-kernel-facts.h"
#include "fl-load.h"
#include "fl-recipe.h"
#include "fl-text.h"

#define MAX_NAME_LENGTH 64

static void
type_buffer (FlDraft *draft, FlBuffer *buffer, const FlSlot *slot, const FlLaunch *launch)
{
  gsize size_bytes = fl_buffer_size (buffer);
  FlType type = slot->type.channels > 0 && size_bytes % fl_type_size (slot->type) == 0
                    ? slot->type
                    : (FlType){ FL_ELEMENT_UCHAR, 1 };

  /* An image was captured with its format and shape. */
  if (!fl_buffer_is_image (buffer)) {
    fl_buffer_set_type (buffer, type);
    buffer->width = size_bytes / fl_type_size (type);
    fl_buffer_shape_like (buffer, launch);
  }
  if (fl_case_find_buffer (draft->work, slot->name) < 0 && *slot->name != '\0' &&
      strlen (slot->name) <= MAX_NAME_LENGTH) {
    fl_text_take (&buffer->name, g_strdup (slot->name));
    buffer->role = buffer->name;
  }
}

/* A program sets a null buffer as it would eight bytes of zeros, or of local memory. */
static void
type_argument (FlArgument *argument, const FlSlot *slot)
{
  if (slot->kind == FL_SLOT_BUFFER && !fl_argument_is_buffer (argument))
    *argument = (FlArgument){ FL_ARGUMENT_NULL };
  else if (argument->kind == FL_ARGUMENT_VALUE && (!slot->is_struct || slot->type.fields != NULL) &&
           fl_type_size (slot->type) == argument->size_bytes)
    argument->type = slot->type;
}

/* A kernel that only watches a flag writes nothing, but its case must run to show that it hangs. */
static gboolean
may_only_wait (const FlCase *work, const FlSignature *signature)
{
  for (guint i = 0; i < signature->slots->len; i++)
    if (fl_argument_is_buffer (fl_launch_argument (fl_case_launch (work, 0), i)) &&
        !fl_slot_is_input (fl_signature_slot (signature, i)))
      return FALSE;
  return fl_case_find_facts (work, NULL).has_volatiles;
}

static GStrv
add_types (FlDraft *draft, const FlSignature *signature)
{
  g_autoptr (GStrvBuilder) unwritten = g_strv_builder_new ();
  gboolean typed[FL_MAX_BUFFERS] = { 0 }, may_change[FL_MAX_BUFFERS] = { 0 };
  FlLaunch *launch = fl_case_launch (draft->work, 0);
  gboolean only_waits = may_only_wait (draft->work, signature);

  for (guint i = 0; i < launch->arguments->len; i++) {
    FlArgument *argument = fl_launch_argument (launch, i);
    const FlSlot *slot = fl_signature_slot (signature, i);

    type_argument (argument, slot);
    if (!fl_argument_is_buffer (argument))
      continue;
    may_change[argument->buffer] |= only_waits ? !slot->read_only : !fl_slot_is_input (slot);
    if (!typed[argument->buffer])
      type_buffer (draft, fl_case_buffer (draft->work, argument->buffer), slot, launch);
    typed[argument->buffer] = TRUE;
  }
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (draft->work, i);
    const char *details;

    if (!may_change[i]) {
      buffer->use = FL_USE_INPUT;
      fl_recipe_set_text (fl_draft_get_recipe (draft, buffer, FL_PLANE_RECORDED), NULL);
    }
    if (buffer->use == FL_USE_INPUT &&
        fl_recipe_split (fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS)->text, &details) ==
            FL_RECIPE_UNWRITTEN)
      g_strv_builder_add (unwritten, buffer->name);
  }
  return g_strv_builder_end (unwritten);
}

GStrv
fl_captured_case_add_types (const char *path, const FlBuilder *builder, GError **error)
{
  g_autoptr (GPtrArray) drafts = fl_load (path, NULL, fl_inspect, (gpointer) builder, error);
  FlDraft *draft = drafts != NULL ? g_ptr_array_index (drafts, 0) : NULL;
  g_autoptr (GPtrArray) signatures = NULL;
  const FlSignature *signature;
  GStrv unwritten;

  if (draft == NULL || draft->work->launches->len != 1)
    return NULL;
  signatures = fl_inspect (draft, (gpointer) builder, error);
  if (signatures == NULL)
    return NULL;
  signature = fl_signatures_find (signatures, fl_case_launch (draft->work, 0)->kernel, error);
  if (signature == NULL || !signature->described ||
      signature->slots->len != fl_case_launch (draft->work, 0)->arguments->len)
    return NULL;
  unwritten = add_types (draft, signature);
  fl_draft_save (draft, path, error);
  return unwritten;
}
