/* A launch's arguments, as a trace holds them. Any thread may call this, without the lock. */
#pragma once

#include "fl-kernel-objects.h"
#include "fl-queued-command.h"

typedef struct {
  GVariant *given; /* A floating array of FL_GIVEN_TYPE. */
  FlOmission omission;
  guint omitted_argument;
} FlLaunchArguments;

/* Adds a use to @launch for each image, and for each stretch of a buffer that arguments cover. */
FlLaunchArguments fl_launch_arguments_take (FlQueuedCommand *launch, const FlProgramKernel *kernel);
