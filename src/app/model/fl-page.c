#include "fl-page.h"

#include "fl-abridge.h"
#include "fl-properties.h"

/* A build log can be megabytes long, and a label would take seconds to lay it out. */
#define MAX_NOTICE_CHARACTERS 2000

enum {
  PROP_NAME = 1,
  PROP_BUSY_TEXT,
  PROP_ICON_NAME,
  PROP_TITLE,
  PROP_TEXT,
  PROP_BUTTON_LABEL,
  PROP_ACTION_NAME,
  PROP_NOTE_TITLE,
  PROP_NOTE,
  PROP_OUTCOME,
  N_TEXT_PROPS,
  PROP_SPINNING = N_TEXT_PROPS,
  PROP_OFFERS_DIAGNOSIS,
  N_PROPS,
};

struct _FlPage {
  GObject parent_instance;

  char *texts[N_TEXT_PROPS]; /* The string properties. */
  gboolean spinning;
  gboolean offers_diagnosis;
};

G_DEFINE_FINAL_TYPE (FlPage, fl_page, G_TYPE_OBJECT)

static GParamSpec *props[N_PROPS];

static void
set_text (FlPage *self, guint id, const char *text)
{
  fl_property_update_string (self, props[id], &self->texts[id], text != NULL ? text : "");
}

static void
turn_to (FlPage *self, const char *name, gboolean spinning)
{
  set_text (self, PROP_NAME, name);
  fl_property_update_boolean (self, props[PROP_SPINNING], &self->spinning, spinning);
}

void
fl_page_show_busy (FlPage *self, const char *text)
{
  set_text (self, PROP_BUSY_TEXT, text);
  turn_to (self, "busy", TRUE);
}

void
fl_page_show_nothing (FlPage *self)
{
  set_text (self, PROP_BUSY_TEXT, NULL);
  turn_to (self, "busy", FALSE);
}

void
fl_page_show_notice (FlPage *self, const FlNotice *notice)
{
  g_autofree char *beginning = fl_abridge (notice->text, MAX_NOTICE_CHARACTERS);

  set_text (self, PROP_ICON_NAME, notice->icon_name);
  set_text (self, PROP_TITLE, notice->title);
  set_text (self, PROP_TEXT, beginning);
  set_text (self, PROP_BUTTON_LABEL, notice->button_label);
  set_text (self, PROP_ACTION_NAME, notice->action_name);
  fl_property_update_boolean (self, props[PROP_OFFERS_DIAGNOSIS], &self->offers_diagnosis,
                              notice->offers_diagnosis);
  turn_to (self, "notice", FALSE);
}

void
fl_page_show_run (FlPage *self, const FlRunNote *note)
{
  set_text (self, PROP_NOTE_TITLE, note->title);
  set_text (self, PROP_NOTE, note->text);
  set_text (self, PROP_OUTCOME, note->is_outcome ? note->text : NULL);
  turn_to (self, "run", FALSE);
}

static void
fl_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlPage *self = FL_PAGE (object);

  if (id == PROP_SPINNING)
    g_value_set_boolean (value, self->spinning);
  else if (id == PROP_OFFERS_DIAGNOSIS)
    g_value_set_boolean (value, self->offers_diagnosis);
  else
    g_value_set_string (value, self->texts[id]);
}

static void
fl_page_finalize (GObject *object)
{
  for (guint id = PROP_NAME; id < N_TEXT_PROPS; id++)
    g_free (FL_PAGE (object)->texts[id]);

  G_OBJECT_CLASS (fl_page_parent_class)->finalize (object);
}

static void
fl_page_class_init (FlPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_page_get_property;
  object_class->finalize = fl_page_finalize;

  props[PROP_NAME] = fl_param_spec_string ("name");
  props[PROP_BUSY_TEXT] = fl_param_spec_string ("busy-text");
  props[PROP_ICON_NAME] = fl_param_spec_string ("icon-name");
  props[PROP_TITLE] = fl_param_spec_string ("title");
  props[PROP_TEXT] = fl_param_spec_string ("text");
  props[PROP_BUTTON_LABEL] = fl_param_spec_string ("button-label");
  props[PROP_ACTION_NAME] = fl_param_spec_string ("action-name");
  props[PROP_NOTE_TITLE] = fl_param_spec_string ("note-title");
  props[PROP_NOTE] = fl_param_spec_string ("note");
  props[PROP_OUTCOME] = fl_param_spec_string ("outcome");
  props[PROP_SPINNING] = fl_param_spec_boolean ("spinning");
  props[PROP_OFFERS_DIAGNOSIS] = fl_param_spec_boolean ("offers-diagnosis");
  g_object_class_install_properties (object_class, N_PROPS, props);
}

static void
fl_page_init (FlPage *self)
{
  for (guint id = PROP_NAME; id < N_TEXT_PROPS; id++)
    set_text (self, id, NULL);
  fl_page_show_nothing (self);
}
