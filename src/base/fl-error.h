/* Faultline's errors. A message is a whole sentence for the user. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#define FL_ERROR (fl_error_quark ())

typedef enum {
  FL_ERROR_INPUT,       /* Bad usage, or a bad file. */
  FL_ERROR_OUTPUT,      /* A file could not be written. */
  FL_ERROR_NO_DEVICE,   /* No driver offers a device. */
  FL_ERROR_UNSUPPORTED, /* The device or this machine lacks something that the work needs. */
  FL_ERROR_BUILD,       /* The kernel did not compile. */
  FL_ERROR_MEMORY,      /* The driver refused memory. */
  FL_ERROR_DRIVER,      /* Any other OpenCL call failed. */
  FL_ERROR_TIMEOUT,
  FL_ERROR_CRASH,
  FL_ERROR_PROTOCOL,  /* The worker is missing, or sent nonsense. */
  FL_ERROR_DISK_FULL, /* There is no room for the files that a driver makes for itself. */
  FL_ERROR_TOO_HOT,   /* A stress test stopped at its temperature limit. */
} FlError;

GQuark fl_error_quark (void);

/* Sets an FL_ERROR and returns FALSE, so that a failing branch is one statement. */
gboolean fl_fail (GError **error, FlError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Puts "FILE:LINE: " before the message, and returns FALSE. @path may be NULL, and @line 0. */
gboolean fl_error_add_place (GError **error, const char *path, guint line);

/* For bad input at such a place. */
#define fl_fail_at(error, path, line, ...)                                                         \
  (fl_fail (error, FL_ERROR_INPUT, __VA_ARGS__), fl_error_add_place (error, path, line))

/* Cancels @to when @from is cancelled. Returns the id for g_cancellable_disconnect(); @from may be
 * NULL. */
gulong fl_cancellable_forward (GCancellable *from, GCancellable *to);

/* Whether it is a hang, a crash or a failure of the driver, which can be diagnosed. Other errors,
 * such as bad input or a lack of memory, say nothing about the kernel or the device. */
gboolean fl_error_is_symptom (const GError *error);

/* Whether a run that ended with @error, which may be NULL, can be diagnosed and reported. */
gboolean fl_error_leaves_evidence (const GError *error);
