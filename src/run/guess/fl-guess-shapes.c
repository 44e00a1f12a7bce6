#include "fl-guess-shapes.h"

/* A guess does not take more for one buffer, unless the data themselves are that large. */
#define MOST_BYTES (64 << 20)

/* Going so many cells past the end, or in a grid so many rows, is the kernel's mistake and no sign
 * of a longer buffer. */
#define OVERRUN_CELLS 4
#define MOST_PADDING 16

typedef struct {
  guint64 width;
  guint64 height;
} Shape;

/* One buffer, and what the dry run saw of it. */
typedef struct {
  const FlFitting *fitting;
  const FlLaunch *launch;
  const FlDryRun *run;
  const FlDryObject *object;
  FlBuffer *buffer;
  Shape data;
  guint64 count;   /* Of the data's cells. */
  guint64 reached; /* In cells. */
} Sizing;

void
fl_fitting_shape_images (const FlFitting *self)
{
  for (guint i = 0; i < self->signature->slots->len; i++) {
    FlBuffer *image = fl_fitting_get_buffer (self, i);

    if (image == NULL || image->image.type != FL_IMAGE_2D || !fl_fitting_may_resize (self, i))
      continue;
    image->width = self->extent.sides[0];
    image->height = self->extent.sides[1];
  }
}

static void
shape_image (FlBuffer *image, const FlDryObject *object)
{
  guint *sides[2] = { &image->width, &image->height };

  for (guint axis = 0; axis < 2 && image->image.type == FL_IMAGE_2D; axis++) {
    double factor = round (object->pixels_end[axis] / *sides[axis]);

    if (factor >= 2 && factor <= 8)
      *sides[axis] *= (guint) factor;
  }
}

/* Such as the n + 1 starts of the rows of a sparse matrix. */
static gboolean
holds_bounds (const Sizing *self)
{
  return !fl_element_is_float (self->buffer->element) &&
         (self->run->loop_bounds &
          fl_dry_run_find_origin (self->run, self->object->argument, NULL));
}

/* Whether the kernel's own size arguments, and no others, decide how far it goes. A filter's width
 * or an offset may well be meant to take it past them. */
static gboolean
is_sized_by_kernel (const Sizing *self)
{
  FlOrigins origins = self->object->end_origins;
  gboolean has_size = FALSE;

  for (guint i = 0; i < self->fitting->scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (self->fitting->scalars, FlScalar, i);

    if (!(origins & fl_dry_run_find_origin (self->run, scalar->argument, scalar->field)))
      continue;
    if (!fl_scalar_role_is_size (scalar->role))
      return FALSE;
    has_size = TRUE;
  }
  return has_size && !holds_bounds (self);
}

static gboolean
find_padding (const Sizing *self, Shape *shape)
{
  for (guint padding = 1; self->data.height > 1 && padding <= MOST_PADDING; padding++) {
    Shape padded = { self->data.width + padding, self->data.height + padding };
    guint64 cells = padded.width * padded.height;

    /* A stencil of five points leaves out the last corner. */
    if (self->reached == cells || (padding % 2 == 0 && self->reached == cells - padding / 2)) {
      *shape = padded;
      return TRUE;
    }
  }
  return FALSE;
}

/* Returns the cells that the kernel reaches; or if that is slightly more than its own sizes call
 * for, those, so that the overrun shows. */
static guint64
drop_overrun (const Sizing *self)
{
  guint64 most = OVERRUN_CELLS + (self->data.height > 1 ? OVERRUN_CELLS * self->data.width : 0);
  guint64 surplus = self->reached % self->count;

  if (!is_sized_by_kernel (self))
    return self->reached;
  if (self->reached > self->count && surplus <= MIN (most, self->count / 4 + 1))
    return self->reached - surplus;
  for (guint i = 0; i < self->fitting->scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (self->fitting->scalars, FlScalar, i);

    if (fl_scalar_role_is_size (scalar->role) &&
        fl_scalar_get (scalar, self->launch, 0) + 1 == (double) self->reached)
      return self->reached - 1;
  }
  return self->reached;
}

static Shape
shape_part (const Sizing *self)
{
  guint64 cells = self->reached;
  guint64 side = (guint64) sqrt ((double) cells);

  if (self->data.height > 1 && cells > self->data.width && cells % self->data.width == 0)
    return (Shape){ self->data.width, cells / self->data.width };
  if (self->data.height > 1 && side * side == cells && cells != self->data.width)
    return (Shape){ side, side };
  return (Shape){ cells, 1 };
}

