/* The program's programs: their sources, with what those include, and how they were built. */
#pragma once

#include "fl-recorder.h"

typedef struct {
  guint64 id;
  gboolean is_specialised; /* A case cannot set constants of SPIR-V. */
} FlRecordedProgram;

/* One that was made out of sight has no source. Any thread may call this, without the lock. */
FlRecordedProgram fl_program_find_recorded (cl_program handle);

/* For clCreateProgramWithILKHR, which is not in the dispatch table. */
void fl_program_add_spirv (cl_program handle, const void *module, size_t size_bytes);

extern const FlHook fl_program_hooks[];
