/* The actions of the Program place. Main thread only. */
#pragma once

#include "fl-program-place.h"
#include "fl-saver.h"
#include "fl-trace-saver.h"

/* The window owns what this adds, and all of the arguments must live as long as it does. */
void fl_program_actions_add (FlActionScope *scope, FlProgramPlace *place, FlSaver *saver,
                             FlTraceSaver *trace_saver);
