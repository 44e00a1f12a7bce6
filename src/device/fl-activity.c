#include "fl-activity.h"

#include "fl-text.h"

#include <glib/gi18n.h>

static const char *
get_launch_format (FlActivityTense tense, gulong count)
{
  if (tense == FL_ACTIVITY_SLOW)
    /* Translators: here and below, sizes are written as 64 or as 640×480. */
    return ngettext ("Still running kernel “%s” on %s work-item",
                     "Still running kernel “%s” on %s work-items", count);
  if (tense == FL_ACTIVITY_FAILED)
    return ngettext ("The driver was running kernel “%s” on %s work-item.",
                     "The driver was running kernel “%s” on %s work-items.", count);
  return ngettext ("Before that, it was running kernel “%s” on %s work-item.",
                   "Before that, it was running kernel “%s” on %s work-items.", count);
}

static const char *
get_grouped_launch_format (FlActivityTense tense, gulong count)
{
  if (tense == FL_ACTIVITY_SLOW)
    return ngettext ("Still running kernel “%s” on %s work-item in groups of %s",
                     "Still running kernel “%s” on %s work-items in groups of %s", count);
  if (tense == FL_ACTIVITY_FAILED)
    return ngettext ("The driver was running kernel “%s” on %s work-item in groups of %s.",
                     "The driver was running kernel “%s” on %s work-items in groups of %s.", count);
  return ngettext ("Before that, it was running kernel “%s” on %s work-item in groups of %s.",
                   "Before that, it was running kernel “%s” on %s work-items in groups of %s.",
                   count);
}

static char *
describe_launch (const FlActivity *self, FlActivityTense tense)
{
  g_autofree char *global = fl_format_sizes (self->global_size, self->dimensions, "×");
  g_autofree char *local = fl_format_sizes (self->local_size, self->dimensions, "×");
  guint64 items = 1;

  for (guint axis = 0; axis < self->dimensions; axis++)
    items *= self->global_size[axis];
  if (self->local_size[0] == 0)
    return g_strdup_printf (get_launch_format (tense, fl_plural (items)), self->subject, global);
  return g_strdup_printf (get_grouped_launch_format (tense, fl_plural (items)), self->subject,
                          global, local);
}

char *
fl_activity_describe (const FlActivity *self, FlActivityTense tense)
{
  g_autofree char *size = fl_format_bytes (self->size_bytes);
  gboolean is_slow = tense == FL_ACTIVITY_SLOW;

  switch (self->request) {
  case FL_REQUEST_LIST:
  case FL_REQUEST_DRIVERS:
  case FL_REQUEST_CARDS:
  case FL_REQUEST_SET_UP:
    return g_strdup (is_slow ? _ ("Still listing the driver’s devices")
                             : _ ("The driver was listing its devices."));
  case FL_REQUEST_OPEN:
    return g_strdup (is_slow ? _ ("Still opening the device")
                             : _ ("The driver was opening the device."));
  case FL_REQUEST_BUILD:
  case FL_REQUEST_BUILD_IL:
  case FL_REQUEST_COMPILE:
  case FL_REQUEST_DESCRIBE:
    return g_strdup (is_slow ? _ ("Still building the kernels")
                             : _ ("The driver was building the kernels."));
  case FL_REQUEST_LINK:
    return g_strdup (is_slow ? _ ("Still linking the kernels")
                             : _ ("The driver was linking the kernels."));
  case FL_REQUEST_RELEASE_PROGRAM:
    return g_strdup (is_slow ? _ ("Still releasing a program")
                             : _ ("The driver was releasing a program."));
  case FL_REQUEST_RELEASE_MEMORY:
    return g_strdup (is_slow ? _ ("Still releasing memory")
                             : _ ("The driver was releasing memory."));
  case FL_REQUEST_IMAGE_FORMATS:
    return g_strdup (is_slow ? _ ("Still listing image formats")
                             : _ ("The driver was listing image formats."));
  case FL_REQUEST_CREATE_IMAGE:
    return g_strdup_printf (is_slow ? _ ("Still allocating %s for image “%s”")
                                    : _ ("The driver was allocating %s for image “%s”."),
                            size, self->subject);
  case FL_REQUEST_ALLOCATE:
    return g_strdup_printf (is_slow ? _ ("Still allocating %s for buffer “%s”")
                                    : _ ("The driver was allocating %s for buffer “%s”."),
                            size, self->subject);
  case FL_REQUEST_RELEASE:
    return g_strdup_printf (is_slow ? _ ("Still releasing buffer “%s”")
                                    : _ ("The driver was releasing buffer “%s”."),
                            self->subject);
  case FL_REQUEST_READ:
  case FL_REQUEST_FETCH:
    return g_strdup_printf (is_slow ? _ ("Still reading buffer “%s”")
                                    : _ ("The driver was reading buffer “%s”."),
                            self->subject);
  case FL_REQUEST_LAUNCH:
    return describe_launch (self, tense);
  default:
    return g_strdup_printf (is_slow ? _ ("Still writing buffer “%s”")
                                    : _ ("The driver was writing buffer “%s”."),
                            self->subject);
  }
}
