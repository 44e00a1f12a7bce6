/* The panel beside the picture: the frame's pattern, the selected cell, and how to show them. */
#pragma once

#include "fl-display-panel.h"

#include <adwaita.h>

#define FL_TYPE_INSPECTOR (fl_inspector_get_type ())
G_DECLARE_FINAL_TYPE (FlInspector, fl_inspector, FL, INSPECTOR, AdwBin)

void fl_inspector_update (FlInspector *self, const FlPainting *painting);

/* For a new run. */
void fl_inspector_reset (FlInspector *self);

FlDisplayPanel *fl_inspector_get_display_panel (FlInspector *self);

/* Shows sentences about the whole run above all else. A NULL @text takes them away. */
void fl_inspector_show_note (FlInspector *self, const char *title, const char *text);
