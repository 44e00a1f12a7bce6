#include "fl-case-field.h"

#include "fl-beside.h"
#include "fl-case-keys.h"
#include "fl-recipe.h"
#include "fl-settings.h"
#include "fl-values.h"

#include <glib/gi18n.h>

#define MAX_SHOWN_RECIPE_BYTES 2000

static const FlDraft *
get_draft (const FlCaseField *self)
{
  return fl_document_get_state (self->document)->draft;
}

static const FlField *
find_member (const FlArgument *argument, const char *name)
{
  const FlStruct *layout = argument->type.fields;

  for (guint i = 0; layout != NULL && i < layout->n_fields; i++)
    if (g_str_equal (layout->fields[i].name, name))
      return &layout->fields[i];
  return NULL;
}

static gboolean
is_current_argument (const FlCaseField *self, const FlLaunch *launch)
{
  const FlArgument *argument;

  if (self->index >= launch->arguments->len)
    return FALSE;
  argument = fl_launch_argument (launch, self->index);
  if (self->kind == FL_FIELD_SAMPLER)
    return argument->kind == FL_ARGUMENT_SAMPLER;
  if (self->kind == FL_FIELD_MEMBER && self->key != NULL)
    return find_member (argument, self->key) != NULL;
  return self->kind != FL_FIELD_MEMBER || argument->type.fields != NULL;
}

gboolean
fl_case_field_is_current (const FlCaseField *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (state->serial != self->serial || state->drafts == NULL || state->file_text != NULL)
    return FALSE;
  if (self->kind == FL_FIELD_OPTIONS)
    return TRUE;
  if (self->kind == FL_FIELD_SIZE || self->kind == FL_FIELD_BUFFER)
    return self->index < state->draft->work->buffers->len;
  if (self->launch >= state->draft->work->launches->len)
    return FALSE;
  return self->kind == FL_FIELD_LAUNCH ||
         is_current_argument (self, fl_case_launch (state->draft->work, self->launch));
}

static FlProgram *
get_program (const FlCaseField *self, const FlCase *work)
{
  guint index = 0;

  if (self->launch < work->launches->len)
    index = fl_case_launch (work, self->launch)->program;
  return fl_case_program (work, index < work->programs->len ? index : 0);
}

static char *
read_recipe (const FlRecipe *recipe, const char *key)
{
  gboolean is_long = recipe->text != NULL && strlen (recipe->text) > MAX_SHOWN_RECIPE_BYTES;

  if (is_long || (recipe->text == NULL && recipe->values != NULL))
    return g_strdup (_ ("as given"));
  if (recipe->text == NULL && g_str_equal (key, "contents"))
    return g_strdup (fl_recipe_kinds[FL_RECIPE_UNWRITTEN].id);
  return g_strdup (recipe->text);
}

static char *
read_buffer_key (const FlDraft *draft, const FlBuffer *buffer, const char *key)
{
  const FlRecipe *recipe = fl_draft_find_recipe (draft, buffer, key);
  FlImageFormat format = buffer->image.format;

  if (recipe != NULL)
    return read_recipe (recipe, key);
  if (g_str_equal (key, "order"))
    return format.order != NULL ? g_strdup (format.order->name) : NULL;
  if (g_str_equal (key, "channel-type"))
    return format.type != NULL ? g_strdup (format.type->name) : NULL;
  if (g_str_equal (key, "tolerance") && buffer->allowance != FL_ALLOWANCE_TOLERANCE)
    return g_strdup ("exact");
  return fl_buffer_get_key (buffer, key);
}

static char *
read_sampler_key (FlSampler sampler, const char *key)
{
  if (g_str_equal (key, "coordinates"))
    return g_strdup (fl_coordinate_choices[sampler.normalized != FALSE].id);
  if (g_str_equal (key, "addressing"))
    return g_strdup (fl_addressing_choices[sampler.addressing].id);
  return g_strdup (fl_filter_choices[sampler.filter].id);
}

static char *
read_argument (const FlCaseField *self, const FlCase *work)
{
  const FlLaunch *launch = fl_case_launch (work, self->launch);
  const FlArgument *argument = fl_launch_argument (launch, self->index);
  g_autofree char *text = NULL;

  if (self->kind == FL_FIELD_SAMPLER)
    return read_sampler_key (argument->sampler, self->key);
  if (self->kind == FL_FIELD_MEMBER) {
    const FlField *member = find_member (argument, self->key);

    return fl_values_format (
        member->type, launch->values->data + argument->value_offset + member->offset_bytes, 1);
  }
  if (argument->type.fields != NULL)
    return fl_fields_format (argument->type.fields, launch->values->data + argument->value_offset);
  text = fl_launch_format_argument (launch, work, self->index);
  return g_strdup (g_strchug (text + strcspn (text, " ")));
}

