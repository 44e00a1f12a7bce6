#include "fl-launched-signatures.h"

#include "fl-clc-signature.h"

/* Each may start the parser, and a stranger's case may launch thousands. */
#define MAX_KERNELS 32

static gboolean
is_launched_before (const FlCase *work, guint index)
{
  const FlLaunch *launch = fl_case_launch (work, index);

  for (guint i = 0; i < index; i++)
    if (fl_case_launch (work, i)->kernel == launch->kernel &&
        fl_case_launch (work, i)->program == launch->program)
      return TRUE;
  return FALSE;
}

GPtrArray *
fl_case_read_launched_signatures (const FlCase *work, const FlClcOptions *options)
{
  GPtrArray *signatures = fl_signatures_new ();
  guint n_kernels = 0;

  for (guint i = 0; i < work->launches->len && n_kernels < MAX_KERNELS; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    g_autoptr (GPtrArray) found = NULL;
    FlSignature *signature;

    if (launch->program >= work->programs->len || is_launched_before (work, i))
      continue;
    n_kernels++;
    found =
        fl_clc_read_signature (fl_case_program (work, launch->program), launch->kernel, options);
    if (found->len == 0)
      continue;
    signature = g_ptr_array_steal_index (found, 0);
    signature->program = launch->program;
    signature->described = TRUE;
    g_ptr_array_add (signatures, signature);
  }
  return signatures;
}
