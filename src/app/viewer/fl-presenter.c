#include "fl-presenter.h"

#include "fl-annotate.h"
#include "fl-scene.h"

struct _FlPresenter {
  GThread *thread;
  GSource *finished;
  GMutex lock;
  GCond ordered;
  gboolean closing;
  gboolean has_order;
  FlPaintOrder order;
  FlPainting *painting;

  /* The thread's own. Panning or hovering over one frame does not mark its cells again. */
  FlPaintOrder last;
  FlPicture *picture;
  FlPool *picture_pool;
  FlPool *surface_pool;
};

static void
renew_pool (FlPool **pool)
{
  g_clear_pointer (pool, fl_pool_close);
  *pool = fl_pool_new ();
}

/* A pool keeps a block of every size that it was ever asked for. */
static gboolean
needs_other_blocks (const FlPresenter *self, const FlFrame *frame, const FlSampling *sampling)
{
  return self->last.frame == NULL || self->last.frame->simulation != frame->simulation ||
         self->picture->sampling.columns != sampling->columns ||
         self->picture->sampling.rows != sampling->rows;
}

static void
update_picture (FlPresenter *self, const FlPaintOrder *order)
{
  FlSampling sampling = fl_scene_choose_sampling (order->frame, &order->viewport);
  gboolean needs_cpu = order->view == FL_VIEW_CPU || order->view == FL_VIEW_SPLIT;
  gboolean has_marks = order->frame == self->last.frame &&
                       fl_heatmap_options_equal (&order->heatmap, &self->last.heatmap);
  FlPicture *picture = NULL;

  if (has_marks && fl_sampling_equal (&sampling, &self->picture->sampling) &&
      (!needs_cpu || self->picture->cpu != NULL))
    return;
  if (needs_other_blocks (self, order->frame, &sampling))
    renew_pool (&self->picture_pool);

  if (has_marks)
    picture = fl_picture_copy_marks (self->picture);
  g_clear_pointer (&self->picture, fl_picture_unref);
  if (!has_marks)
    picture = fl_heatmap_mark (order->frame, &order->heatmap, self->picture_pool);
  picture->sampling = sampling;
  fl_heatmap_colour (picture, order->frame, &order->heatmap, needs_cpu, self->picture_pool);
  self->picture = picture;
}

static cairo_surface_t *
take_surface (FlPresenter *self, const FlPaintOrder *order)
{
  static const cairo_user_data_key_t block_key;
  cairo_surface_t *surface;
  GBytes *block;

  if (order->width != self->last.width || order->viewport.height != self->last.viewport.height)
    renew_pool (&self->surface_pool);
  block =
      fl_pool_take (self->surface_pool, (gsize) 4 * order->width * order->viewport.height, NULL);
  surface =
      cairo_image_surface_create_for_data (fl_block_data (block), CAIRO_FORMAT_RGB24, order->width,
                                           order->viewport.height, 4 * order->width);
  cairo_surface_set_user_data (surface, &block_key, block, (cairo_destroy_func_t) g_bytes_unref);
  return surface;
}

static void
find_selection (FlPainting *painting)
{
  const FlPaintOrder *order = &painting->order;
  FlCell cell = order->selection.by_pixel
                    ? fl_cell_at_pixel (order->frame, &order->heatmap, order->selection.pixel)
                    : fl_cell_find (order->frame, &order->heatmap, &order->selection.address);

  painting->selected_cell = cell;
  if (cell.check != NULL)
    painting->selected_pixel = fl_cell_locate (&cell, order->frame);
}

static FlPainting *
paint (FlPresenter *self, const FlPaintOrder *order)
{
  FlPainting *painting = g_new0 (FlPainting, 1);

  update_picture (self, order);
  painting->order = *order;
  painting->picture = fl_picture_ref (self->picture);
  painting->surface = take_surface (self, order);
  fl_frame_ref (order->frame);

  fl_view_draw (painting->surface, self->picture, order->view, order->strength, &order->viewport,
                TRUE);
  find_selection (painting);
  fl_annotate (painting);
  cairo_surface_set_device_scale (painting->surface, order->scale_factor, order->scale_factor);
  if (order->hovering)
    painting->hovered_cell = fl_cell_at_pixel (order->frame, &order->heatmap, order->hovered);
  return painting;
}

static void
forget_last (FlPresenter *self)
{
  g_clear_pointer (&self->last.frame, fl_frame_unref);
  g_clear_pointer (&self->picture, fl_picture_unref);
  g_clear_pointer (&self->picture_pool, fl_pool_close);
}

static gpointer
serve (gpointer data)
{
  FlPresenter *self = data;

  g_mutex_lock (&self->lock);
  while (!self->closing) {
    FlPaintOrder order = self->order;
    FlPainting *painting = NULL;

    if (!self->has_order) {
      g_cond_wait (&self->ordered, &self->lock);
      continue;
    }
    self->has_order = FALSE;
    self->order.frame = NULL;
    g_mutex_unlock (&self->lock);

    if (order.frame != NULL) {
      painting = paint (self, &order);
      g_clear_pointer (&self->last.frame, fl_frame_unref);
      self->last = order;
    } else {
      forget_last (self);
    }

    g_mutex_lock (&self->lock);
    g_clear_pointer (&self->painting, fl_painting_free);
    self->painting = painting;
    g_source_set_ready_time (self->finished, 0);
  }
  g_mutex_unlock (&self->lock);
  return NULL;
}

FlPresenter *
fl_presenter_new (GSource *finished)
{
  FlPresenter *self = g_new0 (FlPresenter, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->ordered);
  self->finished = g_source_ref (finished);
  self->thread = g_thread_new ("presenter", serve, self);
  return self;
}

void
fl_presenter_free (FlPresenter *self)
{
  g_mutex_lock (&self->lock);
  self->closing = TRUE;
  g_cond_signal (&self->ordered);
  g_mutex_unlock (&self->lock);
  g_thread_join (self->thread);

  forget_last (self);
  g_clear_pointer (&self->order.frame, fl_frame_unref);
  g_clear_pointer (&self->painting, fl_painting_free);
  g_clear_pointer (&self->surface_pool, fl_pool_close);
  g_source_unref (self->finished);
  g_cond_clear (&self->ordered);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
fl_presenter_order (FlPresenter *self, const FlPaintOrder *order)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  fl_frame_unref_later (self->order.frame);
  self->order = *order;
  if (order->frame != NULL)
    fl_frame_ref (order->frame);
  self->has_order = TRUE;
  g_cond_signal (&self->ordered);
}

FlPainting *
fl_presenter_take (FlPresenter *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_steal_pointer (&self->painting);
}
