#include "fl-launch-item.h"

#include "fl-properties.h"
#include "fl-trace-words.h"

#include <glib/gi18n.h>

struct _FlLaunchItem {
  GObject parent_instance;

  FlTrace *trace;
  const FlTraceLaunch *launch;
  gboolean is_checked;
  FlLaunchResult result;
  gboolean is_blamed;
  GdkTexture *thumbnail;
};

G_DEFINE_FINAL_TYPE (FlLaunchItem, fl_launch_item, G_TYPE_OBJECT)

static GParamSpec *thumbnail_property;
static guint changed_signal;

FlLaunchItem *
fl_launch_item_new (FlTrace *trace, guint index)
{
  FlLaunchItem *self = g_object_new (FL_TYPE_LAUNCH_ITEM, NULL);

  self->trace = fl_trace_ref (trace);
  self->launch = fl_trace_launch (trace, index);
  return self;
}

const FlTraceLaunch *
fl_launch_item_get_launch (FlLaunchItem *self)
{
  return self->launch;
}

const FlLaunchResult *
fl_launch_item_get_result (FlLaunchItem *self)
{
  return self->is_checked ? &self->result : NULL;
}

void
fl_launch_item_set_result (FlLaunchItem *self, const FlLaunchResult *result)
{
  fl_launch_result_clear (&self->result);
  self->is_checked = result != NULL;
  self->is_blamed &= self->is_checked;
  if (result != NULL) {
    self->result = *result;
    self->result.message = g_strdup (result->message);
  }
  g_signal_emit (self, changed_signal, 0);
}

void
fl_launch_item_blame (FlLaunchItem *self)
{
  self->is_blamed = TRUE;
  if (fl_launch_item_has_hidden_fault (self))
    g_signal_emit (self, changed_signal, 0);
}

gboolean
fl_launch_item_has_hidden_fault (FlLaunchItem *self)
{
  return self->is_blamed && self->is_checked && !fl_launch_result_is_bad (&self->result);
}

FlStatus
fl_launch_item_get_status (FlLaunchItem *self)
{
  return self->is_checked ? self->result.status : FL_STATUS_UNVERIFIED;
}

const char *
fl_launch_item_get_state_label (FlLaunchItem *self)
{
  static const char *const labels[] = {
    [FL_STATUS_MATCH] = N_ ("Identical"),
    [FL_STATUS_ROUNDING] = N_ ("Rounding"),
    [FL_STATUS_DIFFERS] = N_ ("Differs"),
    [FL_STATUS_MISMATCH] = N_ ("Wrong"),
    [FL_STATUS_UNVERIFIED] = N_ ("Cannot be checked"),
    [FL_STATUS_TIMEOUT] = N_ ("Never ended"),
    [FL_STATUS_CRASH] = N_ ("Failed to run"),
    [FL_STATUS_UNSUPPORTED] = N_ ("Cannot be checked"),
    [FL_STATUS_ERROR] = N_ ("Refused"),
  };

  if (fl_launch_item_has_hidden_fault (self))
    return _ ("Has a fault");
  return self->is_checked ? _ (labels[self->result.status]) : _ ("Not checked");
}

char *
fl_launch_item_describe_state (FlLaunchItem *self)
{
  char *omission;

  if (!self->is_checked) {
    omission = fl_trace_launch_explain_omission (self->launch);
    return omission != NULL ? omission : g_strdup (_ ("This launch has not been checked."));
  }
  if (self->result.message != NULL)
    return g_strdup (self->result.message);
  if (self->result.status > FL_STATUS_ROUNDING)
    return g_strdup (fl_launch_item_get_state_label (self));
  if (self->is_blamed)
    return g_strdup (_ ("This launch has a fault, although its outputs match the CPU’s."));
  if (!self->result.has_changed)
    return g_strdup (_ ("This launch changes nothing, on the device or on the CPU."));
  if (self->result.status == FL_STATUS_ROUNDING)
    return g_strdup (_ ("The outputs match the CPU’s, within permitted rounding."));
  return g_strdup (_ ("The outputs are identical to the CPU’s."));
}

char *
fl_launch_item_describe_time (FlLaunchItem *self)
{
  double seconds = self->launch->seconds;

  if (seconds >= 1)
    return g_strdup_printf (_ ("%.1f s"), seconds);
  if (seconds >= 1e-3)
    return g_strdup_printf (_ ("%.1f ms"), 1e3 * seconds);
  if (seconds > 0)
    return g_strdup_printf (_ ("%.0f µs"), MAX (1e6 * seconds, 1));
  return NULL;
}

GdkTexture *
fl_launch_item_get_thumbnail (FlLaunchItem *self)
{
  return self->thumbnail;
}

void
fl_launch_item_set_thumbnail (FlLaunchItem *self, GdkTexture *thumbnail)
{
  if (g_set_object (&self->thumbnail, thumbnail))
    g_object_notify_by_pspec (G_OBJECT (self), thumbnail_property);
}

static void
fl_launch_item_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_object (value, FL_LAUNCH_ITEM (object)->thumbnail);
}

static void
fl_launch_item_finalize (GObject *object)
{
  FlLaunchItem *self = FL_LAUNCH_ITEM (object);

  fl_launch_result_clear (&self->result);
  g_clear_object (&self->thumbnail);
  fl_trace_unref (self->trace);

  G_OBJECT_CLASS (fl_launch_item_parent_class)->finalize (object);
}

static void
fl_launch_item_class_init (FlLaunchItemClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_launch_item_get_property;
  object_class->finalize = fl_launch_item_finalize;

  thumbnail_property =
      g_param_spec_object ("thumbnail", NULL, NULL, GDK_TYPE_TEXTURE, FL_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, thumbnail_property);
  changed_signal = fl_signal_new ("changed", FL_TYPE_LAUNCH_ITEM);
}

static void
fl_launch_item_init (FlLaunchItem *self)
{
}
