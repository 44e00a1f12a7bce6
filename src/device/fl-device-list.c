#include "fl-device-list.h"

#include "fl-failure.h"
#include "fl-icd.h"
#include "fl-mesa.h"
#include "fl-ssh.h"
#include "fl-sysfs-cards.h"
#include "fl-text.h"
#include "fl-worker.h"

#include <glib/gi18n.h>

/* A worker may name any number. */
#define MAX_REMOTE_DRIVERS 8
#define MAX_DEVICES_OF_A_DRIVER 256

/* Oclgrind stands in for any device, so it must take whatever any device does. A launch is held to
 * the limits of the device under test before it gets there. */
#define SIMULATOR_LIMITS                                                                           \
  "OCLGRIND_MAX_WGSIZE=65536\nOCLGRIND_LOCAL_MEM_SIZE=1073741824\n"                                \
  "OCLGRIND_CONSTANT_MEM_SIZE=2147483647\nOCLGRIND_GLOBAL_MEM_SIZE=4294967295"

typedef struct {
  const char *remote;
  const char *library;
  const char *setting;
  const FlWaitOptions *wait;
  GThread *thread;
  GPtrArray *devices;
  char *platform;
  GError *error;
} Probe;

static void
ask_driver (Probe *probe, const char *setting)
{
  g_autoptr (FlWorker) worker =
      fl_worker_start (probe->remote, probe->library, setting, probe->wait, &probe->error);
  g_autoptr (GVariant) platforms = worker != NULL ? fl_worker_list (worker, &probe->error) : NULL;

  for (guint i = 0; platforms != NULL && i < g_variant_n_children (platforms); i++) {
    g_autoptr (GVariant) devices = NULL;

    g_free (probe->platform);
    g_variant_get_child (platforms, i, "(s@aa{sv})", &probe->platform, &devices);
    for (guint j = 0;
         j < g_variant_n_children (devices) && probe->devices->len < MAX_DEVICES_OF_A_DRIVER; j++) {
      g_autoptr (GVariant) properties = g_variant_get_child_value (devices, j);
      FlDeviceInfo *device = fl_device_info_new (properties);

      device->icd_library = g_strdup (probe->library);
      device->remote = g_strdup (probe->remote);
      device->setting = g_strdup (setting);
      device->platform_index = i;
      device->device_index = j;
      g_ptr_array_add (probe->devices, device);
    }
  }
}

/* The worker asks Rusticl for GPUs. Its CPU device is asked for apart, so that a worker which
 * computes a reference never opens the card. Only this machine computes references. */
static gboolean
should_ask_for_llvmpipe (const Probe *probe)
{
  if (g_strcmp0 (probe->platform, FL_RUSTICL_PLATFORM) != 0 || probe->error != NULL)
    return FALSE;
  return probe->remote != NULL ? probe->devices->len == 0 : g_getenv ("RUSTICL_ENABLE") == NULL;
}

static gpointer
run_probe (gpointer data)
{
  Probe *probe = data;

  ask_driver (probe, probe->setting);
  if (should_ask_for_llvmpipe (probe))
    ask_driver (probe, "RUSTICL_ENABLE=llvmpipe");
  return NULL;
}

static void
append_slug (GString *id, const char *name)
{
  for (; *name != '\0'; name++) {
    if (g_ascii_isalnum (*name))
      g_string_append_c (id, g_ascii_tolower (*name));
    else if (id->len > 0 && g_ascii_isalnum (id->str[id->len - 1]))
      g_string_append_c (id, '-');
  }
  if (id->len > 0 && id->str[id->len - 1] == '-')
    g_string_truncate (id, id->len - 1);
}

FlDeviceInfo *
fl_device_list_find_by_id (const FlDeviceList *self, const char *id)
{
  for (guint i = 0; i < self->devices->len; i++) {
    FlDeviceInfo *device = g_ptr_array_index (self->devices, i);

    if (g_ascii_strcasecmp (device->id, id) == 0)
      return device;
  }
  return NULL;
}

