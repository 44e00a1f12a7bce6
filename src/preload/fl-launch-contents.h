/* Records the contents of a launch's memory before and after it. Both are read in the launch's own
 * queue, so the program's commands keep their order and are made to wait for nothing else. Any
 * thread may call these, without the recorder's lock. */
#pragma once

#include "fl-queued-command.h"

typedef struct _FlLaunchContents FlLaunchContents;

/* To be called for each launch, recorded or not. */
void fl_launch_contents_note_launch (guint64 id);

/* Why those of @launch cannot be recorded now, if they cannot. */
FlOmission fl_launch_contents_find_obstacle (const FlQueuedCommand *launch);

/* Queues the reads of the inputs. Where waiting hides no mistake, it records them before it
 * returns, so that they survive a launch that crashes. It never waits for more than a second. */
FlLaunchContents *fl_launch_contents_begin (FlQueuedCommand *launch, cl_uint n_waits,
                                            const cl_event *waits);

/* What the kernel must wait for besides, or NULL. */
cl_event fl_launch_contents_get_inputs_event (FlLaunchContents *self);

/* Takes @self over. @kernel_event is NULL if the launch was refused. Returns a new reference to the
 * event that ends the reads of the outputs, or NULL if there are none. */
cl_event fl_launch_contents_end (FlLaunchContents *self, cl_event kernel_event);

/* Records all that has arrived. */
void fl_launch_contents_collect (void);

/* When the process exits, or its loader ends. It may be called again. */
void fl_launch_contents_finish (void);

/* Around the program's callbacks, where nothing may wait. */
void fl_launch_contents_count_callback (int change);
