/* A diagnosis in words, in the calling thread's locale. Any thread may call these, and the caller
 * owns what they return. */
#pragma once

#include "fl-diagnosis.h"
#include "fl-verdict-words.h"

char *fl_diagnosis_write_headline (const FlDiagnosis *self);
/* "kernel (race)", in ids. */
char *fl_diagnosis_name_verdict (const FlDiagnosis *self);

/* Arrays of sentences. There is a finding for each defect, in their order. */
GPtrArray *fl_diagnosis_list_findings (const FlDiagnosis *self);
GPtrArray *fl_diagnosis_list_unchecked (const FlDiagnosis *self);
GPtrArray *fl_diagnosis_list_advice (const FlDiagnosis *self);

/* FlRemark: the defects, by line of the case's main @source, as for fl_access_find_text_line(). */
GArray *fl_diagnosis_list_remarks (const FlDiagnosis *self, const char *source);
