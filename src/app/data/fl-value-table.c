#include "fl-value-table.h"

#include "fl-copy-values.h"
#include "fl-properties.h"
#include "fl-table-sheet-draw.h"
#include "fl-widgets.h"

#include <math.h>

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

struct _FlValueTable {
  GtkWidget parent_instance;

  GtkAdjustment *adjustments[2]; /* Indexed by GtkOrientation. */
  FlTableSheet *sheet;
  FlFrame *frame;
  const FlCheck *check;
  FlTableLook look;
  char *shape; /* Of the last buffer, even while there is none. */

  /* Cells, not places, since a row of numbers is wrapped anew when the width changes. Their checks
   * are NULL without a selection. */
  FlCell cursor;
  FlCell anchor;
  gboolean reveals_cursor;
  gboolean is_laid_out;
  gboolean is_laying_out;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (FlValueTable, fl_value_table, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static guint cursor_moved_signal;

static const FlTable *
get_table (FlValueTable *self)
{
  return fl_table_sheet_get_table (self->sheet);
}

/* The same row or column stays at the edge when their size changes. */
static void
configure (GtkAdjustment *adjustment, gint64 count, double step, double page)
{
  double step_before = gtk_adjustment_get_step_increment (adjustment);
  double value = step_before > 0 ? gtk_adjustment_get_value (adjustment) / step_before * step : 0;

  page = MAX (page, 1);
  gtk_adjustment_configure (adjustment, value, 0, MAX ((double) count * step, page), step, page,
                            page);
}

/* What is far away comes to the middle, among its neighbours. */
static void
reveal (GtkAdjustment *adjustment, gint64 position)
{
  double step = gtk_adjustment_get_step_increment (adjustment);
  double page = gtk_adjustment_get_page_size (adjustment);
  double start = (double) position * step;
  double middle = start + (step - page) / 2;

  if (fabs (middle - gtk_adjustment_get_value (adjustment)) > 1.5 * page)
    gtk_adjustment_set_value (adjustment, middle);
  else
    gtk_adjustment_clamp_page (adjustment, start, start + step);
}

static gboolean
fill (FlValueTable *self)
{
  return fl_table_sheet_fill (
      self->sheet, gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL]),
      gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]));
}

/* It is not put off until an allocation: a scrollbar that came or went then would leave the window
 * half laid out. */
static void
lay_out (FlValueTable *self)
{
  GtkAdjustment *across = self->adjustments[GTK_ORIENTATION_HORIZONTAL];
  GtkAdjustment *down = self->adjustments[GTK_ORIENTATION_VERTICAL];
  const FlTableGeometry *geometry = fl_table_sheet_get_geometry (self->sheet);
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  gtk_widget_queue_draw (GTK_WIDGET (self));
  self->is_laid_out = self->check != NULL && across != NULL && down != NULL && width > 0;
  if (!self->is_laid_out)
    return;
  self->is_laying_out = TRUE;
  do {
    fl_table_sheet_lay_out (self->sheet, self->frame, self->check, &self->look, width, height);
    configure (across, get_table (self)->columns, geometry->column_width, width - geometry->left);
    configure (down, get_table (self)->rows, geometry->row_height, height - geometry->top);
    if (self->reveals_cursor && self->cursor.check != NULL) {
      FlTablePlace place = fl_table_locate (get_table (self), &self->cursor);

      reveal (across, place.column);
      reveal (down, place.row);
    }
  } while (!fill (self));
  self->reveals_cursor = FALSE;
  self->is_laying_out = FALSE;
}

static void
fl_value_table_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lay_out (FL_VALUE_TABLE (widget));
}

static void
on_scrolled (FlValueTable *self)
{
  if (self->is_laid_out && !self->is_laying_out && !fill (self))
    lay_out (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fl_value_table_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FlValueTable *self = FL_VALUE_TABLE (widget);
  FlTablePlace cursor;
  FlTablePlace anchor;

  if (!self->is_laid_out)
    return;
  cursor = fl_table_locate (get_table (self), &self->cursor);
  anchor = fl_table_locate (get_table (self), &self->anchor);
  fl_table_sheet_draw (self->sheet, snapshot, self->cursor.check != NULL ? &cursor : NULL, &anchor);
}

static void
fl_value_table_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS (fl_value_table_parent_class)->css_changed (widget, change);
  if (FL_VALUE_TABLE (widget)->sheet != NULL)
    fl_table_sheet_forget_font (FL_VALUE_TABLE (widget)->sheet);
  gtk_widget_queue_allocate (widget);
}

