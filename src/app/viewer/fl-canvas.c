#include "fl-canvas.h"

#include "fl-buffer-frame.h"
#include "fl-camera.h"
#include "fl-guides.h"
#include "fl-presenter.h"
#include "fl-properties.h"
#include "fl-wake.h"
#include "fl-widgets.h"

#include <math.h>

#define SPLIT_GAP 2
#define LONG_STRIDE 16
#define ZOOM_PER_NOTCH 1.25
#define SCROLL_PIXELS_PER_NOTCH 30

/* The pointer may wander this far and still be a click. */
#define CLICK_SLACK 4

typedef enum {
  DRAG_UNDECIDED,
  DRAG_PANS,
  DRAG_POINTS,
} Drag;

struct _FlCanvas {
  GtkWidget parent_instance;

  FlPresenter *presenter;
  GSource *painting_finished;
  FlPainting *painting;
  FlFrame *frame;
  FlSnapshotOptions look;
  FlGuideOptions guides;
  FlSelection selection;
  FlCamera camera;

  /* The next order waits until the last has been drawn, which paces painting to the screen. */
  gboolean outdated;
  gboolean awaiting_presenter;
  gboolean awaiting_draw;
  guint64 last_number_drawn;
  guint64 frames_drawn;

  gboolean pointer_inside;
  double pointer_x;
  double pointer_y;
  Drag drag;
  double dragged_x;
  double dragged_y;
  double pinched_scale;
};

G_DEFINE_FINAL_TYPE (FlCanvas, fl_canvas, GTK_TYPE_WIDGET)

static guint painted_signal, pointed_signal;

static int
get_scale (FlCanvas *self)
{
  return gtk_widget_get_scale_factor (GTK_WIDGET (self));
}

/* Values that were not compared have no CPU's side, and an empty diff would pass them. */
static FlView
get_view (FlCanvas *self)
{
  if (self->frame != NULL && !fl_frame_is_compared (self->frame))
    return FL_VIEW_DEVICE;
  return self->look.view;
}

static void
update_camera (FlCanvas *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));

  if (get_view (self) == FL_VIEW_SPLIT)
    width = (width - SPLIT_GAP) / 2;
  self->camera.width = get_scale (self) * width;
  self->camera.height = get_scale (self) * gtk_widget_get_height (GTK_WIDGET (self));
  self->camera.margin = get_scale (self) * FL_PROFILE_MARGIN;
}

/* Both halves of the split view show the same cells. */
static double
to_camera_x (FlCanvas *self, double x)
{
  double second_half =
      get_scale (self) * gtk_widget_get_width (GTK_WIDGET (self)) - self->camera.width;

  x *= get_scale (self);
  return get_view (self) == FL_VIEW_SPLIT && x >= second_half ? x - second_half : x;
}

static gboolean
find_pixel (FlCanvas *self, double x, double y, FlPixel *pixel)
{
  return self->frame != NULL && fl_camera_find_cell (&self->camera, to_camera_x (self, x),
                                                     y * get_scale (self), &pixel->x, &pixel->y);
}

static void
place_order (FlCanvas *self)
{
  FlPaintOrder order = {
    .frame = self->frame,
    .heatmap = self->look.heatmap,
    .view = get_view (self),
    .strength = self->look.strength,
  };

  if (!self->outdated || self->awaiting_presenter || self->awaiting_draw || self->frame == NULL ||
      self->camera.width <= 0 || self->camera.height <= 0)
    return;

  order.viewport = fl_camera_get_viewport (&self->camera);
  order.selection = self->selection;
  order.guides = self->guides;
  order.scale_factor = get_scale (self);
  order.width = order.scale_factor * gtk_widget_get_width (GTK_WIDGET (self));
  order.hovering =
      self->pointer_inside && find_pixel (self, self->pointer_x, self->pointer_y, &order.hovered);
  fl_presenter_order (self->presenter, &order);
  self->outdated = FALSE;
  self->awaiting_presenter = TRUE;
}

static void
repaint (FlCanvas *self)
{
  update_camera (self);
  self->outdated = TRUE;
  place_order (self);
}

static gboolean
on_painting_finished (gpointer data)
{
  FlCanvas *self = data;
  g_autoptr (FlPainting) painting = fl_presenter_take (self->presenter);

  self->awaiting_presenter = FALSE;
  if (painting != NULL && self->frame != NULL &&
      painting->order.frame->simulation == self->frame->simulation) {
    g_clear_pointer (&self->painting, fl_painting_free);
    self->painting = g_steal_pointer (&painting);
    self->awaiting_draw = TRUE;
    /* From now on the selection follows that cell, even if it moves as a particle does. */
    if (self->selection.by_pixel &&
        self->painting->order.selection.serial == self->selection.serial)
      self->selection =
          (FlSelection){ .serial = self->selection.serial,
                         .address = fl_cell_get_address (&self->painting->selected_cell) };
    gtk_widget_queue_draw (GTK_WIDGET (self));
    g_signal_emit (self, painted_signal, 0);
  }
  place_order (self);
  return G_SOURCE_CONTINUE;
}

