/* Conditions that several experiments need before they can run. Each only reads the state. */
#pragma once

#include "fl-diagnosis-state.h"

/* The run can be made a case, in which no defect was found that explains all wrong cells. */
FlNeedFunc fl_has_clean_case;
/* Faultline's own kernels keep to what OpenCL defines, and have a reference in C; others may not.
 */
FlNeedFunc fl_is_foreign_kernel;
/* None was found that counts. */
FlNeedFunc fl_has_no_defect;

/* The device is in this machine, as that of a trace need not be. */
FlNeedFunc fl_has_device;
/* The run is Faultline's own, and not a launch that a program was recorded to make. */
FlNeedFunc fl_was_run_live;
/* No fault was planted. */
FlNeedFunc fl_has_no_plant;
/* It is known what the case should give. */
FlNeedFunc fl_has_expected_values;
/* A CPU reference can be trusted to run variants of the case. */
FlNeedFunc fl_has_cpu_reference;
/* A run on the device gave a result. */
FlNeedFunc fl_has_readback;
/* Every run on the device did. */
FlNeedFunc fl_ran_on_device;
/* Every run on the device went wrong, so that one right run of a variant shows a cure. */
FlNeedFunc fl_always_fails;

/* Every run on the device gave the same result. */
FlNeedFunc fl_repeats_on_device;
/* The kernel may compute with floats. */
FlNeedFunc fl_uses_floats;
/* The device's result is not the expected one, and neither the kernel nor the hardware has been
 * shown to be at fault. */
FlNeedFunc fl_differs;
/* It is even wrong, and no experiment has found out why. */
FlNeedFunc fl_is_unexplained;
