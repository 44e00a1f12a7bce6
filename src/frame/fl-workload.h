/* A workload is something that can be run and checked frame by frame: a scenario, the memory test,
 * the burn, or a user's case. Code outside a workload reads its properties and calls its functions,
 * and never asks which one it is.
 *
 * Workloads are static, so any thread may read them. Their texts are untranslated. */
#pragma once

#include "fl-parameter.h"
#include "fl-test.h"
#include "fl-worker.h"

#define FL_MAX_PARAMETERS 8
#define FL_MAX_SHOWN 2

typedef struct _FlWorkload FlWorkload;
typedef struct _FlFrame FlFrame;
typedef struct _FlFrameSource FlFrameSource;
typedef struct _FlRunOptions FlRunOptions;
typedef struct _FlSimulation FlSimulation;
typedef struct _FlTotals FlTotals;

/* A workload and its settings. It is a plain value that owns nothing. */
typedef struct {
  const FlWorkload *workload;
  guint width;
  guint height;
  guint32 seed;
  gint64 values[FL_MAX_PARAMETERS]; /* In the order of the workload's parameters. */
} FlConfig;

typedef struct {
  guint x;
  guint y;
} FlPixel;

typedef struct {
  guint width;
  guint height;
} FlSize;

/* What a colour of the picture means. */
typedef struct {
  guint32 colour;
  const char *label;
} FlKeyEntry;

/* The shown outputs of one step, in order: either the device's or the CPU's. */
typedef struct {
  const void *values[FL_MAX_SHOWN];
  const void *notes;
} FlShown;

/* A short part of a workload's explanation. It owns its texts, which are translated. */
typedef struct {
  char *title; /* NULL for the first, which says what the picture shows. */
  char *text;
  char *code; /* Lines of a formula, of source or of numbers, to follow the text; or NULL. */
} FlParagraph;

typedef enum {
  FL_POINTER_PRESS,
  FL_POINTER_DRAG,
  FL_POINTER_RELEASE,
} FlPointerAction;

/* How a workload is started, described and recorded. All scenarios share one set of these. The
 * caller owns what they return. "Members" are those of a JSON object, as an a{sv}. */
typedef struct {
  /* Opens the device and builds the kernels. @options outlives the source. */
  FlFrameSource *(*start) (const FlRunOptions *options, const FlDeviceInfo *device,
                           const FlWaitOptions *wait, GError **error);

  /* See fl_frame_freeze(), which adds the planted fault. */
  FlTest *(*freeze) (const FlFrame *frame);

  /* Optional; see fl_run_options_make_test(). */
  FlTest *(*make_test) (const FlRunOptions *options, const FlFrame *frame, GError **error);

  /* Optional: a name for the run, where its settings do not tell what runs. */
  char *(*get_name) (const FlRunOptions *options);

  /* Optional; see fl_config_make_small(). */
  void (*make_small) (FlConfig *config);

  /* Says what ran. */
  void (*add_run_members) (const FlConfig *config, const FlTotals *totals,
                           GVariantBuilder *members);

  /* Optional: what a recording needs besides the settings and the checked values. */
  void (*record) (const FlFrame *frame, GVariantBuilder *members);

  /* Optional: completes a simulation for a recording, before its checks are read. @members may hold
   * anything. */
  gboolean (*restore) (FlSimulation *simulation, GVariant *members);

  /* Completes a frame whose checks were read from a recording, and returns whether it can be
   * painted. @members may hold anything. @test is the recording's frozen case. */
  gboolean (*reopen) (FlFrame *frame, GVariant *members, FlTest *test);

  /* Optional: the headline of a frame whose wrong cells have a name of their own. */
  char *(*describe_wrong_cells) (guint64 count);
} FlWorkloadFuncs;

/* Functions that take a const simulation may run on any thread while frames are being made, so they
 * read only what prepare() set. They must accept any bits in any buffer. */
struct _FlWorkload {
  const char *id; /* Also names its icon, and its kernel file if it has one. */
  const char *title;
  const char *summary;
  const char *hint; /* What the pointer does, or NULL. */
  const FlWorkloadFuncs *funcs;

  /* Settings. */
  FlSize default_size;
  guint max_side;  /* 0 if it has no size. */
  FlSize sizes[5]; /* Offered in the window; ends with zeros. */
  guint n_parameters;
  const FlParameter *parameters;
  guint short_run_frames;  /* The length of a run for which the user gives no limit. */
  const char *racy_kernel; /* Optional: a copy of its kernel without the barriers. */