static void
fl_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FlCanvas *self = FL_CANVAS (widget);
  g_autoptr (cairo_t) cr = NULL;

  self->awaiting_draw = FALSE;
  place_order (self);
  if (self->painting == NULL)
    return;

  cr =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget),
                                                                gtk_widget_get_height (widget)));
  cairo_set_source_surface (cr, self->painting->surface, 0, 0);
  cairo_paint (cr);
  self->frames_drawn += self->painting->order.frame->number != self->last_number_drawn;
  self->last_number_drawn = self->painting->order.frame->number;
}

static void
fl_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  repaint (FL_CANVAS (widget));
}

static void
on_motion (FlCanvas *self, double x, double y)
{
  if (self->pointer_inside && x == self->pointer_x && y == self->pointer_y)
    return;
  self->pointer_inside = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  repaint (self);
}

static void
on_leave (FlCanvas *self)
{
  self->pointer_inside = FALSE;
  repaint (self);
}

static void
zoom_at_pointer (FlCanvas *self, double factor)
{
  if (self->frame == NULL)
    return;
  fl_camera_zoom (&self->camera, factor, to_camera_x (self, self->pointer_x),
                  self->pointer_y * get_scale (self));
  repaint (self);
}

static gboolean
on_scroll (FlCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE)
    dy /= SCROLL_PIXELS_PER_NOTCH;
  zoom_at_pointer (self, pow (ZOOM_PER_NOTCH, -dy));
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (FlCanvas *self)
{
  self->pinched_scale = 1;
}

static void
on_pinch (FlCanvas *self, double scale)
{
  zoom_at_pointer (self, scale / self->pinched_scale);
  self->pinched_scale = scale;
}

static void
emit_pointed (FlCanvas *self, GtkGestureDrag *gesture, FlPointerAction action)
{
  FlPixel pixel = { 0 };
  double x, y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  if (!find_pixel (self, x + self->dragged_x, y + self->dragged_y, &pixel) &&
      action != FL_POINTER_RELEASE)
    return;
  if (action == FL_POINTER_PRESS) {
    self->selection =
        (FlSelection){ .serial = self->selection.serial + 1, .by_pixel = TRUE, .pixel = pixel };
    repaint (self);
  }
  g_signal_emit (self, pointed_signal, 0, action, pixel.x, pixel.y);
}

static void
on_drag_begin (FlCanvas *self, double x, double y, GtkGestureDrag *gesture)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));

  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->dragged_x = 0;
  self->dragged_y = 0;
  self->drag = DRAG_UNDECIDED;
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) != GDK_BUTTON_PRIMARY ||
      (modifiers & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) != 0) {
    self->drag = DRAG_PANS;
  } else if (self->frame != NULL && self->frame->simulation->config.workload->drags) {
    self->drag = DRAG_POINTS;
    emit_pointed (self, gesture, FL_POINTER_PRESS);
  }
}

static void
on_drag_update (FlCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  if (self->frame == NULL || (self->drag == DRAG_UNDECIDED && hypot (dx, dy) < CLICK_SLACK))
    return;
  if (self->drag != DRAG_POINTS) {
    self->drag = DRAG_PANS;
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
    fl_camera_pan (&self->camera, (dx - self->dragged_x) * get_scale (self),
                   (dy - self->dragged_y) * get_scale (self));
    repaint (self);
  }
  self->dragged_x = dx;
  self->dragged_y = dy;
  if (self->drag == DRAG_POINTS)
    emit_pointed (self, gesture, FL_POINTER_DRAG);
}

static void
on_drag_end (FlCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "crosshair");
  if (self->drag == DRAG_UNDECIDED)
    emit_pointed (self, gesture, FL_POINTER_PRESS);
  if (self->drag != DRAG_PANS)
    emit_pointed (self, gesture, FL_POINTER_RELEASE);
}

/* @channel is as in an FlCellAddress. */
static void
select_cell (FlCanvas *self, const FlCell *cell, guint channel)
{
  FlPixel pixel = fl_cell_locate (cell, self->frame);

  self->selection =
      (FlSelection){ .serial = self->selection.serial + 1, .address = fl_cell_get_address (cell) };
  self->selection.address.channel = channel;
  fl_camera_reveal (&self->camera, pixel.x, pixel.y);
  repaint (self);
}