/* Whether each work-item has its numbers side by side, and not one in each of several planes. */
static gboolean
is_interleaved (const Sizing *self)
{
  return self->object->last_start >= 0.75 * fl_dry_object_get_end (self->object);
}

static gboolean
holds_pixels (const Sizing *self, guint64 factor)
{
  const FlBuffer *buffer = self->buffer;
  gboolean is_picture = fl_element_size (buffer->element) == 1 || self->data.height > 1;

  return (factor == 3 || factor == 4) && is_picture && buffer->channels == 1 &&
         buffer->fields == NULL && is_interleaved (self) && self->fitting->draft->fitted_to == NULL;
}

static Shape
shape_multiple (const Sizing *self, guint64 factor)
{
  if (holds_pixels (self, factor)) {
    self->buffer->channels = factor;
    return self->data;
  }
  if (self->data.height == 1 && factor == self->count)
    return (Shape){ factor, factor };
  if (self->data.height == 1 || (factor <= 16 && is_interleaved (self)))
    return (Shape){ self->data.width * factor, self->data.height };
  return (Shape){ self->data.width, self->data.height * factor };
}

static Shape
find_shape (Sizing *self)
{
  gboolean is_known = !self->object->is_unbounded && !self->run->is_cut_short && self->reached > 0;
  guint64 factor;
  Shape padded;

  if (find_padding (self, &padded))
    return padded;
  self->reached = drop_overrun (self);
  if (is_known && self->reached <= self->count / 2)
    return shape_part (self);
  factor = MAX ((self->reached + self->count - 1) / self->count, 1);
  if (factor == 1 || factor * self->count - self->reached < self->count / 2)
    return shape_multiple (self, factor);
  if (self->data.height == 1)
    return (Shape){ self->reached, 1 };
  return (Shape){ self->data.width, (self->reached + self->data.width - 1) / self->data.width };
}

static void
shape_buffer (const FlFitting *fitting, const FlPlan *plan, FlBuffer *buffer,
              const FlDryObject *object)
{
  const FlExtent *extent = &fitting->extent;
  double cell_bytes = (double) fl_buffer_cell_size (buffer);
  double most_cells = MAX (MOST_BYTES / cell_bytes, 16 * (double) fl_extent_count (extent));
  Sizing self = {
    .fitting = fitting,
    .launch = plan->launch,
    .run = plan->run,
    .object = object,
    .buffer = buffer,
    .data = { extent->sides[0], extent->sides[1] * extent->sides[2] },
    .count = fl_extent_count (extent),
    .reached = (guint64) MIN (ceil (fl_dry_object_get_end (object) / cell_bytes), most_cells),
  };
  Shape shape = find_shape (&self);

  buffer->width = shape.width;
  buffer->height = shape.height;
  g_debug ("%s is touched up to byte %.0f, and is made %u×%u", buffer->name,
           fl_dry_object_get_end (object), buffer->width, buffer->height);
}

static void
size_local_memory (const FlSlot *slot, FlArgument *argument, const FlLaunch *launch,
                   const FlDryObject *object)
{
  double element_bytes = MAX (fl_type_size (slot->type), 1);
  double elements = ceil (fl_dry_object_get_end (object) / element_bytes);

  if (elements == 0 || object->is_unbounded)
    elements = MAX (elements, MAX (256, (double) fl_launch_count_group (launch)));
  elements = MIN (elements, floor (FL_MOST_GUESSED_LOCAL_BYTES / element_bytes));
  argument->size_bytes = (guint) (MAX (elements, 1) * element_bytes);
}

void
fl_fitting_shape_memory (const FlFitting *self, FlPlan *plan)
{
  for (guint i = 0; i < plan->launch->arguments->len; i++) {
    const FlDryObject *object = fl_dry_run_object (plan->run, i);
    FlBuffer *buffer = fl_fitting_get_buffer (self, i);

    if (!fl_fitting_may_resize (self, i))
      continue;
    if (buffer == NULL)
      size_local_memory (fl_signature_slot (self->signature, i),
                         fl_launch_argument (plan->launch, i), plan->launch, object);
    else if (fl_buffer_is_image (buffer))
      shape_image (buffer, object);
    else
      shape_buffer (self, plan, buffer, object);
  }
}