  /* Optional: appends the FlConfigs that the standard benchmark measures besides the default. */
  void (*add_bench_configs) (const FlWorkload *self, const FlDeviceInfo *device, GArray *configs);

  /* Properties. */
  gboolean takes_draft;       /* It runs FlRunOptions.draft, and has no settings of its own. */
  gboolean has_own_reference; /* Its kernel is known to be right, and is checked against C code. */
  gboolean freezes_whole;     /* A frozen frame repeats all the work of that frame. */
  gboolean times_stages;      /* Its source fills in FlFrameSource.stage_seconds. */
  gboolean tests_memory;      /* A clean run shows that the device's memory is sound. */
  gboolean tests_units;       /* Its errors are traced to the device's compute units. */
  gboolean is_unpaced;        /* It never waits for the screen. */

  /* It takes the device from other programs, so it starts only after the warning was shown. The
   * machine must stay awake meanwhile, and its result is worth keeping. */
  gboolean is_stress_test;
  const char *warning_title;
  const char *warning;

  /* Setting up; see fl_simulation_new(). */
  gsize instance_size;
  guint device_bytes_per_pixel; /* At most; lets a size that cannot fit be refused at once. */
  gboolean (*prepare) (FlSimulation *self, const FlDeviceInfo *device, GError **error);
  void (*clear) (FlSimulation *self); /* Optional. */

  /* The picture. */
  gboolean drags; /* Dragging goes to point(), and does not pan. */
  gboolean tiled; /* Gaps are drawn between its pixels. */

  /* Optional; ends with a NULL label. The picture then shows rounding itself. */
  const FlKeyEntry *key;

  void (*point) (FlSimulation *self, FlPointerAction action, FlPixel pixel); /* Optional. */

  /* Without it, the picture is of the first shown buffer. */
  void (*paint) (const FlSimulation *self, const FlShown *shown, guint32 *pixels);

  /* Optional, if a pixel depends on its own cell alone: paints @count pixels of a row, @step apart,
   * so that a large picture costs only what the screen shows of it. */
  void (*paint_row) (const FlSimulation *self, const FlShown *shown, FlPixel first, guint step,
                     guint count, guint32 *pixels);

  /* Optional: the number that is written on a tile. Returns FALSE if it has none. */
  gboolean (*number_tile) (const FlSimulation *self, const FlShown *shown, FlPixel tile,
                           guint *number);

  /* Where a cell belongs in the picture. Without it, or where it returns FALSE, the buffer is
   * stretched over the picture. */
  gboolean (*locate) (const FlSimulation *self, const FlShown *shown, guint buffer, gsize cell,
                      FlPixel *pixel);

  /* Optional: the cell of the first shown output that is at a pixel. */
  gsize (*pick) (const FlSimulation *self, const FlShown *shown, FlPixel pixel);

  /* Optional: appends FlParagraphs about the device's values. */
  void (*explain) (const FlSimulation *self, const FlShown *shown, GArray *paragraphs);

  /* Optional: sentences about one cell of the first of those values. */
  char *(*explain_cell) (const FlSimulation *self, const FlShown *shown, gsize cell);
};

/* Whether its cells, like particles, have no fixed place in the picture. */
static inline gboolean
fl_workload_moves_cells (const FlWorkload *self)
{
  return self->pick != NULL;
}

void fl_config_init (FlConfig *self, const FlWorkload *workload);
gboolean fl_config_set_size (FlConfig *self, const char *text, GError **error);

/* @setting is KEY=VALUE. */
gboolean fl_config_set (FlConfig *self, const char *setting, GError **error);

/* Returns whether that made it smaller. */
gboolean fl_config_limit_size (FlConfig *self, guint width, guint height);

/* Makes it small enough to run in a simulator. Returns FALSE if it cannot be scaled. */
gboolean fl_config_make_small (FlConfig *self);

/* "512×512, pivots=device": the size, and whatever is not at its default. */
char *fl_config_describe (const FlConfig *self);

/* Adds `scenario`, `width`, `height`, `seed` and `parameters` to an a{sv}. */
void fl_config_add_members (const FlConfig *self, GVariantBuilder *members);

/* For an a{sv} that becomes a JSON object. @text may be NULL. */
void fl_members_add_text (GVariantBuilder *members, const char *key, const char *text);
void fl_members_add_count (GVariantBuilder *members, const char *key, guint64 count);
