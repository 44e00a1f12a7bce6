#include "fl-step-row.h"

#include "fl-properties.h"
#include "fl-step-words.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define INDENT_PIXELS 7
#define MOST_INDENTS 4

/* With the gap before it, this is as wide as a row's own value. */
#define VALUE_CHARACTERS 8

struct _FlStepRow {
  GtkListBoxRow parent_instance;

  const FlStory *story;
  FlStoryRow row;

  GtkWidget *fold_button;
  GtkLabel *fold_line;
  GtkImage *fold_icon;
  GtkLabel *fold_title;
  GtkWidget *values;
  GtkLabel *line;
  GtkLabel *name;
  GtkLabel *device;
  GtkLabel *cpu;
  GtkBox *details;
};

G_DEFINE_FINAL_TYPE (FlStepRow, fl_step_row, GTK_TYPE_LIST_BOX_ROW)

static guint pressed_signal;

static void
on_pressed (FlStepRow *self)
{
  g_signal_emit (self, pressed_signal, 0);
}

static char *
format_side (const FlStoryStep *step, FlSide side, guint lane, gboolean is_exact)
{
  char *value = fl_story_step_format (step, side, (int) lane, is_exact);

  if (side == FL_SIDE_CPU && step->is_undefined)
    fl_text_take (&value, g_strdup (_ ("undefined")));
  return value != NULL ? value : g_strdup ("–");
}

/* A row has room for one lane: one that differs or is a NaN, or else the cell's own. */
static guint
choose_lane (const FlStoryStep *step, const FlStory *story)
{
  int nan = fl_story_step_find_nan (step, story->nan_side);
  guint lane = story->component < step->site->lanes ? story->component : 0;

  fl_story_step_compare (step, &lane);
  return nan >= 0 ? (guint) nan : lane;
}

static void
show_step (FlStepRow *self, const char *title, const char *line)
{
  const FlStoryStep *step = self->row.step;
  FlStepDifference difference = fl_story_step_compare (step, NULL);
  gboolean is_wrong = fl_story_is_step_wrong (self->story, step);
  guint lane = choose_lane (step, self->story);
  g_autofree char *lane_name = fl_story_step_name_lane (step, lane);
  g_autofree char *name = g_strconcat (title, lane_name, NULL);
  g_autofree char *device = format_side (step, FL_SIDE_DEVICE, lane, FALSE);
  g_autofree char *cpu = format_side (step, FL_SIDE_CPU, lane, FALSE);
  g_autofree char *spoken = g_strdup_printf (
      _ ("Line %1$s: %2$s is %3$s on the device and %4$s on the CPU"), line, name, device, cpu);

  gtk_label_set_label (self->name, name);
  gtk_label_set_label (self->device, device);
  gtk_label_set_label (self->cpu, cpu);
  fl_widget_set_accessible_label (self, spoken);
  fl_widget_set_css_class (self, "cause", step == self->story->cause);
  fl_widget_set_css_class (self, "wrong", is_wrong);
  fl_widget_set_css_class (self, "slight", !is_wrong && difference != FL_STEP_SAME);
}

static void
show_fold (FlStepRow *self, const char *title)
{
  gboolean is_open = self->row.kind == FL_STORY_ROW_HEADING;

  gtk_label_set_label (self->fold_title, title);
  gtk_image_set_from_icon_name (self->fold_icon,
                                is_open ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->fold_button), GTK_ACCESSIBLE_STATE_EXPANDED,
                               is_open, -1);
  fl_widget_set_accessible_label (self->fold_button, title);
}

GtkWidget *
fl_step_row_new (const FlStory *story, const FlStoryRow *row)
{
  FlStepRow *self = g_object_new (FL_TYPE_STEP_ROW, NULL);
  const FlWatchSite *site = row->step->site;
  gboolean is_step = row->kind == FL_STORY_ROW_STEP;
  gboolean folds = row->kind == FL_STORY_ROW_HEADING || row->kind == FL_STORY_ROW_FOLD;
  int indent = INDENT_PIXELS * (int) MIN (row->depth, MOST_INDENTS);
  g_autofree char *title = fl_story_row_get_title (row, story);
  g_autofree char *line = fl_format_line (site->file, site->line, site->in_main_source);
  g_autofree char *number = g_strdup_printf ("%u", site->line);

  self->story = story;
  self->row = *row;
  gtk_label_set_label (folds ? self->fold_line : self->line, number);
  gtk_widget_set_margin_start (folds ? GTK_WIDGET (self->fold_icon) : GTK_WIDGET (self->name),
                               indent);
  gtk_widget_set_visible (self->values, is_step);
  gtk_widget_set_visible (self->fold_button, folds);
  gtk_list_box_row_set_selectable (GTK_LIST_BOX_ROW (self), is_step);
  gtk_widget_set_focusable (GTK_WIDGET (self), is_step);
  if (is_step) {
    show_step (self, title, line);
  } else if (folds) {
    show_fold (self, title);
  } else {
    gtk_box_append (self->details, fl_sentence_new (title));
    gtk_widget_set_visible (GTK_WIDGET (self->details), TRUE);
  }
  return GTK_WIDGET (self);
}

