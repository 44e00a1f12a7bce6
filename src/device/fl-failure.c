#include "fl-failure.h"

#include "fl-file.h"
#include "fl-text.h"

#include <glib/gi18n.h>

enum {
  STATUS_ALLOCATION_FAILURE = -4,
  STATUS_OUT_OF_RESOURCES = -5,
  STATUS_OUT_OF_HOST_MEMORY = -6,
  STATUS_BUILD_FAILURE = -11,
  STATUS_COMPILE_FAILURE = -15,
  STATUS_LINK_FAILURE = -17,
  STATUS_INVALID_VALUE = -30,
  STATUS_INVALID_BUILD_OPTIONS = -43,
  STATUS_INVALID_BUFFER_SIZE = -61,
  STATUS_INVALID_COMPILER_OPTIONS = -66,
  STATUS_INVALID_LINKER_OPTIONS = -67,
};

static char *
describe_launch (const FlActivity *activity)
{
  g_autofree char *global = fl_format_sizes (activity->global_size, activity->dimensions, "×");
  g_autofree char *local = fl_format_sizes (activity->local_size, activity->dimensions, "×");

  if (activity->local_size[0] == 0)
    return g_strdup_printf (_ ("running kernel “%s” on %s work-items"), activity->subject, global);
  return g_strdup_printf (_ ("running kernel “%s” on %s work-items in groups of %s"),
                          activity->subject, global, local);
}

/* Translators: each of these completes “The driver crashed while …”. */
char *
fl_activity_describe (const FlActivity *activity)
{
  g_autofree char *size = fl_format_bytes (activity->size_bytes);

  switch (activity->request) {
  case FL_REQUEST_LIST:
  case FL_REQUEST_DRIVERS:
  case FL_REQUEST_CARDS:
  case FL_REQUEST_SET_UP:
    return g_strdup (_ ("listing its devices"));
  case FL_REQUEST_OPEN:
    return g_strdup (_ ("opening the device"));
  case FL_REQUEST_BUILD:
  case FL_REQUEST_BUILD_IL:
  case FL_REQUEST_COMPILE:
  case FL_REQUEST_DESCRIBE:
    return g_strdup (_ ("building the kernels"));
  case FL_REQUEST_LINK:
    return g_strdup (_ ("linking the kernels"));
  case FL_REQUEST_RELEASE_PROGRAM:
    return g_strdup (_ ("releasing a program"));
  case FL_REQUEST_RELEASE_MEMORY:
    return g_strdup (_ ("releasing its memory"));
  case FL_REQUEST_IMAGE_FORMATS:
    return g_strdup (_ ("listing its image formats"));
  case FL_REQUEST_CREATE_IMAGE:
    return g_strdup_printf (_ ("allocating %s for image “%s”"), size, activity->subject);
  case FL_REQUEST_ALLOCATE:
    return g_strdup_printf (_ ("allocating %s for buffer “%s”"), size, activity->subject);
  case FL_REQUEST_RELEASE:
    return g_strdup_printf (_ ("releasing buffer “%s”"), activity->subject);
  case FL_REQUEST_READ:
  case FL_REQUEST_FETCH:
    return g_strdup_printf (_ ("reading buffer “%s”"), activity->subject);
  case FL_REQUEST_LAUNCH:
    return describe_launch (activity);
  default:
    return g_strdup_printf (_ ("writing buffer “%s”"), activity->subject);
  }
}

/* Drivers often report a kernel's failure only at the next transfer, so that names it too. */
static char *
describe_with_cause (const FlActivity *activity, const FlActivity *last_launch)
{
  g_autofree char *doing = fl_activity_describe (activity);
  g_autofree char *before = NULL;

  if (activity->request == FL_REQUEST_LAUNCH || last_launch->subject == NULL)
    return g_steal_pointer (&doing);
  before = fl_activity_describe (last_launch);
  return g_strdup_printf (_ ("%s after %s"), doing, before);
}

static gboolean
means_out_of_memory (const FlActivity *activity, int status)
{
  gboolean allocates =
      activity->request == FL_REQUEST_ALLOCATE || activity->request == FL_REQUEST_CREATE_IMAGE;

  return status == STATUS_ALLOCATION_FAILURE || status == STATUS_OUT_OF_HOST_MEMORY ||
         status == STATUS_INVALID_BUFFER_SIZE || (status == STATUS_OUT_OF_RESOURCES && allocates);
}

