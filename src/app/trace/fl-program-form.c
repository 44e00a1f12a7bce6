#include "fl-program-form.h"

#include "fl-choose.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlProgramForm {
  AdwBin parent_instance;

  GtkEditable *program_row;
  GtkEditable *arguments_row;
  GtkEditable *folder_row;
  GtkLabel *error_label;
  GtkWidget *back_button;
};

G_DEFINE_FINAL_TYPE (FlProgramForm, fl_program_form, ADW_TYPE_BIN)

void
fl_program_form_present (FlProgramForm *self, gboolean has_earlier)
{
  gtk_widget_set_visible (self->back_button, has_earlier);
  fl_label_update (self->error_label, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->program_row));
}

void
fl_program_form_show_error (FlProgramForm *self, const GError *error)
{
  fl_label_take (self->error_label, g_utf8_make_valid (error->message, -1));
}

/* No shell is there to do this. */
static char *
expand_home (const char *path)
{
  if (g_str_equal (path, "~") || g_str_has_prefix (path, "~/"))
    return g_strconcat (g_get_home_dir (), path + 1, NULL);
  return g_strdup (path);
}

/* NULL if the row is empty. */
static char *
read_path (GtkEditable *row)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (row)));

  return *text != '\0' ? expand_home (text) : NULL;
}

/* @folder is the working folder, or NULL. */
static gboolean
is_program (const char *name, const char *folder)
{
  g_autofree char *path = expand_home (name);
  g_autofree char *found = NULL;

  if (folder != NULL && strchr (path, '/') != NULL && !g_path_is_absolute (path))
    fl_text_take (&path, g_build_filename (folder, path, NULL));
  found = g_find_program_in_path (path);
  return found != NULL;
}

/* A command that was pasted whole: its arguments move to their own row. A name with a space in it
 * stays as it is if there is such a program, or if its first word names none. */
static void
split_pasted_command (FlProgramForm *self, const char *folder)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->program_row)));
  g_autofree char *first_word = g_strndup (text, strcspn (text, " \t"));
  const char *rest = text + strlen (first_word);
  g_autofree char *arguments = NULL;

  if (*rest == '\0' || is_program (text, folder) || !is_program (first_word, folder))
    return;
  arguments = g_strjoin (" ", rest, gtk_editable_get_text (self->arguments_row), NULL);
  gtk_editable_set_text (self->program_row, first_word);
  gtk_editable_set_text (self->arguments_row, g_strstrip (arguments));
}

static gboolean
add_arguments (FlProgramForm *self, GStrvBuilder *command, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_auto (GStrv) words = NULL;

  if (!g_shell_parse_argv (gtk_editable_get_text (self->arguments_row), NULL, &words, &cause))
    return cause->code == G_SHELL_ERROR_EMPTY_STRING ||
           fl_fail (error, FL_ERROR_INPUT, _ ("The arguments have a quote that is not closed."));
  for (guint i = 0; words[i] != NULL; i++) {
    g_autofree char *word = expand_home (words[i]);

    g_strv_builder_add (command, word);
  }
  return TRUE;
}

GStrv
fl_program_form_read (FlProgramForm *self, char **folder, GError **error)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *program = NULL;

  *folder = read_path (self->folder_row);
  split_pasted_command (self, *folder);
  program = read_path (self->program_row);
  if (program == NULL) {
    fl_fail (error, FL_ERROR_INPUT, _ ("Choose a program, or type its name."));
    return NULL;
  }
  g_strv_builder_add (command, program);
  if (!add_arguments (self, command, error))
    return NULL;
  return g_strv_builder_end (command);
}

static void
on_entered (FlProgramForm *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.record-program", NULL);
}

static void
on_chosen (const char *path, gpointer row)
{
  g_autofree char *text = path != NULL ? g_filename_display_name (path) : NULL;

  if (text != NULL)
    gtk_editable_set_text (row, text);
}

static void
on_choose_program (FlProgramForm *self)
{
  fl_choose_existing (GTK_WIDGET (self), _ ("Choose a Program"), GTK_FILE_CHOOSER_ACTION_OPEN,
                      on_chosen, self->program_row);
}

static void
on_choose_folder (FlProgramForm *self)
{
  fl_choose_existing (GTK_WIDGET (self), _ ("Choose a Working Folder"),
                      GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, on_chosen, self->folder_row);
}

static void
fl_program_form_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_PROGRAM_FORM);

  G_OBJECT_CLASS (fl_program_form_parent_class)->dispose (object);
}

static void
fl_program_form_class_init (FlProgramFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_program_form_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-program-form"));
  gtk_widget_class_bind_template_child (widget_class, FlProgramForm, program_row);
  gtk_widget_class_bind_template_child (widget_class, FlProgramForm, arguments_row);
  gtk_widget_class_bind_template_child (widget_class, FlProgramForm, folder_row);
  gtk_widget_class_bind_template_child (widget_class, FlProgramForm, error_label);
  gtk_widget_class_bind_template_child (widget_class, FlProgramForm, back_button);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_program);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_folder);
}

static void
fl_program_form_init (FlProgramForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
