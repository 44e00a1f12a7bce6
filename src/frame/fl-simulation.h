/* A workload set up for one device: its case and the shape of its picture. All frames of a run hold
 * a reference to it. The fields below do not change after the first frame, so any thread may read
 * them. */
#pragma once

#include "fl-workload.h"

#define FL_MAX_LABELS 8

/* A word on the picture, below and to the right of a pixel. */
typedef struct {
  FlPixel pixel;
  const char *text; /* Untranslated. */
} FlLabel;

/* Each workload's own state begins with this. */
struct _FlSimulation {
  FlConfig config;
  FlCase *work;
  char *settings;      /* For a caption: the size and parameters, or the name of the case. */
  guint largest_group; /* Of those that fl_simulation_fit_group() gave. */
  guint picture_width;
  guint picture_height;
  const char *mistake;      /* The id of a deliberate one in its kernel, or NULL. */
  double seconds_per_frame; /* In a window, if it is meant to be read frame by frame. */
  FlLabel labels[FL_MAX_LABELS];
  guint n_labels;
  char *build_log;

  /* For each buffer, FlBuffers with what the guards before and after it should hold. NULL if the
   * buffers have no guards. */
  GPtrArray *guards;
};

/* For a workload with a kernel file. Its prepare() adds the buffers and build options. */
FlSimulation *fl_simulation_new (const FlConfig *config, const FlDeviceInfo *device,
                                 GError **error);

/* For a workload that brings its case along. The caller fills in the rest. */
FlSimulation *fl_simulation_new_for_case (const FlConfig *config, FlCase *work);

FlSimulation *fl_simulation_ref (FlSimulation *self);
void fl_simulation_unref (FlSimulation *self);

/* For prepare(): the largest power of two, up to @wanted, that can be the size of its work-groups.
 * See fl_simulation_build(). */
guint fl_simulation_fit_group (FlSimulation *self, const FlDeviceInfo *device, guint wanted);

/* Whether the device and this computer have the memory for a case. */
gboolean fl_simulation_check_room (const FlCase *work, const FlDeviceInfo *device, GError **error);

/* How a buffer's cells are laid out in the picture: as they are, or a long line wrapped in rows. */
FlSize fl_simulation_get_grid (const FlSimulation *self, const FlBuffer *buffer);

/* NULL if there is none. The simulation owns it. */
const FlBuffer *fl_simulation_get_guard (const FlSimulation *self, guint buffer, gboolean after);

void fl_simulation_add_label (FlSimulation *self, FlPixel pixel, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlSimulation, fl_simulation_unref)
