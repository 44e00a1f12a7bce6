/* Compares what a run of a case left behind with what it should have, as a frame. Any thread may
 * call these. */
#pragma once

#include "fl-executor.h"
#include "fl-frame.h"

/* A frame's details: the FlTest that was launched, with the results that its file gives. */
extern const FlDetailsType fl_launched_test_type;

gboolean fl_case_check_has_output (const FlCase *work, GError **error);

/* A guard region as a buffer, whose contents are what it should hold. The caller owns it. */
FlBuffer *fl_guard_new (const FlBuffer *buffer, gboolean after);

/* With guards, and a picture of the first output. It takes a reference to @work. */
FlSimulation *fl_case_simulation_new (const FlWorkload *workload, FlCase *work, GError **error);

/* Adds a check for each output, input and guard. @test has its expected values, and its case
 * becomes the frame's own. */
void fl_frame_compare (FlFrame *frame, const FlTest *test, const FlReadback *readback,
                       FlPool *pool);

/* Of the frame's wrong cells, those that rounding might explain. */
guint64 fl_frame_count_slight (const FlFrame *frame);

/* The device's or the expected values of each output, indexed like the buffers; NULL for the
 * others. The frame owns them. */
void fl_frame_list_outputs (const FlFrame *frame, gboolean from_device,
                            GBytes *values[FL_MAX_BUFFERS]);
