#include "fl-shown-buffer.h"

#include "fl-buffer-frame.h"
#include "fl-properties.h"

#include <glib/gi18n.h>

/* A result that is no larger opens as numbers. So does any single cell. */
#define FEW_CELLS 64
#define FEW_VALUES 256

enum {
  PROP_FRAME = 1,
  PROP_CHOSEN,
  PROP_SHOWS_TABLE,
  PROP_HAS_VALUES,
  PROP_IS_COMPARED,
  PROP_HAS_BOTH_SIDES,
  N_PROPS,
};

struct _FlShownBuffer {
  GObject parent_instance;

  gboolean offers_whole;
  FlFrame *whole;
  FlFrame *frame;
  GArray *choices; /* FlBufferChoice, of the whole frame. */
  GtkStringList *labels;
  gboolean is_relabelling; /* A list that shows the labels then moves its selection by itself. */
  guint chosen;

  /* A buffer that is made on demand is made on a thread, while the frame before stays on show. */
  gboolean is_making;
  gboolean is_pending; /* The frame is not yet that of the chosen buffer. */

  /* What the user has asked for, and in which scenario, file or launch. */
  gboolean has_wish;
  FlBufferChoice wish;
  char *subject;
  gboolean wants_table[2]; /* For a large buffer, and for a few numbers. */

  gboolean flags[N_PROPS]; /* The boolean properties. */
};

G_DEFINE_FINAL_TYPE (FlShownBuffer, fl_shown_buffer, G_TYPE_OBJECT)

static GParamSpec *props[N_PROPS];

static const FlBufferChoice *
get_choice (FlShownBuffer *self, guint position)
{
  return &g_array_index (self->choices, FlBufferChoice, position);
}

static gboolean
shows_few_numbers (FlShownBuffer *self)
{
  const FlBuffer *buffer;
  gsize cells;

  if (self->choices->len == 0 || self->frame->simulation->config.workload->paint != NULL)
    return FALSE;
  buffer = fl_frame_get_main_check (self->frame)->diff.buffer;
  cells = fl_buffer_cells (buffer);
  /* A buffer of partial sums is often far longer than what the kernel writes of it. */
  if (fl_frame_is_compared (self->frame) && self->whole->checks->len == 1 &&
      self->whole->cells_checked > 0)
    cells = MIN (cells, self->whole->cells_checked);
  return cells == 1 ||
         (cells <= FEW_CELLS && cells * fl_buffer_count_components (buffer) <= FEW_VALUES);
}

static void
set_flag (FlShownBuffer *self, guint id, gboolean value)
{
  fl_property_update_boolean (self, props[id], &self->flags[id], value);
}

/* Between two runs they stay as they are, so that nothing blinks. */
static void
update_flags (FlShownBuffer *self)
{
  gboolean has_values = self->choices->len > 0;

  if (self->whole == NULL)
    return;
  set_flag (self, PROP_HAS_VALUES, has_values);
  set_flag (self, PROP_SHOWS_TABLE, has_values && self->wants_table[shows_few_numbers (self)]);
  set_flag (self, PROP_IS_COMPARED, self->frame == NULL || fl_frame_is_compared (self->frame));
  set_flag (self, PROP_HAS_BOTH_SIDES, has_values && self->flags[PROP_IS_COMPARED]);
}

static guint
find_worst_position (FlShownBuffer *self)
{
  for (guint i = 0; i < self->choices->len; i++)
    if (get_choice (self, i)->check != NULL && get_choice (self, i)->check->diff.cells_wrong > 0)
      return i;
  return 0;
}

static guint
find_position (FlShownBuffer *self)
{
  for (guint i = 0; self->has_wish && i < self->choices->len; i++)
    if (fl_buffer_choice_equal (get_choice (self, i), &self->wish))
      return i;
  return self->offers_whole ? 0 : find_worst_position (self);
}

typedef struct {
  FlFrame *whole;
  guint buffer;
} Request;

static void show_choice_after (FlShownBuffer *self, const FlFrame *earlier);

static void
make_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  FlFrame *frame = fl_buffer_frame_new_before (request->whole, request->buffer, NULL);

  fl_frame_unref (request->whole);
  g_task_return_pointer (task, frame, (GDestroyNotify) fl_frame_unref);
}

/* If the choice or the run has changed meanwhile, the frame is of no use, and another is made. */
static void
on_made (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FlShownBuffer) self = data;
  FlFrame *made = g_task_propagate_pointer (G_TASK (result), NULL);

  self->is_making = FALSE;
  if (self->is_pending)
    show_choice_after (self, made);
  fl_frame_unref_later (made);
}