static gboolean
on_key_pressed (FlCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  int stride = modifiers & GDK_SHIFT_MASK ? LONG_STRIDE : 1;
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  FlCell cell;

  if (self->frame == NULL || (dx == 0 && dy == 0 && key != GDK_KEY_Escape))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Escape) {
    self->selection = (FlSelection){ .serial = self->selection.serial + 1 };
    repaint (self);
    return GDK_EVENT_STOP;
  }

  cell = fl_cell_find (self->frame, &self->look.heatmap, &self->selection.address);
  cell = fl_cell_move (self->frame, &cell, dx * stride, dy * stride);
  select_cell (self, &cell, 0);
  return GDK_EVENT_STOP;
}

static void
fl_canvas_dispose (GObject *object)
{
  FlCanvas *self = FL_CANVAS (object);

  g_clear_pointer (&self->frame, fl_frame_unref);
  g_clear_pointer (&self->presenter, fl_presenter_free);
  g_clear_pointer (&self->painting_finished, fl_wake_free);
  g_clear_pointer (&self->painting, fl_painting_free);

  G_OBJECT_CLASS (fl_canvas_parent_class)->dispose (object);
}

static void
fl_canvas_class_init (FlCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_canvas_dispose;
  widget_class->snapshot = fl_canvas_snapshot;
  widget_class->size_allocate = fl_canvas_size_allocate;

  painted_signal = fl_signal_new ("painted", FL_TYPE_CANVAS);
  pointed_signal = g_signal_new ("pointed", FL_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_UINT, G_TYPE_UINT);

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-canvas"));
  gtk_widget_class_bind_template_callback (widget_class, repaint);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
  gtk_widget_class_bind_template_callback (widget_class, on_leave);
  gtk_widget_class_bind_template_callback (widget_class, on_scroll);
  gtk_widget_class_bind_template_callback (widget_class, on_pinch_begin);
  gtk_widget_class_bind_template_callback (widget_class, on_pinch);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_end);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
fl_canvas_init (FlCanvas *self)
{
  self->painting_finished = fl_wake_new (on_painting_finished, self);
  self->presenter = fl_presenter_new (self->painting_finished);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "crosshair");
}

void
fl_canvas_set_frame (FlCanvas *self, FlFrame *frame)
{
  if (frame == self->frame)
    return;
  fl_frame_unref_later (self->frame);
  self->frame = frame != NULL ? fl_frame_ref (frame) : NULL;

  if (frame == NULL) {
    self->selection = (FlSelection){ .serial = self->selection.serial + 1 };
    fl_presenter_order (self->presenter, &(FlPaintOrder){ 0 });
    g_clear_pointer (&self->painting, fl_painting_free);
    gtk_widget_queue_draw (GTK_WIDGET (self));
    g_signal_emit (self, painted_signal, 0);
    return;
  }
  if (frame->simulation->picture_width != self->camera.picture_width ||
      frame->simulation->picture_height != self->camera.picture_height)
    self->camera = (FlCamera){ .picture_width = frame->simulation->picture_width,
                               .picture_height = frame->simulation->picture_height };
  repaint (self);
}

void
fl_canvas_set_options (FlCanvas *self, FlDisplayOptions *options)
{
  self->look = *fl_display_options_get_look (options);
  self->guides = *fl_display_options_get_guides (options);
  repaint (self);
}

void
fl_canvas_select_wrong (FlCanvas *self, int direction)
{
  FlCell cell;

  if (self->frame == NULL)
    return;
  cell = fl_cell_find (self->frame, &self->look.heatmap, &self->selection.address);
  cell = fl_cell_find_wrong (self->frame, &self->look.heatmap, &cell, direction);
  if (cell.check != NULL)
    select_cell (self, &cell, 0);
}

void
fl_canvas_select (FlCanvas *self, const FlCellAddress *address)
{
  FlCell cell;

  if (self->frame == NULL)
    return;
  cell = fl_cell_find (self->frame, &self->look.heatmap, address);
  if (cell.check != NULL)
    select_cell (self, &cell, address->channel);
}

void
fl_canvas_zoom (FlCanvas *self, double factor)
{
  if (factor == 0 || self->frame == NULL)
    self->camera.zoom = 0;
  else
    fl_camera_zoom (&self->camera, factor, self->camera.width / 2.0, self->camera.height / 2.0);
  repaint (self);
}

const FlPainting *
fl_canvas_get_painting (FlCanvas *self)
{
  return self->painting;
}

guint64
fl_canvas_count_frames_drawn (FlCanvas *self)
{
  return self->frames_drawn;
}
