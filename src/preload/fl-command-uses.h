/* What each kind of command does with memory, from the arguments of its call, which the driver has
 * not yet checked. Any thread may call these, without the recorder's lock. */
#pragma once

#include "fl-any-call.h"
#include "fl-host-transfers.h"

/* Adds the command's uses, a source before its destination, and returns the host's memory. That of
 * a map has a size, but no address yet. */
typedef FlTransferSpan FlDescribeFunc (FlQueuedCommand *command, const FlWord *arguments);

FlDescribeFunc fl_describe_buffer_transfer, fl_describe_rectangle_transfer,
    fl_describe_image_transfer;
FlDescribeFunc fl_describe_buffer_copy, fl_describe_rectangle_copy, fl_describe_image_copy;
FlDescribeFunc fl_describe_copy_to_image, fl_describe_copy_from_image;
FlDescribeFunc fl_describe_buffer_fill, fl_describe_image_fill;
FlDescribeFunc fl_describe_buffer_map, fl_describe_image_map, fl_describe_unmap;
FlDescribeFunc fl_describe_native_kernel, fl_describe_object_list;

/* After a map has been queued. Needs the lock. */
void fl_command_add_mapping (FlQueuedCommand *map, FlHostSpan span);