static void
start_making (FlShownBuffer *self, guint buffer)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_made, g_object_ref (self));
  Request *request = g_new (Request, 1);

  *request = (Request){ .whole = fl_frame_ref (self->whole), .buffer = buffer };
  self->is_making = TRUE;
  g_task_set_task_data (task, request, g_free);
  g_task_run_in_thread (task, make_in_thread);
}

/* @earlier is as for fl_buffer_frame_new_before(). */
static FlFrame *
make_frame (FlShownBuffer *self, const FlFrame *earlier)
{
  const FlBufferChoice *choice;

  if (self->whole == NULL)
    return NULL;
  if (self->offers_whole && self->chosen == 0)
    return fl_frame_ref (self->whole);
  if (self->choices->len == 0)
    return NULL;
  choice = get_choice (self, self->chosen);
  if (choice->check != NULL)
    return fl_buffer_frame_new_after (self->whole, choice->check, earlier);
  if (!fl_buffer_frame_needs_making (self->whole, choice->buffer, earlier))
    return fl_buffer_frame_new_before (self->whole, choice->buffer, earlier);

  self->is_pending = TRUE;
  if (!self->is_making)
    start_making (self, choice->buffer);
  return fl_frame_ref (self->frame != NULL ? self->frame : self->whole);
}

static void
show_choice_after (FlShownBuffer *self, const FlFrame *earlier)
{
  gboolean was_pending = self->is_pending;
  guint chosen_before = self->chosen;
  FlFrame *frame_before = self->frame;

  if (self->whole != NULL)
    self->chosen = find_position (self);
  self->is_pending = FALSE;
  self->frame = make_frame (self, earlier);
  fl_frame_unref_later (frame_before);

  g_object_freeze_notify (G_OBJECT (self));
  update_flags (self);
  /* Those who follow the choice expect its frame. */
  if (self->chosen != chosen_before || (was_pending && !self->is_pending))
    g_object_notify_by_pspec (G_OBJECT (self), props[PROP_CHOSEN]);
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_FRAME]);
  g_object_thaw_notify (G_OBJECT (self));
}

static void
show_choice (FlShownBuffer *self)
{
  show_choice_after (self, self->frame);
}

static void
choose_position (FlShownBuffer *self, guint position)
{
  if (self->is_relabelling || position >= self->choices->len || position == self->chosen)
    return;
  self->has_wish = TRUE;
  self->wish = *get_choice (self, position);
  show_choice (self);
}

/* A list that is open must not be disturbed by each new frame. */
static void
update_labels (FlShownBuffer *self)
{
  guint old_count = g_list_model_get_n_items (G_LIST_MODEL (self->labels));
  g_auto (GStrv) labels = g_new0 (char *, self->choices->len + 1);
  gboolean is_same = old_count == self->choices->len;

  for (guint i = 0; i < self->choices->len; i++) {
    labels[i] = fl_buffer_choice_describe (get_choice (self, i), self->whole);
    is_same = is_same && g_str_equal (labels[i], gtk_string_list_get_string (self->labels, i));
  }
  if (is_same)
    return;
  self->is_relabelling = TRUE;
  gtk_string_list_splice (self->labels, 0, old_count, (const char *const *) labels);
  self->is_relabelling = FALSE;
  self->chosen = GTK_INVALID_LIST_POSITION;
}

static void
follow_subject (FlShownBuffer *self)
{
  const FlWorkload *workload = self->whole->simulation->config.workload;
  const char *subject = workload->takes_draft ? self->whole->simulation->settings : workload->id;

  if (g_strcmp0 (subject, self->subject) == 0)
    return;
  fl_text_take (&self->subject, g_strdup (subject));
  self->has_wish = FALSE;
}

void
fl_shown_buffer_set_whole (FlShownBuffer *self, FlFrame *whole)
{
  if (whole == self->whole)
    return;
  fl_frame_unref_later (self->whole);
  self->whole = whole != NULL ? fl_frame_ref (whole) : NULL;
  g_array_set_size (self->choices, 0);
  if (whole != NULL) {
    g_array_unref (self->choices);
    self->choices = fl_buffer_choices_list (whole, self->offers_whole);
    follow_subject (self);
    update_labels (self);
  }
  show_choice (self);
}

void
fl_shown_buffer_offer_whole (FlShownBuffer *self)
{
  self->offers_whole = TRUE;
}

