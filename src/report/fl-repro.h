/* A standalone C program that runs a frozen case, from data/repro-template.c. */
#pragma once

#include "fl-device-info.h"
#include "fl-test.h"

typedef struct {
  const FlDeviceInfo *device;
  gboolean guarded; /* Stray writes are part of the fault. */
  guint attempts;
  double timeout_seconds;
} FlReproOptions;

/* The sources and arrays that it reads are added to @files. The first source is kernel.cl. */
char *fl_repro_format (const FlTest *test, const FlReproOptions *options, GHashTable *files);
