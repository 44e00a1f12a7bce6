/* A dialog that says what to install for graphics cards that no driver offers. Main thread only. */
#pragma once

#include <adwaita.h>

/* @cards holds FlMissingCards, and is not needed afterwards. */
void fl_card_advice_present (GtkWidget *widget_in_window, GPtrArray *cards);
