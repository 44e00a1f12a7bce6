/* Cuts a program's sources to what some of its kernels reach. */
#pragma once

#include "fl-clc.h"

/* Removes the other kernels, the functions, variables, types and macros that @kernels do not reach,
 * and the branches of #if that are skipped. Lines keep their numbers and files.
 *
 * @options has an element for each source. Returns FALSE, and leaves @program as it was, if there
 * is no code to remove or a source cannot be read before or after the cut. */
gboolean fl_program_cut (FlProgram *program, const char *const *kernels,
                         const FlClcOptions *options);
