/* A bug report: one archive with all that a driver's maintainer asks for. These calls block,
 * on any thread, and the caller owns what they return. */
#pragma once

#include "fl-recorded-verdict.h"
#include "fl-trace-diagnosis.h"

#define FL_REPORT_VERSION 1

typedef struct {
  GHashTable *files; /* Name → GBytes. */
  GBytes *archive;
  char *markdown;
  char *shrunk; /* What was cut, or NULL. */
  FlDiagnosis *diagnosis;
  FlFrame *frame; /* As the receiver will see it; NULL if the run gave none. */
} FlReport;

/* Words @diagnosis in English, shrinks the case, and packs. Only if @diagnosis is NULL does it make
 * one. For a launch of a trace, @program is the trace's diagnosis, and otherwise NULL. If it blames
 * the host, that is the report's verdict: the launch alone may well be clean. Takes seconds. */
FlReport *fl_report_compose (const FlRunRecord *record, FlDiagnosis *diagnosis,
                             const FlTraceDiagnosis *program, GCancellable *cancellable,
                             GError **error);
void fl_report_free (FlReport *self);

/* What a report from anywhere holds. Opening one runs nothing. */
typedef struct {
  FlDraft *draft; /* Its files are those of the archive. */
  FlFrame *frame; /* NULL if the run gave none. */
  char *headline;
  char *verdict;
  char *device_name;
  FlSensorSummary sensors;
  FlRecordedVerdict *evidence;
} FlOpenedReport;

gboolean fl_path_is_report (const char *path);
FlOpenedReport *fl_report_open (const char *path, GError **error);
/* @files are as from fl_archive_unpack(), and @name is for messages. */
FlOpenedReport *fl_report_read (GHashTable *files, const char *name, GError **error);
void fl_opened_report_free (FlOpenedReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlReport, fl_report_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlOpenedReport, fl_opened_report_free)