/* Made from names, so that it survives installing another driver. Equal ones are numbered. */
static void
add_device (FlDeviceList *self, FlDeviceInfo *device)
{
  GString *id = g_string_new (device->remote != NULL ? "remote/" : NULL);
  gsize stem;

  append_slug (id, device->platform);
  g_string_append_c (id, '/');
  append_slug (id, device->name);
  stem = id->len;
  for (guint number = 2; fl_device_list_find_by_id (self, id->str) != NULL; number++) {
    g_string_truncate (id, stem);
    g_string_append_printf (id, "/%u", number);
  }
  device->id = g_string_free (id, FALSE);
  g_ptr_array_add (self->devices, device);
}

/* One driver may be registered under two names, such as a library and a link to it. */
static gboolean
repeats_earlier_probe (const Probe *probes, guint index)
{
  const GPtrArray *devices = probes[index].devices;

  for (guint i = 0; i < index && devices->len > 0; i++)
    if (probes[i].devices->len == devices->len &&
        fl_device_info_is_like (g_ptr_array_index (probes[i].devices, 0),
                                g_ptr_array_index (devices, 0)))
      return TRUE;
  return FALSE;
}

static gboolean
found_no_platform (const Probe *probe)
{
  return probe->error != NULL && strstr (probe->error->message, "(-1001)") != NULL;
}

static char *
explain_probe (const Probe *probe)
{
  g_autofree char *library = fl_text_to_line (probe->library != NULL ? probe->library : "");

  if (probe->error == NULL && probe->platform != NULL)
    return g_strdup_printf (_ ("%s is installed, but found no device."), probe->platform);
  if (probe->error != NULL && !found_no_platform (probe))
    return probe->library != NULL ? g_strdup_printf ("%s: %s", library, probe->error->message)
                                  : g_strdup (probe->error->message);
  if (probe->library == NULL)
    return g_strdup (_ ("No OpenCL driver is installed."));
  return g_strdup_printf (_ ("The driver %s is registered, but did not load."), library);
}

static void
start_probe (Probe *probe, const char *remote, const char *library, const char *setting,
             const FlWaitOptions *wait)
{
  *probe =
      (Probe){ .remote = remote,
               .library = library,
               .setting = setting,
               .wait = wait,
               .devices = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_device_info_unref) };
  probe->thread = g_thread_new ("probe", run_probe, probe);
}

static void
probe_clear (Probe *probe)
{
  g_ptr_array_unref (probe->devices);
  g_free (probe->platform);
  g_clear_error (&probe->error);
}

static FlDeviceInfo *
finish_simulator_probe (Probe *probe, GError **error)
{
  FlDeviceInfo *found = NULL;

  g_thread_join (probe->thread);
  /* Some loaders offer their usual drivers as well. */
  for (guint i = 0; i < probe->devices->len && found == NULL; i++)
    if (((FlDeviceInfo *) g_ptr_array_index (probe->devices, i))->type == FL_DEVICE_SIMULATOR) {
      found = fl_device_info_ref (g_ptr_array_index (probe->devices, i));
      found->id = g_strdup ("oclgrind");
    }
  if (found == NULL && probe->error != NULL && !found_no_platform (probe))
    g_propagate_error (error, g_steal_pointer (&probe->error));
  probe_clear (probe);
  return found;
}

/* With no library, the loader may still know of a place that we do not. */
static void
probe_drivers (FlDeviceList *self, const char *remote, GStrv libraries, const FlWaitOptions *wait)
{
  guint count =
      CLAMP (g_strv_length (libraries), 1, remote != NULL ? MAX_REMOTE_DRIVERS : G_MAXUINT);
  g_autofree Probe *probes = g_new0 (Probe, count);

  for (guint i = 0; i < count; i++)
    start_probe (&probes[i], remote, libraries[i], NULL, wait);
  for (guint i = 0; i < count; i++) {
    g_autofree char *problem = NULL;

    g_thread_join (probes[i].thread);
    for (guint j = 0; j < probes[i].devices->len && !repeats_earlier_probe (probes, i); j++)
      add_device (self, fl_device_info_ref (g_ptr_array_index (probes[i].devices, j)));
    if (probes[i].devices->len > 0)
      continue;
    problem = explain_probe (&probes[i]);
    g_debug ("A driver offers no device: %s", problem);
    if (remote != NULL)
      fl_text_take (&problem, g_strconcat (remote, ": ", problem, NULL));
    g_ptr_array_add (self->problems, g_steal_pointer (&problem));
  }
  for (guint i = 0; i < count; i++)
    probe_clear (&probes[i]);
}