/* NULL for a value that is at its default. */
static char *
read_value (const FlCaseField *self)
{
  const FlDraft *draft = get_draft (self);

  switch (self->kind) {
  case FL_FIELD_OPTIONS:
    return g_strdup (get_program (self, draft->work)->options->str);
  case FL_FIELD_SIZE:
    return fl_buffer_get_key (fl_case_buffer (draft->work, 0), "shape");
  case FL_FIELD_LAUNCH:
    return fl_launch_get_key (fl_case_launch (draft->work, self->launch), self->key);
  case FL_FIELD_BUFFER:
    return read_buffer_key (draft, fl_case_buffer (draft->work, self->index), self->key);
  default:
    return read_argument (self, draft->work);
  }
}

char *
fl_case_field_read (const FlCaseField *self)
{
  char *text = read_value (self);

  if (text != NULL)
    return text;
  return g_strdup (self->kind == FL_FIELD_LAUNCH ? "auto" : "");
}

/* One half of a format changes. The other follows if OpenCL has no such pair. */
static char *
combine_format (FlImageFormat old, const char *key, const char *name)
{
  gboolean is_order = g_str_equal (key, "order");
  const char *order = old.order != NULL ? old.order->name : "RGBA";
  const char *type = old.type != NULL ? old.type->name : "UNORM_INT8";
  FlImageFormat format;

  if (is_order)
    order = name;
  else
    type = name;
  if (fl_image_format_parse (order, type, &format, NULL))
    return fl_image_format_to_text (format);
  if (is_order)
    return g_strconcat (order, " UNORM_INT8", NULL);
  return g_strconcat (fl_image_format_parse ("RGB", type, &format, NULL) ? "RGB " : "RGBA ", type,
                      NULL);
}

static gboolean
write_buffer_key (FlDraft *draft, FlBuffer *buffer, const char *key, const char *text,
                  GError **error)
{
  g_autofree char *format = NULL;

  if (!g_str_equal (key, "order") && !g_str_equal (key, "channel-type"))
    return fl_draft_change_buffer (draft, buffer, key, text, error);
  format = combine_format (buffer->image.format, key, text);
  return fl_draft_change_buffer (draft, buffer, "format", format, error);
}

static gboolean
write_value (const FlCaseField *self, FlDraft *draft, const char *text, GError **error)
{
  g_autofree char *named = NULL;
  FlLaunch *launch;

  if (self->kind == FL_FIELD_OPTIONS) {
    g_string_assign (get_program (self, draft->work)->options, text);
    return TRUE;
  }
  if (self->kind == FL_FIELD_BUFFER)
    return write_buffer_key (draft, fl_case_buffer (draft->work, self->index), self->key, text,
                             error);
  launch = fl_case_launch (draft->work, self->launch);
  if (self->kind == FL_FIELD_LAUNCH) {
    /* The form has no row for it, so it must not hold the sizes to what the file said. */
    launch->stated_dimensions = 0;
    return fl_draft_change_launch (draft, launch, self->key, text, error);
  }
  if (self->kind == FL_FIELD_MEMBER)
    named = g_strconcat (self->key, "=", text, NULL);
  return fl_draft_set_argument (draft, launch, self->index, self->parameter,
                                named != NULL ? named : text, error);
}

/* The path of the file that @text names, if it is for an image's contents; or NULL. */
static char *
find_image_file (const FlCaseField *self, const char *text)
{
  const FlDraft *draft = get_draft (self);
  const char *name;

  if (self->kind != FL_FIELD_BUFFER || !g_str_equal (self->key, "contents") ||
      !fl_buffer_is_image (fl_case_buffer (draft->work, self->index)) ||
      fl_recipe_split (text, &name) != FL_RECIPE_FILE)
    return NULL;
  return fl_beside_find (draft, name);
}

gboolean
fl_case_field_write (const FlCaseField *self, const char *text, GError **error)
{
  g_autofree char *image_file = find_image_file (self, text);
  g_autoptr (FlDraft) draft = NULL;

  if (image_file != NULL) {
    fl_case_field_take_file (self, image_file);
    return TRUE;
  }
  if (self->kind == FL_FIELD_SIZE) {
    g_autofree char *setting = g_strconcat (".size=", text, NULL);

    fl_document_build (self->document, setting);
    return TRUE;
  }
  draft = fl_draft_copy (get_draft (self));
  if (!write_value (self, draft, text, error))
    return FALSE;
  fl_document_edit (self->document, g_steal_pointer (&draft));
  return TRUE;
}

void
fl_case_field_take_file (const FlCaseField *self, const char *path)
{
  const FlBuffer *buffer = fl_case_buffer (get_draft (self)->work, self->index);
  g_autofree char *setting = g_strdup_printf ("%s.%s=file %s", buffer->name, self->key, path);

  fl_document_build (self->document, setting);
}
