/* What the capture library tells Faultline from inside a program: a line in a file for each event.
 */
#pragma once

#include <glib.h>

/* The library's settings, from the environment. The lists are separated by commas. */
#define FL_CAPTURE_EVENTS "FAULTLINE_CAPTURE_EVENTS"
#define FL_CAPTURE_FOLDER "FAULTLINE_CAPTURE_FOLDER"
#define FL_CAPTURE_KERNELS "FAULTLINE_CAPTURE_KERNELS"
#define FL_CAPTURE_LAUNCHES "FAULTLINE_CAPTURE_LAUNCHES"
#define FL_CAPTURE_MAX_BYTES "FAULTLINE_CAPTURE_MAX_BYTES"
/* A copy of OCL_ICD_FILENAMES, which CUDA's loader cuts at the first colon as it reads it. */
#define FL_CAPTURE_DRIVERS "FAULTLINE_CAPTURE_DRIVERS"

/* The subject is a kernel and the number its launch, unless it says otherwise. */
typedef enum {
  FL_EVENT_ATTACHED,
  FL_EVENT_KERNEL,   /* Its first launch. */
  FL_EVENT_SAVED,    /* The detail is the case's file name. */
  FL_EVENT_DEVICE,   /* The name of the one that the case saved last ran on. */
  FL_EVENT_RECORDED, /* The outputs have been added to that file. */

  FL_EVENT_NO_SOURCE,
  FL_EVENT_IMAGE, /* The detail is the argument's index, as in the next two. */
  FL_EVENT_SVM,
  FL_EVENT_UNSET_ARGUMENT,
  FL_EVENT_TOO_LARGE, /* The detail is its size in bytes. */
  FL_EVENT_USER_EVENT,
  FL_EVENT_NOT_SAVED, /* The detail says why, as in the next. */
  FL_EVENT_NOT_RECORDED,
  FL_EVENT_INTERRUPTED, /* The subject is the name that the case would have had. */
  FL_EVENT_NOT_TYPED,   /* The detail says why. */

  FL_EVENT_CALL_FAILED, /* The subject is the call, and the number its status. */
  FL_EVENT_ABSURD_SIZE, /* The detail is the global size. */
  FL_EVENT_ONE_ITEM,
  FL_EVENT_UNWRITTEN_INPUT, /* The detail is the argument's name. */
  FL_EVENT_STILL_RUNNING,   /* The detail is the call that waits, and the number the work-items. */
  FL_N_EVENTS,
} FlEventKind;

#define FL_STILL_RUNNING_SECONDS 3
