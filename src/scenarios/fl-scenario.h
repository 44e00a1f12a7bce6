/* A scenario is a kernel file, a plain C reference for it, and a way to paint its buffers. It runs
 * in steps, each of which is checked from the device's own state before it. */
#pragma once

#include "fl-kernels.h"
#include "fl-simulation.h"

/* One buffer, as a reference sees it. */
typedef struct {
  const void *before; /* What the device held before the step, if that is known. */
  void *expected;     /* To be filled in, if the buffer is an output; likewise the next. */
  void *permitted[2];
  const void *actual; /* For confirm() alone: what the device wrote, if the buffer is an output. */
} FlReferenceBuffer;

/* The last three functions may run on any thread while plan() does, so they read only what
 * prepare() set. They must accept any bits in any buffer. */
typedef struct {
  FlWorkload workload; /* Includes FL_SCENARIO_PROPERTIES. */

  /* Fills in the next step, whose frame and index are set. It sees no results. */
  void (*plan) (FlSimulation *self, FlStep *step);

  /* Optional: fills a supplied buffer for a step. One that is also constant is the same in every
   * step, so @step is NULL; it is made whenever it is needed, instead of being kept. */
  void (*supply) (const FlSimulation *self, const FlStep *step, guint buffer, void *contents);

  /* @buffers is indexed like the case's. */
  void (*reference) (const FlSimulation *self, const FlStep *step,
                     const FlReferenceBuffer *buffers);

  /* Optional: whether every bit of every output is what reference() would give. It stores no
   * expected values, which halves the memory that a large step passes through. reference() then
   * runs only after a no, and for steps with an allowance. Supplied constants may be NULL here. */
  gboolean (*confirm) (const FlSimulation *self, const FlStep *step,
                       const FlReferenceBuffer *buffers);
} FlScenarioType;

/* @simulation must be a scenario's. */
static inline const FlScenarioType *
fl_scenario_of (const FlSimulation *simulation)
{
  return (const FlScenarioType *) simulation->config.workload;
}

/* A number that the launches of one step leave behind as proof that they ran. */
guint32 fl_step_stamp (const FlStep *step);

/* For a reference: every cell of @buffer should hold the stamp. */
void fl_expect_stamps (const FlSimulation *self, const FlStep *step,
                       const FlReferenceBuffer *buffers, guint buffer);

/* For confirm(): whether every cell does. */
gboolean fl_confirm_stamps (const FlSimulation *self, const FlStep *step,
                            const FlReferenceBuffer *buffers, guint buffer);
