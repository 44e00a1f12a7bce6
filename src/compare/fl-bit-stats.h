/* Which bits of 32-bit words flip, and what that points to. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 address; /* In bytes from the start of the tested memory; not a physical one. */
  guint32 expected;
  guint32 actual;
  guint32 second_read;
  guint32 frame;
} FlMemoryError;

typedef struct {
  guint64 examined;
  guint64 by_position[32];
  guint64 by_count[33]; /* Words, by how many of their bits flipped. */
  guint64 vanished;     /* Right on the second read. */
  guint64 first_address;
  gboolean many_addresses;
} FlBitStats;

void fl_bit_stats_add (FlBitStats *self, const FlMemoryError *error);

/* The one bit that flips, alone, in nearly every error; or -1. */
int fl_bit_stats_find_lone_bit (const FlBitStats *self);

/* A few plain sentences; empty with no errors. Without @with_advice, only what was seen. */
char *fl_bit_stats_read (const FlBitStats *self, gboolean with_advice);
