#include "fl-step-place.h"

#include "fl-component.h"

#include <math.h>

static const FlCheckedLaunch *
get_launch (const FlStory *story)
{
  return story->target.writer.launch;
}

/* NULL unless the object is a memory object of the case. */
static const FlArgument *
find_argument (const FlStory *story, const FlKernelObject *object)
{
  const FlLaunch *launch = get_launch (story)->launch;
  const FlArgument *argument;

  if (object->argument < 0 || (guint) object->argument >= launch->arguments->len)
    return NULL;
  argument = fl_launch_argument (launch, object->argument);
  return fl_argument_is_buffer (argument) ? argument : NULL;
}

static void
find_cell (FlStepPlace *self, const FlStory *story)
{
  const FlArgument *argument = find_argument (story, self->object);
  const FlCase *work = story->subject->work;
  guint64 size_bytes = fl_kernel_object_get_size (self->object, work, get_launch (story)->launch);

  if (argument == NULL || (guint64) self->offset_bytes >= size_bytes)
    return;
  self->buffer = (int) argument->buffer;
  self->buffer_offset_bytes = argument->part_offset + self->offset_bytes;
  self->cell =
      self->buffer_offset_bytes / fl_buffer_cell_size (fl_case_buffer (work, self->buffer));
}

void
fl_step_place_set_writer (FlStepPlace *self, const FlStory *story, guint32 number, guint64 site)
{
  FlWorkItem writer = fl_checked_case_find_item (story->checked, number);

  if (writer.launch == NULL || site >= writer.launch->kernel->sites->len)
    return;
  self->writer_number = number;
  self->writer = writer;
  self->writer_site = fl_rewritten_kernel_site (writer.launch->kernel, site);
}

FlStepPlace
fl_step_place_from_access (const FlStory *story, guint site, const FlAccessData *access)
{
  const FlRewrittenKernel *kernel = get_launch (story)->kernel;
  FlStepPlace self = { .offset_bytes = access->offset_bytes, .buffer = -1 };

  if (site >= kernel->sites->len || (guint64) access->object >= kernel->objects->len ||
      fl_rewritten_kernel_object (kernel, access->object)->space == FL_SPACE_PRIVATE)
    return self;
  self.object = fl_rewritten_kernel_object (kernel, access->object);
  self.site = fl_rewritten_kernel_site (kernel, site);
  find_cell (&self, story);
  fl_step_place_set_writer (&self, story, (guint32) access->writer,
                            access->writer >> FL_SHADOW_SITE_SHIFT);
  self.writer_has_fault = self.writer.launch != NULL && access->writer_marks != 0;
  return self;
}

/* Inside a function, an image may go by any name. */
static const FlKernelObject *
find_image (const FlStory *story, const char *name)
{
  const FlRewrittenKernel *kernel = get_launch (story)->kernel;

  for (guint i = 0; i < kernel->objects->len; i++) {
    const FlKernelObject *object = fl_rewritten_kernel_object (kernel, i);
    const FlArgument *argument = find_argument (story, object);

    if (object->name == name && argument != NULL && argument->as_image)
      return object;
  }
  return NULL;
}

static gboolean
find_pixel (const FlBuffer *image, const FlStoryStep *coordinates, gsize *cell)
{
  guint dimensions = MIN (fl_image_types[image->image.type].dimensions, coordinates->site->lanes);
  guint64 region[3];

  fl_buffer_get_image_region (image, region);
  *cell = 0;
  for (guint axis = dimensions; axis-- > 0;) {
    guint64 bits = fl_story_step_get_lane (coordinates, FL_SIDE_CPU, axis);
    double position = floor (fl_element_to_double (coordinates->site->element, bits));

    if (!(position >= 0 && position < (double) region[axis]))
      return FALSE;
    *cell = *cell * region[axis] + (gsize) position;
  }
  return TRUE;
}

/* An image that is read cannot be written by the same launch, so the last writer is the one if it
 * came before. */
static void
find_pixel_writer (FlStepPlace *self, const FlStory *story)
{
  const FlCheckReport *report = story->subject->report;
  const FlSite *site = NULL;
  guint32 number =
      fl_check_report_find_writer (report, self->buffer, self->buffer_offset_bytes, &site);

  if (site == NULL || number > get_launch (story)->items_before)
    return;
  self->writer_number = number;
  self->writer = fl_checked_case_find_item (story->checked, number);
  self->writer_site = site;
}

FlStepPlace
fl_step_place_from_pixel (const FlStory *story, const FlWatchSite *site,
                          const FlStoryStep *coordinates)
{
  const FlKernelObject *object = find_image (story, site->array);
  FlStepPlace self = { .buffer = -1 };
  const FlBuffer *image;
  guint buffer;

  if (object == NULL || coordinates == NULL || coordinates->values[FL_SIDE_CPU] == NULL)
    return self;
  if (fl_element_is_float (coordinates->site->element) &&
      get_launch (story)->kernel->facts.samplers.normalized)
    return self;
  buffer = find_argument (story, object)->buffer;
  image = fl_case_buffer (story->subject->work, buffer);
  if (!find_pixel (image, coordinates, &self.cell))
    return self;
  self.object = object;
  self.buffer = (int) buffer;
  self.buffer_offset_bytes = self.cell * fl_buffer_cell_size (image);
  find_pixel_writer (&self, story);
  return self;
}

gboolean
fl_step_place_covers (const FlStepPlace *self, gint64 offset_bytes)
{
  return self->site != NULL &&
         (guint64) offset_bytes - (guint64) self->offset_bytes < self->site->size_bytes;
}

gboolean
fl_step_place_is_target (const FlStepPlace *self, const FlStory *story)
{
  const FlStepPlace *target = &story->target;

  if (self->object == NULL || self->buffer != target->buffer)
    return FALSE;
  if (self->site == NULL)
    return self->cell == target->cell;
  /* The lanes of a vector may be stored on different lines. */
  if (self->site->line != target->writer_site->line)
    return FALSE;
  if (self->buffer >= 0)
    return target->buffer_offset_bytes - self->buffer_offset_bytes < self->site->size_bytes;
  return self->object == target->object && fl_step_place_covers (self, target->offset_bytes);
}

static char *
name_pixel (const FlStepPlace *self, const FlBuffer *image)
{
  g_autofree char *numbers = NULL;
  guint64 region[3];
  guint64 position[3];

  fl_buffer_get_image_region (image, region);
  position[0] = self->cell % region[0];
  position[1] = self->cell / region[0] % region[1];
  position[2] = self->cell / region[0] / region[1];
  numbers = fl_format_sizes (position, fl_image_types[image->image.type].dimensions, ", ");
  return g_strdup_printf ("%s(%s)", self->object->name, numbers);
}

char *
fl_step_place_name (const FlStepPlace *self, const FlStory *story)
{
  gint64 subscripts[3];
  guint count;
  GString *name;

  if (self->object == NULL)
    return NULL;
  if (self->site == NULL)
    return name_pixel (self, fl_case_buffer (story->subject->work, self->buffer));
  count = fl_kernel_object_find_element (self->object, self->offset_bytes, subscripts);
  name = g_string_new (self->object->name);
  for (guint axis = 0; axis < count; axis++)
    g_string_append_printf (name, "[%" G_GINT64_FORMAT "]", subscripts[axis]);
  return g_string_free (name, FALSE);
}
