/* The icon and colour that stand for a result. Any thread may call these. */
#pragma once

#include "fl-diagnosis.h"
#include "fl-kernel-check.h"

typedef enum {
  FL_LOOK_CLEAN, /* The only green one. */
  FL_LOOK_ROUNDING,
  FL_LOOK_DIFFERS,
  FL_LOOK_WRONG,
  FL_LOOK_UNCHECKED,
  FL_LOOK_TROUBLE,
  FL_LOOK_PENDING,
  FL_LOOK_PARTIAL,
  FL_LOOK_GUESSED,
  FL_LOOK_NOT_RUN, /* Clean on the CPU, but the device has not run it. */
} FlLook;

/* The status whose icon and colour stand for a verdict. */
FlStatus fl_verdict_get_look (FlVerdictKind kind);

FlLook fl_look_for_status (FlStatus status);
FlLook fl_look_for_diagnosis (const FlDiagnosis *diagnosis);
FlLook fl_look_for_kernel (FlKernelState state);
