#include "fl-launch-rows.h"

#include "fl-case-arguments.h"
#include "fl-case-rows.h"

#include <glib/gi18n.h>

/* A longer name does not fit beside its value. */
#define MAX_SHORT_NAME_BYTES 14

static const FlCase *
get_case (const FlCaseField *field)
{
  return fl_document_get_state (field->document)->draft->work;
}

/* NULL if the parameter is not known. */
static const FlSlot *
find_slot (const FlCaseField *field, guint index)
{
  GPtrArray *signatures = fl_document_get_state (field->document)->signatures;
  const FlLaunch *launch = fl_case_launch (get_case (field), field->launch);
  const FlSignature *signature = NULL;

  if (signatures != NULL)
    signature = fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);
  if (signature == NULL || !signature->described || index >= signature->slots->len)
    return NULL;
  return fl_signature_slot (signature, index);
}

static gboolean
has_one_size (const FlCase *work)
{
  const FlLaunch *launch = fl_case_launch (work, 0);

  return work->launches->len == 1 && launch->line == 0 && launch->dimensions <= 2 &&
         work->buffers->len > 0 && fl_case_buffer (work, 0)->image.slices <= 1;
}

static void
add_size (GtkListBox *list, FlCaseField field, const char *key, const char *title,
          const char *tooltip)
{
  FlRowCaption caption = { .title = title, .tooltip = tooltip };

  field.kind = key != NULL ? FL_FIELD_LAUNCH : FL_FIELD_SIZE;
  field.key = key;
  gtk_list_box_append (list, GTK_WIDGET (fl_field_row_new_entry (field, caption)));
}

void
fl_launch_rows_add_sizes (GtkListBox *list, FlCaseField field)
{
  if (has_one_size (get_case (&field)))
    add_size (list, field, NULL, _ ("Size of the data"),
              _ ("Resizes the buffers and the launch together"));
  add_size (list, field, "global", _ ("Global size"), _ ("The work-items of the whole launch"));
  add_size (list, field, "local", _ ("Local size"),
            _ ("The work-items of one group, or “auto” to let the driver choose"));
}

/* An argument that is the whole of a buffer is chosen by name. A part of one has to be typed. */
static FlFieldRow *
buffer_argument_row_new (FlCaseField field, FlRowCaption caption)
{
  const FlCase *work = get_case (&field);
  g_autofree char *name = fl_case_field_read (&field);
  g_autoptr (GArray) names = g_array_new (TRUE, TRUE, sizeof (FlChoice));

  if (fl_case_find_buffer (work, name) < 0)
    return fl_field_row_new_entry (field, caption);
  for (guint i = 0; i < work->buffers->len; i++)
    g_array_append_val (names, ((FlChoice){ .id = fl_case_buffer (work, i)->name }));
  return fl_field_row_new_choice (field, caption, (FlChoice *) names->data);
}

static char *
describe_parameter (const FlArgument *argument, const FlSlot *slot)
{
  if (argument->kind == FL_ARGUMENT_LOCAL)
    /* Translators: this stands after an argument's name, in place of its type. */
    return g_strdup (_ ("bytes of local memory"));
  if (slot == NULL)
    return NULL;
  return g_strconcat (slot->type_name, slot->kind == FL_SLOT_BUFFER ? " *" : "", NULL);
}

static GtkWidget *
argument_row_new (FlCaseField field, const FlArgument *argument)
{
  const FlSlot *slot = find_slot (&field, field.index);
  g_autofree char *number = g_strdup_printf (_ ("Argument %u"), field.index);
  g_autofree char *detail = describe_parameter (argument, slot);
  gboolean is_value = argument->kind == FL_ARGUMENT_VALUE;
  FlRowCaption caption = { .title = slot != NULL ? slot->name : number,
                           .detail = detail,
                           .is_wide = is_value && argument->type.channels > 2 };

  caption.is_wide |= slot != NULL && strlen (slot->name) > MAX_SHORT_NAME_BYTES;
  field.parameter = slot != NULL ? g_intern_string (slot->name) : NULL;
  field.kind = FL_FIELD_ARGUMENT;
  if (argument->kind == FL_ARGUMENT_SAMPLER)
    field.kind = FL_FIELD_SAMPLER;
  else if (is_value && argument->type.fields != NULL)
    field.kind = FL_FIELD_MEMBER;

  if (field.kind != FL_FIELD_ARGUMENT)
    return fl_case_group_new (field, caption);
  if (fl_argument_is_buffer (argument))
    return GTK_WIDGET (buffer_argument_row_new (field, caption));
  return GTK_WIDGET (fl_field_row_new_entry (field, caption));
}

void
fl_launch_rows_add_arguments (GtkListBox *list, FlCaseField field)
{
  const FlCase *work = get_case (&field);
  const FlLaunch *launch = fl_case_launch (work, field.launch);

  for (field.index = 0; field.index < launch->arguments->len; field.index++) {
    const FlArgument *argument = fl_launch_argument (launch, field.index);
    /* With one launch, the list of buffers already says which it takes. */
    gboolean is_obvious = fl_argument_is_buffer (argument) && work->launches->len == 1;

    if (argument->kind != FL_ARGUMENT_NULL && !is_obvious)
      gtk_list_box_append (list, argument_row_new (field, argument));
  }
}

void
fl_launch_rows_describe (GString *outline, FlCaseField field)
{
  const FlCase *work = get_case (&field);
  const FlLaunch *launch = fl_case_launch (work, field.launch);

  g_string_append_printf (outline, "%s %u %d\n", launch->kernel, launch->program,
                          has_one_size (work));
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    const FlStruct *layout = argument->type.fields;
    const FlSlot *slot = find_slot (&field, i);

    g_string_append_printf (outline, "%d\n", argument->kind);
    if (slot != NULL)
      g_string_append_printf (outline, "%s %s\n", slot->name, slot->type_name);
    for (guint j = 0; layout != NULL && j < layout->n_fields; j++)
      g_string_append_printf (outline, "%s %d %u\n", layout->fields[j].name,
                              layout->fields[j].type.element, layout->fields[j].type.channels);
    if (fl_argument_is_buffer (argument)) {
      g_autofree char *text = fl_launch_format_argument (launch, work, i);

      g_string_append_printf (outline, "%s\n", text);
    }
  }
}
