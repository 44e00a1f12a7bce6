#include "fl-markdown.h"

#include "fl-case-keys.h"
#include "fl-component.h"
#include "fl-json-parse.h"
#include "fl-json.h"
#include "fl-sensor-words.h"
#include "fl-text.h"

#define LISTED_CELLS 8
/* Trackers take about 64 kB a comment. */
#define MAX_QUOTED_BYTES 20000
#define MAX_TEXT_BYTES 40000

static void
append_text (GString *text, const char *before, const char *plain, const char *after)
{
  g_autofree char *line = fl_text_to_line (plain);

  g_string_append (text, before);
  for (const char *at = line; *at != '\0'; at++) {
    if (strchr ("\\`*_[]<>|&~#$@!", *at) != NULL || (at == line && strchr ("-+=", *at) != NULL))
      g_string_append_c (text, '\\');
    g_string_append_c (text, *at);
  }
  g_string_append (text, after);
}

/* The fence is longer than any run of backticks in the code. */
static void
append_code (GString *text, const char *title, const char *language, const char *code)
{
  g_autofree char *quoted = g_utf8_make_valid (code, (gssize) strnlen (code, MAX_QUOTED_BYTES));
  g_autofree char *fence = NULL;
  gsize longest = 2;

  g_strchomp (quoted);
  if (*quoted == '\0')
    return;
  for (const char *at = strchr (quoted, '`'); at != NULL; at = strchr (at + strspn (at, "`"), '`'))
    longest = MAX (longest, strspn (at, "`"));
  fence = g_strnfill (longest + 1, '`');
  append_text (text, "\n## ", title, "\n\n");
  g_string_append_printf (text, "%s%s\n%s\n%s\n", fence, language, quoted, fence);
  if (strlen (code) > MAX_QUOTED_BYTES)
    g_string_append (text, "\nThe rest is in the archive.\n");
}

static void
append_row (GString *text, const char *label, const char *value)
{
  if (*value == '\0')
    return;
  g_string_append_printf (text, "| %s | ", label);
  append_text (text, "", value, " |\n");
}

static void
append_facts (GString *text, JsonObject *report, const FlCase *work)
{
  JsonObject *device = fl_json_get_object (report, "device");
  const char *options = fl_case_program (work, 0)->options->str;
  g_autofree char *cells =
      g_strdup_printf ("%lld of %lld cells", (long long) fl_json_get_number (report, "cells_wrong"),
                       (long long) fl_json_get_number (report, "cells_checked"));
  g_autofree char *runs =
      g_strdup_printf ("%lld of %lld runs", (long long) fl_json_get_number (report, "runs_failed"),
                       (long long) fl_json_get_number (report, "runs"));

  g_string_append (text, "\n| | |\n|---|---|\n");
  append_row (text, "Case", fl_json_get_text (report, "name"));
  append_row (text, "Planted fault", work->planted != NULL ? work->planted : "none");
  append_row (text, "Deliberate mistake", fl_json_get_text (report, "deliberate_mistake"));
  append_row (text, "Failure", fl_json_get_text (report, "failure"));
  append_row (text, "Wrong", fl_json_get_number (report, "cells_checked") > 0 ? cells : "");
  append_row (text, "Failed in", runs);
  append_row (text, "Pattern",
              fl_json_get_text (fl_json_get_object (report, "pattern"), "description"));
  append_row (text, "Memory errors",
              fl_json_get_text (fl_json_get_object (report, "memory"), "reading"));
  append_row (text, "Compared with", fl_json_get_text (report, "reference"));
  append_row (text, "Size", fl_json_get_text (report, "shrunk"));
  append_row (text, "Device", fl_json_get_text (device, "name"));
  append_row (text, "Platform", fl_json_get_text (report, "platform_version"));
  append_row (text, "Driver", fl_json_get_text (device, "driver"));
  append_row (text, "System", fl_json_get_text (report, "system"));
  append_row (text, "Build options", *options != '\0' ? options : "none");
  append_row (text, "Faultline", fl_json_get_text (report, "faultline_version"));
}

