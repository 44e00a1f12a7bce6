#include "fl-cl-executor.h"

#include "fl-cl-device.h"
#include "fl-cl-launch.h"
#include "fl-cl-memory.h"
#include "fl-cl-programs.h"
#include "fl-cl-query.h"
#include "fl-cl-transfer.h"
#include "fl-icd.h"
#include "fl-sensor-request.h"
#include "fl-sysfs-cards.h"

static void
list_devices (GVariant *body, FlPending *pending)
{
  fl_cl_list_devices (&pending->outcome);
}

static void
list_drivers (GVariant *body, FlPending *pending)
{
  g_auto (GStrv) libraries = fl_icd_list_libraries ();

  pending->outcome.answer = g_variant_new_bytestring_array ((const char *const *) libraries, -1);
}

static void
list_cards (GVariant *body, FlPending *pending)
{
  pending->outcome.answer = fl_sysfs_list_cards ();
}

static void
set_up (GVariant *body, FlPending *pending)
{
  g_auto (GStrv) settings = NULL;

  g_variant_get (body, "(^aay)", &settings);
  for (guint i = 0; settings[i] != NULL; i++) {
    g_auto (GStrv) parts = g_strsplit (settings[i], "=", 2);

    if (g_strv_length (parts) == 2)
      g_setenv (parts[0], parts[1], TRUE);
  }
}

static const struct {
  void (*serve) (GVariant *body, FlPending *pending);
  gboolean needs_no_device;
} handlers[FL_N_REQUESTS] = {
  [FL_REQUEST_SET_UP] = { set_up, .needs_no_device = TRUE },
  [FL_REQUEST_DRIVERS] = { list_drivers, .needs_no_device = TRUE },
  [FL_REQUEST_CARDS] = { list_cards, .needs_no_device = TRUE },
  [FL_REQUEST_LIST] = { list_devices, .needs_no_device = TRUE },
  [FL_REQUEST_OPEN] = { fl_cl_device_open, .needs_no_device = TRUE },
  [FL_REQUEST_SENSORS] = { fl_sensor_request_serve, .needs_no_device = TRUE },

  [FL_REQUEST_BUILD] = { fl_cl_program_build },
  [FL_REQUEST_BUILD_IL] = { fl_cl_program_build_il },
  [FL_REQUEST_COMPILE] = { fl_cl_program_compile },
  [FL_REQUEST_LINK] = { fl_cl_program_link },
  [FL_REQUEST_DESCRIBE] = { fl_cl_program_describe },
  [FL_REQUEST_RELEASE_PROGRAM] = { fl_cl_program_release },

  [FL_REQUEST_ALLOCATE] = { fl_cl_memory_allocate },
  [FL_REQUEST_CREATE_IMAGE] = { fl_cl_memory_create_image },
  [FL_REQUEST_IMAGE_FORMATS] = { fl_cl_memory_list_image_formats },
  [FL_REQUEST_RELEASE] = { fl_cl_memory_release },
  [FL_REQUEST_RELEASE_MEMORY] = { fl_cl_memory_release_all },

  [FL_REQUEST_WRITE] = { fl_cl_write },
  [FL_REQUEST_READ] = { fl_cl_read },
  [FL_REQUEST_SEND] = { fl_cl_write_piece },
  [FL_REQUEST_FETCH] = { fl_cl_read_piece },
  [FL_REQUEST_FILL] = { fl_cl_fill },
  [FL_REQUEST_COPY] = { fl_cl_copy },
  [FL_REQUEST_LAUNCH] = { fl_cl_launch },
};

void
fl_execute (FlRequest request, guint32 serial, GVariant *body)
{
  const FlClDevice *device = &fl_cl_device;
  FlPending pending = { .request = request, .serial = serial };

  fl_cl_serve (serial);
  if (handlers[request].needs_no_device || device->read_queue != NULL)
    handlers[request].serve (body, &pending);
  else
    fl_cl_refuse (&pending.outcome, "no open device");
  if (pending.outcome.status != CL_SUCCESS)
    pending.event = NULL;
  if (pending.event != NULL)
    FL_CL (&pending.outcome, clFlush, pending.read_from ? device->read_queue : device->queue);

  fl_pending_add (&pending);
  if (device->discrete)
    fl_pending_settle_finished ();
  else
    fl_pending_settle_all ();
}
