#include "fl-launch-saver.h"

#include "fl-case-file.h"
#include "fl-code.h"
#include "fl-error.h"
#include "fl-events.h"
#include "fl-includes.h"
#include "fl-protocol.h"
#include "fl-staging.h"
#include "fl-text.h"

#include <errno.h>
#include <stdatomic.h>

/* What the arguments cover of one buffer. */
typedef struct {
  cl_mem root;
  size_t start;
  size_t end;
  gboolean unwritten;
  gboolean may_change;
} Region;

struct _FlLaunchSaver {
  FlQueuedLaunch launch;
  FlDraft *draft;
  Region regions[FL_MAX_BUFFERS]; /* One for each of the case's buffers. */
  char *stem;
  FlStaging *staging;
};

static void
saver_free (FlLaunchSaver *self)
{
  g_clear_pointer (&self->draft, fl_draft_unref);
  g_clear_pointer (&self->staging, fl_staging_free);
  g_free (self->stem);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlLaunchSaver, saver_free)

static gboolean
send_event (const FlLaunchSaver *self, FlEventKind kind, const char *detail)
{
  fl_event_send (kind, self->launch.shape.kernel, (gint64) self->launch.number, detail);
  return FALSE;
}

static gboolean
tell_number (const FlLaunchSaver *self, FlEventKind kind, guint64 number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GUINT64_FORMAT, number);

  return send_event (self, kind, text);
}

static cl_device_id
get_device (const FlLaunchSaver *self)
{
  cl_device_id device = NULL;

  FL_REAL (clGetCommandQueueInfo, self->launch.queue, CL_QUEUE_DEVICE, sizeof device, &device,
           NULL);
  return device;
}

