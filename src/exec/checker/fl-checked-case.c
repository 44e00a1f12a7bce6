#include "fl-checked-case.h"

#include "fl-rewrite-kernel.h"

#include <glib/gi18n.h>

/* Each takes a build. */
#define MOST_PROGRAMS 32
#define MOST_SHADOW_BYTES ((guint64) 2 << 30)
#define MOST_ITEMS G_MAXINT32
#define USUAL_GROUP_ITEMS 64
/* Up to this many operations, building takes far longer than running. */
#define FEW_OPERATIONS 3e6
#define MORE_ARGUMENTS 6
#define MORE_BUFFERS 4

FlCheckedCase *
fl_checked_case_ref (FlCheckedCase *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlCheckedCase *self = data;

  fl_case_unref (self->work);
  g_ptr_array_unref (self->kernels);
  g_array_unref (self->launches);
}

void
fl_checked_case_unref (FlCheckedCase *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static gboolean
fail_as_too_large (GError **error)
{
  return fl_fail (error, FL_ERROR_UNSUPPORTED,
                  _ ("The case is too large to be rewritten with checks."));
}

/* Any size that a driver might choose will do. */
static void
choose_local_size (FlLaunch *launch)
{
  for (guint axis = 0; axis < launch->dimensions; axis++)
    launch->local_size[axis] = axis == 0 ? USUAL_GROUP_ITEMS : 1;
  while (launch->global_size[0] % launch->local_size[0] != 0)
    launch->local_size[0]--;
}

static gboolean
add_launch (FlCheckedCase *self, const FlLaunch *original, guint program, GError **error)
{
  FlLaunch *launch = fl_launch_copy (original);
  FlCheckedLaunch checked = { .launch = launch,
                              .kernel = g_ptr_array_index (self->kernels, program),
                              .items_before = self->n_items,
                              .groups_before = self->n_groups,
                              .group_items = 1 };
  guint64 items = fl_launch_count_items (launch);

  g_ptr_array_add (self->work->launches, launch);
  launch->program = program;
  if (items > MOST_ITEMS - self->n_items ||
      launch->arguments->len + MORE_ARGUMENTS > FL_MAX_ARGUMENTS)
    return fail_as_too_large (error);
  if (checked.kernel->facts.uses_groups && launch->local_size[0] == 0)
    choose_local_size (launch);
  if (checked.kernel->facts.uses_groups)
    checked.group_items = MAX (fl_launch_count_group (launch), 1);
  for (guint axis = 0; axis < launch->dimensions; axis++)
    if (launch->global_size[axis] % MAX (launch->local_size[axis], 1) != 0)
      return fl_fail (error, FL_ERROR_UNSUPPORTED,
                      _ ("Work-groups of different sizes cannot be checked."));

  for (guint i = 0; i < program; i++)
    checked.first_site += ((FlRewrittenKernel *) g_ptr_array_index (self->kernels, i))->sites->len;
  self->n_items += items;
  self->n_groups += checked.kernel->facts.has_barriers ? items / checked.group_items : 0;
  g_array_append_val (self->launches, checked);
  return TRUE;
}

/* Adds to @models the original launch that each kernel was rewritten for. */
static gboolean
rewrite_launches (FlCheckedCase *self, const FlCase *original, FlVariations freedoms,
                  const FlClcOptions *options, GPtrArray *models, GError **error)
{
  for (guint i = 0; i < original->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (original, i);
    guint program = models->len;

    if (launch->planted)
      continue;
    if (!g_ptr_array_find_with_equal_func (
            models, launch, (GEqualFunc) fl_launch_differs_only_in_numbers, &program)) {
      FlRewrittenKernel *kernel;

      if (models->len == MOST_PROGRAMS)
        return fail_as_too_large (error);
      kernel = fl_rewrite_kernel (original, launch, freedoms, self->watching, options, error);
      if (kernel == NULL)
        return FALSE;
      g_ptr_array_add (self->kernels, kernel);
      g_ptr_array_add (models, (gpointer) launch);
      self->n_sites += kernel->sites->len;
    }
    if (!add_launch (self, launch, program, error))
      return FALSE;
  }
  return TRUE;
}

static void
note_uses (FlCheckedCase *self, const FlCheckedLaunch *checked)
{
  for (guint i = 0; i < MIN (checked->launch->arguments->len, checked->kernel->objects->len); i++) {
    const FlArgument *argument = fl_launch_argument (checked->launch, i);
    const FlKernelObject *object = fl_rewritten_kernel_object (checked->kernel, i);
    FlShadowPlace *place = &self->places[argument->buffer];

    if (!fl_argument_is_buffer (argument))
      continue;
    place->has_readers |= object->is_read;
    if (object->granule_bytes > 0 &&
        (place->granule_bytes == 0 || object->granule_bytes < place->granule_bytes))
      place->granule_bytes = object->granule_bytes;
  }
}

/* Returns the number of entries. */
static guint64
lay_out_shadow (FlCheckedCase *self)
{
  guint64 n_entries = 0;

  for (guint i = 0; i < self->launches->len; i++)
    note_uses (self, fl_checked_case_launch (self, i));
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->work, i);
    FlShadowPlace *place = &self->places[i];
    gboolean is_pixels = fl_buffer_is_image (buffer) && !fl_image_has_buffer (&buffer->image);
    guint64 size = is_pixels ? fl_buffer_cells (buffer) : fl_buffer_size (buffer);

    place->first_entry = n_entries;
    if (place->granule_bytes > 0)
      n_entries += (size / place->granule_bytes + 1) << place->has_readers;
  }
  return n_entries;
}

