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

/* The sentences on what the driver was doing. Drivers often report a kernel's failure only at the
 * next transfer, so they name the last launch too. */
static void
add_activity (GString *text, const FlActivity *activity, const FlActivity *last_launch)
{
  g_autofree char *doing = fl_activity_describe (activity, FL_ACTIVITY_FAILED);
  g_autofree char *before = NULL;

  fl_text_add_sentence (text, "%s", doing);
  if (activity->request == FL_REQUEST_LAUNCH || last_launch->subject == NULL)
    return;
  before = fl_activity_describe (last_launch, FL_ACTIVITY_EARLIER);
  fl_text_add_sentence (text, "%s", before);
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

static char *
format_status (int status)
{
  const char *name = fl_cl_status_name (status);

  return name != NULL ? g_strdup_printf ("%s (%d)", name, status) : g_strdup_printf ("%d", status);
}

GError *
fl_failure_from_status (const FlActivity *activity, const FlActivity *last_launch, const char *call,
                        int status, const char *log)
{
  g_autofree char *code = format_status (status);
  GError *refusal = explain_refused_program (activity->request, status, code, log);
  g_autoptr (GString) text = g_string_new (NULL);
  FlError kind = FL_ERROR_DRIVER;

  if (refusal != NULL)
    return refusal;
  if (status == FL_STATUS_OTHER_PIXEL_SIZE)
    return g_error_new (FL_ERROR, FL_ERROR_UNSUPPORTED,
                        _ ("The driver stores the pixels of the image “%s” in another number of "
                           "bytes than Faultline does. Choose another format."),
                        activity->subject);
  if (status == FL_STATUS_BAD_REQUEST) {
    kind = FL_ERROR_PROTOCOL;
    g_string_printf (text, _ ("The worker refused a request (%s)."), call);
  } else if (means_out_of_memory (activity, status)) {
    kind = FL_ERROR_MEMORY;
    /* Translators: an OpenCL function, and the name of its error. */
    g_string_printf (text, _ ("The driver ran out of memory: %s returned %s."), call, code);
  } else {
    /* Translators: an OpenCL function, and the name of its error. */
    g_string_printf (text, _ ("The driver failed: %s returned %s."), call, code);
  }
  add_activity (text, activity, last_launch);
  return g_error_new_literal (FL_ERROR, kind, text->str);
}

GError *
fl_failure_from_link (const FlActivity *activity, const FlActivity *last_launch, const char *call,
                      FlLink *link, FlLinkResult result, double timeout_seconds)
{
  GError *remote = fl_link_explain_remote_failure (link, result);
  g_autoptr (GString) text = g_string_new (NULL);
  FlError kind = FL_ERROR_PROTOCOL;

  if (remote != NULL)
    return remote;
  switch (result) {
  case FL_LINK_CANCELLED:
    return g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The run was stopped."));
  case FL_LINK_OTHER_VERSION:
    return g_error_new_literal (FL_ERROR, FL_ERROR_PROTOCOL,
                                _ ("The worker belongs to another version of Faultline."));
  case FL_LINK_TIMED_OUT:
    kind = FL_ERROR_TIMEOUT;
    g_string_printf (text, _ ("The driver did not answer within %g s."), timeout_seconds);
    break;
  case FL_LINK_CLOSED:
    kind = FL_ERROR_CRASH;
    g_string_assign (text, _ ("The driver crashed."));
    break;
  default:
    g_string_assign (text, _ ("The worker sent an invalid reply."));
  }
  add_activity (text, activity, last_launch);
  if (kind != FL_ERROR_PROTOCOL && *call != '\0')
    /* Translators: %s is an OpenCL function. */
    fl_text_add_sentence (text, _ ("The last call was %s."), call);
  if (kind == FL_ERROR_CRASH)
    fl_link_describe_end (link, text);
  return g_error_new_literal (FL_ERROR, kind, text->str);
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
