#include "fl-finding-defects.h"

/* @item has no launch if it is not known. */
static FlAccess
describe_access (const FlSite *site, const FlWorkItem *item)
{
  FlAccess access = {
    .file = g_strdup (site->file),
    .line = site->line,
    .in_main_source = site->in_main_source,
    .lacks_item = item->launch == NULL,
    .writes =
        site->kind == FL_SITE_WRITE || site->kind == FL_SITE_ATOMIC || site->kind == FL_SITE_COPY,
  };

  memcpy (access.item, item->id, sizeof access.item);
  memcpy (access.group, item->group, sizeof access.group);
  return access;
}

static void
locate_element (FlTarget *target, const FlFinding *finding, const FlCase *work)
{
  const FlKernelObject *object = finding->object;
  guint64 size_bytes = fl_kernel_object_get_size (object, work, finding->item.launch->launch);
  guint n_subscripts = fl_kernel_object_find_element (object, finding->values[0], target->index);

  target->kind = n_subscripts > 0 ? FL_TARGET_ELEMENT : FL_TARGET_VARIABLE;
  target->dimensions = MAX (n_subscripts, 1);
  target->element_bytes = object->element_bytes;
  target->offset_bytes = finding->values[0];
  if (finding->fault == FL_FAULT_OUTSIDE)
    target->size[0] = size_bytes / object->element_bytes;
}

static void
locate_pixel (FlTarget *target, const FlFinding *finding, const FlBuffer *image)
{
  gboolean is_race = finding->other_site != NULL;
  guint64 region[3];

  target->kind = is_race || finding->fault == FL_FAULT_OUTSIDE ? FL_TARGET_PIXEL : FL_TARGET_IMAGE;
  target->dimensions = fl_image_types[image->image.type].dimensions;
  fl_buffer_get_image_region (image, region);
  if (finding->fault == FL_FAULT_OUTSIDE) {
    memcpy (target->index, finding->values, sizeof target->index);
    memcpy (target->size, region, sizeof target->size);
  } else if (is_race) {
    target->index[0] = finding->values[0] % image->width;
    target->index[1] = finding->values[0] / image->width % (gint64) region[1];
    target->index[2] = finding->values[0] / image->width / (gint64) region[1];
  }
}

/* NULL if the object is no image. */
static const FlBuffer *
find_image (const FlFinding *finding, const FlCase *work)
{
  const FlLaunch *launch = finding->item.launch->launch;
  int index = finding->object->argument;
  const FlArgument *argument;

  if (index < 0 || (guint) index >= launch->arguments->len)
    return NULL;
  argument = fl_launch_argument (launch, index);
  return argument->as_image ? fl_case_buffer (work, argument->buffer) : NULL;
}

static void
locate (FlDefect *defect, const FlFinding *finding, const FlCase *work)
{
  const FlBuffer *image = find_image (finding, work);

  defect->space = finding->object->space;
  defect->size_bytes = finding->site->size_bytes;
  defect->target.name = g_strdup (finding->object->name);
  if (image == NULL) {
    locate_element (&defect->target, finding, work);
    return;
  }
  locate_pixel (&defect->target, finding, image);
  if (finding->fault == FL_FAULT_OUTSIDE)
    defect->cause = FL_CAUSE_IMAGE_ACCESS;
}

static void
describe_race (FlDefect *defect, const FlFinding *finding)
{
  defect->accesses[1] = describe_access (finding->other_site, &finding->other_item);
  defect->has_two_writers = defect->accesses[0].writes && defect->accesses[1].writes;
  defect->is_unawaited_copy =
      finding->fault == FL_FAULT_RACE && !defect->has_two_writers &&
      (finding->site->kind == FL_SITE_COPY || finding->other_site->kind == FL_SITE_COPY);
  fl_defect_order_accesses (defect);
}

FlDefect *
fl_defect_from_finding (const FlFinding *finding, const FlCheckReport *report)
{
  FlDefect *defect = fl_defect_new (finding->fault);
  guint32 converted_bits = finding->values[0];

  defect->count = finding->count;
  defect->dimensions = finding->item.launch->launch->dimensions;
  defect->accesses[0] = describe_access (finding->site, &finding->item);
  defect->operation = finding->site->name;
  if (finding->object != NULL)
    locate (defect, finding, report->checked->work);

  if (finding->other_site != NULL) {
    describe_race (defect, finding);
  } else if (finding->fault == FL_FAULT_OUTSIDE && finding->object == NULL) {
    defect->target = (FlTarget){ .kind = FL_TARGET_INNER_ELEMENT,
                                 .name = g_strdup (finding->site->name),
                                 .dimensions = 1,
                                 .index = { finding->values[0] },
                                 .size = { finding->values[1] } };
  } else if (finding->fault == FL_FAULT_UNWRITTEN) {
    defect->lacks_result = finding->object == NULL;
  } else if (finding->fault == FL_FAULT_DIVERGENCE) {
    defect->arrived = finding->values[0];
    defect->awaited = defect->arrived > 0 ? finding->item.launch->group_items : 0;
  } else if (finding->fault == FL_FAULT_CONVERSION) {
    memcpy (&defect->converted, &converted_bits, sizeof defect->converted);
  } else if (finding->fault == FL_FAULT_OVERFLOW) {
    /* Of a vector, the first lane is recorded, which need not be the one that overflows. */
    defect->has_operands = finding->site->lanes == 1 && finding->values[1] != 0;
    memcpy (defect->operands, finding->values, sizeof defect->operands);
  }
  return defect;
}

FlDefect *
fl_defect_from_variable (const FlSite *site)
{
  FlDefect *defect = fl_defect_new (FL_FAULT_UNSET);

  defect->accesses[0] = describe_access (site, &(FlWorkItem){ 0 });
  defect->is_declaration = site->warned_line == 0;
  if (!defect->is_declaration)
    defect->accesses[0].line = site->warned_line;
  defect->space = FL_SPACE_PRIVATE;
  defect->target = (FlTarget){ .kind = FL_TARGET_VARIABLE, .name = g_strdup (site->name) };
  return defect;
}
