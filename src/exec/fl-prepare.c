#include "fl-prepare.h"

#include "fl-realise.h"

FlTest *
fl_draft_prepare (const FlDraft *draft, const FlDeviceInfo *device, const FlWaitOptions *wait,
                  GError **error)
{
  return fl_draft_realise (draft, error);
}
