/* A dry run follows a sample of a launch's work-items through the kernel's syntax tree, to see what
 * they access. It needs no driver and no data: each number is a range, and where a condition is not
 * known, both ways are taken. What it tells is for guessing, and never evidence against a kernel.
 * Any thread may make one. */
#pragma once

#include "fl-dry-types.h"

/* NULL if the launch does not suit the kernel's parameters. */
FlDryRun *fl_dry_run_new (const FlDryRequest *request);
void fl_dry_run_free (FlDryRun *self);

/* @field may be NULL. 0 if it is no input of @run. */
FlOrigins fl_dry_run_find_origin (const FlDryRun *run, guint argument, const FlField *field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDryRun, fl_dry_run_free)
