#include "fl-discard-question.h"

#include "fl-device-name.h"
#include "fl-properties.h"

#include <glib/gi18n.h>

struct _FlDiscardQuestion {
  GObject parent_instance;

  char *text;
  FlRetryFunc retry;
  gpointer retry_data;
  gboolean is_agreed;
};

G_DEFINE_FINAL_TYPE (FlDiscardQuestion, fl_discard_question, G_TYPE_OBJECT)

enum {
  PROP_TEXT = 1,
  N_PROPS
};

static GParamSpec *props[N_PROPS];
static guint declined_signal;

void
fl_discard_question_ask (FlDiscardQuestion *self, const FlFrame *frame, const GError *error,
                         FlRetryFunc retry, gpointer data)
{
  const char *title = _ (frame->simulation->config.workload->title);
  g_autofree char *device = fl_device_get_short_name (frame->device);
  g_autofree char *run = g_strjoin (" · ", title, device, NULL);
  g_autofree char *result = fl_totals_describe (&frame->totals, error);
  g_autofree char *text =
      g_strconcat (run, "\n", result, "\n\n",
                   _ ("To keep this result, export a picture or a bug report first."), NULL);

  g_debug ("Asking before the result of %s is discarded", run);
  self->retry = retry;
  self->retry_data = data;
  fl_property_update_string (self, props[PROP_TEXT], &self->text, text);
}

void
fl_discard_question_withdraw (FlDiscardQuestion *self)
{
  fl_property_update_string (self, props[PROP_TEXT], &self->text, NULL);
}

void
fl_discard_question_answer (FlDiscardQuestion *self, gboolean discards)
{
  if (self->text == NULL)
    return;
  fl_discard_question_withdraw (self);
  if (!discards) {
    g_signal_emit (self, declined_signal, 0);
    return;
  }
  /* The retry may close the window, which owns this object. */
  g_object_ref (self);
  self->is_agreed = TRUE;
  self->retry (self->retry_data);
  self->is_agreed = FALSE;
  g_object_unref (self);
}

const char *
fl_discard_question_get_text (FlDiscardQuestion *self)
{
  return self->text;
}

gboolean
fl_discard_question_is_agreed (FlDiscardQuestion *self)
{
  return self->is_agreed;
}

static void
fl_discard_question_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_TEXT)
    g_value_set_string (value, FL_DISCARD_QUESTION (object)->text);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
fl_discard_question_finalize (GObject *object)
{
  g_free (FL_DISCARD_QUESTION (object)->text);

  G_OBJECT_CLASS (fl_discard_question_parent_class)->finalize (object);
}

static void
fl_discard_question_class_init (FlDiscardQuestionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_discard_question_get_property;
  object_class->finalize = fl_discard_question_finalize;

  props[PROP_TEXT] = fl_param_spec_string ("text");
  g_object_class_install_properties (object_class, N_PROPS, props);

  declined_signal = fl_signal_new ("declined", FL_TYPE_DISCARD_QUESTION);
}

static void
fl_discard_question_init (FlDiscardQuestion *self)
{
}