static void
move_cursor (FlValueTable *self, FlTablePlace place, gboolean extends)
{
  FlCell before = self->cursor;

  self->cursor = fl_table_find_nearest (get_table (self), place);
  if (!extends || before.check == NULL)
    self->anchor = self->cursor;
  self->reveals_cursor = TRUE;
  lay_out (self);
  if (before.check == NULL || before.index != self->cursor.index ||
      before.channel != self->cursor.channel)
    g_signal_emit (self, cursor_moved_signal, 0);
}

static void
on_drag_begin (FlValueTable *self, double x, double y, GtkEventController *gesture)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (gesture);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (self->is_laid_out)
    move_cursor (self, fl_table_sheet_pick (self->sheet, x, y), (modifiers & GDK_SHIFT_MASK) != 0);
}

static void
on_drag_update (FlValueTable *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;
  double y;

  if (gtk_gesture_drag_get_start_point (gesture, &x, &y) && self->is_laid_out)
    move_cursor (self, fl_table_sheet_pick (self->sheet, x + dx, y + dy), TRUE);
}

/* Returns FALSE for a key that moves nothing. */
static gboolean
follow_key (FlValueTable *self, guint key, gboolean with_control, FlTablePlace *place)
{
  const FlTable *table = get_table (self);
  GtkAdjustment *down = self->adjustments[GTK_ORIENTATION_VERTICAL];
  gint64 page =
      (gint64) (gtk_adjustment_get_page_size (down) / gtk_adjustment_get_step_increment (down));
  gint64 stride = with_control ? MAX (table->rows, table->columns) : 1;
  FlTablePlace step = { 0 };

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    step.column = key == GDK_KEY_Left ? -stride : stride;
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    step.row = key == GDK_KEY_Up ? -stride : stride;
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    step.row = key == GDK_KEY_Page_Up ? -page : page;
  else if (key == GDK_KEY_Home)
    step = (FlTablePlace){ .row = with_control ? -table->rows : 0, .column = -table->columns };
  else if (key == GDK_KEY_End)
    step = (FlTablePlace){ .row = with_control ? table->rows : 0, .column = table->columns };
  else
    return FALSE;

  /* The first arrow key selects the first value in sight. */
  if (self->cursor.check != NULL || ABS (step.row) + ABS (step.column) > 1)
    *place = (FlTablePlace){ place->row + step.row, place->column + step.column };
  return TRUE;
}

static gboolean
on_key_pressed (FlValueTable *self, guint key, guint code, GdkModifierType modifiers)
{
  const FlTableGeometry *geometry = fl_table_sheet_get_geometry (self->sheet);
  FlTablePlace place;

  if (!self->is_laid_out)
    return GDK_EVENT_PROPAGATE;
  if (self->cursor.check != NULL)
    place = fl_table_locate (get_table (self), &self->cursor);
  else
    place = fl_table_sheet_pick (self->sheet, geometry->left, geometry->top);
  if (!follow_key (self, key, (modifiers & GDK_CONTROL_MASK) != 0, &place))
    return GDK_EVENT_PROPAGATE;
  move_cursor (self, place, (modifiers & GDK_SHIFT_MASK) != 0);
  return GDK_EVENT_STOP;
}

static gboolean
on_select_all (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  FlValueTable *self = FL_VALUE_TABLE (widget);

  if (!self->is_laid_out)
    return FALSE;
  move_cursor (self, (FlTablePlace){ 0 }, FALSE);
  self->anchor = fl_table_find_nearest (get_table (self), (FlTablePlace){ G_MAXINT64, G_MAXINT64 });
  return TRUE;
}

static gboolean
on_copy (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  fl_value_table_copy (FL_VALUE_TABLE (widget));
  return TRUE;
}

void
fl_value_table_copy (FlValueTable *self)
{
  const FlTable *table = get_table (self);
  FlTablePlace corner = { 0 };
  FlTablePlace other_corner;

  if (!self->is_laid_out)
    return;
  other_corner = (FlTablePlace){ table->rows - 1, table->columns - 1 };
  if (self->cursor.check != NULL) {
    corner = fl_table_locate (table, &self->cursor);
    other_corner = fl_table_locate (table, &self->anchor);
  }
  fl_copy_values (GTK_WIDGET (self), self->frame, table, self->look.sides, corner, other_corner);
}

