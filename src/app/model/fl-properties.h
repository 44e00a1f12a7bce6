/* Helpers for the properties and signals of the model. Its properties notify only when a value
 * really changes: most are recomputed many times a second, and a notification can cost a layout.
 * Main thread only. */
#pragma once

#include <glib-object.h>

#define FL_PARAM_READABLE (G_PARAM_READABLE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS)
#define FL_PARAM_READWRITE (FL_PARAM_READABLE | G_PARAM_WRITABLE)

/* Read-only properties. @name must be a string literal. */
GParamSpec *fl_param_spec_boolean (const char *name);
GParamSpec *fl_param_spec_string (const char *name);

/* Each stores @value in @field, a member of @object, and notifies @pspec if that changed it. */
void fl_property_update_boolean (gpointer object, GParamSpec *pspec, gboolean *field,
                                 gboolean value);
/* Copies @value, which may be NULL. */
void fl_property_update_string (gpointer object, GParamSpec *pspec, char **field,
                                const char *value);

/* Registers a signal of @type with no parameters and no result. */
guint fl_signal_new (const char *name, GType type);

/* Calls @handler with @receiver first, for as long as both objects live. */
#define fl_connect(sender, signal, handler, receiver)                                              \
  g_signal_connect_object (sender, signal, G_CALLBACK (handler), receiver, G_CONNECT_SWAPPED)
