/* What a group of window actions works on, and helpers for adding them. Main thread only. */
#pragma once

#include "fl-run-control.h"

#include <gtk/gtk.h>

/* The window owns all of it, and keeps the struct in place until it is finalised. */
typedef struct {
  GtkWindow *window;
  GActionMap *actions; /* That they are added to: the window, or a group that it borrows from. */
  GtkWidget *anchor; /* For toasts and file choosers; it has no root once the window has closed. */
  FlWorkspace *workspace;
  FlRunControl *control;
  GSettings *settings; /* May be NULL. */
} FlActionScope;

/* The entries' functions get @data. */
void fl_action_scope_add (FlActionScope *self, const GActionEntry *entries, guint count,
                          gpointer data);

/* Adds an action whose state is the property of the same name. */
void fl_action_scope_add_property (FlActionScope *self, gpointer object, const char *name);

/* Keeps @action enabled while the boolean @property of @object is TRUE, or while it is not. */
void fl_action_scope_enable_if (FlActionScope *self, const char *action, gpointer object,
                                const char *property);
void fl_action_scope_enable_unless (FlActionScope *self, const char *action, gpointer object,
                                    const char *property);

/* Calls @handler with @data first, until the window is disposed of. */
void fl_action_scope_connect (FlActionScope *self, gpointer sender, const char *signal,
                              GCallback handler, gpointer data);

/* Applies what has been typed into the sidebar and not yet entered. Returns whether the caller can
 * go on now. It cannot if a value was refused, which the user is told; or if the case has to be
 * built first, after which @retry is activated. With no @retry, a build is no obstacle. */
gboolean fl_action_scope_commit_fields (FlActionScope *self, GSimpleAction *retry);
