/* The Program place: the form that starts a program, or else its launches, picture and verdict.
 * Main thread only. */
#pragma once

#include "fl-canvas.h"
#include "fl-program-form.h"
#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_PROGRAM_PLACE (fl_program_place_get_type ())
G_DECLARE_FINAL_TYPE (FlProgramPlace, fl_program_place, FL, PROGRAM_PLACE, AdwBin)

/* @workspace must outlive the widget. */
FlProgramPlace *fl_program_place_new (FlWorkspace *workspace);

/* Without a program or a trace, the form is on show whatever is asked for. */
void fl_program_place_show_form (FlProgramPlace *self, gboolean shows_form);

void fl_program_place_begin_search (FlProgramPlace *self);

/* The widget owns the results. */
FlProgramForm *fl_program_place_get_form (FlProgramPlace *self);
FlCanvas *fl_program_place_get_canvas (FlProgramPlace *self);
FlDisplayOptions *fl_program_place_get_options (FlProgramPlace *self);
GtkWidget *fl_program_place_get_inspector (FlProgramPlace *self);
