#include "fl-shown-launch.h"

#include "fl-buffer-frame.h"
#include "fl-comparer.h"
#include "fl-later.h"
#include "fl-properties.h"

/* Holding an arrow key in the list should not start a kernel for each row that is passed. */
#define SETTLE_MS 120

enum {
  PROP_ITEM = 1,
  PROP_DETAILS,
  PROP_FRAME,
  PROP_HAS_FRAME,
  PROP_HAS_WRONG_CELL,
  PROP_IS_COMPARED,
  PROP_HAS_CASE,
  PROP_BUSY,
  N_PROPS,
};

struct _FlShownLaunch {
  GObject parent_instance;

  FlTraceCases *cases;
  FlLaunchItem *item;
  FlLaunchDetails *details;
  FlFrame *compared; /* Of all its outputs, or NULL. */
  FlFrame *frame;

  gboolean is_reading;
  gboolean is_outdated; /* What is being read is no longer what is wanted. */
  FlComparer *comparer;
  guint settle_source;

  gboolean flags[N_PROPS]; /* The boolean properties. */
};

G_DEFINE_FINAL_TYPE (FlShownLaunch, fl_shown_launch, G_TYPE_OBJECT)

static GParamSpec *props[N_PROPS];
static guint result_changed_signal;

/* It holds references. The thread fills in what is missing. */
typedef struct {
  FlShownLaunch *shown;
  FlTraceCases *cases;
  const FlTraceLaunch *launch;
  FlLaunchDetails *details;
  FlFrame *compared;
  FlFrame *frame;
} Reading;

static void read_again (FlShownLaunch *self);

static void
set_flag (FlShownLaunch *self, guint id, gboolean value)
{
  fl_property_update_boolean (self, props[id], &self->flags[id], value);
}

static gboolean
is_comparing (FlShownLaunch *self)
{
  return self->comparer != NULL && fl_comparer_is_busy (self->comparer);
}

static void
update_flags (FlShownLaunch *self)
{
  const FlFrame *frame = self->frame;
  const FlTest *test = self->details != NULL ? self->details->test : NULL;
  gboolean is_working = self->is_reading || self->settle_source != 0 || is_comparing (self);

  set_flag (self, PROP_HAS_FRAME, frame != NULL);
  set_flag (self, PROP_HAS_WRONG_CELL, frame != NULL && frame->cells_wrong > 0);
  set_flag (self, PROP_IS_COMPARED, frame != NULL && fl_frame_is_compared (frame));
  set_flag (self, PROP_HAS_CASE, test != NULL && test->work->refusal == NULL);
  set_flag (self, PROP_BUSY, self->item != NULL && is_working);
}

static void
read_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Reading *reading = data;

  if (reading->details == NULL)
    reading->details = fl_launch_details_read (reading->cases, reading->launch);
  if (reading->details->absence == NULL && reading->compared != NULL)
    reading->frame = fl_frame_ref (reading->compared);
  else if (reading->details->absence == NULL)
    reading->frame = fl_recorded_frame_new (reading->details->test, reading->launch->device);
  g_task_return_boolean (task, TRUE);
}

static void
reading_free (Reading *reading)
{
  fl_trace_cases_unref (reading->cases);
  fl_launch_details_unref (reading->details);
  g_clear_pointer (&reading->compared, fl_frame_unref);
  g_clear_pointer (&reading->frame, fl_frame_unref);
  g_free (reading);
}

static void
set_details (FlShownLaunch *self, FlLaunchDetails *details)
{
  if (details == self->details)
    return;
  fl_clear_later (&self->details, fl_launch_details_unref);
  self->details = details != NULL ? fl_launch_details_ref (details) : NULL;
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_DETAILS]);
}

static void
set_frame (FlShownLaunch *self, FlFrame *frame)
{
  fl_frame_unref_later (self->frame);
  self->frame = frame != NULL ? fl_frame_ref (frame) : NULL;
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_FRAME]);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  Reading *reading = data;
  g_autoptr (FlShownLaunch) self = reading->shown;
  gboolean is_of_item = self->item != NULL && reading->cases == self->cases &&
                        reading->launch == fl_launch_item_get_launch (self->item);

  self->is_reading = FALSE;
  if (is_of_item)
    set_details (self, reading->details);
  if (self->is_outdated) {
    read_again (self);
  } else {
    set_frame (self, reading->frame);
  }
  update_flags (self);
  fl_clear_later (&reading, reading_free);
}

/* One reading at a time, since each may hold gigabytes. */
static void
read_again (FlShownLaunch *self)
{
  g_autoptr (GTask) task = NULL;
  Reading *reading;

  self->is_outdated = self->is_reading;
  if (self->is_reading || self->item == NULL)
    return;
  self->is_reading = TRUE;
  reading = g_new (Reading, 1);
  *reading = (Reading){
    .shown = g_object_ref (self),
    .cases = fl_trace_cases_ref (self->cases),
    .launch = fl_launch_item_get_launch (self->item),
    .details = self->details != NULL ? fl_launch_details_ref (self->details) : NULL,
    .compared = self->compared != NULL ? fl_frame_ref (self->compared) : NULL,
  };
  task = g_task_new (NULL, NULL, on_read, reading);
  g_task_set_task_data (task, reading, NULL);
  g_task_run_in_thread (task, read_in_thread);
}