static void
follow_shape (FlValueTable *self, const FlBuffer *buffer)
{
  g_autofree char *shape = g_strdup_printf ("%u %u %u", buffer->width, buffer->height,
                                            fl_buffer_count_components (buffer));

  if (g_strcmp0 (shape, self->shape) == 0)
    return;
  fl_text_take (&self->shape, g_steal_pointer (&shape));
  self->cursor = (FlCell){ 0 };
  for (guint i = 0; i < G_N_ELEMENTS (self->adjustments); i++)
    if (self->adjustments[i] != NULL)
      gtk_adjustment_set_value (self->adjustments[i], 0);
}

void
fl_value_table_set_check (FlValueTable *self, FlFrame *frame, const FlCheck *check, FlView view)
{
  FlTableLook look = check != NULL ? fl_table_look_choose (frame, &check->diff, view) : self->look;
  gboolean has_same_look = memcmp (&look, &self->look, sizeof look) == 0;
  gboolean continues = check != NULL && self->check != NULL &&
                       frame->simulation == self->frame->simulation &&
                       g_str_equal (check->diff.buffer->role, self->check->diff.buffer->role);

  if (check == self->check && has_same_look)
    return;
  if (!continues || !has_same_look)
    fl_table_sheet_forget_widths (self->sheet);
  if (!has_same_look)
    self->reveals_cursor = TRUE;
  if (check != NULL)
    follow_shape (self, check->diff.buffer);
  fl_frame_unref_later (self->frame);
  self->frame = frame != NULL ? fl_frame_ref (frame) : NULL;
  self->check = check;
  self->look = look;
  if (self->cursor.check != NULL) {
    self->cursor.check = check;
    self->anchor.check = check;
  }
  lay_out (self);
}

void
fl_value_table_set_cursor (FlValueTable *self, const FlCell *cell)
{
  self->cursor = *cell;
  self->anchor = *cell;
  self->reveals_cursor = TRUE;
  lay_out (self);
}

FlCell
fl_value_table_get_cursor (FlValueTable *self)
{
  return self->cursor;
}

static void
fl_value_table_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, FL_VALUE_TABLE (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

/* The table asks for no size, so the policies make no difference. */
static void
fl_value_table_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FlValueTable *self = FL_VALUE_TABLE (object);
  GtkAdjustment **adjustment;

  if (id > PROP_VADJUSTMENT)
    return;
  adjustment = &self->adjustments[id - PROP_HADJUSTMENT];
  if (*adjustment != NULL)
    g_signal_handlers_disconnect_by_data (*adjustment, self);
  g_set_object (adjustment, g_value_get_object (value));
  if (*adjustment != NULL)
    fl_connect (*adjustment, "value-changed", on_scrolled, self);
}

static void
fl_value_table_finalize (GObject *object)
{
  FlValueTable *self = FL_VALUE_TABLE (object);

  g_clear_object (&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_clear_pointer (&self->sheet, fl_table_sheet_free);
  g_clear_pointer (&self->frame, fl_frame_unref);
  g_free (self->shape);

  G_OBJECT_CLASS (fl_value_table_parent_class)->finalize (object);
}

static void
fl_value_table_class_init (FlValueTableClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = fl_value_table_get_property;
  object_class->set_property = fl_value_table_set_property;
  object_class->finalize = fl_value_table_finalize;
  widget_class->size_allocate = fl_value_table_size_allocate;
  widget_class->snapshot = fl_value_table_snapshot;
  widget_class->css_changed = fl_value_table_css_changed;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  cursor_moved_signal = fl_signal_new ("cursor-moved", FL_TYPE_VALUE_TABLE);

  gtk_widget_class_add_binding (widget_class, GDK_KEY_a, GDK_CONTROL_MASK, on_select_all, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, on_copy, NULL);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-value-table"));
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_queue_draw);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
fl_value_table_init (FlValueTable *self)
{
  self->sheet = fl_table_sheet_new (GTK_WIDGET (self));
  gtk_widget_init_template (GTK_WIDGET (self));
}