/* NULL unless the status means that the driver refuses a program or its options. */
static GError *
explain_refused_program (FlRequest request, int status, const char *code, const char *log)
{
  gboolean has_log = log != NULL && *log != '\0';
  gboolean is_build_failure = status == STATUS_BUILD_FAILURE || status == STATUS_COMPILE_FAILURE ||
                              status == STATUS_LINK_FAILURE;
  gboolean has_bad_options = status == STATUS_INVALID_BUILD_OPTIONS ||
                             status == STATUS_INVALID_COMPILER_OPTIONS ||
                             status == STATUS_INVALID_LINKER_OPTIONS;
  const char *details = has_log ? log : code;

  if (has_bad_options) {
    const char *words = request == FL_REQUEST_LINK
                            ? _ ("The driver does not accept these link options.")
                            : _ ("The driver does not accept these build options.");

    return g_error_new (FL_ERROR, FL_ERROR_INPUT, "%s%s%s", words, has_log ? "\n" : "",
                        has_log ? log : "");
  }
  if (request == FL_REQUEST_BUILD_IL && (is_build_failure || status == STATUS_INVALID_VALUE))
    return g_error_new (FL_ERROR, FL_ERROR_BUILD,
                        _ ("The driver does not accept the SPIR-V module:\n%s"), details);
  if (!is_build_failure)
    return NULL;
  if (request == FL_REQUEST_LINK)
    return g_error_new (FL_ERROR, FL_ERROR_BUILD, _ ("The sources did not link:\n%s"), details);
  return g_error_new (FL_ERROR, FL_ERROR_BUILD, _ ("The kernels did not compile:\n%s"), details);
}

GError *
fl_failure_from_status (const FlActivity *activity, const FlActivity *last_launch, const char *call,
                        int status, const char *log)
{
  g_autofree char *doing = describe_with_cause (activity, last_launch);
  g_autofree char *code = fl_cl_status_name (status) != NULL
                              ? g_strdup_printf ("%s (%d)", fl_cl_status_name (status), status)
                              : g_strdup_printf ("%d", status);
  GError *refusal = explain_refused_program (activity->request, status, code, log);

  if (refusal != NULL)
    return refusal;
  if (status == FL_STATUS_OTHER_PIXEL_SIZE)
    return g_error_new (FL_ERROR, FL_ERROR_UNSUPPORTED,
                        _ ("The driver stores the pixels of the image “%s” in another number of "
                           "bytes than Faultline does. Choose another format."),
                        activity->subject);
  if (status == FL_STATUS_BAD_REQUEST)
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL,
                        _ ("The worker refused a request while %s: %s."), doing, call);
  if (means_out_of_memory (activity, status))
    return g_error_new (FL_ERROR, FL_ERROR_MEMORY,
                        _ ("The driver ran out of memory while %s: %s returned %s."), doing, call,
                        code);
  return g_error_new (FL_ERROR, FL_ERROR_DRIVER, _ ("The driver failed while %s: %s returned %s."),
                      doing, call, code);
}

GError *
fl_failure_from_link (const FlActivity *activity, const FlActivity *last_launch, const char *call,
                      FlLink *link, FlLinkResult result, double timeout_seconds)
{
  g_autofree char *doing = describe_with_cause (activity, last_launch);
  g_autofree char *place =
      *call != '\0' ? g_strdup_printf (_ ("%s, in %s"), doing, call) : g_strdup (doing);
  g_autofree char *end = NULL;
  GError *remote = fl_link_explain_remote_failure (link, result);

  if (remote != NULL)
    return remote;
  switch (result) {
  case FL_LINK_CANCELLED:
    return g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The run was stopped."));
  case FL_LINK_TIMED_OUT:
    return g_error_new (FL_ERROR, FL_ERROR_TIMEOUT,
                        _ ("The driver did not answer within %g s while %s."), timeout_seconds,
                        place);
  case FL_LINK_CLOSED:
    end = fl_link_describe_end (link);
    return g_error_new (FL_ERROR, FL_ERROR_CRASH, _ ("The driver crashed while %s (%s)."), place,
                        end);
  case FL_LINK_OTHER_VERSION:
    return g_error_new_literal (FL_ERROR, FL_ERROR_PROTOCOL,
                                _ ("The worker belongs to another version of Faultline."));
  default:
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL,
                        _ ("The worker sent an invalid reply while %s."), doing);
  }
}

gboolean
fl_failure_check_disk (GError **error)
{
  const char *folders[] = { g_getenv ("POCL_CACHE_DIR"), g_get_user_cache_dir (),
                            g_get_tmp_dir () };

  for (guint i = 0; i < G_N_ELEMENTS (folders); i++)
    if (folders[i] != NULL && !fl_file_check_room (folders[i], error))
      return FALSE;
  return TRUE;
}

void
fl_failure_name_full_disk (GError *failure)
{
  g_autoptr (GError) full = NULL;
  gboolean may_need_files = g_error_matches (failure, FL_ERROR, FL_ERROR_BUILD) ||
                            g_error_matches (failure, FL_ERROR, FL_ERROR_DRIVER) ||
                            g_error_matches (failure, FL_ERROR, FL_ERROR_CRASH);

  if (!may_need_files || fl_failure_check_disk (&full))
    return;
  failure->code = FL_ERROR_DISK_FULL;
  fl_text_take (&failure->message,
                g_strdup_printf (_ ("%s Drivers need room there to compile kernels. %s"),
                                 full->message, failure->message));
}
