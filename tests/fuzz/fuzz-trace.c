#include "fl-call-mistakes.h"
#include "fl-memory-mistakes.h"
#include "fl-mistake-words.h"
#include "fl-trace-case.h"
#include "fl-trace-words.h"
#include "fuzzing.h"

#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#define MOST_CONTENTS_BYTES (1 << 20)

/* Otherwise nearly every change would end the trace at its checksum. */
static void
repair_checksums (guint8 *bytes, gsize size_bytes)
{
  gsize offset = strlen (FL_TRACE_FIRST_LINE);
  FlRecordHeader header;

  while (offset + sizeof header <= size_bytes) {
    gsize payload = offset + sizeof header;

    memcpy (&header, bytes + offset, sizeof header);
    if (header.size_bytes > size_bytes - payload)
      return;
    header.checksum = XXH32 (bytes + payload, header.size_bytes, header.kind);
    memcpy (bytes + offset, &header, sizeof header);
    offset = payload + header.size_bytes;
  }
}

static void
word_mistakes (const FlTrace *trace)
{
  g_autoptr (GArray) mistakes = fl_mistakes_new ();

  fl_trace_find_call_mistakes (trace, mistakes);
  fl_trace_find_memory_mistakes (trace, mistakes);
  fl_mistakes_sort (mistakes);
  for (guint i = 0; i < mistakes->len; i++) {
    g_free (fl_mistake_describe (fl_mistakes_get (mistakes, i)));
    g_free (fl_mistake_advise (fl_mistakes_get (mistakes, i)));
    g_assert_nonnull (fl_mistake_get_call (fl_mistakes_get (mistakes, i)));
  }
}

static void
read_launch (const FlTrace *trace, const FlTraceLaunch *launch)
{
  g_autoptr (FlProgram) program = fl_trace_read_program (trace, launch->kernel->program, NULL);
  g_autoptr (FlTest) test = NULL;
  g_autofree guint *uses = g_new (guint, launch->command.n_uses + 1);
  g_autoptr (FlCase) outline = fl_trace_read_outline (trace, launch, program, NULL);
  gboolean is_small = TRUE;

  g_free (fl_trace_launch_explain_omission (launch));
  g_free (fl_trace_launch_explain_ending (launch));
  fl_trace_launch_is_disturbed (trace, launch);
  for (guint i = 0; i < launch->command.n_uses; i++) {
    const FlTraceUse *use = &launch->command.uses[i];

    uses[i] = i;
    is_small &= use->end - use->begin <= MOST_CONTENTS_BYTES;
    fl_trace_find_writer (trace, launch, use);
    fl_trace_use_is_unwritten (trace, launch, use);
  }
  if (outline == NULL)
    return;
  test = fl_test_new (outline);
  if (is_small && launch->inputs_id != 0)
    fl_trace_read_contents (trace, launch, uses, test, NULL);
}

/* Whatever opens must be fit to list, to search for mistakes, and to turn into cases. */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree guint8 *bytes = g_memdup2 (data, size);
  int fd = memfd_create ("trace", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  g_autoptr (FlTrace) trace = NULL;

  repair_checksums (bytes, size);
  g_assert_true (write (fd, bytes, size) == (gssize) size);
  trace = fl_trace_open (path, NULL);
  close (fd);
  if (trace == NULL)
    return 0;

  g_free (fl_trace_explain_gap (trace));
  if (trace->launches->len == 0)
    g_free (fl_trace_explain_emptiness (trace));
  word_mistakes (trace);
  for (guint index = 1; index <= trace->launches->len; index++)
    read_launch (trace, fl_trace_launch (trace, index));
  return 0;
}
