#include "fl-watch-log.h"

#include "fl-finding-defects.h"
#include "fl-fusing.h"
#include "fl-step-place.h"
#include "fl-step-tree.h"

/* Each is looked for among all earlier loads and stores. */
#define MOST_RIVALS 1024

typedef struct {
  FlStory *story;
  FlSide side;
  const FlRewrittenKernel *kernel;
  FlStepTree *tree;
  FlStoryStep **latest; /* Of each site. */
  FlStoryStep *previous;
  GPtrArray *accesses; /* FlStoryStep */
  guint n_rivals;

  /* The checker's records come before the value that they belong to. */
  FlStepPlace read;
  FlStepPlace written;
  gboolean has_finding;
  FlFinding finding;
} Reader;

static const FlWatchSite *
find_site (const Reader *self, guint index)
{
  GArray *sites = self->kernel->watch_sites;

  return index < sites->len ? &g_array_index (sites, FlWatchSite, index) : NULL;
}

static guint
get_value_size (const FlWatchSite *site)
{
  return site->stored != FL_NO_SITE ? 0 : site->lanes * fl_element_size (site->element);
}

static gboolean
is_race (FlVariation fault)
{
  return fault == FL_FAULT_RACE || fault == FL_FAULT_RACE_OF_GROUPS;
}

static gboolean
read_finding (const Reader *self, guint site, const FlFaultData *data, FlFinding *finding)
{
  const FlRewrittenKernel *kernel = self->kernel;

  if (site >= kernel->sites->len || (guint64) data->fault >= FL_FAULT_DIVERGENCE)
    return FALSE;
  *finding = (FlFinding){ .fault = data->fault,
                          .site = fl_rewritten_kernel_site (kernel, site),
                          .count = 1,
                          .item = self->story->target.writer };
  memcpy (finding->values, data->values, sizeof finding->values);
  if (finding->site->kind <= FL_SITE_COPY && (guint64) data->object < kernel->objects->len)
    finding->object = fl_rewritten_kernel_object (kernel, data->object);
  if (!is_race (finding->fault))
    return TRUE;
  if ((guint64) data->values[2] >= kernel->sites->len || finding->object == NULL)
    return FALSE;
  finding->other_site = fl_rewritten_kernel_site (kernel, data->values[2]);
  if ((guint32) data->values[1] != self->story->target.writer_number)
    finding->other_item = fl_checked_case_find_item (self->story->checked, data->values[1]);
  return TRUE;
}

static void
set_defect (const Reader *self, FlStoryStep *step, const FlFinding *finding)
{
  g_clear_pointer (&step->defect, fl_defect_free);
  step->defect = fl_defect_from_finding (finding, self->story->subject->report);
}

static void
read_fault (Reader *self, guint site, const FlFaultData *data)
{
  if (!self->has_finding)
    self->has_finding = read_finding (self, site, data, &self->finding);
}

/* An element that is written too late was not left unwritten: the race is the better account. */
static void
read_rival (Reader *self, guint site, const FlFaultData *data)
{
  FlFinding race;

  if (++self->n_rivals > MOST_RIVALS || !read_finding (self, site, data, &race) ||
      !is_race (race.fault))
    return;
  for (guint i = self->accesses->len; i-- > 0;) {
    FlStoryStep *step = g_ptr_array_index (self->accesses, i);
    FlStepPlace *place = &step->place;

    if (place->object != race.object || place->site->line != race.site->line ||
        (place->site->kind == FL_SITE_READ) != (race.site->kind == FL_SITE_READ) ||
        !fl_step_place_covers (place, race.values[0]))
      continue;
    if (step->defect != NULL && is_race (step->defect->fault))
      return;
    set_defect (self, step, &race);
    if (place->writer.launch == NULL)
      fl_step_place_set_writer (place, self->story, race.values[1], race.values[2]);
    return;
  }
}

static void
read_access (Reader *self, guint site, const FlAccessData *data)
{
  FlStepPlace place = fl_step_place_from_access (self->story, site, data);

  if (place.object == NULL)
    return;
  if (place.site->kind == FL_SITE_READ || place.site->kind == FL_SITE_ATOMIC)
    self->read = place;
  else
    self->written = place;

  /* What a kernel prints is stored by code that is not watched. */
  if (place.site->kind != FL_SITE_READ && self->previous != NULL &&
      self->previous->site->kind == FL_WATCH_PRINTED &&
      fl_step_place_is_target (&place, self->story))
    self->story->store = self->previous;
}

/* A compound assignment reads its place again, and that read has been a step of its own. */
static gboolean
repeats_finding (const Reader *self, const FlStoryStep *step)
{
  return step->site->kind == FL_WATCH_STORE && self->finding.site->kind == FL_SITE_READ &&
         self->finding.object != NULL && self->finding.object->space != FL_SPACE_PRIVATE;
}

