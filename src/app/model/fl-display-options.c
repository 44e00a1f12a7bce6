#include "fl-display-options.h"

#include "fl-properties.h"

struct _FlDisplayOptions {
  GObject parent_instance;

  FlSnapshotOptions look;
  FlGuideOptions guides;
};

G_DEFINE_FINAL_TYPE (FlDisplayOptions, fl_display_options, G_TYPE_OBJECT)

enum {
  PROP_VIEW = 1,
  PROP_STRENGTH,
  PROP_CAPTION,
  PROP_ENLARGE,
  N_PROPS
};

static GParamSpec *props[N_PROPS];
static guint changed_signal;

const FlSnapshotOptions *
fl_display_options_get_look (FlDisplayOptions *self)
{
  return &self->look;
}

const FlGuideOptions *
fl_display_options_get_guides (FlDisplayOptions *self)
{
  return &self->guides;
}

void
fl_display_options_set_marks (FlDisplayOptions *self, const FlHeatmapOptions *heatmap,
                              const FlGuideOptions *guides)
{
  self->look.heatmap = *heatmap;
  self->guides = *guides;
  g_signal_emit (self, changed_signal, 0);
}

static void
set_view (FlDisplayOptions *self, const char *id)
{
  int view = id != NULL ? fl_choices_find (fl_view_choices, id) : -1;

  if (view < 0 || (FlView) view == self->look.view)
    return;
  self->look.view = view;
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_VIEW]);
  g_signal_emit (self, changed_signal, 0);
}

static void
set_strength (FlDisplayOptions *self, double strength)
{
  if (strength == self->look.strength)
    return;
  self->look.strength = strength;
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_STRENGTH]);
  g_signal_emit (self, changed_signal, 0);
}

static void
fl_display_options_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FlDisplayOptions *self = FL_DISPLAY_OPTIONS (object);

  switch (id) {
  case PROP_VIEW:
    set_view (self, g_value_get_string (value));
    break;
  case PROP_STRENGTH:
    set_strength (self, g_value_get_double (value));
    break;
  case PROP_CAPTION:
    fl_property_update_boolean (self, pspec, &self->look.caption, g_value_get_boolean (value));
    break;
  case PROP_ENLARGE:
    fl_property_update_boolean (self, pspec, &self->look.enlarged, g_value_get_boolean (value));
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
}

static void
fl_display_options_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlDisplayOptions *self = FL_DISPLAY_OPTIONS (object);

  switch (id) {
  case PROP_VIEW:
    g_value_set_string (value, fl_view_choices[self->look.view].id);
    break;
  case PROP_STRENGTH:
    g_value_set_double (value, self->look.strength);
    break;
  case PROP_CAPTION:
    g_value_set_boolean (value, self->look.caption);
    break;
  case PROP_ENLARGE:
    g_value_set_boolean (value, self->look.enlarged);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
}

static void
fl_display_options_class_init (FlDisplayOptionsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_display_options_get_property;
  object_class->set_property = fl_display_options_set_property;

  props[PROP_VIEW] = g_param_spec_string ("view", NULL, NULL, fl_view_choices[FL_VIEW_OVERLAY].id,
                                          FL_PARAM_READWRITE);
  props[PROP_STRENGTH] =
      g_param_spec_double ("strength", NULL, NULL, 0, 1, FL_DEFAULT_STRENGTH, FL_PARAM_READWRITE);
  props[PROP_CAPTION] = g_param_spec_boolean ("caption", NULL, NULL, TRUE, FL_PARAM_READWRITE);
  props[PROP_ENLARGE] = g_param_spec_boolean ("enlarge", NULL, NULL, TRUE, FL_PARAM_READWRITE);
  g_object_class_install_properties (object_class, N_PROPS, props);

  changed_signal = fl_signal_new ("changed", FL_TYPE_DISPLAY_OPTIONS);
}

static void
fl_display_options_init (FlDisplayOptions *self)
{
  self->look = (FlSnapshotOptions){
    .view = FL_VIEW_OVERLAY,
    .strength = FL_DEFAULT_STRENGTH,
    .caption = TRUE,
    .labelled = TRUE,
    .enlarged = TRUE,
  };
}