static guint
add_records (FlCase *work, const char *name, guint64 size_bytes)
{
  fl_case_add_buffer (work, name, FL_ELEMENT_ULONG, 1, size_bytes / sizeof (guint64) + 1, 1)->use =
      FL_USE_SCRATCH;
  return work->buffers->len - 1;
}

static gboolean
add_buffers (FlCheckedCase *self, gboolean checks, GError **error)
{
  guint64 shadow_bytes = checks ? lay_out_shadow (self) * sizeof (guint64) : 0;
  guint64 log_bytes = (guint64) self->n_sites * FL_N_FAULTS * sizeof (FlFaultRecord) +
                      (guint64) self->n_groups * sizeof (FlGroupRecord);

  if (shadow_bytes > MOST_SHADOW_BYTES || log_bytes > FL_MAX_BUFFER_BYTES ||
      self->work->buffers->len + MORE_BUFFERS > FL_MAX_BUFFERS)
    return fail_as_too_large (error);
  self->log = add_records (self->work, "faultline-log", checks ? log_bytes : 0);
  self->shadow = add_records (self->work, "faultline-shadow", shadow_bytes);
  self->marks = add_records (self->work, "faultline-marks", self->n_items + 1);
  if (self->watching != FL_WATCHING_NONE)
    self->watch_log =
        add_records (self->work, "faultline-watch", FL_WATCH_LOG_WORDS * sizeof (guint32));
  return TRUE;
}

static void
replace_programs (FlCheckedCase *self, const FlCase *original, GPtrArray *models, gboolean checks)
{
  FlCheckedProgram plan = {
    .work = original, .places = self->places, .checks = checks, .n_sites = self->n_sites
  };

  g_ptr_array_set_size (self->work->programs, 0);
  for (guint i = 0; i < models->len; i++) {
    plan.launch = g_ptr_array_index (models, i);
    plan.kernel = g_ptr_array_index (self->kernels, i);
    g_ptr_array_add (self->work->programs, fl_checked_program_write (&plan));
    plan.first_site += plan.kernel->sites->len;
  }
}

static FlCheckedCase *
rewrite_case (const FlCase *original, FlVariations freedoms, FlWatching watching,
              const FlClcOptions *options, GError **error)
{
  g_autoptr (FlCheckedCase) self = g_atomic_rc_box_new0 (FlCheckedCase);
  g_autoptr (GPtrArray) models = g_ptr_array_new ();

  self->work = fl_case_copy (original);
  self->watching = watching;
  self->kernels = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_rewritten_kernel_free);
  self->launches = g_array_new (FALSE, FALSE, sizeof (FlCheckedLaunch));
  g_ptr_array_set_size (self->work->launches, 0);
  g_clear_pointer (&self->work->needs.device_pattern, g_free);
  g_clear_pointer (&self->work->needs.platform_pattern, g_free);
  for (guint i = 0; i < original->buffers->len; i++)
    fl_case_buffer (self->work, i)->is_unread = fl_case_buffer (original, i)->use != FL_USE_OUTPUT;

  if (!rewrite_launches (self, original, freedoms, options, models, error) ||
      !add_buffers (self, freedoms == 0, error))
    return NULL;
  replace_programs (self, original, models, freedoms == 0);
  return g_steal_pointer (&self);
}

double
fl_checked_case_count_operations (const FlCheckedCase *self)
{
  double operations = 0;

  for (guint i = 0; i < self->launches->len; i++)
    operations += fl_checked_case_launch (self, i)->kernel->facts.operations;
  return operations;
}

FlCheckedCase *
fl_checked_case_new (const FlCase *original, FlVariations freedoms, const FlClcOptions *options,
                     GError **error)
{
  FlCheckedCase *self = rewrite_case (original, freedoms, FL_WATCHING_NONE, options, error);

  /* Neither inlined nor optimised, the checks build in a quarter of the time on PoCL, and run six
   * times as long. */
  if (self != NULL && freedoms == 0 && fl_checked_case_count_operations (self) <= FEW_OPERATIONS)
    fl_case_add_option (self->work, "-DFAULTLINE_SIMULATED -cl-opt-disable");
  return self;
}

FlCheckedCase *
fl_checked_case_new_watched (const FlCase *original, const FlClcOptions *options, GError **error)
{
  return rewrite_case (original, 0, FL_WATCHING_CHECKED, options, error);
}

