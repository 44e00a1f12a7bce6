#include "fl-launch-facts.h"

#include "fl-abridge.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#define NAME_WIDTH_CHARACTERS 20

struct _FlLaunchFacts {
  AdwBin parent_instance;

  int n_rows;

  AdwBin *content;
  GtkLabel *state;
  GtkGrid *grid;
};

G_DEFINE_FINAL_TYPE (FlLaunchFacts, fl_launch_facts, ADW_TYPE_BIN)

static GtkWidget *
make_origin (const FlLaunchFact *fact)
{
  g_autofree char *text = fl_abridge (fact->origin, FL_MOST_NAME_CHARACTERS);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0f, "ellipsize",
                                   PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button;

  if (fact->writer == 0) {
    gtk_widget_add_css_class (label, "dim-label");
    return label;
  }
  button = g_object_new (GTK_TYPE_BUTTON, "child", label, "halign", GTK_ALIGN_START, "css-classes",
                         (const char *[]){ "flat", "link", NULL }, NULL);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", fact->writer);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.show-launch");
  fl_widget_set_accessible_label (button, text);
  return button;
}

static void
add_facts (FlLaunchFacts *self, GArray *facts, const char *name_style)
{
  for (guint i = 0; i < facts->len; i++) {
    const FlLaunchFact *fact = &g_array_index (facts, FlLaunchFact, i);
    GtkWidget *name =
        g_object_new (GTK_TYPE_LABEL, "label", fact->name, "xalign", 0.0f, "yalign", 0.0f, NULL);
    GtkWidget *value = fl_sentence_new (fact->value);

    if (g_utf8_strlen (fact->name, -1) > NAME_WIDTH_CHARACTERS)
      g_object_set (name, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", NAME_WIDTH_CHARACTERS,
                    "max-width-chars", NAME_WIDTH_CHARACTERS, NULL);
    g_object_set (value, "hexpand", TRUE, "max-width-chars", 1, NULL);
    gtk_widget_add_css_class (name, name_style);
    gtk_grid_attach (self->grid, name, 0, self->n_rows, 1, 1);
    gtk_grid_attach (self->grid, value, 1, self->n_rows++, 1, 1);
    if (fact->origin != NULL)
      gtk_grid_attach (self->grid, make_origin (fact), 1, self->n_rows++, 1, 1);
  }
}

static void
show_details (FlLaunchFacts *self, GParamSpec *pspec, FlShownLaunch *shown)
{
  const FlLaunchDetails *details = fl_shown_launch_get_details (shown);
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->grid))) != NULL)
    gtk_grid_remove (self->grid, child);
  self->n_rows = 0;
  if (details == NULL)
    return;
  add_facts (self, details->arguments, "argument");
  add_facts (self, details->settings, "dim-label");
}

static void
show_state (FlLaunchFacts *self, FlShownLaunch *shown)
{
  FlLaunchItem *item = fl_shown_launch_get_item (shown);
  g_autofree char *state = item != NULL ? fl_launch_item_describe_state (item) : g_strdup ("");

  fl_label_take (self->state, fl_abridge (state, FL_MOST_SENTENCE_CHARACTERS));
}

void
fl_launch_facts_set_model (FlLaunchFacts *self, FlShownLaunch *shown)
{
  fl_connect (shown, "notify::details", show_details, self);
  fl_connect (shown, "result-changed", show_state, self);
}

static void
fl_launch_facts_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_LAUNCH_FACTS);

  G_OBJECT_CLASS (fl_launch_facts_parent_class)->dispose (object);
}

static void
fl_launch_facts_class_init (FlLaunchFactsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_launch_facts_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-launch-facts"));
  gtk_widget_class_bind_template_child (widget_class, FlLaunchFacts, content);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchFacts, state);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchFacts, grid);
}

static void
fl_launch_facts_init (FlLaunchFacts *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_bin_keep_narrow (self->content);
}
