#include "fl-mistake-words.h"

#include "fl-trace-words.h"

#include <glib/gi18n.h>

static const char *const advice[FL_N_MISTAKES] = {
  [FL_MISTAKE_ARGUMENT_SIZE] =
      N_ ("Pass a value of exactly the parameter’s type, and check what clSetKernelArg returns."),
  [FL_MISTAKE_CALL_FAILED] =
      N_ ("Check what each OpenCL call returns, and look up why this one gives that status."),
  [FL_MISTAKE_ABSURD_SIZE] = N_ ("Give work_dim the length of the size array."),
  [FL_MISTAKE_EARLY_REUSE] =
      N_ ("Make the write blocking, or wait for its event before changing or freeing the array."),
  [FL_MISTAKE_EARLY_USE] =
      N_ ("Make the call blocking, or wait for its event before using the result."),
  [FL_MISTAKE_MISSING_EVENT] = N_ ("Put the first command’s event in the wait list of the second, "
                                   "or use a single in-order queue."),
  [FL_MISTAKE_MAPPED_IN_USE] =
      N_ ("Call clEnqueueUnmapMemObject before the launch, and map the memory again afterwards."),
  [FL_MISTAKE_HOST_POINTER_SHARED] =
      N_ ("Give each buffer memory of its own, or pass one buffer for both."),
  [FL_MISTAKE_HOST_POINTER_CHANGED] = N_ ("Change that memory only between clEnqueueMapBuffer and "
                                          "clEnqueueUnmapMemObject, or use clEnqueueWriteBuffer."),
  [FL_MISTAKE_HOST_POINTER_UNMAPPED] =
      N_ ("Call clEnqueueMapBuffer or clEnqueueReadBuffer before using the result."),
  [FL_MISTAKE_READ_ONLY_WRITTEN] = N_ ("Create that buffer with CL_MEM_READ_WRITE."),
  [FL_MISTAKE_WRITE_ONLY_READ] = N_ ("Create that buffer with CL_MEM_READ_WRITE."),
  [FL_MISTAKE_UNUSED_DIMENSION] = N_ ("Launch it in as many dimensions as it asks for ids in, or "
                                      "use the other ids in its indices."),
  [FL_MISTAKE_MISSING_DIMENSION] = N_ ("Launch it in as many dimensions as it asks for ids in, or "
                                       "use the other ids in its indices."),
  [FL_MISTAKE_ONE_WORK_ITEM] = N_ ("Make the global size the number of elements to compute."),
  [FL_MISTAKE_UNWRITTEN_INPUT] =
      N_ ("Write or fill that memory before the launch, or create it with CL_MEM_COPY_HOST_PTR."),
  [FL_MISTAKE_SHORT_READ] = N_ ("Check the size of the read: it counts bytes, not elements."),
  [FL_MISTAKE_CHANGED_UNSEEN] =
      N_ ("Look for a kernel that writes out of bounds, and run the memory test."),
};

char *
fl_mistake_advise (const FlMistake *self)
{
  return g_strdup (_ (advice[self->kind]));
}

const char *
fl_mistake_get_call (const FlMistake *self)
{
  if (self->kind == FL_MISTAKE_ARGUMENT_SIZE)
    return "clSetKernelArg";
  return self->failure != NULL ? self->failure->call : self->sides[0].command->call;
}

/* What the sentences are made of. Each is empty if the mistake has none. */
typedef struct {
  char *commands[2];
  char *memory;
  char *sizes[2];
} Parts;

