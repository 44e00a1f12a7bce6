/* Completes what a driver says about kernels, with libclang and with probes. Call it on the
 * worker's thread. */
#pragma once

#include "fl-clc.h"
#include "fl-signature.h"
#include "fl-worker.h"

/* With @all_types, they get all that can be known, hints too. Otherwise only what it takes to check
 * the case's launches is found out, which for most cases is nothing. What cannot be found out stays
 * as the driver gave it. */
void fl_signatures_resolve (GPtrArray *signatures, FlWorker *worker, const FlCase *work,
                            gboolean all_types, const FlClcOptions *options);
