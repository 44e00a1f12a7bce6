#include "fl-launch-use.h"

#include "fl-trace-case.h"

FlUseFacts
fl_trace_cases_find_use_facts (FlTraceCases *cases, FlMistakeSide side)
{
  const FlTraceLaunch *recorded = side.command->launch;
  const FlSignature *signature =
      fl_trace_cases_get_signature (cases, recorded->kernel, recorded->device);
  g_autoptr (FlCase) work =
      fl_trace_read_outline (fl_trace_cases_get_trace (cases), recorded, NULL, NULL);
  const FlLaunch *launch = work != NULL ? fl_case_launch (work, 0) : NULL;
  FlUseFacts facts = { .never_reads = TRUE, .never_writes = TRUE };

  if (signature == NULL || launch == NULL || launch->arguments->len != signature->slots->len)
    return (FlUseFacts){ 0 };
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    const FlSlot *slot = fl_signature_slot (signature, i);

    if (!fl_argument_is_buffer (argument) || argument->buffer != side.use - side.command->uses)
      continue;
    if (facts.first == NULL)
      facts.first = slot;
    facts.never_reads &= slot->hints.never_reads || slot->write_only;
    facts.never_writes &=
        slot->hints.never_writes || (slot->kind == FL_SLOT_IMAGE && slot->read_only);
    facts.is_counter |= slot->hints.is_counter;
  }
  return facts;
}
