/* What the sender of an opened bug report saw: the verdict, its evidence and the machine. Once the
 * case has been run here, only the verdict and the machine stay, for comparison. It is hidden while
 * anything else is on show. Main thread only. */
#pragma once

#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_SENDER_PANEL (fl_sender_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlSenderPanel, fl_sender_panel, FL, SENDER_PANEL, AdwBin)

GtkWidget *fl_sender_panel_new (FlWorkspace *workspace);
