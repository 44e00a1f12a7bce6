/* Finds out whether a suspected mistake is one, from the kernel's source and by running its launch
 * on the CPU. This waits for the parser and for workers; any thread may call it. */
#pragma once

#include "fl-mistake.h"
#include "fl-trace-cases.h"

/* Returns FALSE if it is none. Otherwise it is no longer a suspicion, and has its names. */
gboolean fl_mistake_prove (FlMistake *self, FlTraceCases *cases);
