/* A scenario is a kernel file, a plain C reference for it, and a way to paint its buffers. */
#pragma once

#include "fl-case.h"
#include "fl-device-info.h"
#include "fl-parameter.h"

#define FL_MAX_PARAMETERS 8
#define FL_MAX_SHOWN 2
#define FL_MAX_LABELS 8

typedef struct _FlScenario FlScenario;

/* Everything that decides what a scenario computes. */
typedef struct {
  const FlScenario *scenario;
  guint width;
  guint height;
  guint32 seed;
  gint64 values[FL_MAX_PARAMETERS]; /* In the order of the scenario's parameters. */
} FlConfig;

typedef struct {
  guint x;
  guint y;
} FlPixel;

/* A word on the picture, below and to the right of a pixel. */
typedef struct {
  FlPixel pixel;
  const char *text; /* Untranslated. */
} FlLabel;

/* What a colour of the picture means. */
typedef struct {
  guint32 colour;
  const char *label; /* Untranslated. */
} FlKeyEntry;

/* A scenario set up for one device. Each scenario's own state begins with this. */
typedef struct {
  FlConfig config;
  FlCase *work;
  guint picture_width;
  guint picture_height;
  const char *mistake;      /* The id of a deliberate one in its kernel, or NULL. */
  double seconds_per_frame; /* In a window, if it is meant to be read frame by frame. */
  FlLabel labels[FL_MAX_LABELS];
  guint n_labels;
  char *build_log;
} FlSimulation;

/* One buffer, as a reference sees it. */
typedef struct {
  const void *before; /* What the device held before the step, if that is known. */
  void *expected;     /* To be filled in, if the buffer is an output; likewise the next. */
  void *permitted[2];
} FlReferenceBuffer;

/* The shown outputs of one step, in order: either the device's or the CPU's. */
typedef struct {
  const void *values[FL_MAX_SHOWN];
  const void *notes;
} FlShown;

typedef enum {
  FL_POINTER_PRESS,
  FL_POINTER_DRAG,
  FL_POINTER_RELEASE,
} FlPointerAction;

typedef struct {
  guint width;
  guint height;
} FlSize;

/* Texts are untranslated. Functions that take a const simulation may run on any thread while it
 * plans, so they read only what prepare() set; and they accept any bits in any buffer. */
struct _FlScenario {
  const char *id; /* Also names its kernel file and its icon. */
  const char *title;
  const char *summary;
  const char *hint; /* What the pointer does, or NULL. */
  FlSize default_size;
  guint max_side;  /* 0 if it has no size. */
  FlSize sizes[5]; /* Offered in the window; ends with zeros. */
  guint n_parameters;
  const FlParameter *parameters;
  guint short_run_frames;
  guint device_bytes_per_pixel; /* At most; lets a size that cannot fit be refused at once. */
  gboolean drags;               /* Dragging is the scenario's, and does not pan. */

  gboolean tiled; /* Gaps are drawn between its pixels. */

  const FlKeyEntry
      *key; /* Optional; ends with a NULL label. The picture then shows rounding itself. */
  const char *racy_kernel; /* Optional: a twin of its kernel, without the barriers. */

  gsize instance_size;

  /* Adds buffers and options to the case. */
  gboolean (*prepare) (FlSimulation *self, const FlDeviceInfo *device, GError **error);
  void (*clear) (FlSimulation *self); /* Optional. */

  /* Fills in the next step, whose frame and index are set. It sees no results. */
  void (*plan) (FlSimulation *self, FlStep *step);
  void (*point) (FlSimulation *self, FlPointerAction action, FlPixel pixel); /* Optional. */

  /* Fills a supplied buffer for a step. */
  void (*supply) (const FlSimulation *self, const FlStep *step, guint buffer, void *contents);

  /* @buffers is indexed like the case's. */
  void (*reference) (const FlSimulation *self, const FlStep *step,
                     const FlReferenceBuffer *buffers);

  void (*paint) (const FlSimulation *self, const FlShown *shown, guint32 *pixels);

  /* Instead of that, for any one buffer, on the scale of its expected values. */
  void (*paint_buffer) (const FlSimulation *self, const FlBuffer *buffer, const void *values,
                        const void *expected, guint32 *pixels);

  /* Where a cell belongs in the picture. Without it, or where it returns FALSE, the buffer is
   * stretched over the picture. */
  gboolean (*locate) (const FlSimulation *self, const FlShown *shown, guint buffer, gsize cell,
                      FlPixel *pixel);

  /* The cell of the first shown output that is at a pixel. Optional, like locate(). */
  gsize (*pick) (const FlSimulation *self, const FlShown *shown, FlPixel pixel);

  /* Optional: sentences about the device's values, and about one cell of the first of them. */
  char *(*explain) (const FlSimulation *self, const FlShown *shown);
  char *(*explain_cell) (const FlSimulation *self, const FlShown *shown, gsize cell);
};

/* Ends with NULL. */
extern const FlScenario *const fl_scenarios[];

guint fl_scenarios_count (void);
const FlScenario *fl_scenario_find (const char *id, GError **error);

/* The text of a file in kernels/, by its name without the ending. */
char *fl_kernel_source (const char *name);

void fl_config_init (FlConfig *self, const FlScenario *scenario);
gboolean fl_config_set_size (FlConfig *self, const char *text, GError **error);

/* @setting is KEY=VALUE. */
gboolean fl_config_set (FlConfig *self, const char *setting, GError **error);

/* From a command line. @size and @settings may be NULL. */
gboolean fl_config_parse (FlConfig *self, const char *id, const char *size, GStrv settings,
                          GError **error);

/* "512×512, pivots=device": the size, and whatever is not at its default. */
char *fl_config_describe (const FlConfig *self);

FlSimulation *fl_simulation_new (const FlConfig *config, const FlDeviceInfo *device,
                                 GError **error);
FlSimulation *fl_simulation_ref (FlSimulation *self);
void fl_simulation_unref (FlSimulation *self);

/* Whether the device and this computer have the memory for a case. */
gboolean fl_simulation_check_room (const FlCase *work, const FlDeviceInfo *device, GError **error);

/* How a buffer's cells are laid out for the eye: as they are, or a long line folded into rows. */
FlSize fl_simulation_get_grid (const FlSimulation *self, const FlBuffer *buffer);

void fl_simulation_add_label (FlSimulation *self, FlPixel pixel, const char *text);

/* A number that the launches of one step leave behind as proof that they ran. */
guint32 fl_step_stamp (const FlStep *step);

/* For a reference: every cell of @buffer should hold the stamp. */
void fl_expect_stamps (const FlSimulation *self, const FlStep *step,
                       const FlReferenceBuffer *buffers, guint buffer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlSimulation, fl_simulation_unref)