static void
find_missing_remote_cards (FlDeviceList *self, const char *remote, FlWorker *worker)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GVariant) cards = fl_worker_list_cards (worker, &error);

  if (cards != NULL)
    fl_missing_cards_find (cards, self->devices, remote, self->missing_cards);
  else
    g_debug ("The other machine does not list its cards: %s", error->message);
}

static void
probe_remote (FlDeviceList *self, const char *remote, const FlWaitOptions *wait)
{
  guint local_devices = self->devices->len, local_problems = self->problems->len;
  guint local_cards = self->missing_cards->len;
  g_autofree char *cause = NULL;
  g_autoptr (FlWorker) worker = NULL;
  g_auto (GStrv) libraries = NULL;

  if (!fl_ssh_check_destination (remote, &self->remote_error))
    return;
  worker = fl_worker_start (remote, NULL, NULL, wait, &self->remote_error);
  if (worker != NULL)
    libraries = fl_worker_list_drivers (worker, &self->remote_error);
  if (libraries == NULL)
    return;
  probe_drivers (self, remote, libraries, wait);
  find_missing_remote_cards (self, remote, worker);
  if (self->devices->len > local_devices)
    return;

  if (self->missing_cards->len > local_cards)
    cause = fl_missing_card_describe (g_ptr_array_index (self->missing_cards, local_cards));
  else
    cause = g_strdup (g_ptr_array_index (self->problems, local_problems));
  fl_fail (&self->remote_error, FL_ERROR_NO_DEVICE, _ ("There is no OpenCL device. %s"), cause);
}

FlDeviceList *
fl_device_list_probe (const char *remote, double timeout_seconds, GCancellable *cancellable)
{
  g_auto (GStrv) libraries = fl_icd_list_libraries ();
  g_autofree char *oclgrind = fl_icd_find_oclgrind ();
  g_autoptr (GVariant) cards = g_variant_ref_sink (fl_sysfs_list_cards ());
  FlDeviceList *self = g_atomic_rc_box_new0 (FlDeviceList);
  FlWaitOptions wait = { .timeout_seconds = timeout_seconds, .cancellable = cancellable };
  Probe simulator;

  self->devices = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_device_info_unref);
  self->problems = g_ptr_array_new_with_free_func (g_free);
  self->missing_cards = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_missing_card_free);
  if (oclgrind != NULL)
    start_probe (&simulator, NULL, oclgrind, SIMULATOR_LIMITS, &wait);
  probe_drivers (self, NULL, libraries, &wait);
  if (oclgrind != NULL)
    self->simulator = finish_simulator_probe (&simulator, &self->simulator_error);
  fl_missing_cards_find (cards, self->devices, NULL, self->missing_cards);
  /* PoCL offers no device if it cannot make its cache. */
  if (self->problems->len > 0)
    fl_failure_check_disk (&self->disk_error);
  if (remote != NULL)
    probe_remote (self, remote, &wait);
  return self;
}

FlDeviceList *
fl_device_list_ref (FlDeviceList *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
list_clear (gpointer data)
{
  FlDeviceList *self = data;

  g_ptr_array_unref (self->devices);
  g_ptr_array_unref (self->problems);
  g_ptr_array_unref (self->missing_cards);
  g_clear_error (&self->remote_error);
  g_clear_error (&self->simulator_error);
  g_clear_error (&self->disk_error);
  g_clear_pointer (&self->simulator, fl_device_info_unref);
}

void
fl_device_list_unref (FlDeviceList *self)
{
  g_atomic_rc_box_release_full (self, list_clear);
}
