#include "fl-scenario-listing.h"

#include "fl-kernels.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlScenarioListing {
  AdwBin parent_instance;

  const FlWorkload *workload; /* Whose source the pane holds, or NULL. */

  GtkLabel *name_label;
  FlTextPane *pane;
};

G_DEFINE_FINAL_TYPE (FlScenarioListing, fl_scenario_listing, ADW_TYPE_BIN)

static void
show_selection (FlScenarioListing *self, FlScenarioList *scenarios)
{
  const FlWorkload *workload = fl_scenario_list_get_workload (scenarios);
  g_autofree char *source = NULL;

  if (workload == self->workload || workload->takes_draft)
    return;
  self->workload = workload;
  source = fl_kernel_source (workload->id);
  fl_label_take (self->name_label, g_strconcat (workload->id, ".cl", NULL));
  gtk_text_buffer_set_text (fl_text_pane_get_buffer (self->pane), source, -1);
  fl_text_pane_scroll_to_line (self->pane, 1);
}

void
fl_scenario_listing_set_scenarios (FlScenarioListing *self, FlScenarioList *scenarios)
{
  fl_connect (scenarios, "config-replaced", show_selection, self);
  show_selection (self, scenarios);
}

FlTextPane *
fl_scenario_listing_get_pane (FlScenarioListing *self)
{
  return self->pane;
}

static void
fl_scenario_listing_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_SCENARIO_LISTING);

  G_OBJECT_CLASS (fl_scenario_listing_parent_class)->dispose (object);
}

static void
fl_scenario_listing_class_init (FlScenarioListingClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_scenario_listing_dispose;

  g_type_ensure (FL_TYPE_TEXT_PANE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               FL_UI_RESOURCE ("fl-scenario-listing"));
  gtk_widget_class_bind_template_child (widget_class, FlScenarioListing, name_label);
  gtk_widget_class_bind_template_child (widget_class, FlScenarioListing, pane);
}

static void
fl_scenario_listing_init (FlScenarioListing *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_text_pane_set_up (self->pane, FL_TEXT_SOURCE, _ ("Source of the scenario"));
}
