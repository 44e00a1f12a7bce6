/* Makes clang read a source as a device's compiler would. The device may be NULL. The caller
 * owns what these return. Those about macros may wait for the parser. */
#pragma once

#include "fl-device-info.h"
#include "fl-program.h"

/* Of the build options, only those that change what the text means are passed on. */
GStrv fl_clc_target_list_arguments (const FlDeviceInfo *device, const FlProgram *program,
                                    const FlSource *source);

/* #define and #undef lines for what the device's description tells. Only macros that the source
 * names are given, so that one parse serves devices that differ in others. */
char *fl_clc_target_write_macros (const FlDeviceInfo *device, const FlSource *source);

/* The names that the source's #if lines test, and that neither it nor the above defines. Only the
 * device's compiler can say what they are. */
GStrv fl_clc_target_list_unknown_macros (const FlProgram *program, const FlSource *source);