const FlStoryRow *
fl_step_row_get_row (FlStepRow *self)
{
  return &self->row;
}

/* Takes over @taken, which may be NULL. */
static GtkWidget *
make_label (char *taken, float xalign)
{
  g_autofree char *text = taken;

  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", xalign, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "visible", text != NULL, NULL);
}

static void
attach (GtkGrid *grid, char *taken, int column, int row)
{
  GtkWidget *label = make_label (taken, column > 0 ? 1 : 0);

  gtk_widget_set_hexpand (label, column == 1);
  if (column == 2)
    gtk_label_set_width_chars (GTK_LABEL (label), VALUE_CHARACTERS);
  gtk_grid_attach (grid, label, column, row, 1, 1);
}

/* All lanes with all their digits. Two numbers of 64 bits do not fit side by side. */
static GtkWidget *
make_lanes (const FlStoryStep *step)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 8, NULL);
  gboolean is_long = fl_element_size (step->site->element) == sizeof (guint64);

  gtk_widget_add_css_class (GTK_WIDGET (grid), "numeric");
  for (int lane = 0; lane < (int) step->site->lanes; lane++) {
    g_autofree char *name = fl_story_step_name_lane (step, lane);
    int row = 2 * lane;

    attach (grid, format_side (step, FL_SIDE_DEVICE, lane, TRUE), 1, row);
    if (is_long) {
      attach (grid, g_strconcat (_ ("Device"), name, NULL), 0, row);
      attach (grid, g_strconcat (_ ("CPU"), name, NULL), 0, row + 1);
      attach (grid, format_side (step, FL_SIDE_CPU, lane, TRUE), 1, row + 1);
    } else {
      attach (grid, g_strdup (name), 0, row);
      attach (grid, format_side (step, FL_SIDE_CPU, lane, TRUE), 2, row);
    }
  }
  return GTK_WIDGET (grid);
}

static void
add_link (FlStepRow *self)
{
  g_autofree char *origin = fl_story_step_describe_origin (self->row.step, self->story);
  GtkWidget *button;

  if (origin == NULL)
    return;
  button = g_object_new (GTK_TYPE_BUTTON, "child", make_label (g_strdup (origin), 0), NULL);
  gtk_widget_add_css_class (button, "link");
  fl_widget_set_accessible_label (button, origin);
  fl_connect (button, "clicked", on_pressed, self);
  gtk_box_append (self->details, button);
}

static void
fill_details (FlStepRow *self)
{
  const FlStoryStep *step = self->row.step;
  const FlWatchSite *site = step->site;
  GtkWidget *expression = make_label (g_strdup (site->name), 0);

  gtk_widget_add_css_class (expression, "monospace");
  gtk_box_append (self->details, expression);
  if (!site->in_main_source)
    gtk_box_append (self->details, make_label (fl_format_line (site->file, site->line, FALSE), 0));
  if (site->lanes > 1 || (fl_element_is_float (site->element) && !step->is_undefined))
    gtk_box_append (self->details, make_lanes (step));
  /* The story's conclusions have said what is wrong with its cause. */
  if (step != self->story->cause)
    gtk_box_append (self->details, make_label (fl_story_step_describe_finding (step), 0));
  add_link (self);
}

void
fl_step_row_show_details (FlStepRow *self, gboolean are_shown)
{
  if (are_shown && gtk_widget_get_first_child (GTK_WIDGET (self->details)) == NULL)
    fill_details (self);
  gtk_widget_set_visible (GTK_WIDGET (self->details), are_shown);
}

static void
fl_step_row_dispose (GObject *object)
{
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_STEP_ROW);

  G_OBJECT_CLASS (fl_step_row_parent_class)->dispose (object);
}

static void
fl_step_row_class_init (FlStepRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_step_row_dispose;
  pressed_signal = fl_signal_new ("pressed", FL_TYPE_STEP_ROW);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-step-row"));
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, fold_button);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, fold_line);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, fold_icon);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, fold_title);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, values);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, line);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, name);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, device);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, cpu);
  gtk_widget_class_bind_template_child (widget_class, FlStepRow, details);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
}

static void
fl_step_row_init (FlStepRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
