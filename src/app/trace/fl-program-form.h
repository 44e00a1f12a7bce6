/* Asks which program to record, and how to start it. Main thread only. */
#pragma once

#include <adwaita.h>

#define FL_TYPE_PROGRAM_FORM (fl_program_form_get_type ())
G_DECLARE_FINAL_TYPE (FlProgramForm, fl_program_form, FL, PROGRAM_FORM, AdwBin)

/* Clears the error, and gives the form the focus. @has_earlier offers the way back to a trace. */
void fl_program_form_present (FlProgramForm *self, gboolean has_earlier);

/* The caller owns the command and @folder, which is NULL for the current one. */
GStrv fl_program_form_read (FlProgramForm *self, char **folder, GError **error);

void fl_program_form_show_error (FlProgramForm *self, const GError *error);
