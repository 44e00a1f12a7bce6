/* The variables through which the capture library, inside a program, is told what to do. */
#pragma once

#define FL_CAPTURE_TRACE "FAULTLINE_CAPTURE_TRACE"
#define FL_CAPTURE_MAX_BYTES "FAULTLINE_CAPTURE_MAX_BYTES"

/* Names separated by commas, and a text for fl_launch_ranges_parse(). Empty ones choose all. */
#define FL_CAPTURE_KERNELS "FAULTLINE_CAPTURE_KERNELS"
#define FL_CAPTURE_LAUNCHES "FAULTLINE_CAPTURE_LAUNCHES"
/* If it is set, each kernel's launches are counted apart. */
#define FL_CAPTURE_COUNTS_BY_KERNEL "FAULTLINE_CAPTURE_COUNTS_BY_KERNEL"

/* If it is set, no binary is refused. */
#define FL_CAPTURE_KEEPS_BINARIES "FAULTLINE_CAPTURE_KEEPS_BINARIES"

/* A copy of OCL_ICD_FILENAMES, which CUDA's loader cuts at the first colon as it reads it. */
#define FL_CAPTURE_DRIVERS "FAULTLINE_CAPTURE_DRIVERS"

#define FL_STILL_RUNNING_SECONDS 3
