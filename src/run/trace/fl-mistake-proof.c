#include "fl-mistake-proof.h"

#include "fl-footprint.h"
#include "fl-launch-use.h"

typedef enum {
  ANSWER_NO,
  ANSWER_UNKNOWN,
  ANSWER_YES,
} Answer;

/* Some bytes of one owner's storage. */
typedef struct {
  guint64 begin;
  guint64 end;
  guint8 *is_member; /* For each from the first on; NULL if all are. */
} ByteSet;

static void
byte_set_clear (ByteSet *self)
{
  g_free (self->is_member);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ByteSet, byte_set_clear)

static gboolean
contains (const ByteSet *self, guint64 at)
{
  return at >= self->begin && at < self->end &&
         (self->is_member == NULL || self->is_member[at - self->begin]);
}

/* Of the bytes in @chosen, or of all for NULL. */
static gboolean
measure (FlTraceCases *cases, FlMistakeSide side, const ByteSet *chosen, FlFootprint *footprint)
{
  g_auto (FlLaunchCase) launch_case = { 0 };
  g_autofree guint8 *mask = NULL;
  guint buffer;
  gsize size_bytes;

  if (!fl_trace_cases_read (cases, side.command->launch, &launch_case, NULL))
    return FALSE;
  buffer = fl_launch_case_find_buffer (&launch_case, side.use);
  size_bytes = fl_buffer_size (fl_case_buffer (launch_case.test->work, buffer));
  if (size_bytes != side.use->end - side.use->begin)
    return FALSE;
  if (chosen != NULL)
    mask = g_malloc (size_bytes);
  for (gsize i = 0; mask != NULL && i < size_bytes; i++)
    mask[i] = contains (chosen, side.use->begin + i);
  return fl_footprint_measure (cases, side.command->launch, launch_case.test->work, buffer, mask,
                               footprint);
}

static Answer
find_written (FlTraceCases *cases, FlMistakeSide side, ByteSet *written)
{
  g_auto (FlFootprint) footprint = { 0 };

  *written = (ByteSet){ .begin = side.use->begin, .end = side.use->end };
  if (side.command->launch == NULL)
    return side.use->flags & FL_USE_WRITES ? ANSWER_YES : ANSWER_NO;
  if (fl_trace_cases_find_use_facts (cases, side).never_writes)
    return ANSWER_NO;
  if (!measure (cases, side, NULL, &footprint))
    return ANSWER_UNKNOWN;
  written->is_member = g_steal_pointer (&footprint.written);
  return footprint.n_written > 0 ? ANSWER_YES : ANSWER_NO;
}

static gboolean
meets (const ByteSet *self, const FlTraceUse *use)
{
  for (guint64 at = MAX (self->begin, use->begin); at < MIN (self->end, use->end); at++)
    if (contains (self, at))
      return TRUE;
  return FALSE;
}

/* Two commands may rightly share a buffer, if each keeps to bytes of its own. */
static Answer
touches_what_is_written (FlTraceCases *cases, FlMistakeSide side, FlMistakeSide writer)
{
  g_auto (FlFootprint) footprint = { 0 };
  g_auto (ByteSet) written = { 0 };
  Answer writes = find_written (cases, writer, &written);

  if (writes == ANSWER_UNKNOWN)
    return fl_trace_use_is_changed (writer.use) ? ANSWER_UNKNOWN : ANSWER_NO;
  if (writes == ANSWER_NO || !meets (&written, side.use))
    return ANSWER_NO;
  if (side.command->launch == NULL)
    return ANSWER_YES;
  if (!measure (cases, side, &written, &footprint))
    return ANSWER_UNKNOWN;
  return footprint.reads || footprint.n_written > 0 ? ANSWER_YES : ANSWER_NO;
}

static gboolean
counts_atomically (FlTraceCases *cases, FlMistakeSide side)
{
  return side.command->launch != NULL && fl_trace_cases_find_use_facts (cases, side).is_counter;
}

static Answer
find_conflict (FlTraceCases *cases, const FlMistakeSide sides[2])
{
  Answer forwards, backwards;

  if (counts_atomically (cases, sides[0]) && counts_atomically (cases, sides[1]))
    return ANSWER_NO;
  forwards = touches_what_is_written (cases, sides[0], sides[1]);
  if (forwards == ANSWER_YES)
    return forwards;
  backwards = touches_what_is_written (cases, sides[1], sides[0]);
  return MAX (forwards, backwards);
}

static Answer
find_dependence (FlTraceCases *cases, FlMistakeSide side, FlUseFacts facts)
{
  g_auto (FlFootprint) footprint = { 0 };

  if (facts.never_reads)
    return ANSWER_NO;
  if (!measure (cases, side, NULL, &footprint))
    return facts.never_writes ? ANSWER_UNKNOWN : ANSWER_NO;
  return footprint.reads ? ANSWER_YES : ANSWER_NO;
}

static Answer
find_write (FlTraceCases *cases, FlMistakeSide side)
{
  g_auto (ByteSet) written = { 0 };

  return find_written (cases, side, &written);
}

static Answer
test (const FlMistake *self, FlTraceCases *cases, FlUseFacts facts)
{
  switch (self->kind) {
  case FL_MISTAKE_MISSING_EVENT:
  case FL_MISTAKE_MAPPED_IN_USE:
    return find_conflict (cases, self->sides);
  case FL_MISTAKE_READ_ONLY_WRITTEN:
    return find_write (cases, self->sides[0]);
  case FL_MISTAKE_HOST_POINTER_CHANGED:
    /* A faulty device may have changed it as well as the host. */
    return facts.never_writes && !fl_trace_use_is_changed (self->sides[0].use) ? ANSWER_YES
                                                                               : ANSWER_NO;
  default:
    return find_dependence (cases, self->sides[0], facts);
  }
}

static void
name_argument (FlMistake *self, FlTraceCases *cases)
{
  const FlSignature *signature = fl_trace_cases_get_signature (cases, self->failure->kernel, NULL);
  const FlSlot *slot;

  if (signature == NULL || self->argument >= signature->slots->len)
    return;
  slot = fl_signature_slot (signature, self->argument);
  self->name = g_intern_string (slot->name);
  self->type_name = g_intern_string (slot->type_name);
  if (slot->kind == FL_SLOT_VALUE)
    self->sizes[0] = fl_type_size (slot->type);
  else if (slot->kind != FL_SLOT_LOCAL)
    self->sizes[0] = sizeof (guint64);
}

gboolean
fl_mistake_prove (FlMistake *self, FlTraceCases *cases)
{
  FlUseFacts facts = { 0 };
  Answer answer;

  if (self->kind == FL_MISTAKE_ARGUMENT_SIZE && self->failure != NULL)
    name_argument (self, cases);
  for (guint i = 0; i < G_N_ELEMENTS (self->sides) && self->name == NULL; i++) {
    if (self->sides[i].use == NULL || self->sides[i].command->launch == NULL)
      continue;
    facts = fl_trace_cases_find_use_facts (cases, self->sides[i]);
    self->name = facts.first != NULL ? g_intern_string (facts.first->name) : NULL;
  }
  if (self->weight != FL_MISTAKE_IS_SUSPECTED)
    return TRUE;
  answer = test (self, cases, facts);
  self->weight = answer == ANSWER_YES ? FL_MISTAKE_COUNTS : FL_MISTAKE_IS_FINDING;
  return answer != ANSWER_NO;
}
