/* Makes up the sizes of a launch from the hints of its kernel. Any thread may call it. */
#pragma once

#include "fl-signature.h"

/* Guessed sizes: large enough to show a pattern, and small enough for Oclgrind to check in full. */
#define FL_GUESSED_CELLS 4096
#define FL_GUESSED_SIDE 64
#define FL_GUESSED_CUBE_SIDE 16

/* Matches the names that are usual for one side of a grid. */
#define FL_SIDE_NAMES                                                                              \
  "(?i)^[whk]$|_[wh]$|width|height|rows|cols|columns|side|pitch|stride|^ld.$|^n[xyz]$|dim"

/* Sets the dimensions, the global size and the local size. */
void fl_guess_sizes (const FlSignature *signature, FlLaunch *launch);