static void
add_arguments (const FlCheckedCase *self, const FlCheckedLaunch *checked, const FlTurn *turn,
               FlLaunch *launch)
{
  FlCheckerSettings settings = {
    .items_before = checked->items_before,
    .varied = turn->varied,
    .first_varied_site = turn->first_site - checked->first_site,
    .n_varied_sites = turn->n_sites > 0 ? turn->n_sites : self->n_sites,
    .turn = turn->turn,
    .amplitude = turn->amplitude > 0 ? turn->amplitude : 1,
    .groups_before = checked->groups_before,
    .runs_chosen_only = turn->chosen != NULL,
  };

  fl_launch_add_output (launch, self->log);
  fl_launch_add_output (launch, self->shadow);
  fl_launch_add_output (launch, self->marks);
  fl_launch_add_value (launch, &settings, sizeof settings);
}

/* The rewritten code has sizes and samplers as constants, but not values. */
static void
take_values (FlCase *work, const FlCase *original)
{
  for (guint from = 0, to = 0; from < original->launches->len && to < work->launches->len; from++) {
    const FlLaunch *launch = fl_case_launch (original, from);

    if (!launch->planted)
      fl_launch_take_values (fl_case_launch (work, to++), launch);
  }
}

static void
prepare_watching (const FlCheckedCase *self, const FlTurn *turn, FlCase *work)
{
  g_ptr_array_set_size (work->launches, (int) turn->watched_launch + 1);
  for (guint i = 0; i < work->launches->len; i++) {
    FlWatchSettings settings = i == turn->watched_launch ? turn->watch : (FlWatchSettings){ 0 };

    fl_launch_add_output (fl_case_launch (work, i), self->watch_log);
    fl_launch_add_value (fl_case_launch (work, i), &settings, sizeof settings);
  }
  for (guint i = 0; i < self->log; i++)
    fl_case_buffer (work, i)->is_unread = TRUE;
}

FlCase *
fl_checked_case_prepare (const FlCheckedCase *self, const FlCase *original, const FlTurn *turn)
{
  FlCase *work = fl_case_copy (self->work);

  for (guint i = 0; i < self->log; i++)
    fl_buffer_set_contents (fl_case_buffer (work, i), fl_case_buffer (original, i)->contents);
  for (guint i = self->log; i <= self->marks && !turn->reads_records; i++)
    fl_case_buffer (work, i)->is_unread = TRUE;
  fl_buffer_set_contents (fl_case_buffer (work, self->marks), turn->chosen);
  take_values (work, original);
  for (guint i = 0; i < self->launches->len; i++)
    add_arguments (self, fl_checked_case_launch (self, i), turn, fl_case_launch (work, i));
  if (self->watching != FL_WATCHING_NONE)
    prepare_watching (self, turn, work);
  return work;
}

const FlSite *
fl_checked_case_get_site (const FlCheckedCase *self, guint number)
{
  const FlRewrittenKernel *kernel = g_ptr_array_index (self->kernels, 0);

  for (guint i = 1; number >= kernel->sites->len; i++) {
    number -= kernel->sites->len;
    kernel = g_ptr_array_index (self->kernels, i);
  }
  return fl_rewritten_kernel_site (kernel, number);
}

static void
split_number (guint64 number, const guint64 sizes[3], guint64 id[3])
{
  for (guint axis = 0; axis < 3; axis++) {
    id[axis] = number % sizes[axis];
    number /= sizes[axis];
  }
}

FlWorkItem
fl_checked_case_find_item (const FlCheckedCase *self, guint32 number)
{
  FlWorkItem item = { 0 };
  guint64 global_size[3] = { 1, 1, 1 };
  guint64 local_size[3] = { 1, 1, 1 };
  guint64 groups[3] = { 1, 1, 1 };
  const FlLaunch *launch;
  guint32 index;

  for (guint i = 0; number <= self->n_items && i < self->launches->len &&
                    fl_checked_case_launch (self, i)->items_before < number;
       i++)
    item.launch = fl_checked_case_launch (self, i);
  if (item.launch == NULL)
    return item;
  launch = item.launch->launch;
  index = number - item.launch->items_before - 1;
  item.first_of_group = number - index % item.launch->group_items;
  for (guint axis = 0; axis < launch->dimensions; axis++) {
    global_size[axis] = launch->global_size[axis];
    local_size[axis] = MAX (launch->local_size[axis], 1);
    groups[axis] = global_size[axis] / local_size[axis];
  }

  if (item.launch->kernel->facts.uses_groups) {
    split_number (index / item.launch->group_items, groups, item.group);
    split_number (index % item.launch->group_items, local_size, item.local_id);
    for (guint axis = 0; axis < 3; axis++)
      item.id[axis] = item.group[axis] * local_size[axis] + item.local_id[axis];
  } else {
    split_number (index, global_size, item.id);
  }
  for (guint axis = 0; axis < launch->dimensions; axis++) {
    item.id[axis] += launch->global_offset[axis];
    item.group[axis] = launch->local_size[0] > 0 ? item.id[axis] / local_size[axis] : 0;
    item.local_id[axis] = item.id[axis] % local_size[axis];
  }
  return item;
}