static void
parts_clear (Parts *self)
{
  for (guint i = 0; i < 2; i++) {
    g_free (self->commands[i]);
    g_free (self->sizes[i]);
  }
  g_free (self->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parts, parts_clear)

static char *
name_memory (const FlMistake *self)
{
  const FlTraceUse *use = self->sides[0].use;

  if (self->name != NULL)
    return g_strdup (self->name);
  return use != NULL ? fl_format_bytes (use->end - use->begin) : g_strdup ("");
}

static char *
describe_argument_size (const FlMistake *self, const Parts *parts)
{
  const char *kernel = fl_mistake_get_kernel (self)->title;
  gulong given = fl_plural (self->sizes[1]);

  if (self->name == NULL || self->sizes[0] == 0)
    return g_strdup_printf (ngettext ("clSetKernelArg was given %1$s byte for argument %2$u of "
                                      "“%3$s”, which has another size.",
                                      "clSetKernelArg was given %1$s bytes for argument %2$u of "
                                      "“%3$s”, which has another size.",
                                      given),
                            parts->sizes[1], self->argument, kernel);
  return g_strdup_printf (ngettext ("clSetKernelArg was given %1$s byte for argument %2$u of "
                                    "“%3$s”, but “%4$s %5$s” takes %6$s.",
                                    "clSetKernelArg was given %1$s bytes for argument %2$u of "
                                    "“%3$s”, but “%4$s %5$s” takes %6$s.",
                                    given),
                          parts->sizes[1], self->argument, kernel, self->type_name, self->name,
                          parts->sizes[0]);
}

static char *
describe_failure (const FlTraceFailure *failure)
{
  g_autofree char *status = fl_format_cl_status (failure->status);

  if (failure->launch != NULL)
    return g_strdup_printf (_ ("%1$s returned %2$s for “%3$s”, launch %4$u."), failure->call,
                            status, failure->kernel->title, failure->launch->index);
  if (failure->kernel != NULL)
    return g_strdup_printf (_ ("%1$s returned %2$s for argument %3$u of “%4$s”."), failure->call,
                            status, failure->argument, failure->kernel->title);
  return g_strdup_printf (_ ("%1$s returned %2$s."), failure->call, status);
}

static char *
describe_shape (const FlMistake *self)
{
  const FlTraceLaunch *launch = fl_mistake_get_launch (self);
  const char *kernel = launch->kernel->title;
  g_autofree char *sizes = fl_format_sizes (launch->global_size, launch->dimensions, "×");

  switch (self->kind) {
  case FL_MISTAKE_ABSURD_SIZE:
    return g_strdup_printf (
        _ ("“%s” is launched with the implausible global size %s. Does work_dim "
           "match the length of the size array?"),
        kernel, sizes);
  case FL_MISTAKE_UNUSED_DIMENSION:
    return g_strdup_printf (_ ("clEnqueueNDRangeKernel launches “%1$s” with the global size %2$s, "
                               "but the kernel asks for no "
                               "id in dimension %3$u, so work-items repeat each other’s work."),
                            kernel, sizes, self->argument);
  case FL_MISTAKE_MISSING_DIMENSION:
    return g_strdup_printf (
        _ ("clEnqueueNDRangeKernel launches “%1$s” with the global size %2$s, but the kernel asks "
           "for its "
           "id in dimension %3$u too, and most of its result is left unwritten."),
        kernel, sizes, self->argument);
  default:
    return g_strdup_printf (
        _ ("clEnqueueNDRangeKernel launches “%s” on a single work-item, but the kernel computes "
           "one element for each, and most of its result is left unwritten."),
        kernel);
  }
}

/* Each takes the two commands, the memory and the call, as far as it needs them. */
static const char *
get_format (const FlMistake *self)
{
  switch (self->kind) {
  case FL_MISTAKE_EARLY_REUSE:
    return _ ("The host changed an array while a non-blocking %1$s of it was still queued.");
  case FL_MISTAKE_EARLY_USE:
    if (!self->sides[0].command->is_awaited)
      return _ (
          "The host never waited for a non-blocking %1$s, so its result may not have arrived.");
    return _ ("The host touched the result of a non-blocking %1$s before it waited for it.");
  case FL_MISTAKE_MISSING_EVENT:
    return _ ("“%2$s” and then “%1$s” share memory (%3$s) that one of them writes, and no event "
              "in the wait list of %4$s orders them.");
  case FL_MISTAKE_MAPPED_IN_USE:
    return _ ("“%1$s” uses memory (%3$s) that is still mapped by %2$s.");
  case FL_MISTAKE_HOST_POINTER_SHARED:
    return _ ("“%1$s” uses a buffer (%3$s) that shares its host pointer with another, which “%2$s” "
              "writes. With CL_MEM_USE_HOST_PTR a device may keep a copy of each.");
  default:
    return _ ("Memory (%3$s) changed between “%2$s” and “%1$s”, though no command wrote it.");
  }
}

/* Each takes the launch and the memory. NULL if the mistake is about more than that. */
static const char *
get_format_for_launch (FlMistakeKind kind)
{
  switch (kind) {
  case FL_MISTAKE_HOST_POINTER_CHANGED:
    return _ ("“%1$s” uses a buffer (%2$s) whose CL_MEM_USE_HOST_PTR memory the host changed "
              "without mapping it. A device may go on with its own copy.");
  case FL_MISTAKE_HOST_POINTER_UNMAPPED:
    return _ ("“%1$s” writes a CL_MEM_USE_HOST_PTR buffer (%2$s) that is never mapped or read. A "
              "device may keep the result in its own copy.");
  case FL_MISTAKE_READ_ONLY_WRITTEN:
    return _ ("“%1$s” writes “%2$s”, which clCreateBuffer made CL_MEM_READ_ONLY.");
  case FL_MISTAKE_WRITE_ONLY_READ:
    return _ ("“%1$s” reads “%2$s”, which clCreateBuffer made CL_MEM_WRITE_ONLY.");
  case FL_MISTAKE_UNWRITTEN_INPUT:
    return _ ("“%1$s” reads the buffer “%2$s”, which was never written.");
  default:
    return NULL;
  }
}

char *
fl_mistake_describe (const FlMistake *self)
{
  g_auto (Parts) parts = { .memory = name_memory (self) };

  for (guint i = 0; i < 2; i++) {
    parts.commands[i] = self->sides[i].command != NULL
                            ? fl_trace_command_get_label (self->sides[i].command)
                            : g_strdup ("");
    parts.sizes[i] = fl_format_count (self->sizes[i]);
  }
  switch (self->kind) {
  case FL_MISTAKE_ARGUMENT_SIZE:
    return describe_argument_size (self, &parts);
  case FL_MISTAKE_CALL_FAILED:
    return describe_failure (self->failure);
  case FL_MISTAKE_ABSURD_SIZE:
  case FL_MISTAKE_UNUSED_DIMENSION:
  case FL_MISTAKE_MISSING_DIMENSION:
  case FL_MISTAKE_ONE_WORK_ITEM:
    return describe_shape (self);
  case FL_MISTAKE_SHORT_READ:
    return g_strdup_printf (
        ngettext ("“%1$s” writes %2$s byte, but %3$s only ever reads %4$s.",
                  "“%1$s” writes %2$s bytes, but %3$s only ever reads %4$s of them.",
                  fl_plural (self->sizes[0])),
        parts.commands[1], parts.sizes[0], parts.commands[0], parts.sizes[1]);
  default:
    if (get_format_for_launch (self->kind) != NULL)
      return g_strdup_printf (get_format_for_launch (self->kind), parts.commands[0], parts.memory);
    return g_strdup_printf (get_format (self), parts.commands[0], parts.commands[1], parts.memory,
                            fl_mistake_get_call (self));
  }
}
