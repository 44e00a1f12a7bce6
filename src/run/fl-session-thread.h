/* A session's own thread: it starts each run, paces its frames, and publishes them. */
#pragma once

#include "fl-session-state.h"

/* A GThreadFunc for an FlSession. It returns once that is closing. */
gpointer fl_session_serve (gpointer data);
