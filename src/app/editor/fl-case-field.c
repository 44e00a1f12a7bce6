#include "fl-case-field.h"

#include "fl-beside.h"
#include "fl-case-keys.h"
#include "fl-lines.h"
#include "fl-recipe.h"
#include "fl-settings.h"
#include "fl-values.h"

#include <glib/gi18n.h>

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

gboolean
fl_case_field_is_editable (const FlCaseField *self)
{
  return fl_document_get_state (self->document)->report == NULL;
}

void
fl_case_field_follow (const FlCaseField *self, GCallback handler, gpointer receiver)
{
  static const char *const signals[] = { "edited", "working", "built" };

  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_object (self->document, signals[i], handler, receiver, G_CONNECT_SWAPPED);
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
read_buffer_key (const FlCaseField *self, const FlDraft *draft)
{
  const FlBuffer *buffer = fl_case_buffer (draft->work, self->index);
  const FlRecipe *recipe = fl_draft_find_recipe (draft, buffer, self->key);
  FlImageFormat format = buffer->image.format;

  if (recipe != NULL)
    return fl_recipe_read_part (recipe, buffer, self->part);
  if (g_str_equal (self->key, "tolerance"))
    return fl_tolerance_read_part (buffer, self->part);
  if (g_str_equal (self->key, "order"))
    return format.order != NULL ? g_strdup (format.order->name) : NULL;
  if (g_str_equal (self->key, "channel-type"))
    return format.type != NULL ? g_strdup (format.type->name) : NULL;
  return fl_buffer_get_key (buffer, self->key);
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
    return read_buffer_key (self, draft);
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

static guint
count_lanes (const FlBuffer *buffer)
{
  g_autoptr (GArray) lanes = fl_type_list_lanes (fl_buffer_get_type (buffer));

  return lanes->len;
}

char *
fl_case_field_describe_blank (const FlCaseField *self)
{
  const FlDraft *draft = get_draft (self);
  const FlBuffer *buffer;
  g_autofree char *kind = NULL;
  gulong count;

  if (self->kind == FL_FIELD_BUFFER &&
      (g_str_equal (self->key, "shape") || g_str_equal (self->key, "type")))
    return g_strdup (_ ("From the data"));
  if (self->part == FL_PART_GREATEST)
    return g_strdup (_ ("By type"));
  if (self->part != FL_PART_VALUES)
    return NULL;
  buffer = fl_case_buffer (draft->work, self->index);
  kind =
      fl_recipe_read_part (fl_draft_find_recipe (draft, buffer, self->key), buffer, FL_PART_KIND);
  if (g_str_equal (kind, fl_recipe_kinds[FL_RECIPE_VALUES].id))
    return g_strdup (_ ("Too many to show"));
  if (fl_draft_is_guessed (draft, buffer->name, "shape") && !fl_buffer_is_image (buffer))
    return g_strdup (_ ("Type the numbers"));
  count = fl_buffer_cells (buffer) * count_lanes (buffer);
  return g_strdup_printf (ngettext ("Type %lu number", "Type %lu numbers", count), count);
}

gboolean
fl_case_field_applies (const FlCaseField *self)
{
  const FlDraft *draft = get_draft (self);
  const FlBuffer *buffer;
  const FlRecipe *expected;

  if (self->kind != FL_FIELD_BUFFER)
    return TRUE;
  buffer = fl_case_buffer (draft->work, self->index);
  expected = fl_draft_get_recipe (draft, buffer, FL_PLANE_EXPECTED);
  if (buffer->use == FL_USE_OUTPUT)
    return TRUE;
  /* The case cannot run with these two, so the user must be able to take them away. */
  if (g_str_equal (self->key, "expected"))
    return expected->text != NULL || expected->values != NULL;
  if (g_str_equal (self->key, "feeds"))
    return buffer->feeds != NULL;
  return !g_str_equal (self->key, "tolerance");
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

/* A shape that was only guessed gives way to the number of values that the user has typed. */
static void
fit_shape_to_values (FlDraft *draft, FlBuffer *buffer, const char *values)
{
  g_autofree char *copy = g_strdup (values), *shape = NULL;
  guint n_lanes = count_lanes (buffer);
  char *rest = copy;
  gsize count = 0;

  if (fl_buffer_is_image (buffer) || !fl_draft_is_guessed (draft, buffer->name, "shape"))
    return;
  while (fl_next_word (&rest) != NULL)
    count++;
  if (n_lanes == 0 || count % n_lanes != 0)
    return;
  shape = count / n_lanes == fl_buffer_cells (buffer) ? fl_buffer_get_key (buffer, "shape")
                                                      : g_strdup_printf ("%zu", count / n_lanes);
  fl_draft_change_buffer (draft, buffer, "shape", shape, NULL);
}

static gboolean
write_recipe (const FlCaseField *self, FlDraft *draft, FlBuffer *buffer, const char *text,
              GError **error)
{
  const FlRecipe *recipe = fl_draft_find_recipe (draft, buffer, self->key);
  g_autofree char *whole = fl_recipe_replace_part (recipe, buffer, self->part, text, error);
  const char *unwritten = fl_recipe_kinds[FL_RECIPE_UNWRITTEN].id;

  if (whole == NULL)
    return FALSE;
  /* Expected values that are computed have no recipe. */
  if (g_str_equal (whole, unwritten) && !g_str_equal (self->key, "contents"))
    *whole = '\0';
  if (self->part == FL_PART_VALUES)
    fit_shape_to_values (draft, buffer, text);
  return fl_draft_change_buffer (draft, buffer, self->key, whole, error);
}

static gboolean
is_format (const FlCaseField *self)
{
  return self->kind == FL_FIELD_BUFFER &&
         (g_str_equal (self->key, "order") || g_str_equal (self->key, "channel-type"));
}

static gboolean
write_buffer_key (const FlCaseField *self, FlDraft *draft, const char *text, GError **error)
{
  FlBuffer *buffer = fl_case_buffer (draft->work, self->index);
  g_autofree char *whole = NULL;

  if (fl_draft_find_recipe (draft, buffer, self->key) != NULL)
    return write_recipe (self, draft, buffer, text, error);
  if (is_format (self)) {
    whole = combine_format (buffer->image.format, self->key, text);
    return fl_draft_change_buffer (draft, buffer, "format", whole, error);
  }
  if (g_str_equal (self->key, "tolerance")) {
    whole = fl_tolerance_replace_part (buffer, self->part, text, error);
    return whole != NULL && fl_draft_change_buffer (draft, buffer, self->key, whole, error);
  }
  return fl_draft_change_buffer (draft, buffer, self->key, text, error);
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
    return write_buffer_key (self, draft, text, error);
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

gboolean
fl_case_field_write (const FlCaseField *self, const char *text, GError **error)
{
  g_autoptr (FlDraft) draft = NULL;
  g_autofree char *path = NULL;

  /* “From the picture” and “For each cell” say how a case came, and cannot be chosen. */
  if (*text == '\0' && (is_format (self) || self->part == FL_PART_KIND))
    return TRUE;
  if (self->part == FL_PART_FILE && *text != '\0')
    path = fl_beside_find (get_draft (self), text);
  if (path != NULL) {
    fl_case_field_take_file (self, path);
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
