#include "fl-defect-words.h"
#include "fl-oclgrind-log.h"
#include "fuzzing.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autoptr (FlDefectLog) log = fl_defect_log_parse (text);
  g_autoptr (FlCase) work =
      fl_case_new ("é[a[0]].x = tile[1][2];\n#line 5 \"a.h\"\nrow[x] = src[y];\n");

  fl_case_add_buffer (work, "src", FL_ELEMENT_FLOAT, 1, 8, 1);
  fl_defects_locate (log->defects, &(FlCheckedRun){ work, NULL, { (guint64) 1 << 48 } });
  return 0;
}