FlFrame *
fl_shown_buffer_get_frame (FlShownBuffer *self)
{
  return self->frame;
}

gboolean
fl_shown_buffer_is_pending (FlShownBuffer *self)
{
  return self->is_pending;
}

GListModel *
fl_shown_buffer_get_labels (FlShownBuffer *self)
{
  return G_LIST_MODEL (self->labels);
}

gboolean
fl_shown_buffer_shows_table (FlShownBuffer *self)
{
  return self->flags[PROP_SHOWS_TABLE];
}

gboolean
fl_shown_buffer_choose (FlShownBuffer *self, const char *name, gboolean is_before, GError **error)
{
  int index = self->choices->len > 0 ? fl_case_find_buffer (self->whole->work, name) : -1;
  g_autofree char *printable = fl_text_to_line (name);
  const FlBuffer *buffer;

  if (index < 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” can be shown once the kernel has run with it."),
                    printable);
  buffer = fl_case_buffer (self->whole->work, index);
  for (guint i = 0; i < self->choices->len; i++) {
    const FlBufferChoice *choice = get_choice (self, i);

    if (g_strcmp0 (choice->role, buffer->role) == 0 && (!is_before || choice->check == NULL)) {
      choose_position (self, i);
      return TRUE;
    }
  }
  if (buffer->use == FL_USE_SCRATCH)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is scratch memory, which is not read back. Make it an output to see "
                       "it."),
                    printable);
  return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” has no contents before the launch."), printable);
}

void
fl_shown_buffer_choose_wrong (FlShownBuffer *self)
{
  if (self->frame != NULL && self->frame->cells_wrong == 0 && self->whole->cells_wrong > 0)
    choose_position (self, self->offers_whole ? 0 : find_worst_position (self));
}

static void
fl_shown_buffer_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlShownBuffer *self = FL_SHOWN_BUFFER (object);

  if (id == PROP_FRAME)
    g_value_set_pointer (value, self->frame);
  else if (id == PROP_CHOSEN)
    g_value_set_uint (value, self->chosen);
  else
    g_value_set_boolean (value, self->flags[id]);
}

static void
fl_shown_buffer_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FlShownBuffer *self = FL_SHOWN_BUFFER (object);

  if (id == PROP_CHOSEN) {
    choose_position (self, g_value_get_uint (value));
    return;
  }
  /* A button that is bound to it repeats what it has been told, which is no wish. */
  if (g_value_get_boolean (value) == self->flags[PROP_SHOWS_TABLE])
    return;
  self->wants_table[shows_few_numbers (self)] = g_value_get_boolean (value);
  update_flags (self);
}

static void
fl_shown_buffer_finalize (GObject *object)
{
  FlShownBuffer *self = FL_SHOWN_BUFFER (object);

  g_clear_pointer (&self->frame, fl_frame_unref);
  g_clear_pointer (&self->whole, fl_frame_unref);
  g_array_unref (self->choices);
  g_object_unref (self->labels);
  g_free (self->subject);

  G_OBJECT_CLASS (fl_shown_buffer_parent_class)->finalize (object);
}

static void
fl_shown_buffer_class_init (FlShownBufferClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_shown_buffer_get_property;
  object_class->set_property = fl_shown_buffer_set_property;
  object_class->finalize = fl_shown_buffer_finalize;

  props[PROP_FRAME] = g_param_spec_pointer ("frame", NULL, NULL, FL_PARAM_READABLE);
  props[PROP_CHOSEN] =
      g_param_spec_uint ("chosen", NULL, NULL, 0, G_MAXUINT, 0, FL_PARAM_READWRITE);
  props[PROP_SHOWS_TABLE] =
      g_param_spec_boolean ("shows-table", NULL, NULL, FALSE, FL_PARAM_READWRITE);
  props[PROP_HAS_VALUES] = fl_param_spec_boolean ("has-values");
  props[PROP_IS_COMPARED] = fl_param_spec_boolean ("is-compared");
  props[PROP_HAS_BOTH_SIDES] = fl_param_spec_boolean ("has-both-sides");
  g_object_class_install_properties (object_class, N_PROPS, props);
}

static void
fl_shown_buffer_init (FlShownBuffer *self)
{
  self->choices = g_array_new (FALSE, FALSE, sizeof (FlBufferChoice));
  self->labels = gtk_string_list_new (NULL);
  self->wants_table[TRUE] = TRUE;
  self->flags[PROP_IS_COMPARED] = TRUE;
}
