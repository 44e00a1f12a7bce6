/* The launches of a trace as cases, with the names and types that their kernels declare. Any thread
 * may call these. They read the file and wait for the parser, and run no kernel. */
#pragma once

#include "fl-device-list.h"
#include "fl-signature.h"
#include "fl-test.h"
#include "fl-trace.h"
#include "fl-wait-options.h"

typedef struct _FlTraceCases FlTraceCases;

/* With @devices, a driver is asked to build each SPIR-V module, to describe its kernels. With NULL,
 * no driver ever sees any of the trace. @cancellable may be NULL. */
FlTraceCases *fl_trace_cases_new (FlTrace *trace, FlDeviceList *devices, double timeout_seconds,
                                  GCancellable *cancellable);
FlTraceCases *fl_trace_cases_ref (FlTraceCases *self);
void fl_trace_cases_unref (FlTraceCases *self);

/* @self owns all that these four return. The options have a cache of workers. */
FlTrace *fl_trace_cases_get_trace (FlTraceCases *self);
FlDeviceList *fl_trace_cases_get_devices (FlTraceCases *self);
const FlWaitOptions *fl_trace_cases_get_wait (FlTraceCases *self);

/* The listed device that is like the one that @launch ran on, or else the recorded one. */
FlDeviceInfo *fl_trace_cases_get_device (FlTraceCases *self, const FlTraceLaunch *launch);

/* @self owns the result, which is NULL if it is not known. @device may be NULL. */
const FlSignature *fl_trace_cases_get_signature (FlTraceCases *self, const FlTraceKernel *kernel,
                                                 const FlDeviceInfo *device);

/* It owns its test. */
typedef struct {
  /* The buffers hold what they did before the launch. Those that it changed come first. They are
   * outputs, as are those that its kernel may write; and these have their recorded values if the
   * launch finished. For a program without source, the case has a refusal. */
  FlTest *test;
  const FlTraceUse *uses[FL_MAX_BUFFERS]; /* Of each buffer. */
} FlLaunchCase;

/* @launch_case begins as zeros, and the caller clears it in any case. The error is
 * FL_ERROR_UNSUPPORTED if the trace cannot give the launch, and FL_ERROR_INPUT if it is damaged. */
gboolean fl_trace_cases_read (FlTraceCases *self, const FlTraceLaunch *launch,
                              FlLaunchCase *launch_case, GError **error);
void fl_launch_case_clear (FlLaunchCase *self);

/* The index of the buffer for one of the launch's uses. */
guint fl_launch_case_find_buffer (const FlLaunchCase *self, const FlTraceUse *use);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlTraceCases, fl_trace_cases_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlLaunchCase, fl_launch_case_clear)
