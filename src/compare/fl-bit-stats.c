#include "fl-bit-stats.h"

#include "fl-text.h"

#include <glib/gi18n.h>

/* Fewer errors than this are too few to speak of a tendency. */
#define MIN_SAMPLE 4

void
fl_bit_stats_add (FlBitStats *self, const FlMemoryError *error)
{
  guint32 flipped = error->actual ^ error->expected;

  if (self->examined++ == 0)
    self->first_address = error->address;
  self->many_addresses |= error->address != self->first_address;
  self->by_count[__builtin_popcount (flipped)]++;
  self->vanished += error->second_read == error->expected;
  for (; flipped != 0; flipped &= flipped - 1)
    self->by_position[__builtin_ctz (flipped)]++;
}

static double
share_with_flips (const FlBitStats *self, guint least, guint most)
{
  guint64 words = 0;

  for (guint count = least; count <= most; count++)
    words += self->by_count[count];
  return (double) words / (double) self->examined;
}

int
fl_bit_stats_find_lone_bit (const FlBitStats *self)
{
  if (self->examined < MIN_SAMPLE || share_with_flips (self, 1, 1) < 0.9)
    return -1;
  for (int bit = 0; bit < 32; bit++)
    if ((double) self->by_position[bit] >= 0.9 * (double) self->examined)
      return bit;
  return -1;
}

/* Returns what it points to, or NULL. */
static const char *
describe_flips (const FlBitStats *self, GString *text)
{
  int lone_bit = fl_bit_stats_find_lone_bit (self);

  if (!self->many_addresses) {
    g_string_printf (text,
                     self->examined == 1 ? _ ("One word was wrong, at 0x%llx.")
                                         : _ ("The same word is wrong each time, at 0x%llx."),
                     (unsigned long long) self->first_address);
    return self->examined >= MIN_SAMPLE ? _ ("That points to one weak memory cell.") : NULL;
  }
  if (self->examined < MIN_SAMPLE) {
    g_string_assign (text, _ ("There are too few errors yet to show a tendency."));
    return NULL;
  }
  if (lone_bit >= 0) {
    g_string_printf (text, _ ("Bit %d flips, at many addresses."), lone_bit);
    return _ ("That points to one data line.");
  }
  if (share_with_flips (self, 12, 20) >= 0.5) {
    g_string_assign (text,
                     _ ("About half of a wrong word’s bits differ, as if it were another word."));
    return _ ("That points to addressing, or to writes that were lost.");
  }
  if (share_with_flips (self, 1, 2) >= 0.8) {
    g_string_assign (text, _ ("One or two bits flip in a word, in varying positions."));
    return _ ("That is typical of memory that is too hot or clocked too high.");
  }
  g_string_assign (text, _ ("Varying numbers of bits flip, in varying positions."));
  return NULL;
}

char *
fl_bit_stats_read (const FlBitStats *self, gboolean with_advice)
{
  GString *text = g_string_new (NULL);
  const char *advice;

  if (self->examined == 0)
    return g_string_free (text, FALSE);

  advice = describe_flips (self, text);
  if (with_advice && advice != NULL)
    fl_text_add_sentence (text, "%s", advice);
  if (self->vanished == 0)
    fl_text_add_sentence (
        text, _ ("A second read is wrong too, so the value is stored or cached wrongly."));
  else if (self->vanished == self->examined)
    fl_text_add_sentence (text, _ ("A second read is right, so the value was damaged on its way."));
  else
    fl_text_add_sentence (text, _ ("A second read is right in %.0f%% of the errors."),
                          100.0 * (double) self->vanished / (double) self->examined);
  return g_string_free (text, FALSE);
}
