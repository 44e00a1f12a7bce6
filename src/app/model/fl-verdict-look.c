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
