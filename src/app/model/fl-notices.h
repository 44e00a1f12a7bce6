/* The wording of each reason why nothing runs. Main thread only; nothing is kept. */
#pragma once

#include "fl-device-list.h"
#include "fl-document.h"
#include "fl-page.h"
#include "fl-workload.h"

/* A few words for what ended a run. */
const char *fl_failure_title (const GError *error);

/* A run failed before its first frame. */
void fl_notice_failure (FlPage *page, const GError *error);
/* @slow_request is what the driver was still doing, or NULL. */
void fl_notice_stopped (FlPage *page, const char *slow_request);
/* A stress test waits to be started. */
void fl_notice_warning (FlPage *page, const FlWorkload *workload);
void fl_notice_unclean_exit (FlPage *page);

/* @error says why no device of @list was selected. */
void fl_notice_no_device (FlPage *page, const FlDeviceList *list, const GError *error);

void fl_notice_no_document (FlPage *page);
/* @state has an error. */
void fl_notice_document_error (FlPage *page, const FlDocumentState *state);
void fl_notice_report_without_picture (FlPage *page, const FlOpenedReport *report);
void fl_notice_launch_not_run (FlPage *page);
