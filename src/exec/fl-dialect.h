/* How one device's compiler reads a case's sources: its predefined macros, the precision of its
 * literals and the width of its size_t. Any other device that stands in for it must read them
 * alike, or it runs another program. A dialect never changes, so threads may share it. */
#pragma once

#include "fl-case.h"
#include "fl-device-info.h"
#include "fl-wait-options.h"

typedef struct _FlDialect FlDialect;

/* Waits for the device, but only if a source tests a macro that nothing else can tell. */
FlDialect *fl_dialect_new (const FlCase *work, const FlDeviceInfo *device,
                           const FlWaitOptions *wait);
void fl_dialect_free (FlDialect *self);

/* Returns a copy that any device reads so. @work has the same sources as the dialect's case,
 * perhaps changed. */
FlCase *fl_dialect_apply (const FlDialect *self, const FlCase *work);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDialect, fl_dialect_free)