static void
take_checker_records (Reader *self, FlStoryStep *step)
{
  const FlWatchSite *site = step->site;
  gboolean writes = site->kind == FL_WATCH_STORE;

  if (site->coordinates != FL_NO_SITE)
    step->place = fl_step_place_from_pixel (self->story, site, self->latest[site->coordinates]);
  else if (writes && self->written.object != NULL)
    step->place = self->written;
  else if (site->kind == FL_WATCH_LOAD && self->read.object != NULL)
    step->place = self->read;
  if (step->place.site != NULL) {
    writes = step->place.site->kind != FL_SITE_READ;
    g_ptr_array_add (self->accesses, step);
  }
  if (writes && fl_step_place_is_target (&step->place, self->story))
    self->story->store = step;

  if (self->has_finding && !repeats_finding (self, step))
    set_defect (self, step, &self->finding);
  if (step->defect != NULL && site->kind == FL_WATCH_LOAD)
    step->is_undefined =
        step->defect->fault == FL_FAULT_UNWRITTEN || step->defect->fault == FL_FAULT_OUTSIDE;
  self->has_finding = FALSE;
  self->read.object = NULL;
  self->written.object = NULL;
}

static void
set_value (Reader *self, FlStoryStep *step, const void *value)
{
  const FlWatchSite *site = step->site;
  const FlStoryStep *stored = site->stored != FL_NO_SITE ? self->latest[site->stored] : NULL;

  if (get_value_size (site) > 0)
    step->values[self->side] = value;
  else if (stored != NULL)
    step->values[self->side] = stored->values[self->side];
  self->latest[site - find_site (self, 0)] = step;
}

static void
read_value (Reader *self, const FlWatchSite *site, const void *value)
{
  FlStoryStep *step = fl_step_tree_add (self->tree, site);

  set_value (self, step, value);
  if (step->children != NULL || site->kind == FL_WATCH_OPERAND)
    return;
  self->previous = step;
  if (self->side == FL_SIDE_CPU)
    take_checker_records (self, step);
  else if (step->values[FL_SIDE_DEVICE] != NULL)
    step->fused_product = fl_find_fused_product (step, self->latest);
}

static void
read_record (Reader *self, const FlWatchRecord *record)
{
  const FlWatchSite *site = find_site (self, record->site);
  gboolean is_checked = self->side == FL_SIDE_CPU;
  union {
    FlAccessData access;
    FlFaultData fault;
  } data = { 0 };

  /* Records are aligned to words only. */
  memcpy (&data, record + 1, MIN (record->size_bytes, sizeof data));
  if (record->kind == FL_LOGGED_VALUE && site != NULL &&
      record->size_bytes >= get_value_size (site))
    read_value (self, site, record + 1);
  else if (record->kind == FL_LOGGED_CALL && site != NULL)
    fl_step_tree_return_to (self->tree, site);
  else if (record->kind == FL_LOGGED_ACCESS && is_checked)
    read_access (self, record->site, &data.access);
  else if (record->kind == FL_LOGGED_FAULT && is_checked)
    read_fault (self, record->site, &data.fault);
  else if (record->kind == FL_LOGGED_RIVAL && is_checked)
    read_rival (self, record->site, &data.fault);
}

static void
read_records (Reader *self, const guint32 *words, const guint32 *end)
{
  const gsize head_words = sizeof (FlWatchRecord) / sizeof *words;

  while ((gsize) (end - words) >= head_words) {
    const FlWatchRecord *record = (const FlWatchRecord *) words;
    gsize length = head_words + (record->size_bytes + sizeof *words - 1) / sizeof *words;

    if (record->kind == FL_LOGGED_NONE || length > (gsize) (end - words))
      return;
    read_record (self, record);
    words += length;
  }
}

static int
compare_last_values (gconstpointer first, gconstpointer second)
{
  guint32 one = (*(const FlLastValue *const *) first)->step;
  guint32 other = (*(const FlLastValue *const *) second)->step;

  return (one > other) - (one < other);
}

/* No access is recorded with these, so the store in question is known by its line alone. */
static void
read_last_values (Reader *self, const FlLastValue *values)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();

  for (guint i = 0; i < self->kernel->watch_sites->len; i++)
    if (values[i].step > 0 && find_site (self, i)->kind < FL_WATCH_LOOP)
      g_ptr_array_add (kept, (gpointer) &values[i]);
  g_ptr_array_sort (kept, compare_last_values);
  for (guint i = 0; i < kept->len; i++) {
    const FlLastValue *last = g_ptr_array_index (kept, i);
    const FlWatchSite *site = find_site (self, last - values);

    set_value (self, fl_step_tree_add_last (self->tree, site), last->value);
    self->story->is_cut = TRUE;
  }
}

void
fl_story_read_log (FlStory *story, FlSide side)
{
  const FlRewrittenKernel *kernel = story->target.writer.launch->kernel;
  const guint32 *words = g_bytes_get_data (story->logs[side], NULL);
  const FlLastValue *last_values = (const FlLastValue *) ((const FlWatchHeader *) words + 1);
  g_autoptr (FlStepTree) tree = fl_step_tree_new (story->root, kernel->watch_sites, side);
  g_autoptr (GPtrArray) accesses = g_ptr_array_new ();
  g_autofree FlStoryStep **latest = g_new0 (FlStoryStep *, kernel->watch_sites->len + 1);
  Reader self = { .story = story,
                  .side = side,
                  .kernel = kernel,
                  .tree = tree,
                  .latest = latest,
                  .accesses = accesses };

  read_records (&self, (const guint32 *) (last_values + kernel->watch_sites->len),
                words + FL_WATCH_LOG_WORDS);
  read_last_values (&self, last_values);
}