/* A comparer that is idle is kept, with its references warm. */
static void
stop_comparing (FlShownLaunch *self)
{
  g_clear_handle_id (&self->settle_source, g_source_remove);
  if (is_comparing (self))
    g_clear_pointer (&self->comparer, fl_comparer_free);
}

void
fl_shown_launch_stop (FlShownLaunch *self)
{
  stop_comparing (self);
  update_flags (self);
}

void
fl_shown_launch_set_compared (FlShownLaunch *self, FlFrame *compared)
{
  stop_comparing (self);
  fl_frame_unref_later (self->compared);
  self->compared = fl_frame_ref (compared);
  read_again (self);
  update_flags (self);
}

/* A kernel with a race may give the CPU another answer each time, and the picture must not
 * contradict the list. */
static void
on_compared (FlFrame *frame, FlStatus status, gpointer data)
{
  FlShownLaunch *self = data;

  if (frame != NULL && status == fl_launch_item_get_status (self->item))
    fl_shown_launch_set_compared (self, frame);
  else
    g_debug ("Not showing a comparison that has come out as %s this time", fl_status_id (status));
  update_flags (self);
}

static gboolean
on_settled (gpointer data)
{
  FlShownLaunch *self = data;

  self->settle_source = 0;
  if (self->comparer == NULL)
    self->comparer = fl_comparer_new (self->cases, on_compared, self);
  fl_comparer_start (self->comparer, fl_launch_item_get_launch (self->item));
  return G_SOURCE_REMOVE;
}

static void
follow_result (FlShownLaunch *self)
{
  gboolean was_compared =
      self->item != NULL && fl_launch_item_get_status (self->item) <= FL_STATUS_MISMATCH;

  stop_comparing (self);
  fl_frame_unref_later (g_steal_pointer (&self->compared));
  if (was_compared)
    self->settle_source = g_timeout_add (SETTLE_MS, on_settled, self);
  read_again (self);
  update_flags (self);
  g_signal_emit (self, result_changed_signal, 0);
}

void
fl_shown_launch_set_item (FlShownLaunch *self, FlLaunchItem *item)
{
  if (item == self->item)
    return;
  if (self->item != NULL)
    g_signal_handlers_disconnect_by_data (self->item, self);
  g_set_object (&self->item, item);
  if (item != NULL)
    fl_connect (item, "changed", follow_result, self);
  set_details (self, NULL);
  set_frame (self, NULL);
  follow_result (self);
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_ITEM]);
}

void
fl_shown_launch_set_cases (FlShownLaunch *self, FlTraceCases *cases)
{
  g_clear_pointer (&self->comparer, fl_comparer_free);
  fl_clear_later (&self->cases, fl_trace_cases_unref);
  self->cases = cases != NULL ? fl_trace_cases_ref (cases) : NULL;
  /* With a driver's help, the buffers of a SPIR-V launch get names and types. */
  set_details (self, NULL);
  follow_result (self);
}

FlLaunchItem *
fl_shown_launch_get_item (FlShownLaunch *self)
{
  return self->item;
}

const FlLaunchDetails *
fl_shown_launch_get_details (FlShownLaunch *self)
{
  return self->details;
}

FlFrame *
fl_shown_launch_get_frame (FlShownLaunch *self)
{
  return self->frame;
}

static void
fl_shown_launch_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlShownLaunch *self = FL_SHOWN_LAUNCH (object);

  if (id == PROP_ITEM)
    g_value_set_object (value, self->item);
  else if (id == PROP_DETAILS)
    g_value_set_pointer (value, self->details);
  else if (id == PROP_FRAME)
    g_value_set_pointer (value, self->frame);
  else
    g_value_set_boolean (value, self->flags[id]);
}

static void
fl_shown_launch_dispose (GObject *object)
{
  fl_shown_launch_set_item (FL_SHOWN_LAUNCH (object), NULL);
  fl_shown_launch_set_cases (FL_SHOWN_LAUNCH (object), NULL);

  G_OBJECT_CLASS (fl_shown_launch_parent_class)->dispose (object);
}

static void
fl_shown_launch_class_init (FlShownLaunchClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_shown_launch_get_property;
  object_class->dispose = fl_shown_launch_dispose;

  props[PROP_ITEM] =
      g_param_spec_object ("item", NULL, NULL, FL_TYPE_LAUNCH_ITEM, FL_PARAM_READABLE);
  props[PROP_DETAILS] = g_param_spec_pointer ("details", NULL, NULL, FL_PARAM_READABLE);
  props[PROP_FRAME] = g_param_spec_pointer ("frame", NULL, NULL, FL_PARAM_READABLE);
  props[PROP_HAS_FRAME] = fl_param_spec_boolean ("has-frame");
  props[PROP_HAS_WRONG_CELL] = fl_param_spec_boolean ("has-wrong-cell");
  props[PROP_IS_COMPARED] = fl_param_spec_boolean ("is-compared");
  props[PROP_HAS_CASE] = fl_param_spec_boolean ("has-case");
  props[PROP_BUSY] = fl_param_spec_boolean ("busy");
  g_object_class_install_properties (object_class, N_PROPS, props);

  result_changed_signal = fl_signal_new ("result-changed", FL_TYPE_SHOWN_LAUNCH);
}

static void
fl_shown_launch_init (FlShownLaunch *self)
{
}
