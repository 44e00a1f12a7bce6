#include "fl-notices.h"

#include "fl-remark.h"

#include <glib/gi18n.h>

#define WARNING_ICON "dialog-warning-symbolic"

const char *
fl_failure_title (const GError *error)
{
  switch (error->domain == FL_ERROR ? error->code : FL_ERROR_PROTOCOL) {
  case FL_ERROR_TIMEOUT:
    return _ ("The Driver Stopped Answering");
  case FL_ERROR_CRASH:
    return _ ("The Driver Crashed");
  case FL_ERROR_MEMORY:
    return _ ("Out of Memory");
  case FL_ERROR_DISK_FULL:
    return _ ("The Disk Is Full");
  case FL_ERROR_TOO_HOT:
    return _ ("Stopped to Protect the Card");
  case FL_ERROR_INPUT:
  case FL_ERROR_UNSUPPORTED:
    return _ ("These Settings Cannot Run");
  default:
    return _ ("The Run Failed");
  }
}

void
fl_notice_failure (FlPage *page, const GError *error)
{
  FlNotice notice = {
    .icon_name = WARNING_ICON,
    .title = fl_failure_title (error),
    .text = error->message,
    .button_label = _ ("Restart"),
    .action_name = "win.restart",
    .offers_diagnosis = fl_error_is_symptom (error),
  };

  fl_page_show_notice (page, &notice);
}

void
fl_notice_stopped (FlPage *page, const char *slow_request)
{
  /* Translators: a status such as "Still opening the device". */
  const char *format = _ ("The device’s last status: %s");
  g_autofree char *text =
      slow_request != NULL ? g_strdup_printf (format, slow_request) : g_strdup ("");
  FlNotice notice = {
    .icon_name = "media-playback-stop-symbolic",
    .title = _ ("Stopped"),
    .text = text,
    .button_label = _ ("Restart"),
    .action_name = "win.restart",
    .offers_diagnosis = TRUE,
  };

  fl_page_show_notice (page, &notice);
}

void
fl_notice_warning (FlPage *page, const FlWorkload *workload)
{
  g_autofree char *icon_name = g_strdup_printf ("fl-%s-symbolic", workload->id);
  FlNotice notice = {
    .icon_name = icon_name,
    .title = _ (workload->warning_title),
    .text = _ (workload->warning),
    .button_label = _ ("Start"),
    .action_name = "win.restart",
  };

  fl_page_show_notice (page, &notice);
}

void
fl_notice_unclean_exit (FlPage *page)
{
  FlNotice notice = {
    .icon_name = WARNING_ICON,
    .title = _ ("Faultline Did Not Close Cleanly"),
    .text = _ ("Nothing has been started, in case the last run caused that. Check the device "
               "and the scenario first."),
    .button_label = _ ("Start"),
    .action_name = "win.restart",
  };

  fl_page_show_notice (page, &notice);
}

void
fl_notice_no_device (FlPage *page, const FlDeviceList *list, const GError *error)
{
  g_autofree char *explanation = NULL;
  FlNotice notice = {
    .icon_name = "fl-gpu-symbolic",
    .title = _ ("Choose a Device"),
    .text = error->message,
    .button_label = _ ("Look Again"),
    .action_name = "win.find-devices",
  };

  if (list->remote_error != NULL) {
    notice.icon_name = "network-offline-symbolic";
    notice.title = _ ("Could Not Connect");
    notice.button_label = _ ("Connect to a Machine…");
    notice.action_name = "win.connect";
  } else if (list->devices->len == 0) {
    explanation = fl_device_list_explain_empty (list);
    notice.title = _ ("No OpenCL Device");
    notice.text = explanation;
  }
  fl_page_show_notice (page, &notice);
}

void
fl_notice_no_document (FlPage *page)
{
  FlNotice notice = {
    .icon_name = "fl-case-symbolic",
    .title = _ ("Your Kernel"),
    .text = _ ("Open, drop or paste OpenCL C. It runs with no host code, and is "
               "checked against the CPU."),
    .button_label = _ ("Open…"),
    .action_name = "win.open",
  };

  fl_page_show_notice (page, &notice);
}

/* NULL unless the error is a build log with an error in the source that the editor shows. */
static char *
describe_first_build_error (const FlDocumentState *state)
{
  const char *name = state->draft != NULL ? fl_case_main_source (state->draft->work)->name : "";
  g_autoptr (GArray) remarks = fl_remarks_from_log (state->error->message, name);

  for (guint i = 0; i < remarks->len; i++) {
    const FlRemark *remark = &g_array_index (remarks, FlRemark, i);

    if (remark->is_error)
      return g_strdup_printf (_ ("Line %u: %s"), remark->line, remark->text);
  }
  return NULL;
}

void
fl_notice_document_error (FlPage *page, const FlDocumentState *state)
{
  g_autofree char *build_error = describe_first_build_error (state);
  FlNotice notice = {
    .icon_name = WARNING_ICON,
    .title = _ ("This Case Cannot Run"),
    .text = state->error->message,
    .button_label = _ ("Try Again"),
    .action_name = "win.build",
  };

  if (build_error != NULL) {
    notice.title = _ ("The Kernel Did Not Compile");
    notice.text = build_error;
  }
  fl_page_show_notice (page, &notice);
}

void
fl_notice_report_without_picture (FlPage *page, const FlOpenedReport *report)
{
  FlNotice notice = {
    .icon_name = "fl-case-symbolic",
    .title = _ ("A Report with No Picture"),
    .text = report->headline,
    .button_label = _ ("Run Here"),
    .action_name = "win.build",
  };

  fl_page_show_notice (page, &notice);
}

void
fl_notice_launch_not_run (FlPage *page)
{
  FlNotice notice = {
    .icon_name = "fl-case-symbolic",
    .title = _ ("This Launch Has Not Been Run"),
    .text =
        _ ("It comes from a trace that has not been checked. Run it only if you trust its source."),
    .button_label = _ ("Run Here"),
    .action_name = "win.build",
  };

  fl_page_show_notice (page, &notice);
}
