/* What the check of a run's kernel found, for a person and as JSON. For the main thread. */
#pragma once

#include "fl-command.h"
#include "fl-kernel-check.h"

/* @check is NULL if the run ended before it was made. */
void fl_command_print_kernel_check (FlCommand *command, const FlKernelCheck *check);
