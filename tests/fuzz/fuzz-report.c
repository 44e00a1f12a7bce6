#include "fl-case-file.h"
#include "fl-findings.h"
#include "fl-heatmap.h"
#include "fl-report.h"
#include "fuzzing.h"

#include <sanitizer/lsan_interface.h>

/* json-glib 1.6 leaks the second of two documents in one text, which is then refused. */
const char *
__lsan_default_suppressions (void)
{
  return "leak:libjson-glib\n";
}

static void
add_file (GHashTable *files, const char *name, const void *contents, gsize size_bytes)
{
  g_hash_table_insert (files, g_strdup (name), g_bytes_new (contents, size_bytes));
}

/* The input is report.json. Whatever opens must also be fit to paint. */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const char text[] =
      "faultline-case 1\n[buffer b]\ntype: float\nshape: 4 x 4\n[launch]\nkernel: k\nglobal: "
      "16\nargument: buffer b\n[source]\nkernel void k () {}\n";
  static const float zeros[16], others[16] = { 1, [7] = -1e30f };
  g_autoptr (GHashTable) files = fl_files_new ();
  g_autoptr (FlOpenedReport) report = NULL;
  g_autoptr (FlPool) pool = fl_pool_new ();

  add_file (files, "report.json", data, size);
  add_file (files, "case.case", text, strlen (text));
  add_file (files, "0", zeros, sizeof zeros);
  add_file (files, "1", others, sizeof others);
  if ((report = fl_report_read (files, "report", NULL)) != NULL && report->frame != NULL) {
    fl_findings_free (fl_findings_new (report->frame));
    fl_picture_unref (fl_heatmap_paint (report->frame, &(FlHeatmapOptions){ 0 }, TRUE, pool));
  }
  return 0;
}
