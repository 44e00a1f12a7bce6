#include "fl-recorded-verdict.h"

#include "fl-code.h"
#include "fl-json-parse.h"
#include "fl-remark.h"
#include "fl-text.h"

/* Each needs a search of the source, and a stranger's report may have thousands. */
#define MAX_REMARKS 40

static char *
read_line (JsonObject *object, const char *key)
{
  return fl_text_to_line (fl_json_get_text (object, key));
}

static FlVerdictKind
read_kind (JsonObject *report)
{
  const char *id = fl_json_get_text (report, "verdict");

  for (FlVerdictKind kind = 0; fl_verdict_kinds[kind].id != NULL; kind++)
    if (g_str_equal (fl_verdict_kinds[kind].id, id))
      return kind;
  return FL_VERDICT_INCONCLUSIVE;
}

static void
finding_clear (gpointer data)
{
  FlRecordedFinding *finding = data;

  g_free (finding->text);
  g_free (finding->file);
}

static GArray *
read_findings (JsonObject *report, FlVerdictKind kind)
{
  g_autoptr (GPtrArray) objects = fl_json_list_objects (report, "findings");
  GArray *findings = g_array_new (FALSE, FALSE, sizeof (FlRecordedFinding));

  g_array_set_clear_func (findings, finding_clear);
  for (guint i = 0; i < objects->len; i++) {
    JsonObject *object = g_ptr_array_index (objects, i);
    FlRecordedFinding finding;

    if (*fl_json_get_text (object, "description") == '\0')
      continue;
    finding.text = read_line (object, "description");
    finding.file = read_line (object, "file");
    finding.line = MIN (fl_json_get_number (object, "line"), G_MAXINT);
    /* The earliest reports do not say which findings are causes. */
    finding.is_cause = fl_json_get_flag (object, "is_cause", kind == FL_VERDICT_KERNEL);
    g_array_append_val (findings, finding);
  }
  return findings;
}

static FlAnswer
read_answer (JsonObject *experiment)
{
  const char *id = fl_json_get_text (experiment, "outcome");

  if (g_str_equal (id, fl_answer_ids[FL_ANSWER_YES]))
    return FL_ANSWER_YES;
  if (g_str_equal (id, fl_answer_ids[FL_ANSWER_NO]))
    return FL_ANSWER_NO;
  return FL_ANSWER_UNKNOWN;
}

static void
experiment_clear (gpointer data)
{
  FlRecordedExperiment *experiment = data;

  g_free (experiment->title);
  g_free (experiment->detail);
}

static GArray *
read_experiments (JsonObject *report)
{
  g_autoptr (GPtrArray) objects = fl_json_list_objects (report, "experiments");
  GArray *experiments = g_array_new (FALSE, FALSE, sizeof (FlRecordedExperiment));

  g_array_set_clear_func (experiments, experiment_clear);
  for (guint i = 0; i < objects->len; i++) {
    JsonObject *object = g_ptr_array_index (objects, i);
    FlRecordedExperiment experiment;

    if (*fl_json_get_text (object, "name") == '\0')
      continue;
    experiment.title = read_line (object, "name");
    experiment.detail = read_line (object, "detail");
    experiment.answer = read_answer (object);
    g_array_append_val (experiments, experiment);
  }
  return experiments;
}

static GPtrArray *
read_sentences (JsonObject *report, const char *key)
{
  g_autoptr (GPtrArray) texts = fl_json_list_texts (report, key);
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < texts->len; i++) {
    const char *text = g_ptr_array_index (texts, i);

    if (*text != '\0')
      g_ptr_array_add (sentences, fl_text_to_line (text));
  }
  return sentences;
}

FlRecordedVerdict *
fl_recorded_verdict_read (JsonObject *report)
{
  FlRecordedVerdict *self = g_new (FlRecordedVerdict, 1);
  JsonObject *device = fl_json_get_object (report, "device");
  FlVerdictKind kind = read_kind (report);

  *self = (FlRecordedVerdict){
    .kind = kind,
    .is_planted = *fl_json_get_text (report, "planted") != '\0',
    .is_partly_checked = g_str_equal (fl_json_get_text (report, "kernel_check"), "partial"),
    .findings = read_findings (report, kind),
    .experiments = read_experiments (report),
    .advice = read_sentences (report, "next_steps"),
    .unchecked = read_sentences (report, "not_checked"),
    .runs = fl_json_get_number (report, "runs"),
    .failed_runs = fl_json_get_number (report, "runs_failed"),
    .case_name = read_line (report, "name"),
    .failure = read_line (report, "failure"),
    .platform = read_line (device, "platform"),
    .driver = read_line (device, "driver"),
    .system = read_line (report, "system"),
  };
  return self;
}

void
fl_recorded_verdict_free (FlRecordedVerdict *self)
{
  g_array_unref (self->findings);
  g_array_unref (self->experiments);
  g_ptr_array_unref (self->advice);
  g_ptr_array_unref (self->unchecked);
  g_free (self->case_name);
  g_free (self->failure);
  g_free (self->platform);
  g_free (self->driver);
  g_free (self->system);
  g_free (self);
}

/* The name that a #line directive gives to @file, whose folder the report has removed; or NULL. */
static char *
find_directive_name (const char *source, const char *file)
{
  g_autofree char *base_name = g_path_get_basename (file);
  g_autofree char *escaped = g_regex_escape_string (base_name, -1);
  g_autofree char *pattern = g_strdup_printf ("(?m)^#line \\d+ \"((?:[^\"\\n]*/)?%s)\"", escaped);

  return fl_code_find (source, pattern);
}

/* 0 if it is not known. */
static guint
find_text_line (const FlRecordedFinding *finding, const FlCase *work)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);
  const char *source = fl_case_main_source (work)->text;
  g_autofree char *name = NULL;

  if (finding->line == 0 || strlen (finding->file) > PATH_MAX)
    return 0;
  name = find_directive_name (source, finding->file);
  if (name == NULL && sources->len > 1)
    return 0;
  return fl_code_find_position (source, name, finding->line);
}

GArray *
fl_recorded_verdict_list_remarks (const FlRecordedVerdict *self, const FlCase *work)
{
  GArray *remarks = fl_remarks_new ();

  for (guint i = 0; i < MIN (self->findings->len, MAX_REMARKS); i++) {
    const FlRecordedFinding *finding = &g_array_index (self->findings, FlRecordedFinding, i);
    FlRemark remark = { .line = find_text_line (finding, work), .is_error = finding->is_cause };

    if (remark.line == 0)
      continue;
    remark.text = g_strdup (finding->text);
    g_array_append_val (remarks, remark);
  }
  return remarks;
}
