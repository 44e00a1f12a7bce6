/* Transfers to and from the host's memory that the program has not waited for. It must leave that
 * memory alone until it has, and these remark on it if it does not. Any thread may call them,
 * without the recorder's lock unless they say otherwise. */
#pragma once

#include "fl-queued-command.h"

typedef struct {
  FlHostSpan whole;
  gsize solid_bytes; /* From its start, those that are moved without a gap. */
} FlTransferSpan;

/* Before a command that may rightly change that memory. */
void fl_host_transfers_expect_change (FlHostSpan span);

/* Needs the lock. For a read, a write or a map that has been added. */
void fl_host_transfers_add (FlQueuedCommand *command, FlTransferSpan span);

/* Whether waiting for the device could make such a mistake harmless. */
gboolean fl_host_transfers_are_pending (void);

/* When the process ends. */
void fl_host_transfers_abandon (void);