static gboolean
take_program (FlLaunchSaver *self)
{
  g_autofree char *source = NULL, *options = NULL, *valid = NULL;
  size_t source_size = 0, options_size = 0;
  cl_program program = NULL;
  char *expanded;

  FL_REAL (clGetKernelInfo, self->launch.kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
  FL_REAL (clGetProgramInfo, program, CL_PROGRAM_SOURCE, 0, NULL, &source_size);
  source = g_malloc0 (source_size + 1);
  FL_REAL (clGetProgramInfo, program, CL_PROGRAM_SOURCE, source_size, source, NULL);
  FL_REAL (clGetProgramBuildInfo, program, get_device (self), CL_PROGRAM_BUILD_OPTIONS, 0, NULL,
           &options_size);
  options = g_malloc0 (options_size + 1);
  FL_REAL (clGetProgramBuildInfo, program, get_device (self), CL_PROGRAM_BUILD_OPTIONS,
           options_size, options, NULL);
  if (*source == '\0')
    return send_event (self, FL_EVENT_NO_SOURCE, NULL);

  valid = g_utf8_make_valid (source, -1);
  self->draft = fl_draft_new (valid);
  self->draft->folder = g_get_current_dir ();
  self->draft->work->title = g_strdup_printf ("%s, launch %" G_GUINT64_FORMAT,
                                              self->launch.shape.kernel, self->launch.number);
  g_string_assign (fl_case_program (self->draft->work, 0)->options, g_strstrip (options));
  expanded = fl_includes_expand (self->draft, NULL, NULL);
  if (expanded != NULL)
    fl_text_take (&fl_case_main_source (self->draft->work)->text, expanded);
  return TRUE;
}

static gboolean
add_memory (FlLaunchSaver *self, FlLaunch *launch, const FlGiven *given)
{
  cl_mem_object_type type = 0;
  cl_mem_flags flags = 0;
  Region found = { .unwritten = given->unwritten }, *region = self->regions;
  size_t size_bytes = 0;

  FL_REAL (clGetMemObjectInfo, given->memory, CL_MEM_TYPE, sizeof type, &type, NULL);
  FL_REAL (clGetMemObjectInfo, given->memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
  FL_REAL (clGetMemObjectInfo, given->memory, CL_MEM_SIZE, sizeof size_bytes, &size_bytes, NULL);
  FL_REAL (clGetMemObjectInfo, given->memory, CL_MEM_OFFSET, sizeof found.start, &found.start,
           NULL);
  FL_REAL (clGetMemObjectInfo, given->memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof (cl_mem),
           &found.root, NULL);
  if (type != CL_MEM_OBJECT_BUFFER)
    return tell_number (self, FL_EVENT_IMAGE, launch->arguments->len);
  found.root = found.root != NULL ? found.root : given->memory;
  found.end = found.start + size_bytes;

  while (region->root != NULL && region->root != found.root)
    region++;
  if (region->root == NULL)
    *region = found;
  region->start = MIN (region->start, found.start);
  region->end = MAX (region->end, found.end);
  region->may_change |= (flags & CL_MEM_READ_ONLY) == 0;
  g_array_append_val (launch->arguments,
                      ((FlArgument){ FL_ARGUMENT_OUTPUT, region - self->regions,
                                     .part_offset = found.start, .part_bytes = size_bytes }));
  return TRUE;
}

static gboolean
take_arguments (FlLaunchSaver *self)
{
  g_autoptr (GArray) arguments = fl_objects_dup_arguments (self->launch.kernel);
  FlLaunch *launch = fl_case_add_launch (self->draft->work, self->launch.shape.kernel);

  launch->dimensions = self->launch.shape.dimensions;
  memcpy (launch->global_size, self->launch.shape.global_size, sizeof launch->global_size);
  memcpy (launch->local_size, self->launch.shape.local_size, sizeof launch->local_size);
  memcpy (launch->global_offset, self->launch.shape.global_offset, sizeof launch->global_offset);
  if (arguments->len >= FL_MAX_ARGUMENTS)
    return send_event (self, FL_EVENT_NOT_SAVED, "too many arguments");

  for (guint i = 0; i < arguments->len; i++) {
    const FlGiven *given = &g_array_index (arguments, FlGiven, i);

    if (given->kind == FL_GIVEN_BYTES)
      fl_launch_add_value (launch, given->bytes, given->size_bytes);
    else if (given->kind == FL_GIVEN_LOCAL)
      fl_launch_add_local (launch, given->size_bytes);
    else if (given->kind != FL_GIVEN_MEMORY)
      return tell_number (self,
                          given->kind == FL_GIVEN_SVM       ? FL_EVENT_SVM
                          : given->kind == FL_GIVEN_SAMPLER ? FL_EVENT_IMAGE
                                                            : FL_EVENT_UNSET_ARGUMENT,
                          i);
    else if (!add_memory (self, launch, given))
      return FALSE;
  }
  return TRUE;
}

/* The cap is for all that this process saves. */
static gboolean
reserve_room (const FlLaunchSaver *self)
{
  static atomic_uint_fast64_t used_bytes;
  guint64 cap_bytes = g_ascii_strtoull (
              g_getenv (FL_CAPTURE_MAX_BYTES) != NULL ? g_getenv (FL_CAPTURE_MAX_BYTES) : "0", NULL,
              10),
          size_bytes = 0;
  gboolean fits = TRUE;

  for (const Region *region = self->regions; region->root != NULL; region++) {
    size_bytes += (region->end - region->start) * (!region->unwritten + region->may_change);
    fits &= region->end - region->start <= FL_MAX_BUFFER_BYTES;
  }
  if (atomic_fetch_add (&used_bytes, size_bytes) + size_bytes <= cap_bytes && fits)
    return TRUE;
  used_bytes -= size_bytes;
  return tell_number (self, FL_EVENT_TOO_LARGE, size_bytes);
}

static void
add_buffers (FlLaunchSaver *self)
{
  FlLaunch *launch = fl_case_launch (self->draft->work, 0);

  for (guint i = 0; i < launch->arguments->len; i++) {
    FlArgument *argument = fl_launch_argument (launch, i);
    const Region *region = &self->regions[argument->buffer];
    g_autofree char *name = g_strdup_printf ("arg%u", i);

    if (!fl_argument_is_buffer (argument))
      continue;
    if (argument->buffer == self->draft->work->buffers->len)
      fl_draft_add_buffer (self->draft, name, (FlType){ FL_ELEMENT_UCHAR, 1 },
                           region->end - region->start, 1)
          ->use = region->may_change ? FL_USE_OUTPUT : FL_USE_INPUT;
    argument->part_offset -= region->start;
    if (argument->part_bytes == region->end - region->start)
      argument->part_bytes = 0;
  }
}

/* A copy can be read whatever access the program has denied the host. */
static cl_int
read_region (const FlLaunchSaver *self, const Region *region, cl_uint n_waits,
             const cl_event *waits, void *values)
{
  size_t size_bytes = region->end - region->start;
  cl_command_queue queue = self->launch.queue;
  cl_int status = FL_REAL (clEnqueueReadBuffer, queue, region->root, CL_TRUE, region->start,
                           size_bytes, values, n_waits, waits, NULL);
  cl_context context = NULL;
  cl_event copied;
  cl_mem copy;

  if (status != CL_INVALID_OPERATION)
    return status;
  FL_REAL (clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  copy = FL_REAL (clCreateBuffer, context, CL_MEM_READ_WRITE, size_bytes, NULL, &status);
  if (copy == NULL)
    return status;
  status = FL_REAL (clEnqueueCopyBuffer, queue, region->root, copy, region->start, 0, size_bytes,
                    n_waits, waits, &copied);
  if (status == CL_SUCCESS) {
    status = FL_REAL (clEnqueueReadBuffer, queue, copy, CL_TRUE, 0, size_bytes, values, 1, &copied,
                      NULL);
    FL_REAL (clReleaseEvent, copied);
  }
  FL_REAL (clReleaseMemObject, copy);
  return status;
}

static gboolean
save_plane (FlLaunchSaver *self, guint index, FlPlane plane, cl_uint n_waits, const cl_event *waits,
            GError **error)
{
  FlBuffer *buffer = fl_case_buffer (self->draft->work, index);
  g_autofree char *name = g_strdup_printf ("%s.%s.%s.bin", self->stem, buffer->name,
                                           plane == FL_PLANE_CONTENTS ? "before" : "after");
  g_autofree void *values = g_try_malloc (fl_buffer_size (buffer));
  g_autoptr (GBytes) contents =
      g_bytes_new_static (values, values != NULL ? fl_buffer_size (buffer) : 0);
  cl_int status = CL_OUT_OF_HOST_MEMORY;

  fl_watchdog_enter ("clEnqueueNDRangeKernel");
  if (values != NULL)
    status = read_region (self, &self->regions[index], n_waits, waits, values);
  fl_watchdog_leave ();
  if (status != CL_SUCCESS)
    return fl_fail (error, FL_ERROR_DRIVER, "clEnqueueReadBuffer: %s",
                    fl_cl_status_name (status) != NULL ? fl_cl_status_name (status) : "?");
  fl_draft_get_recipe (self->draft, buffer, plane)->text = g_strconcat ("file ", name, NULL);
  return fl_staging_write (self->staging, name, contents, error);
}

/* Neither an earlier capture nor another process is overwritten. */
static gboolean
claim_name (FlLaunchSaver *self, GError **error)
{
  g_autofree char *kernel =
      fl_code_replace (self->launch.shape.kernel, "[^A-Za-z0-9_]|(?<=.{100}).", "");
  g_autofree char *first = g_strdup_printf ("%s-%" G_GUINT64_FORMAT, kernel, self->launch.number);

  for (guint copy = 1; self->staging == NULL; copy++) {
    fl_text_take (&self->stem,
                  copy > 1 ? g_strdup_printf ("%s-%u", first, copy) : g_strdup (first));
    self->staging = fl_staging_new (g_getenv (FL_CAPTURE_FOLDER), self->stem);
    if (self->staging == NULL && errno != EEXIST)
      return fl_fail (error, FL_ERROR_OUTPUT, "%s", g_strerror (errno));
  }
  return TRUE;
}

/* Adds the buffers' contents, or their outputs, to the case on the disk, all at once or not at all.
 */
static gboolean
save (FlLaunchSaver *self, FlPlane plane, cl_uint n_waits, const cl_event *waits, GError **error)
{
  g_autoptr (GHashTable) no_files = fl_files_new ();
  g_autoptr (GBytes) contents = NULL;
  char *text;

  for (guint i = 0; i < self->draft->work->buffers->len; i++) {
    const Region *region = &self->regions[i];
    gboolean has_values = plane == FL_PLANE_CONTENTS ? !region->unwritten : region->may_change;

    if (has_values && !save_plane (self, i, plane, n_waits, waits, error))
      return FALSE;
  }
  text = fl_case_format (self->draft, TRUE, "", no_files, error);
  if (text == NULL)
    return FALSE;
  contents = g_bytes_new_take (text, strlen (text));
  return fl_staging_publish (self->staging, contents, error);
}

FlLaunchSaver *
fl_launch_saver_begin (const FlQueuedLaunch *launch)
{
  g_autoptr (FlLaunchSaver) self = g_new0 (FlLaunchSaver, 1);
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;
  char device_name[256] = "";

  self->launch = *launch;
  if (!take_program (self) || !take_arguments (self) || !reserve_room (self))
    return NULL;
  add_buffers (self);
  if (!claim_name (self, &error) ||
      !save (self, FL_PLANE_CONTENTS, launch->n_waits, launch->waits, &error)) {
    send_event (self, FL_EVENT_NOT_SAVED, error->message);
    return NULL;
  }
  name = g_strconcat (self->stem, ".case", NULL);
  send_event (self, FL_EVENT_SAVED, name);
  FL_REAL (clGetDeviceInfo, get_device (self), CL_DEVICE_NAME, sizeof device_name - 1, device_name,
           NULL);
  send_event (self, FL_EVENT_DEVICE, device_name);
  return g_steal_pointer (&self);
}

void
fl_launch_saver_end (FlLaunchSaver *self, cl_event launched)
{
  g_autoptr (GError) error = NULL;

  if (launched != NULL && save (self, FL_PLANE_RECORDED, 1, &launched, &error))
    send_event (self, FL_EVENT_RECORDED, NULL);
  if (error != NULL)
    send_event (self, FL_EVENT_NOT_RECORDED, error->message);
  saver_free (self);
}