static void
append_evidence (GString *text, JsonObject *report)
{
  g_autoptr (GPtrArray) findings = fl_json_list_objects (report, "findings");
  g_autoptr (GPtrArray) experiments = fl_json_list_objects (report, "experiments");
  g_autoptr (GPtrArray) unchecked = fl_json_list_texts (report, "not_checked");

  g_string_append (text, "\n## Evidence\n\n");
  for (guint i = 0; i < findings->len; i++)
    append_text (text, "- ", fl_json_get_text (g_ptr_array_index (findings, i), "description"),
                 "\n");
  for (guint i = 0; i < experiments->len; i++) {
    JsonObject *experiment = g_ptr_array_index (experiments, i);

    append_text (text, "- **", fl_json_get_text (experiment, "name"), ":** ");
    append_text (text, "", fl_json_get_text (experiment, "detail"), "\n");
  }
  for (guint i = 0; i < unchecked->len; i++)
    append_text (text, "- **Not checked:** ", g_ptr_array_index (unchecked, i), "\n");
}

static void
append_sensors (GString *text, JsonObject *report)
{
  FlSensorSummary sensors = fl_json_get_sensors (report);
  char *sentences[] = {
    fl_sensor_summary_describe_peak (&sensors),
    fl_sensor_summary_describe_first_error (&sensors),
    fl_sensor_summary_describe_last (&sensors),
    fl_throttling_explain (sensors.peak.values[FL_SENSOR_THROTTLING]),
    fl_sensor_summary_describe_ecc (&sensors),
  };
  const char *heading = "\n## Sensors\n\n";

  for (guint i = 0; i < G_N_ELEMENTS (sentences); i++) {
    g_autofree char *sentence = sentences[i];

    if (sentence == NULL)
      continue;
    g_string_append (text, heading);
    heading = "";
    append_text (text, "- ", sentence, "\n");
  }
}

static void
append_cells (GString *text, JsonObject *report)
{
  g_autoptr (GPtrArray) cells = fl_json_list_objects (report, "wrong_cells");

  for (guint i = 0; i < MIN (cells->len, LISTED_CELLS); i++) {
    JsonObject *cell = g_ptr_array_index (cells, i);

    if (i == 0)
      g_string_append (text, "\n## First wrong cells\n\n| Buffer | Element | In the picture | "
                             "Channel | Device | Expected |\n|---|---|---|---|---|---|\n");
    append_text (text, "| ", fl_json_get_text (cell, "buffer"), "");
    g_string_append_printf (text, " | %lld | (%lld, %lld) | ",
                            (long long) fl_json_get_number (cell, "index"),
                            (long long) fl_json_get_number (cell, "picture_x"),
                            (long long) fl_json_get_number (cell, "picture_y"));
    if (*fl_json_get_text (cell, "component") != '\0')
      append_text (text, "", fl_json_get_text (cell, "component"), "");
    else
      g_string_append_printf (text, "%lld", (long long) fl_json_get_number (cell, "channel"));
    g_string_append_printf (text, " | %s (`%s`) | %s (`%s`) |\n", fl_json_get_text (cell, "actual"),
                            fl_json_get_text (cell, "actual_hex"),
                            fl_json_get_text (cell, "expected"),
                            fl_json_get_text (cell, "expected_hex"));
  }
}

static void
append_launches (GString *text, const FlCase *work)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    g_autofree char *global = fl_launch_get_key (launch, "global");
    g_autofree char *local = fl_launch_get_key (launch, "local");

    if (launch->program < work->programs->len &&
        fl_case_program (work, launch->program)->name != NULL)
      g_string_append_printf (list, "program %s, ", fl_case_program (work, launch->program)->name);
    g_string_append_printf (list, "%s: global %s, local %s%s\n", launch->kernel, global,
                            local != NULL ? local : "NULL", launch->planted ? " (planted)" : "");
    for (guint j = 0; j < launch->arguments->len; j++) {
      g_autofree char *argument = fl_launch_format_argument (launch, work, j);

      g_string_append_printf (list, "  %s\n", argument);
    }
  }
  append_code (text, "Launches", "", list->str);
}

