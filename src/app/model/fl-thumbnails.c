#include "fl-thumbnails.h"

#include "fl-buffer-frame.h"
#include "fl-later.h"
#include "fl-texture.h"

#define MOST_KEPT 256

struct _FlThumbnails {
  GObject parent_instance;

  FlTraceCases *cases;
  GQueue wanted; /* Of FlLaunchItem, like the next; each holds references. */
  GQueue drawn;  /* The oldest comes first. */
  gboolean is_drawing;
};

G_DEFINE_FINAL_TYPE (FlThumbnails, fl_thumbnails, G_TYPE_OBJECT)

/* It holds references. The thread uses only the last three. */
typedef struct {
  FlThumbnails *thumbnails;
  FlLaunchItem *item;
  FlTraceCases *cases;
  const FlTraceLaunch *launch;
  GdkTexture *texture;
} Drawing;

static void draw_next (FlThumbnails *self);

static void
draw_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Drawing *drawing = data;
  g_auto (FlLaunchCase) launch_case = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (FlFrame) frame = NULL;

  if (!fl_trace_cases_read (drawing->cases, drawing->launch, &launch_case, &error))
    g_debug ("Launch %u has no thumbnail: %s", drawing->launch->index, error->message);
  else
    frame = fl_recorded_frame_new (launch_case.test, drawing->launch->device);
  if (frame != NULL && frame->checks->len > 0)
    drawing->texture = fl_thumbnail_draw (frame, FL_LAUNCH_THUMBNAIL_SIDE);
  g_task_return_boolean (task, TRUE);
}

static void
remove_item (GQueue *queue, FlLaunchItem *item)
{
  if (g_queue_remove (queue, item))
    g_object_unref (item);
}

static void
remember (FlThumbnails *self, FlLaunchItem *item, GdkTexture *texture)
{
  g_autoptr (FlLaunchItem) oldest = NULL;

  fl_launch_item_set_thumbnail (item, texture);
  g_queue_push_tail (&self->drawn, g_object_ref (item));
  if (self->drawn.length <= MOST_KEPT)
    return;
  oldest = g_queue_pop_head (&self->drawn);
  fl_launch_item_set_thumbnail (oldest, NULL);
}

static void
on_drawn (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Drawing *drawing = data;
  g_autoptr (FlThumbnails) self = drawing->thumbnails;
  g_autoptr (FlLaunchItem) item = drawing->item;
  g_autoptr (GdkTexture) texture = drawing->texture;
  gboolean is_current = self->cases != NULL && fl_trace_cases_get_trace (self->cases) ==
                                                   fl_trace_cases_get_trace (drawing->cases);

  self->is_drawing = FALSE;
  if (is_current && texture != NULL && fl_launch_item_get_thumbnail (item) == NULL)
    remember (self, item, texture);
  fl_clear_later (&drawing->cases, fl_trace_cases_unref);
  draw_next (self);
}

static void
draw_next (FlThumbnails *self)
{
  g_autoptr (GTask) task = NULL;
  Drawing *drawing;

  if (self->is_drawing || self->cases == NULL || self->wanted.length == 0)
    return;
  self->is_drawing = TRUE;
  drawing = g_new0 (Drawing, 1);
  drawing->thumbnails = g_object_ref (self);
  drawing->item = g_queue_pop_head (&self->wanted);
  drawing->cases = fl_trace_cases_ref (self->cases);
  drawing->launch = fl_launch_item_get_launch (drawing->item);
  task = g_task_new (NULL, NULL, on_drawn, drawing);
  g_task_set_task_data (task, drawing, NULL);
  g_task_run_in_thread (task, draw_in_thread);
}

void
fl_thumbnails_set_cases (FlThumbnails *self, FlTraceCases *cases)
{
  gboolean is_same_trace =
      cases != NULL && self->cases != NULL &&
      fl_trace_cases_get_trace (cases) == fl_trace_cases_get_trace (self->cases);

  if (!is_same_trace) {
    g_queue_clear_full (&self->wanted, g_object_unref);
    g_queue_clear_full (&self->drawn, g_object_unref);
  }
  fl_clear_later (&self->cases, fl_trace_cases_unref);
  self->cases = cases != NULL ? fl_trace_cases_ref (cases) : NULL;
}

void
fl_thumbnails_request (FlThumbnails *self, FlLaunchItem *item)
{
  /* One that is in sight again must not be the next to be dropped. */
  if (g_queue_remove (&self->drawn, item))
    g_queue_push_tail (&self->drawn, item);
  if (fl_launch_item_get_thumbnail (item) != NULL || g_queue_find (&self->wanted, item) != NULL)
    return;
  g_queue_push_tail (&self->wanted, g_object_ref (item));
  draw_next (self);
}

void
fl_thumbnails_withdraw (FlThumbnails *self, FlLaunchItem *item)
{
  remove_item (&self->wanted, item);
}

void
fl_thumbnails_keep (FlThumbnails *self, FlLaunchItem *item, GdkTexture *thumbnail)
{
  fl_launch_item_set_thumbnail (item, thumbnail);
  remove_item (&self->wanted, item);
  remove_item (&self->drawn, item);
}

static void
fl_thumbnails_finalize (GObject *object)
{
  fl_thumbnails_set_cases (FL_THUMBNAILS (object), NULL);

  G_OBJECT_CLASS (fl_thumbnails_parent_class)->finalize (object);
}

static void
fl_thumbnails_class_init (FlThumbnailsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fl_thumbnails_finalize;
}

static void
fl_thumbnails_init (FlThumbnails *self)
{
}
