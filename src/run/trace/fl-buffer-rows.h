/* A program's buffers are flat, but stripes show only in a picture with the right rows. */
#pragma once

#include "fl-signature.h"

/* Gives the buffer that is argument @index of @launch the rows that the kernel's other arguments
 * suggest, or else the launch's sizes. No byte moves. */
void fl_buffer_guess_rows (FlBuffer *buffer, const FlLaunch *launch, const FlSignature *signature,
                           guint index);
