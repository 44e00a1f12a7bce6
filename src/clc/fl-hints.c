#include "fl-hints.h"

#include "fl-launch-hints.h"
#include "fl-pointer-hints.h"

static void
read_from_tree (FlSignature *signature, const FlTree *tree)
{
  g_autoptr (FlKernelCode) code = fl_kernel_code_new (tree, signature->name);

  if (code == NULL || fl_kernel_code_count_parameters (code) != signature->slots->len) {
    g_debug ("The kernel %s gives no hints, since libclang sees it otherwise", signature->name);
    return;
  }
  signature->hints = fl_launch_hints_find (code);
  for (guint i = 0; i < signature->slots->len; i++) {
    FlSlot *slot = fl_signature_slot (signature, i);

    if (slot->kind == FL_SLOT_BUFFER)
      slot->hints = fl_pointer_hints_find (code, i);
  }
}

static void
read_from_tokens (GPtrArray *signatures, const FlSource *source, const FlClcOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) array = fl_tokens_read (source->text, options, &error);
  FlTokens tokens;

  if (array == NULL) {
    g_debug ("The kernels of %s give no hints: %s", source->name, error->message);
    return;
  }
  tokens = fl_tokens_of (source->text, array);
  for (guint i = 0; i < signatures->len; i++) {
    FlSignature *signature = g_ptr_array_index (signatures, i);

    signature->hints = fl_launch_hints_find_in_tokens (&tokens, signature->name);
  }
}

void
fl_hints_read (GPtrArray *signatures, const FlProgram *program, const FlSource *source,
               const FlClcOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlTree) tree = fl_tree_read (program, source, options, &error);

  if (tree == NULL) {
    g_debug ("Only the dimensions of the kernels are looked for: %s", error->message);
    read_from_tokens (signatures, source, options);
    return;
  }
  for (guint i = 0; i < signatures->len; i++) {
    FlSignature *signature = g_ptr_array_index (signatures, i);

    read_from_tree (signature, tree);
    signature->has_tree = g_ptr_array_find (program->sources, source, &signature->source);
    fl_text_take (&signature->macros, g_strdup (options->macros));
  }
}