static void
append_images (GString *text, const FlCase *work)
{
  const char *heading =
      "\n## Images\n\n| Name | Type | Format | Size | Use |\n|---|---|---|---|---|\n";

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *image = fl_case_buffer (work, i);
    const FlImageTypeInfo *type = &fl_image_types[image->image.type];
    g_autofree char *format = NULL;
    g_autofree char *size = NULL;
    guint64 region[3];

    if (!fl_buffer_is_image (image))
      continue;
    fl_buffer_get_image_region (image, region);
    format = fl_buffer_describe_type (image);
    size = fl_format_sizes (region, type->dimensions, "×");
    g_string_append (text, heading);
    heading = "";
    append_text (text, "| ", image->name, " | ");
    g_string_append_printf (text, "`%s`%s | `%s` | %s | %s |\n", type->type_name,
                            image->image.from_buffer ? ", from a buffer" : "", format, size,
                            fl_use_choices[image->use].id);
  }
}

static void
append_source (GString *text, const FlProgram *program, const FlSource *source, gboolean is_only)
{
  g_autofree char *title =
      is_only ? g_strdup ("Kernel") : g_strconcat ("Source ", source->name, NULL);

  if (program->spirv != NULL) {
    append_text (text, "\n## ", title, "\n\n");
    g_string_append_printf (text, "A SPIR-V module of %zu bytes, which is in the archive.\n",
                            g_bytes_get_size (program->spirv));
  } else if (is_only || text->len + strnlen (source->text, MAX_QUOTED_BYTES) <= MAX_TEXT_BYTES) {
    append_code (text, title, "c", source->text);
  } else {
    append_text (text, "\n## ", title, "\n\nIt is in the archive.\n");
  }
}

static void
append_options (GString *text, const char *label, const char *options)
{
  if (options != NULL && *options != '\0')
    append_text (text, label, options, "\n");
}

static void
append_programs (GString *text, const FlCase *work)
{
  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);
    gboolean has_one_source = work->programs->len == 1 && program->sources->len == 1;

    for (guint j = 0; j < program->sources->len; j++) {
      append_source (text, program, fl_program_source (program, j), has_one_source);
      append_options (text, "\nProgram: ", program->name);
      append_options (text, "\nCompiled with: ", fl_program_source (program, j)->options);
    }
    /* The first program's are among the facts. */
    if (i > 0)
      append_options (text, "\nBuild options: ", program->options->str);
    append_options (text, "\nLinked with: ", program->link_options);
  }
}

char *
fl_markdown_format (JsonObject *report, const FlCase *work)
{
  JsonArray *causes = json_object_get_array_member (report, "causes");
  GString *text = g_string_new (NULL);

  append_text (text, "# ", fl_json_get_text (report, "message"), "\n\n");
  g_string_append_printf (text, "Verdict: **%s**", fl_json_get_text (report, "verdict"));
  for (guint i = 0; i < json_array_get_length (causes); i++)
    g_string_append_printf (text, ", `%s`", json_array_get_string_element (causes, i));
  g_string_append_c (text, '\n');
  append_facts (text, report, work);
  append_evidence (text, report);
  append_sensors (text, report);
  append_cells (text, report);
  g_string_append (
      text, "\n## To reproduce\n\nUnpack the archive. The program exits with 1 if the fault shows, "
            "and with 0 if it does not.\n\n```sh\ncc repro.c -o repro -lOpenCL && ./repro\n```\n");
  if (g_str_equal (fl_json_get_text (report, "verdict"), fl_verdict_kinds[FL_VERDICT_HOST].id))
    g_string_append (text,
                     "\nIt repeats only the launch, and so need not show the host’s mistake.\n");
  append_images (text, work);
  append_launches (text, work);
  append_programs (text, work);
  append_code (text, "Build log", "", fl_json_get_text (report, "build_log"));
  return g_string_free (text, FALSE);
}
