/* A small bar chart without axes, in the widget's text colour. Bars that are 0 leave a faint stub.
 * Main thread only. */
#pragma once

#include <adwaita.h>

#define FL_TYPE_CHART (fl_chart_get_type ())
G_DECLARE_FINAL_TYPE (FlChart, fl_chart, FL, CHART, GtkWidget)

#define FL_MAX_BARS 256

/* The greatest value fills the height, and @slots bars the width. */
void fl_chart_set_values (FlChart *self, const double *values, guint count, guint slots);
