#include "fl-verdict-look.h"

FlStatus
fl_verdict_get_look (FlVerdictKind kind)
{
  switch (kind) {
  case FL_VERDICT_NONE:
    return FL_STATUS_MATCH;
  case FL_VERDICT_ROUNDING:
    return FL_STATUS_ROUNDING;
  case FL_VERDICT_INCONCLUSIVE:
    return FL_STATUS_ERROR;
  default:
    return FL_STATUS_MISMATCH;
  }
}

FlLook
fl_look_for_status (FlStatus status)
{
  switch (status) {
  case FL_STATUS_MATCH:
    return FL_LOOK_CLEAN;
  case FL_STATUS_ROUNDING:
    return FL_LOOK_ROUNDING;
  case FL_STATUS_DIFFERS:
    return FL_LOOK_DIFFERS;
  case FL_STATUS_MISMATCH:
    return FL_LOOK_WRONG;
  case FL_STATUS_UNVERIFIED:
    return FL_LOOK_UNCHECKED;
  default:
    return FL_LOOK_TROUBLE;
  }
}

FlLook
fl_look_for_diagnosis (const FlDiagnosis *diagnosis)
{
  gboolean is_partial = fl_evidence_get_coverage (&diagnosis->evidence) == FL_COVERED_PART;

  if (diagnosis->verdict.doubt == FL_DOUBT_GUESS)
    return FL_LOOK_GUESSED;
  if (diagnosis->verdict.kind == FL_VERDICT_NONE && is_partial)
    return FL_LOOK_PARTIAL;
  return fl_look_for_status (fl_verdict_get_look (diagnosis->verdict.kind));
}

FlLook
fl_look_for_kernel (FlKernelState state)
{
  static const FlLook looks[] = {
    [FL_KERNEL_NO_CHECK] = FL_LOOK_UNCHECKED, [FL_KERNEL_CLEAN] = FL_LOOK_CLEAN,
    [FL_KERNEL_PARTIAL] = FL_LOOK_PARTIAL,    [FL_KERNEL_UNCHECKED] = FL_LOOK_TROUBLE,
    [FL_KERNEL_PENDING] = FL_LOOK_PENDING,    [FL_KERNEL_GUESSED] = FL_LOOK_GUESSED,
    [FL_KERNEL_FAULTY] = FL_LOOK_WRONG,
  };

  return looks[state];
}
